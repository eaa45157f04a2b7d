//! Typed, lossless field replacements for Kubernetes manifests.
//!
//! ```
//! use krm_replace::{Params, Rules};
//!
//! let rules = Rules::parse(
//!     r#"
//! - source: {param: count}
//!   targets:
//!   - select: {kind: Deployment}
//!     fieldPaths: [spec.replicas]
//! "#,
//! )?;
//! let input = "apiVersion: apps/v1\nkind: Deployment\nspec: {replicas: 1} # by hand\n";
//! let output = rules.apply_with(input, &Params::new().with("count", "3"))?;
//! assert_eq!(output.text, "apiVersion: apps/v1\nkind: Deployment\nspec: {replicas: 3} # by hand\n");
//! # Ok::<(), krm_replace::Error>(())
//! ```
//!
//! Every byte outside the edited fields is kept, unless that would change a value or have a host
//! reject the result. An alias is spelled out when its anchor is deleted, for example.

// Each module uses only those above it. The blank lines keep the formatter from sorting them.
mod text;

mod diagnostic;

mod tree;

mod yaml;

mod embedded;

mod path;

mod secrets;

mod krm;

mod images;

mod build;

mod config;

mod engine;

mod run;

mod api;

pub mod cli;

pub use api::{Error, Output, Rules, run_function, run_function_with};
pub use config::Params;
pub use diagnostic::{Diagnostic, Severity};
