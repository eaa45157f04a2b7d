//! The texts that we are given, and ranges of them.

use std::iter::successors;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::lines;

/// The bytes between two positions that are remembered.
const STRIDE: usize = 1024;

#[derive(Debug)]
pub struct Text {
    /// It is set only for a file that we opened, since the line numbers of a pipe are not the user's.
    pub path: Option<String>,
    pub content: String,
    /// All its values are secret, as in a file from which kustomize generates a Secret.
    pub is_secret: bool,
    /// An audit asks for the position of every field, and must not count each from the start.
    milestones: OnceLock<Vec<Bookmark>>,
}

/// How far some bytes lead, counted from zero.
#[derive(Clone, Copy, Debug, Default)]
struct Bookmark {
    offset: usize,
    line: usize,
    line_start: usize,
    column: usize,
}

impl Bookmark {
    fn after(self, bytes: &[u8]) -> Self {
        bytes.iter().fold(self, |it, &byte| {
            let (offset, starts_character) = (it.offset + 1, byte & 0xc0 != 0x80);
            match byte {
                b'\n' => Self { offset, line: it.line + 1, line_start: offset, column: 0 },
                _ => Self { offset, column: it.column + usize::from(starts_character), ..it },
            }
        })
    }
}

impl Text {
    pub fn new(path: Option<String>, content: String) -> Arc<Self> {
        Arc::new(Self { path, content, is_secret: false, milestones: OnceLock::new() })
    }

    pub fn unnamed(content: impl Into<String>) -> Arc<Self> {
        Self::new(None, content.into())
    }

    pub fn to_secret(&self) -> Arc<Self> {
        let (path, content) = (self.path.clone(), self.content.clone());
        Arc::new(Self { path, content, is_secret: true, milestones: OnceLock::new() })
    }

    /// The line and column of a byte offset, both counted from one.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let mut ends = (0..=offset.min(self.content.len())).rev();
        let before = ends.find_map(|end| self.content.get(..end)).unwrap_or_default();
        let milestones = self.milestones.get_or_init(|| {
            let mut strides = self.content.as_bytes().chunks(STRIDE);
            successors(Some(Bookmark::default()), |it| Some(it.after(strides.next()?))).collect()
        });
        let nearest = milestones[before.len() / STRIDE];
        let cursor = nearest.after(&before.as_bytes()[nearest.offset..]);
        let has_mark = before[cursor.line_start..].starts_with(lines::BOM);
        (cursor.line + 1, cursor.column + 1 - usize::from(has_mark))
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
