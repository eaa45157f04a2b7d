//! What a node knows besides its value: where and how it was written, and where it may be shown.

use std::ops::Range;

use super::Node;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Meta {
    pub span: Span,
    pub style: Style,
    pub respell: Respell,
    pub secret: bool,
    pub has_own_tag: bool,
    pub encoded: Encoded,
}

/// A range of a document's text. A node's span includes its anchor and tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(Rust, packed)]
pub struct Span {
    start: u32,
    end: u32,
}

/// How a node was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// It was not: an edit made it.
    #[default]
    New,
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Literal,
    Folded,
    Alias,
    Block,
    Flow,
    /// The map in `[key: value]`, which has no braces.
    Pair,
}

/// Asks for a string to be written again although its value has not changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Respell {
    #[default]
    No,
    Afresh,
    Quoted,
}

/// Whether a string is known to be base64.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoded {
    #[default]
    No,
    /// It was copied, unchanged, from a field that holds base64.
    Copied,
    /// It stands for bytes that are not text, and so was left undecoded.
    Binary,
}

impl Span {
    pub const NONE: Self = Self { start: u32::MAX, end: u32::MAX };

    /// The limit on input size keeps offsets within 32 bits.
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    pub fn is_none(self) -> bool {
        self == Self::NONE
    }
}

impl Default for Span {
    fn default() -> Self {
        Self::NONE
    }
}

impl Style {
    pub fn is_block_scalar(self) -> bool {
        matches!(self, Self::Literal | Self::Folded)
    }

    pub fn is_quoted(self) -> bool {
        matches!(self, Self::SingleQuoted | Self::DoubleQuoted)
    }
}

impl Node {
    /// Records where and how the node was written.
    pub fn written(mut self, span: Span, style: Style) -> Self {
        let meta = self.meta_mut();
        (meta.span, meta.style) = (span, style);
        self
    }

    pub fn span(&self) -> Span {
        self.meta().span
    }

    pub fn style(&self) -> Style {
        self.meta().style
    }

    /// Whether it has a tag such as `!Ref`, which means something to the reader and is not copied.
    pub fn has_own_tag(&self) -> bool {
        self.meta().has_own_tag
    }

    pub fn holds_own_tag(&self) -> bool {
        self.has_own_tag() || self.children().any(Node::holds_own_tag)
    }

    /// Whether this node, and not just one inside it, must stay out of messages.
    pub fn is_secret(&self) -> bool {
        self.meta().secret
            || self
                .as_nested()
                .is_some_and(|nested| nested.documents().iter().any(Node::holds_secret))
    }

    /// The same, but not for an open string that has only been given a secret.
    pub fn is_marked_secret(&self) -> bool {
        self.meta().secret
    }

    pub fn holds_secret(&self) -> bool {
        self.is_secret() || self.children().any(Node::holds_secret)
    }

    pub fn mark_secret(&mut self) {
        self.meta_mut().secret = true;
        self.children_mut().for_each(Node::mark_secret);
    }

    /// Marks a value that was computed from a secret one.
    pub fn secret_if(mut self, secret: bool) -> Self {
        if secret {
            self.mark_secret();
        }
        self
    }

    pub fn encoded(&self) -> Encoded {
        self.meta().encoded
    }

    pub fn mark_encoded(&mut self, encoded: Encoded) {
        self.meta_mut().encoded = encoded;
    }
}
