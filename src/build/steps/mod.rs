//! The steps of a kustomization, a file for each. `run` has their order.

mod affix;
mod config;
mod generate;
pub mod images;
pub mod json_patch;
pub mod merge;
mod metadata;
mod namespace;
mod patch;
mod replacements;
mod replicas;
mod run;
mod target;
mod twins;

pub use run::{Bases, apply};
