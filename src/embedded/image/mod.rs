//! An image reference as a document, whose keys are its parts.

mod parts;
mod reference;

pub use parts::not_a_reference;
pub(super) use parts::parse;
pub use reference::{PARTS, Reference, is_digest, is_tag};
