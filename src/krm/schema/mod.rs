//! What type Kubernetes requires in each field.

mod builtin;
mod custom;
mod field;
mod kinds;
mod lookup;

pub use field::FieldType;
pub use kinds::Schemas;
pub use lookup::Schema;
