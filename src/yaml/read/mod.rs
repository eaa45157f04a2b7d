//! From text to trees.
//!
//! yaml-rust2 reports where tokens start but not where they end, and it rejects spellings that
//! kustomize and kpt accept and emit. Both gaps are about single tokens, so the `lexer` finds those
//! as go-yaml does, and hands yaml-rust2 an outline of the document in which each is spelled in the
//! simplest way. yaml-rust2 checks the grammar and decides the `structure`, and `build` pairs its
//! events with the tokens.

mod block_scalar;
mod build;
mod flow_scalar;
mod lexer;
mod outline;
mod structure;

use std::collections::HashMap;
use std::ops::Range;

pub use block_scalar::Header;
pub use flow_scalar::double_quoted_value;
pub use structure::Structures;

use self::outline::Outline;
use super::{Entry, Node, Span, lines};
use crate::diagnostic::{Source, quoted};
use crate::limits::{Lease, Limit};

#[derive(Debug)]
pub struct SyntaxError {
    pub offset: usize,
    pub cause: Box<Cause>,
}

#[derive(Debug)]
pub enum Cause {
    /// The reason never quotes the text, which may be a secret.
    Invalid(String),
    DuplicateKey(String),
    Past(Limit),
}

impl SyntaxError {
    pub fn new(offset: usize, reason: impl Into<String>) -> Self {
        Self { offset, cause: Box::new(Cause::Invalid(reason.into())) }
    }

    pub fn past(limit: Limit, offset: usize) -> Self {
        Self { offset, cause: Box::new(Cause::Past(limit)) }
    }

    /// The error of a part, as an error of the text in which that part starts at `offset`.
    pub fn after(self, offset: usize) -> Self {
        Self { offset: offset + self.offset, ..self }
    }

    /// The position in `source`, and the cause. The keys of a secret text are secret too.
    pub fn describe(&self, source: &Source, is_secret: bool) -> String {
        let (line, column) = source.position(self.offset);
        let cause = match &*self.cause {
            Cause::Invalid(reason) => reason.clone(),
            Cause::DuplicateKey(_) if is_secret => "duplicate key".to_owned(),
            Cause::DuplicateKey(key) => format!("duplicate key {}", quoted(key)),
            Cause::Past(limit) => limit.to_string(),
        };
        format!("line {line}, column {column}: {cause}")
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

/// Reads documents one after the other, with the same buffers.
pub struct Reader<'a> {
    structures: &'a Structures,
    lease: &'a Lease,
    outline: Outline,
    scratch: build::Scratch,
}

impl<'a> Reader<'a> {
    pub fn new(structures: &'a Structures, lease: &'a Lease) -> Self {
        Self { structures, lease, outline: Outline::default(), scratch: build::Scratch::default() }
    }

    /// The documents of a text that has no `---` line but its first. That is one document, unless
    /// they are JSON or end with `...`. A document of only comments is null.
    pub fn documents(&mut self, text: &str) -> Result<Vec<Parsed>> {
        Limit::OutputSize.check(text.len()).map_err(|limit| SyntaxError::past(limit, 0))?;

        let (mut documents, mut offset) = (Vec::with_capacity(1), 0);
        while offset < text.len() || documents.is_empty() {
            let parsed = self.document(&text[offset..]).map_err(|error| error.after(offset))?;
            offset += parsed.len;
            documents.push(parsed);
        }
        Ok(documents)
    }

    /// The tabs in a document that we accept and the hosts do not.
    pub fn stray_tabs(&mut self, text: &str) -> Vec<Range<usize>> {
        let has_some = text.contains('\t') && lexer::scan(text, &mut self.outline).is_ok();
        if has_some { std::mem::take(&mut self.outline.stray_tabs) } else { Vec::new() }
    }

    fn document(&mut self, text: &str) -> Result<Parsed> {
        lexer::scan(text, &mut self.outline)?;
        self.lease.spend_nodes(self.outline.nodes).map_err(|limit| SyntaxError::past(limit, 0))?;
        build::build(
            text,
            &self.outline,
            &self.structures.of(&self.outline)?,
            &mut self.scratch,
            self.lease,
        )
    }
}

/// Cuts `text` before each `---` line that has content before it. Nothing can span such a line.
pub fn cut_at_markers(text: &str) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    let content = lines::skip_trivia(text, text.len() - text.trim_start_matches(lines::BOM).len());
    for at in memchr::memmem::find_iter(text.as_bytes(), "\n---").map(|at| at + 1) {
        if at > content && flow_scalar::is_document_marker(text, at) {
            parts.push(std::mem::replace(&mut start, at)..at);
        }
    }
    parts.push(start..text.len());
    parts
}
