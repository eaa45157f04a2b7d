//! Works out what one field should hold, without changing it.
//!
//! `change` chooses by the kind of edit, `text` edits what the field holds, and `fit` gives the
//! result the type and the encoding that the field needs.

mod change;
mod fit;
mod text;
mod write;

pub use change::Change;
pub use write::FieldWrite;
