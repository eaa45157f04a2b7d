//! Applies a plan to resources. It sees no files, flags or config syntax.
//!
//! `apply` has the whole flow. `source`, `steps` and `compose` make a rule's value, `select` and
//! `find` choose its fields, `field` works out what each should hold, and `commit` changes
//! the tree.

mod aliases;
mod apply;
mod closing;
mod coerce;
mod commit;
mod compose;
mod edit;
mod encrypted;
mod env;
mod field;
mod find;
mod kustomize_typing;
mod lists;
mod merge;
mod missing;
mod new_keys;
mod notes;
mod part;
mod query;
mod report;
mod select;
mod source;
mod state;
mod steps;
mod strings;
mod tally;
mod task;
mod transform;
mod typing;
mod value;
mod variables;

pub use apply::apply;
pub use query::query;
pub use state::State;
