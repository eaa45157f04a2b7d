name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
    - uses: actions/checkout@v6
    - run: rustup toolchain install stable --profile minimal --component clippy,rustfmt
    - uses: Swatinem/rust-cache@v2
    - uses: mamba-org/setup-micromamba@v3
    - uses: azure/setup-kubectl@v5
      with:
        version: v1.32.4
    - name: Install kpt
      env:
        GH_TOKEN: ${{ github.token }}
      run: |
        mkdir -p "$RUNNER_TEMP/bin"
        gh release download v1.0.0-beta.56 --repo kptdev/kpt --pattern kpt_linux_amd64 --output "$RUNNER_TEMP/bin/kpt"
        chmod +x "$RUNNER_TEMP/bin/kpt"
        echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
    - run: .ci/run
      env:
        BUILDER_IMAGE: docker.io/library/rust:1-bookworm
