name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  binary:
    strategy:
      matrix:
        # mimalloc is C. Each Linux target is built on its own architecture, with the runner's
        # gcc, and Apple's clang compiles for both of its architectures.
        include:
        - {runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, flags: -C target-feature=+crt-static}
        - {runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, flags: -C target-feature=+crt-static}
        - {runner: macos-15, target: aarch64-apple-darwin, flags: ""}
        - {runner: macos-15, target: x86_64-apple-darwin, flags: ""}
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
    - uses: actions/checkout@v6
    - run: rustup toolchain install stable --profile minimal --target "$TARGET"
    - run: cargo build --profile dist --locked --target "$TARGET"
    - run: tar -czf "krm-replace-$GITHUB_REF_NAME-$TARGET.tar.gz" LICENSE -C "target/$TARGET/dist" krm-replace
    - uses: actions/upload-artifact@v7
      with:
        name: ${{ matrix.target }}
        path: "*.tar.gz"

  image:
    # A pushed tag is public at once, so it waits until every binary has been built.
    needs: binary
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
    steps:
    - uses: actions/checkout@v6
    - uses: docker/setup-qemu-action@v4
    - uses: docker/setup-buildx-action@v4
    - uses: docker/login-action@v4
      with:
        registry: ghcr.io
        username: ${{ github.actor }}
        password: ${{ github.token }}
    - run: docker buildx build --platform linux/amd64,linux/arm64 --tag "ghcr.io/${GITHUB_REPOSITORY,,}:$GITHUB_REF_NAME" --push .

  publish:
    needs: [binary, image]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
    - uses: actions/download-artifact@v8
      with:
        merge-multiple: true
    - run: sha256sum -- *.tar.gz > SHA256SUMS
    - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*.tar.gz SHA256SUMS
      env:
        GH_TOKEN: ${{ github.token }}
