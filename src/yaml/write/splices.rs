//! Replacements of byte ranges, gathered in any order and made in one pass.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Limit;
use crate::yaml::lines;

#[derive(Default)]
pub struct Splices {
    edits: Vec<(Range<usize>, String)>,
    added: usize,
}

impl Splices {
    /// A `\n` in `text` becomes the document's own line break. Insertions at one position keep the
    /// order in which they were made.
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        let text = text.into();
        self.added += text.len();
        // Past the limit `apply` refuses, and until then nothing more needs to be kept.
        if Limit::OutputSize.check(self.added).is_ok() && !(range.is_empty() && text.is_empty()) {
            self.edits.push((range, text));
        }
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    pub fn remove(&mut self, range: Range<usize>) {
        self.replace(range, "");
    }

    /// `text` from `start` on, with the replacements made.
    pub fn apply(mut self, text: &str, start: usize) -> Result<String> {
        Limit::OutputSize.check(self.added)?;
        self.edits.sort_by_key(|(range, _)| (range.start, range.end));
        let newline = if self.edits.iter().any(|(_, new)| new.contains('\n')) {
            lines::newline(&text[start..])
        } else {
            "\n"
        };
        let mut spliced = String::with_capacity(
            text.len() - start + self.added
                - self.edits.iter().map(|(range, _)| range.len()).sum::<usize>().min(self.added),
        );
        let mut done = start;
        for (range, replacement) in self.edits {
            // Removals may share the white space between them.
            spliced.push_str(text.get(done..range.start.max(done)).ok_or_else(misplaced)?);
            match newline {
                "\n" => spliced.push_str(&replacement),
                _ => spliced.push_str(&replacement.replace('\n', newline)),
            }
            done = done.max(range.end);
        }
        spliced.push_str(text.get(done..).ok_or_else(misplaced)?);
        Ok(spliced)
    }
}

fn misplaced() -> Diagnostic {
    Diagnostic::error("an edit does not fit its document")
        .help("this is a bug in krm-replace; please report it with the input")
}
