//! From text to trees.
//!
//! yaml-rust2 reports where tokens start but not where they end, and it rejects spellings that
//! kustomize and kpt accept and emit. Both gaps are about single tokens, so the `lexer` finds those
//! as go-yaml does, and hands yaml-rust2 an outline of the document in which each is spelled in the
//! simplest way. yaml-rust2 checks the grammar and decides the `structure`, and `build` pairs its
//! events with the tokens. The `items` of a long list take those last two steps one by one.

mod block_scalar;
mod build;
mod decor;
mod error;
mod extras;
mod flow_scalar;
mod items;
pub mod json;
mod lexer;
mod outline;
mod reader;
mod structure;
pub mod tags;

pub use block_scalar::Header;
pub use decor::{DecorReader, decors};
pub use error::{Cause, SyntaxError};
pub use extras::{Extras, NodeProperties, Parsed};
pub use flow_scalar::{double_quoted_value, is_document_marker};
pub use reader::{Reader, cut_at_markers};
pub use structure::Structures;
