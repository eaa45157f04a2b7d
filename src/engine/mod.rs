//! Applies a plan to resources. It does no I/O, and parses no flags or configs.
//!
//! `apply` has the whole flow, and the folders are its stages: `value` makes a rule's value,
//! `locate` finds its fields, `edit` works out the changes with the help of `typing`, and `store`
//! makes them once they have passed the `checks`.

mod apply;
mod carry;
mod checks;
mod drift;
mod edit;
mod fields;
mod locate;
mod query;
mod report;
mod state;
mod store;
mod task;
mod typing;
mod undecoded;
mod value;

pub use apply::{apply, copy};
pub use drift::Drift;
pub use query::{Match, check, forbid, query};
pub use state::State;
