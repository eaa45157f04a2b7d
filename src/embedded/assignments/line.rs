//! What a format has to say about its lines.

use std::fmt::Debug;
use std::ops::Range;

use crate::diagnostic::{Diagnostic, message};
use crate::text::lines;
use crate::tree::Node;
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
    fn line(&self, text: &str, at: usize) -> Result<FileLine, SyntaxError>;

    /// `key` as it is written; nothing if it cannot be.
    fn spell_key(&self, key: &str) -> Option<String>;

    /// `value` as it is written, like `old` if possible; nothing if it cannot be.
    fn spell_value(&self, value: &str, old: &str) -> Option<String>;

    /// Whether an edit may lead to `value`.
    fn may_hold(&self, value: &str) -> bool {
        self.spell_value(value, "").is_some()
    }

    /// The value that is spelled `old`, with `part` in the place of `range`; nothing if it cannot be.
    fn spell_patched(&self, old: &str, range: Range<usize>, part: &str) -> Option<String>;

    /// A spelled value as it has to be if `rest` follows it in its line.
    fn spell_before(&self, spelled: String, _rest: &str) -> String {
        spelled
    }

    /// Whether the format's dialects need different spellings of `value`, and none was named.
    fn needs_dialect(&self, _value: &str) -> bool {
        false
    }
}

pub enum FileLine {
    /// Where the name is written.
    Section(Range<usize>),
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
    pub dispute: Option<Dispute>,
}

/// Why readers do not agree on a value, which therefore cannot be changed safely.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dispute {
    /// It may go on in the next line.
    Lines,
    /// The shell ends it early, and finds more in its line.
    Commands,
    /// Dotenv and literal readers differ.
    Dialect,
}

impl Dispute {
    pub fn fault(self, key: &Node) -> Diagnostic {
        let (fault, help) = match self {
            Self::Lines => (
                "goes on over several lines, and readers do not agree on where it ends",
                "edit it with `placeholder` or `pattern` on the whole file",
            ),
            Self::Commands => (
                "has another assignment or command after it, which dotenv takes for a part of it",
                "give each assignment a line of its own, or put the value in quotes",
            ),
            Self::Dialect => (
                "is not the same to all readers of env files",
                "give --as env if Compose, dotenv or a shell reads the file, or --as env-literal \
                 if kustomize or kubectl does; a rule has the same option",
            ),
        };
        Diagnostic::error(message!("the value of {} {}", key, fault)).help(help)
    }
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
