//! The tokens of one document, and the text that yaml-rust2 is given in its place.
//!
//! In the outline every scalar and alias is `""`, every anchor `&a` and every tag `!`; there are no
//! comments or tabs, and each flow collection is on one line. Block indentation is as it was:
//!
//! ```text
//! args: [cat, -,   # lenient       "": ["","",""]
//! 'x']                             "":
//! env:                             - "": ""
//! - name: *n
//! ```

use std::ops::Range;

use crate::text::Span;
use crate::tree::Style;

pub const SCALAR: &str = "\"\"";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A scalar whose text is its value, quotes aside.
    Verbatim(Style),
    /// A scalar with escapes or folded lines.
    Escaped(Style),
    Block {
        indent: u32,
    },
    Alias,
    Anchor,
    Tag,
    /// One of `-?:[]{}`.
    Indicator(u8),
    /// An item of a list that was cut out, to be read on its own.
    Item,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// Where the token is in the outline.
    pub at: u32,
}

impl Token {
    pub fn is_indicator(&self, indicator: u8) -> bool {
        self.kind == TokenKind::Indicator(indicator)
    }
}

#[derive(Default)]
pub struct Outline {
    pub text: String,
    pub tokens: Vec<Token>,
    /// The bytes that the document takes, with the comments and markers around it.
    pub len: usize,
    /// Where a document without tokens would take some.
    pub content_end: usize,
    pub is_json: bool,
    pub nodes: usize,
    /// The columns of the block collections that are open.
    pub indents: Vec<usize>,
    /// Tabs in empty lines, which go-yaml accepts only where a plain scalar could go on.
    pub stray_tabs: Vec<Range<usize>>,
}

impl Outline {
    pub fn clear(&mut self) {
        self.text.clear();
        self.tokens.clear();
        self.indents.clear();
        self.stray_tabs.clear();
        (self.is_json, self.nodes) = (false, 0);
    }

    /// Goes to `column` of a new line, which closes the collections that are indented further.
    #[inline]
    pub fn start_line(&mut self, column: usize) {
        while self.indents.pop_if(|indent| *indent > column).is_some() {}
        self.text.push('\n');
        self.pad(column);
    }

    #[inline]
    pub fn pad(&mut self, width: usize) {
        // Pushing a fixed number and taking some back is quicker than counting them out.
        const SPACES: &str = "                ";
        let end = self.text.len() + width;
        while self.text.len() < end {
            self.text.push_str(SPACES);
        }
        self.text.truncate(end);
    }
}
