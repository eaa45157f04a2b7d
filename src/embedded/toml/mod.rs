//! TOML.
//!
//! toml_edit parses it and gives the spans. Its own printer would regroup dotted keys and change
//! line ends, so edits are spliced like all others.

mod decor;
mod edit;
mod keys;
mod read;
mod spell;

pub use read::parse;
