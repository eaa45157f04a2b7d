//! What a node knows besides its value.

use crate::text::Span;

#[derive(Clone, Copy, Debug, Default)]
pub struct Meta {
    /// Where it is written, with its anchor and tag.
    pub span: Span,
    pub style: Style,
    pub hints: Hints,
    /// Whether it is written so that it can only be a string. An alias has this from its anchor.
    pub is_quoted: bool,
    pub oddity: Oddity,
    pub secrecy: Secrecy,
    pub encoded: Encoded,
}

/// How a node was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// An edit made the node, so it has not been written yet.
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

/// What edits tell the writer. A node has room for only one byte of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hints(u8);

impl Hints {
    const ASSIGNED: u8 = 0x80;

    pub fn respell(self) -> Respell {
        const ALL: [Respell; 5] =
            [Respell::No, Respell::Afresh, Respell::Quoted, Respell::Bare, Respell::Date];
        ALL.into_iter().find(|&it| it as u8 == self.0 & !Self::ASSIGNED).unwrap_or_default()
    }

    pub fn set_respell(&mut self, respell: Respell) {
        self.0 = self.0 & Self::ASSIGNED | respell as u8;
    }

    /// Whether the node itself was given a value, and not just something inside it.
    pub fn is_assigned(self) -> bool {
        self.0 & Self::ASSIGNED != 0
    }

    pub fn set_assigned(&mut self, is_assigned: bool) {
        self.0 = self.0 & !Self::ASSIGNED | if is_assigned { Self::ASSIGNED } else { 0 };
    }
}

/// Tells the writer how to spell a string, even one whose value has not changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Respell {
    #[default]
    No,
    Afresh,
    Quoted,
    /// It is a copy of a bare `yes` or `off`, which kubectl reads as a boolean.
    Bare,
    /// It is a date or a time of TOML, or a copy of one.
    Date,
}

/// Something about a node that a copy of its value would lose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Oddity {
    #[default]
    None,
    /// It has a tag such as `!Ref`, which means something to its reader.
    Tag,
    /// It is an unquoted `{{ ... }}`, which only happens to read as a map.
    Template,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    #[default]
    Public,
    /// It is a string that holds a document, some of whose values are secret.
    Partial,
    Secret,
}

/// What is known about base64 in a string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoded {
    #[default]
    No,
    /// It was copied, unchanged, from a field that holds base64.
    Copied,
    /// It is other text with such a copy in it.
    InPart,
    /// A rule encoded it.
    Made,
    /// It stands for bytes that are not text, and so was left undecoded.
    Binary,
}

impl Encoded {
    /// Whether all or part of the text was taken from a field that holds base64.
    pub fn is_copied(self) -> bool {
        matches!(self, Self::Copied | Self::InPart)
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
