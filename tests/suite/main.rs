//! Tests through the real binary. Those that need other tools are `#[ignore]`d, and run by `.ci/run`.
#![allow(clippy::unwrap_used, clippy::expect_used)]

mod audits;
mod builds;
mod carried;
mod charts;
mod cli;
mod cluster;
mod deleting;
mod dialect;
mod docs;
mod env_files;
mod examples;
mod files;
mod function;
mod hosts;
mod in_place;
mod install;
mod jsonc;
mod left_behind;
mod limits;
mod lists;
mod messages;
mod one_liners;
mod overlays;
mod params;
mod properties;
mod repositories;
mod secrets;
#[path = "../support/mod.rs"]
mod support;
mod tags;
