//! Tests through the real binary. Those that need other tools are `#[ignore]`d, and run by `.ci/run`.
#![allow(clippy::unwrap_used, clippy::expect_used)]

mod cases;
mod cluster;
mod properties;
mod support;
