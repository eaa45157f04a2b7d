//! The texts that we are given, and ranges of them.

use std::ops::Range;
use std::sync::Arc;

use super::lines;

#[derive(Debug)]
pub struct Text {
    /// It is set only for a file that we opened, since the line numbers of a pipe are not the user's.
    pub path: Option<String>,
    pub content: String,
}

impl Text {
    pub fn unnamed(content: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { path: None, content: content.into() })
    }

    /// The line and column of a byte offset, both counted from one.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let mut ends = (0..=offset.min(self.content.len())).rev();
        let before = ends.find_map(|end| self.content.get(..end)).unwrap_or_default();
        let line = before.rsplit('\n').next().unwrap_or_default().trim_start_matches(lines::BOM);
        (memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1, line.chars().count() + 1)
    }
}

/// A range of a document's text. It is packed so that it fits beside the tag of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(Rust, packed)]
pub struct Span {
    start: u32,
    end: u32,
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

    /// In the order of spans, those that start within this one.
    pub fn inner_spans(self) -> Range<Self> {
        Self { start: self.start, end: 0 }..Self { start: self.end, end: 0 }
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
