//! What type Kubernetes requires in each field, and how it merges lists.

mod alternatives;
mod builtin;
mod custom;
mod field;
mod kinds;
mod list;
mod lookup;
#[cfg(test)]
mod tests;

pub use field::FieldType;
pub use kinds::Schemas;
pub use list::{ListKey, ListType};
pub use lookup::Schema;
