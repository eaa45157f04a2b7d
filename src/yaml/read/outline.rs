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

use std::borrow::Cow;
use std::ops::Range;

use super::{Header, Result, block_scalar, flow_scalar};
use crate::yaml::{Span, Style};

pub const SCALAR: &str = "\"\"";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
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
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    /// Where the token is in the outline.
    pub at: u32,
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

impl Token {
    /// The value and style of a scalar in the document `text`; nothing for any other token.
    pub fn scalar<'a>(
        &self,
        text: &'a str,
        is_json: bool,
    ) -> Result<Option<(Cow<'a, str>, Style)>> {
        let (start, end) = (self.span.start(), self.span.end());
        let unquoted = |style: Style| {
            let quote = usize::from(style.is_quoted());
            &text[start + quote..end - quote]
        };
        Ok(match self.kind {
            Kind::Verbatim(style) => Some((unquoted(style).into(), style)),
            Kind::Escaped(style) => {
                let value = flow_scalar::decode(unquoted(style), style, is_json);
                Some((value.map_err(|error| error.after(start + 1))?.into(), style))
            }
            Kind::Block { indent } => {
                let header = Header::read(text, start);
                let style = if header.is_folded { Style::Folded } else { Style::Literal };
                Some((block_scalar::decode(text, header, indent as usize).into(), style))
            }
            _ => None,
        })
    }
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
        // A copy of a fixed size is quicker than one of the right size.
        const SPACES: &str = "                ";
        let end = self.text.len() + width;
        while self.text.len() < end {
            self.text.push_str(SPACES);
        }
        self.text.truncate(end);
    }

    /// The offset in the document that corresponds to one in the outline.
    pub fn offset(&self, at: usize) -> usize {
        let token = self.tokens.iter().find(|token| token.at as usize >= at).or(self.tokens.last());
        token.map_or(0, |token| token.span.start())
    }
}
