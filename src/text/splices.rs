//! Replacements of byte ranges, gathered in any order and made in one pass.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ecow::EcoString;

use super::limits::Limit;
use super::lines;
use super::source::Span;

#[derive(Debug)]
pub enum SpliceError {
    Past(Limit),
    /// A range does not lie between characters of the text.
    Misplaced,
}

/// A long list has one for every edit, so it is kept small.
struct Splice {
    span: Span,
    text: EcoString,
    /// Whether `text` has a `\n` that is to become the document's own line break.
    has_breaks: bool,
}

#[derive(Default)]
pub struct Splices {
    edits: Vec<Splice>,
    /// The bytes of all new texts, with those of every branch.
    added: Arc<AtomicUsize>,
}

impl Splices {
    /// A `\n` in `text` becomes the document's own line break. Insertions at one position keep the
    /// order in which they were made.
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<EcoString>) {
        let text = text.into();
        self.push(Splice { span: Span::new(range), has_breaks: text.contains('\n'), text });
    }

    /// For a text that has the document's line breaks already.
    pub fn replace_verbatim(&mut self, range: Range<usize>, text: String) {
        self.push(Splice { span: Span::new(range), text: text.into(), has_breaks: false });
    }

    fn push(&mut self, edit: Splice) {
        let added = self.added.fetch_add(edit.text.len(), Ordering::Relaxed) + edit.text.len();
        // Past the limit `apply` refuses, and until then nothing more needs to be kept.
        if Limit::OutputSize.check(added).is_ok()
            && !(edit.span.range().is_empty() && edit.text.is_empty())
        {
            self.edits.push(edit);
        }
    }

    pub fn insert(&mut self, at: usize, text: impl Into<EcoString>) {
        self.replace(at..at, text);
    }

    pub fn remove(&mut self, range: Range<usize>) {
        self.replace(range, "");
    }

    /// An empty set for another thread, which counts towards the same limit.
    pub fn branch(&self) -> Self {
        Self { edits: Vec::new(), added: Arc::clone(&self.added) }
    }

    /// Goes on with the replacements of each [branch](Self::branch) in turn.
    pub fn append(&mut self, branches: Vec<Self>) {
        // Growing by steps would leave a long list's replacements in memory twice.
        self.edits.reserve(branches.iter().map(|it| it.edits.len()).sum());
        self.edits.extend(branches.into_iter().flat_map(|it| it.edits));
    }

    /// `text` with the replacements made.
    pub fn apply(mut self, text: &str) -> Result<String, SpliceError> {
        let added = self.added.load(Ordering::Relaxed);
        Limit::OutputSize.check(added).map_err(SpliceError::Past)?;
        self.edits.sort_by_key(|edit| (edit.span.start(), edit.span.end()));
        let removed: usize = self.edits.iter().map(|edit| edit.span.range().len()).sum();
        let mut spliced = String::with_capacity(text.len() + added.saturating_sub(removed));
        let (mut done, newline) = (0, LazyCell::new(|| lines::newline(text)));
        for Splice { span, text: new, has_breaks } in self.edits {
            let range = span.range();
            // Removals may share the white space between them.
            spliced.push_str(text.get(done..range.start.max(done)).ok_or(SpliceError::Misplaced)?);
            spliced +=
                &if has_breaks && *newline != "\n" { new.replace("\n", &newline) } else { new };
            done = done.max(range.end);
        }
        spliced.push_str(text.get(done..).ok_or(SpliceError::Misplaced)?);
        Ok(spliced)
    }
}
