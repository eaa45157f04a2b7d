//! Applies a plan to resources. It sees no files, flags or config syntax.
//!
//! `apply` has the whole flow, and the folders are its stages: `value` makes a rule's value,
//! `locate` finds its fields, `edit` works out the changes with the help of `typing`, and `store`
//! makes them once they have passed the `checks`.

mod apply;
mod checks;
mod edit;
mod locate;
mod query;
mod report;
mod state;
mod store;
mod task;
mod typing;
mod value;

pub use apply::apply;
pub use query::{Match, check, forbid, query};
pub use report::Drift;
pub use state::State;
