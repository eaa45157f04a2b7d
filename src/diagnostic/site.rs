//! Positions in the texts that we read.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::{MASK, printable};

/// A text that was given to us.
#[derive(Debug)]
pub struct Source {
    /// Set only for a file that we opened: the line numbers of a pipe are not the user's.
    pub path: Option<String>,
    pub text: String,
}

impl Source {
    pub fn new(path: Option<String>, text: String) -> Arc<Self> {
        Arc::new(Self { path, text })
    }

    /// The line and column of a byte offset, both counted from one.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let before = (0..=offset.min(self.text.len()))
            .rev()
            .find_map(|end| self.text.get(..end))
            .unwrap_or_default();
        let line = before.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
        (before.matches('\n').count() + 1, line.chars().count() + 1)
    }
}

/// A position in a file. It displays as `file:line:column` and the line itself.
#[derive(Clone, Debug)]
pub struct Site {
    source: Arc<Source>,
    offset: usize,
    masked: Arc<[Range<usize>]>,
}

impl Site {
    /// Nothing, if `source` is not a file. The `masked` ranges of the text are never displayed.
    pub fn new(source: &Arc<Source>, offset: usize, masked: Arc<[Range<usize>]>) -> Option<Self> {
        let shown = source.path.is_some() && source.text.is_char_boundary(offset);
        shown.then(|| Self { source: Arc::clone(source), offset, masked })
    }

    /// Masks the line from the first of the positions that `find` gives in it.
    pub(super) fn hide(&mut self, find: &dyn Fn(&str) -> Vec<usize>) {
        let text = &self.source.text;
        let start = text[..self.offset].rfind('\n').map_or(0, |at| at + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        let secret = find(line).into_iter().min().map(|at| start + at..start + line.len());
        self.masked = self.masked.iter().cloned().chain(secret).collect();
    }

    /// The characters of the line that lie near the position, which may be in a line of megabytes.
    fn excerpt(&self) -> (String, String) {
        const REACH: usize = 100;
        let (before, after) = self.source.text.split_at(self.offset);
        let in_line = |&(_, c): &(usize, char)| !matches!(c, '\n' | '\r' | '\u{feff}');
        let mut before: Vec<_> =
            before.char_indices().rev().take_while(in_line).take(REACH).collect();
        before.reverse();
        let after = after.char_indices().take_while(in_line).take(REACH);
        (self.mask(before), self.mask(after.map(|(at, c)| (self.offset + at, c))))
    }

    fn mask(&self, characters: impl IntoIterator<Item = (usize, char)>) -> String {
        let mut shown = String::new();
        for (at, c) in characters {
            if !self.masked.iter().any(|range| range.contains(&at)) {
                shown.push(if c == '\t' { ' ' } else { c });
            } else if !shown.ends_with(MASK) {
                shown.push_str(MASK);
            }
        }
        printable(&shown)
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = printable(self.source.path.as_deref().unwrap_or_default());
        let (line, column) = self.source.position(self.offset);
        let (before, after) = self.excerpt();
        let caret = before.chars().count() + 1;
        write!(f, "  --> {path}:{line}:{column}\n   | {before}{after}\n   | {:>caret$}", "^")
    }
}
