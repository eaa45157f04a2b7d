# Any Debian-based image with Rust and rustup will do.
ARG BUILDER_IMAGE=docker.io/library/rust:1-bookworm

FROM ${BUILDER_IMAGE} AS builder
WORKDIR /build
COPY Cargo.toml Cargo.lock ./
COPY src src
# Cargo wants to see every target that the manifest names.
COPY benches benches
COPY tests/cases tests/cases
# Naming the target keeps the static flag away from the proc macros.
# A stripped program that aborts on a panic has no use for unwind tables.
RUN target="$(rustc -vV | sed -n 's/^host: //p')" \
    && RUSTFLAGS="-C target-feature=+crt-static -C relocation-model=static -C force-unwind-tables=no" \
       cargo build --profile dist --locked --target "$target" \
    && install -D "${CARGO_TARGET_DIR:-target}/$target/dist/krm-replace" /image/krm-replace
# kustomize and kpt both run functions as the user named nobody.
RUN mkdir /image/etc \
    && echo 'nobody:x:65534:65534:nobody:/:/krm-replace' > /image/etc/passwd \
    && echo 'nogroup:x:65534:' > /image/etc/group

FROM scratch
LABEL org.opencontainers.image.title="krm-replace" \
      org.opencontainers.image.description="Typed, lossless field replacements for Kubernetes manifests" \
      org.opencontainers.image.licenses="Apache-2.0"
COPY --from=builder /image/ /
USER 65534:65534
ENTRYPOINT ["/krm-replace"]
