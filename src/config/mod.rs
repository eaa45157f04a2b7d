//! From what the user wrote to a checked [`Plan`].
//!
//! `syntax` is the config as serde decodes it. `compile` checks it, reports every fault together,
//! and translates kustomize's and kpt's kinds, so that the engine knows only plans.

mod compile;
mod decode;
mod flat;
mod format;
mod location;
mod masked;
pub mod plan;
mod rule;
mod source;
mod syntax;
mod target;

pub use compile::{Compiler, Include};
pub use plan::Plan;

/// The JSON Schema of a config.
pub fn json_schema() -> String {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    format!("{:#}\n", generator.into_root_schema_for::<syntax::Config>().as_value())
}
