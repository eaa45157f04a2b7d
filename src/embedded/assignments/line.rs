//! What a format has to say about its lines.

use std::fmt::Debug;
use std::ops::Range;

use crate::text::lines;
use crate::yaml::SyntaxError;

pub trait LineFormat: Debug + Send + Sync {
    fn comment_markers(&self) -> &'static [char];

    fn has_sections(&self) -> bool {
        false
    }

    /// Whether some readers take this comment for the start of another document.
    fn separates_documents(&self, _line: &str) -> bool {
        false
    }

    /// The characters in a value that readers of the format do not agree on.
    fn disputed_characters(&self) -> &'static [char] {
        &[]
    }

    /// Reads the line whose first character, which is not blank and starts no comment, is at `at`.
    fn line(&self, text: &str, at: usize) -> Result<Line, SyntaxError>;

    /// `key` as it is written; nothing if it cannot be.
    fn spell_key(&self, key: &str) -> Option<String>;

    /// `value` as it is written, like `old` if possible; nothing if it cannot be.
    fn spell_value(&self, value: &str, old: &str) -> Option<String>;

    /// The value that is spelled `old`, with `part` in the place of `range`; nothing if it cannot be.
    fn spell_patched(&self, old: &str, range: Range<usize>, part: &str) -> Option<String>;
}

pub enum Line {
    Section(String),
    Assignment(Assignment),
    Other,
}

#[derive(Debug)]
pub struct Assignment {
    pub key: String,
    pub key_span: Range<usize>,
    pub value: String,
    /// It may go on over more lines.
    pub value_span: Range<usize>,
    /// Readers do not agree on where the value ends, so it cannot be changed safely.
    pub is_disputed: bool,
}

/// Where the line of `at` ends. Unlike YAML's, these lines end only at CR and LF.
pub fn line_end(text: &str, at: usize) -> usize {
    text[at..].find(['\n', '\r']).map_or(text.len(), |len| at + len)
}

pub fn line_start(text: &str, at: usize) -> usize {
    let first = text.len() - text.trim_start_matches(lines::BOM).len();
    text[..at].rfind(['\n', '\r']).map_or(first, |end| end + 1)
}

pub fn next_line(text: &str, at: usize) -> usize {
    let end = line_end(text, at);
    end + lines::break_len(text, end)
}
