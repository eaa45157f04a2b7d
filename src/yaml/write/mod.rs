//! From an edited tree to the splices that make the text say the same.
//!
//! The writer walks the tree as it was read beside the tree as it is now, in the order of the text.

mod comments;
mod compare;
mod emit;
mod indent;
mod key;
mod patch;
mod quote;
mod replace;
mod tags;
mod verify;
mod writer;

pub use emit::{to_json, to_yaml};
pub use quote::double_quoted;
pub use verify::{WriteOptions, rewrite};
