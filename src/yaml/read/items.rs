//! Cuts the items of a document's lists out of its outline, so that each is read as a document is.
//!
//! These are the lists directly below the root, where a long document has its bulk. An item leaves
//! one token behind, which the outline spells as a scalar. One with an anchor or an alias stays,
//! because those only have a meaning in the order of the text. So does the last of each list.

use super::outline::{Outline, SCALAR, Token, TokenKind};
use crate::text::Span;

/// A shorter item is not worth an outline of its own.
const LEAST_TOKENS: usize = 6;
/// So many tokens keep the threads busy, and still fit in the processor's cache.
const TOKENS_IN_A_BATCH: usize = 16_000;

pub struct Item {
    /// The outline of a list of only this item.
    pub outline: String,
    /// In a block list, the first is the item's dash.
    pub tokens: Vec<Token>,
    /// Where the dash or comma after the item is written.
    pub end: usize,
    /// Where the key of the list is written.
    pub key: Span,
    pub index: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum ListForm {
    Block {
        column: usize,
    },
    /// The items are within so many brackets.
    Flow {
        depth: usize,
    },
}

/// The list that the lexer is in.
struct OpenList {
    layout: ListForm,
    key: Span,
    index: usize,
    /// Where the current item starts among the tokens, and in the text of the outline.
    first_token: usize,
    first_byte: usize,
}

/// Follows the lexer through a document.
#[derive(Default)]
pub struct Cutter {
    list: Option<OpenList>,
    batch: Vec<Item>,
    batch_tokens: usize,
    /// How many tokens the outline has fewer than the text.
    pub missing_tokens: usize,
}

impl Cutter {
    pub fn is_full(&self) -> bool {
        self.batch_tokens >= TOKENS_IN_A_BATCH
    }

    pub fn take_batch(&mut self) -> Vec<Item> {
        self.batch_tokens = 0;
        std::mem::take(&mut self.batch)
    }

    /// A line outside brackets is about to start with a token at the offset `at`, in `column`.
    #[inline]
    pub fn before_line(&mut self, out: &mut Outline, at: usize, column: usize, is_dash: bool) {
        match self.list.as_ref().map(|list| list.layout) {
            Some(ListForm::Block { column: own }) if column > own => {}
            Some(ListForm::Block { column: own }) if column == own && is_dash => {
                self.next_item(out, at)
            }
            _ if is_dash && out.indents.len() == 1 => self.open(out, ListForm::Block { column }),
            _ => self.list = None,
        }
    }

    /// A `[` has brought the brackets to `depth`.
    pub fn after_bracket(&mut self, out: &Outline, depth: usize) {
        let is_in_braces = out.tokens.first().is_some_and(|it| it.is_indicator(b'{'));
        if let (1, 1, _) | (2, 0, true) = (depth, out.indents.len(), is_in_braces)
            && self.list.is_none()
        {
            self.open(out, ListForm::Flow { depth });
        }
    }

    /// A `,` is about to come at the offset `at`, within `depth` brackets.
    #[inline]
    pub fn before_comma(&mut self, out: &mut Outline, at: usize, depth: usize) {
        if self.is_in(ListForm::Flow { depth }) {
            self.next_item(out, at);
        }
    }

    /// The innermost of `depth` brackets is about to close.
    #[inline]
    pub fn before_closing(&mut self, depth: usize) {
        if self.is_in(ListForm::Flow { depth }) {
            self.list = None;
        }
    }

    fn is_in(&self, layout: ListForm) -> bool {
        self.list.as_ref().is_some_and(|list| list.layout == layout)
    }

    /// Starts a list, if it is the value of a key.
    fn open(&mut self, out: &Outline, layout: ListForm) {
        let (first_token, first_byte) = (out.tokens.len(), out.text.len());
        self.list = match (layout, out.tokens.as_slice()) {
            (ListForm::Block { .. }, [.., key, colon])
            | (ListForm::Flow { .. }, [.., key, colon, _])
                if colon.is_indicator(b':') =>
            {
                Some(OpenList { layout, key: key.span, index: 0, first_token, first_byte })
            }
            _ => None,
        };
    }

    fn next_item(&mut self, out: &mut Outline, end: usize) {
        let Some(list) = &mut self.list else { return };
        let tokens = out.tokens.len();
        if let Some(item) = list.cut(out, end) {
            self.missing_tokens += tokens - out.tokens.len();
            self.batch_tokens += item.tokens.len();
            self.batch.push(item);
        }
        let comma = usize::from(matches!(list.layout, ListForm::Flow { .. }));
        (list.first_token, list.first_byte) = (out.tokens.len(), out.text.len() + comma);
        list.index += 1;
    }
}

impl OpenList {
    /// Takes the item that `out` ends with, unless it has to stay.
    fn cut(&self, out: &mut Outline, end: usize) -> Option<Item> {
        let tokens = out.tokens.get(self.first_token..).filter(|it| it.len() >= LEAST_TOKENS)?;
        if tokens.iter().any(|it| matches!(it.kind, TokenKind::Anchor | TokenKind::Alias)) {
            return None;
        }
        let (text, last) = (out.text.get(self.first_byte..)?, *tokens.last()?);
        let (dashes, opening, closing) = match self.layout {
            ListForm::Block { .. } => (1, "", "\n"),
            ListForm::Flow { .. } if tokens[0].is_indicator(b'{') && last.is_indicator(b'}') => {
                (0, "\n[", "]")
            }
            ListForm::Flow { .. } => return None,
        };
        let moved =
            |it: &Token| Token { at: it.at - self.first_byte as u32 + opening.len() as u32, ..*it };
        let item = Item {
            outline: [opening, text, closing].concat(),
            tokens: tokens.iter().map(moved).collect(),
            end,
            key: self.key,
            index: self.index,
        };
        let first = tokens[dashes];
        let span = Span::new(first.span.start()..last.span.end());
        let start = if dashes > 0 { tokens[0].at as usize + 1 } else { self.first_byte };
        out.tokens.truncate(self.first_token + dashes);
        out.text.truncate(start);
        out.text.push(' ');
        out.tokens.push(Token { kind: TokenKind::Item, span, at: out.text.len() as u32 });
        out.text.push_str(SCALAR);
        Some(item)
    }
}
