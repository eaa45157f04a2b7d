//! Lossless YAML and JSON. Knows no Kubernetes.
//!
//! Reading gives each [`Document`] a tree of [`Node`]s that remember where they lie in the text.
//! To edit, clone the tree, which is free, and change the clone. Writing compares the two trees,
//! splices what differs into the text, and reads the result back to prove that it holds the
//! edited tree.

mod assign;
pub mod binary;
mod document;
pub mod lines;
mod map;
mod meta;
mod nested;
mod node;
mod patch;
mod read;
mod rope;
pub mod scalar;
mod write;

pub use document::Stream;
pub use map::{Entry, Map};
pub use meta::{Encoded, Span, Style};
pub use nested::{Codec, Nested};
pub use node::{Node, Value};
pub use patch::{patched, spliced};
pub use read::{Cause, SyntaxError};
pub use rope::Rope;
pub use scalar::Type;
pub use write::{Fate, Members, Splices, double_quoted, to_json, to_yaml};
