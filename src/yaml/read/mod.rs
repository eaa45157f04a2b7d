//! From text to trees.
//!
//! yaml-rust2 reports where tokens start but not where they end, and it rejects spellings that
//! kustomize and kpt accept and emit. Both gaps are about single tokens, so the `lexer` finds those
//! as go-yaml does, and hands yaml-rust2 an outline of the document in which each is spelled in the
//! simplest way. yaml-rust2 checks the grammar and decides the structure; `build` pulls its events
//! and pairs them with the tokens.

mod block_scalar;
mod build;
mod flow_scalar;
mod lexer;

use std::collections::HashMap;

pub use block_scalar::Header;

use super::{Entry, Node, Span};
use crate::limits::{Lease, Limit};

#[derive(Debug)]
pub struct SyntaxError {
    pub offset: usize,
    /// Never quotes the text, which may be a secret.
    pub reason: String,
    /// The key that the reason is about.
    pub key: Option<String>,
    /// Set if the text may well be valid, but is past a limit.
    pub limit: Option<Limit>,
}

impl SyntaxError {
    pub fn new(offset: usize, reason: impl ToString) -> Self {
        Self { offset, reason: reason.to_string(), key: None, limit: None }
    }

    pub fn past(limit: Limit, offset: usize) -> Self {
        Self { limit: Some(limit), ..Self::new(offset, limit) }
    }
}

type Result<T> = std::result::Result<T, SyntaxError>;

/// One document. Its spans count from its own first byte.
#[derive(Debug)]
pub struct Parsed {
    pub root: Node,
    pub len: usize,
    pub is_json: bool,
    pub rarities: Option<Box<Rarities>>,
}

/// The syntax that too few nodes have to give every node room for it, by the span of the node.
#[derive(Debug, Default)]
pub struct Rarities {
    pub has_aliases: bool,
    pub properties: HashMap<Span, Properties>,
    /// A map's `<<` entry, which the map itself shows only as the entries that it brings.
    pub merges: HashMap<Span, Entry>,
    /// Keys that are more than a bare scalar, by the span of their entry's key.
    pub keys: HashMap<Span, Node>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Properties {
    pub anchor: Option<Span>,
    pub tag: Option<Span>,
    /// Where the node goes on after them.
    pub content: usize,
}

/// Reads the documents of a text, one after the other.
#[derive(Default)]
pub struct Reader {
    outline: lexer::Outline,
    scratch: build::Scratch,
}

impl Reader {
    /// The document that `text` starts with. A document of only comments is null.
    pub fn document(&mut self, text: &str, lease: &Lease) -> Result<Parsed> {
        Limit::OutputSize.check(text.len()).map_err(|limit| SyntaxError::past(limit, 0))?;
        self.outline.scan(text)?;
        lease.spend_nodes(self.outline.nodes).map_err(|limit| SyntaxError::past(limit, 0))?;
        build::build(text, &self.outline, &mut self.scratch, lease)
    }
}
