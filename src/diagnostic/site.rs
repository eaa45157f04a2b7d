//! Positions in the files that we opened.

use std::ops::Range;
use std::sync::Arc;

use super::message::Datum;
use super::redactor::{MASK, Redactor};
use crate::text::{Text, lines};

/// A line may be megabytes long, so only so many characters on each side are quoted.
const REACH: usize = 100;

#[derive(Clone)]
pub struct Site {
    text: Arc<Text>,
    offset: usize,
    /// The values on the line, in order. Without them the line is not quoted.
    values: Option<Vec<(Range<usize>, Datum)>>,
}

impl Site {
    /// A position whose line is not quoted. There is none in a text that is not a file.
    pub fn new(text: &Arc<Text>, offset: usize) -> Option<Self> {
        let is_shown = text.path.is_some() && text.content.is_char_boundary(offset);
        is_shown.then(|| Self { text: Arc::clone(text), offset, values: None })
    }

    /// Quotes the line. `values` is given the range that is quoted, and says what lies there.
    pub fn quoting(self, values: impl FnOnce(Range<usize>) -> Vec<(Range<usize>, Datum)>) -> Self {
        let mut values = values(self.window());
        values.sort_by_key(|(range, _)| range.start);
        Self { values: Some(values), ..self }
    }

    pub fn path(&self) -> &str {
        self.text.path.as_deref().unwrap_or_default()
    }

    pub fn position(&self) -> (usize, usize) {
        self.text.position(self.offset)
    }

    fn window(&self) -> Range<usize> {
        fn reach(characters: impl Iterator<Item = char>) -> usize {
            let in_line = characters.take_while(|&c| !matches!(c, '\n' | '\r' | lines::BOM));
            in_line.take(REACH).map(char::len_utf8).sum()
        }
        let (before, after) = self.text.content.split_at(self.offset);
        self.offset - reach(before.chars().rev())..self.offset + reach(after.chars())
    }

    /// The quoted line without its secrets, in two parts that meet at the position.
    pub(super) fn excerpt(&self, redactor: &Redactor) -> Option<[String; 2]> {
        let values = self.values.as_ref().filter(|_| !self.text.is_secret)?.iter();
        // What reads as a comment after a secret may be the rest of it, as in `abc #def`.
        let with_comment = |range: &Range<usize>| {
            let rest = self.text.content.get(range.end..).unwrap_or_default();
            match lines::skip_blanks(rest, 0) {
                at if !rest[at..].starts_with('#') => range.clone(),
                at if range.is_empty() => range.end + at..usize::MAX,
                _ => range.start..usize::MAX,
            }
        };
        let hidden = values.filter(|(_, datum)| datum.is_hidden(redactor));
        let hidden: Vec<_> = hidden.map(|(range, _)| with_comment(range)).collect();
        let masked = |part: Range<usize>| {
            let mut shown = String::new();
            for (at, c) in self.text.content[part.clone()].char_indices() {
                if !hidden.iter().any(|range| range.contains(&(part.start + at))) {
                    shown.push(if c == '\t' { ' ' } else { c });
                } else if !shown.ends_with(MASK) {
                    shown.push_str(MASK);
                }
            }
            shown
        };
        let window = self.window();
        Some([window.start..self.offset, self.offset..window.end].map(masked))
    }
}
