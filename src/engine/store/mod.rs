//! Holds the resources. Nothing outside this folder can change one.

mod commit;
mod delete;
mod edits;
mod images;
mod lists;
mod resources;
mod strings;
mod views;

pub use lists::ListIndexes;
pub use resources::Store;
pub use strings::{ParsedStrings, repeated_key};
