//! Typed, lossless field replacements for Kubernetes manifests.
//!
//! ```
//! let rules = krm_replace::Rules::parse(
//!     r#"
//! apiVersion: krm-replace.dev/v1
//! kind: Replacements
//! replacements:
//! - sourceValue: "3"
//!   targets:
//!   - select: {kind: Deployment}
//!     fieldPaths: [spec.replicas]
//! "#,
//! )?;
//! let output = rules.apply("apiVersion: apps/v1\nkind: Deployment\nspec: {replicas: 1} # by hand\n")?;
//! assert_eq!(output.text, "apiVersion: apps/v1\nkind: Deployment\nspec: {replicas: 3} # by hand\n");
//! # Ok::<(), krm_replace::Error>(())
//! ```
//!
//! Every byte outside the edited fields is kept, unless that would change a value or have a host
//! reject the result. An alias is spelled out when its anchor no longer has its value, for example.

// Each module uses only those above it.
mod diagnostic;

mod limits;

mod pattern;

mod yaml;

mod path;

mod embedded;

mod krm;

mod config;

mod engine;

mod run;

mod api;

pub mod cli;

pub use api::{Error, Output, Rules, run_function};
pub use diagnostic::{Diagnostic, Severity};
