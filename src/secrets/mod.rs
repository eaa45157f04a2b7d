//! What is secret, how it is kept out of messages and diffs, and what SOPS encrypts.

mod log;
mod marks;
pub mod mask;
pub mod sops;
mod sops_comments;

pub use log::SecretLog;
pub use marks::{Scope, VALUE_FIELDS, has_secret_inside, mark, mark_as_read, spells_a_secret};
pub use sops_comments::SopsComments;
