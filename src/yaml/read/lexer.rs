//! Finds the tokens of one document as go-yaml does, and writes its outline.

use super::error::{Result, SyntaxError};
use super::items::{Cutter, Item};
use super::outline::{Outline, SCALAR, Token, TokenKind};
use super::{block_scalar, flow_scalar, json};
use crate::text::lines::{self, BOM};
use crate::text::{Comments, Limit, Span};
use crate::tree::Style;

/// Manifests have a token for every six bytes or more.
const BYTES_PER_TOKEN: usize = 6;

fn reject_controls(text: &str) -> Result<()> {
    let is_control = |b: u8| b < b' ' && b != b'\t' && b != b'\n' && b != b'\r';
    // Without an early exit the first pass is vectorised.
    if !text.bytes().fold(false, |found, b| found | is_control(b)) {
        return Ok(());
    }
    let at = text.bytes().position(is_control).unwrap_or_default();
    Err(SyntaxError::new(
        at,
        format!("control character U+{:04X} is not allowed", text.as_bytes()[at]),
    ))
}

/// Whether a `:` would make a key of what comes before it, outside flow collections.
#[derive(Clone, Copy, PartialEq)]
enum KeyState {
    /// The next token may start a key.
    Allowed,
    Started {
        offset: usize,
        column: usize,
    },
    Impossible,
}

pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// Where the line starts, and whether it has no token yet.
    line: usize,
    fresh_line: bool,
    comment_end: usize,
    flow: usize,
    key: KeyState,
    has_marker: bool,
    is_done: bool,
    cutter: Cutter,
    out: &'a mut Outline,
}

impl<'a> Lexer<'a> {
    /// Replaces `out` with the outline of the document that `text` starts with, as it goes.
    pub fn new(text: &'a str, out: &'a mut Outline) -> Self {
        out.clear();
        // Growing by steps would leave a long document's tokens in memory twice.
        out.tokens.reserve(text.len() / BYTES_PER_TOKEN);
        Self {
            text,
            at: 0,
            line: 0,
            fresh_line: true,
            comment_end: 0,
            flow: 0,
            key: KeyState::Allowed,
            has_marker: false,
            is_done: false,
            cutter: Cutter::default(),
            out,
        }
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// The outline so far.
    pub fn outline(&self) -> &Outline {
        self.out
    }

    /// Goes on until it has cut out a batch of items, or the document ends.
    pub fn next_batch(&mut self) -> Result<Vec<Item>> {
        loop {
            if self.cutter.is_full() {
                return Ok(self.cutter.take_batch());
            }
            self.skip_trivia()?;
            self.out.content_end = self.at;
            let rest = &self.text.as_bytes()[self.at..];
            let is_empty = self.out.tokens.is_empty();
            match rest {
                [] => break,
                _ if self.at == self.line
                    && flow_scalar::is_document_marker(self.text, self.at) =>
                {
                    if rest[0] == b'.' {
                        let next = lines::after_trivial_line(self.text, self.at + 3);
                        self.at =
                            next.ok_or_else(|| self.error("nothing may follow `...` on its line"))?;
                        break;
                    } else if self.has_marker || !is_empty {
                        break;
                    }
                    self.has_marker = true;
                    (self.at, self.fresh_line, self.key) =
                        (self.at + 3, false, KeyState::Impossible);
                }
                [b'%', ..] if self.at == self.line && (self.has_marker || !is_empty) => break,
                [b'%', ..] if self.at == self.line && is_directive(rest) => {
                    self.at = lines::line_end(self.text, self.at)
                }
                // JSON values may follow each other with nothing between them.
                _ if self.out.is_json && self.flow == 0 => break,
                [first, ..] => {
                    let mut first = *first;
                    if is_empty
                        && matches!(first, b'{' | b'[' | b'/')
                        && let Some(json) = json::find(self.text, self.at)?
                    {
                        (self.out.is_json, self.key) = (true, KeyState::Impossible);
                        (self.at, self.fresh_line) = (json.start, false);
                        first = self.text.as_bytes()[self.at];
                    }
                    self.token(first)?;
                }
            }
        }
        if self.flow > 0 {
            return Err(self.error("a `[` or `{` is never closed"));
        }
        (self.is_done, self.out.len) = (true, self.at);
        reject_controls(&self.text[..self.at])?;
        Ok(self.cutter.take_batch())
    }

    fn error(&self, reason: &str) -> SyntaxError {
        SyntaxError::new(self.at, reason)
    }

    fn skip_trivia(&mut self) -> Result<()> {
        loop {
            match self.text.as_bytes().get(self.at) {
                Some(b'/') if self.out.is_json => match Comments::Slash.end(self.text, self.at) {
                    Some(end) => self.at = end,
                    None => return Ok(()),
                },
                Some(b'$'..0x80) => return Ok(()),
                Some(b' ') => self.at = lines::skip_spaces(self.text, self.at),
                Some(b'\t') => self.skip_tabs()?,
                Some(b'#') => {
                    self.at = lines::line_end(self.text, self.at);
                    self.comment_end = self.at;
                }
                Some(0xEF)
                    if self.at == self.line
                        && self.out.tokens.is_empty()
                        && self.text[self.at..].starts_with(BOM) =>
                {
                    self.at += BOM.len_utf8();
                    self.line = self.at;
                }
                _ => match lines::break_len(self.text, self.at) {
                    0 => return Ok(()),
                    len => {
                        self.at += len;
                        (self.line, self.fresh_line) = (self.at, true);
                        if self.flow == 0 {
                            self.key = KeyState::Allowed;
                        }
                    }
                },
            }
        }
    }

    fn skip_tabs(&mut self) -> Result<()> {
        let (out, next) = (&mut *self.out, lines::skip_blanks(self.text, self.at));
        let opens_flow = out.tokens.is_empty() && self.text[next..].starts_with(['{', '[']);
        let leads_json_comment = || {
            self.text[next..].starts_with('/')
                && (out.is_json
                    || out.tokens.is_empty() && !matches!(json::find(self.text, next), Ok(None)))
        };
        if self.fresh_line && self.flow == 0 && !opens_flow && !leads_json_comment() {
            if lines::after_trivial_line(self.text, next).is_none() {
                return Err(self.error("a tab cannot be used to indent"));
            }
            let follows_plain = out.tokens.last().is_some_and(|last| {
                matches!(
                    last.kind,
                    TokenKind::Verbatim(Style::Plain) | TokenKind::Escaped(Style::Plain)
                ) && last.span.end() > self.comment_end
            });
            if !follows_plain || out.indents.last() >= Some(&(self.at - self.line)) {
                out.stray_tabs.push(self.at..next);
            }
        }
        self.at = next;
        Ok(())
    }

    fn token(&mut self, first: u8) -> Result<()> {
        let column = self.at - self.line;
        let (text, at) = (self.text, self.at);
        let stands_alone = || flow_scalar::is_separator(text, at + 1);
        if self.flow == 0 {
            if self.fresh_line {
                self.cutter.before_line(self.out, at, column, first == b'-' && stands_alone());
            }
            self.lay_out(column, first);
        }
        self.fresh_line = false;
        match first {
            b'-' if stands_alone() && self.flow > 0 => {
                Err(self.error("a `- ` entry cannot be inside `[ ]` or `{ }`"))
            }
            b'?' | b':' if self.flow > 0 => {
                self.push(
                    TokenKind::Indicator(first),
                    self.at + 1,
                    if first == b'?' { "? " } else { ": " },
                );
                self.count_node(usize::from(first == b'?'))
            }
            b'-' | b'?' | b':' if stands_alone() => self.block_indicator(first, column),
            b',' | b']' | b'}' if self.flow == 0 => {
                Err(self.error("this `,` or closing bracket has no opening bracket"))
            }
            b',' => {
                self.cutter.before_comma(self.out, at, self.flow);
                self.out.text.push(',');
                self.at += 1;
                if self.out.text.ends_with(",,") {
                    Err(self.error("nothing stands between two commas"))
                } else {
                    Ok(())
                }
            }
            b']' | b'}' => {
                self.cutter.before_closing(self.flow);
                self.flow -= 1;
                self.push(
                    TokenKind::Indicator(first),
                    self.at + 1,
                    if first == b']' { "]" } else { "}" },
                );
                Ok(())
            }
            _ => {
                if self.flow == 0 && self.key == KeyState::Allowed {
                    self.key = KeyState::Started { offset: self.at, column };
                }
                self.node(first)?;
                self.count_node(1)
            }
        }
    }

    fn count_node(&mut self, count: usize) -> Result<()> {
        self.out.nodes += count;
        // Empty nodes have no token of their own, only indicators.
        let least = self.out.nodes.max((self.out.tokens.len() + self.cutter.missing_tokens) / 2);
        Limit::Nodes
            .check_for(self.text.len(), least)
            .map_err(|limit| SyntaxError::past(limit, self.at))
    }

    /// Puts the next token of the outline in the column that it has in the text, where that matters.
    fn lay_out(&mut self, column: usize, first: u8) {
        let out = &mut *self.out;
        if self.fresh_line {
            out.start_line(column);
            // go-yaml lets a block scalar start in the column of its key.
            if matches!(first, b'|' | b'>') && out.indents.last() == Some(&column) {
                out.pad(1);
            }
        } else if self.key == KeyState::Allowed {
            let gap = out.tokens.last().map_or(1, |token| self.at - token.span.end());
            out.pad(gap);
        } else if first != b':' || !flow_scalar::is_separator(self.text, self.at + 1) {
            out.text.push(' ');
        }
    }

    fn block_indicator(&mut self, indicator: u8, own_column: usize) -> Result<()> {
        let column = match (indicator, self.key) {
            (_, KeyState::Allowed) => own_column,
            (b':', KeyState::Started { offset, column }) if offset >= self.line => {
                self.key = KeyState::Impossible;
                column
            }
            (b':', _) => {
                return Err(self.error(
                    "a `: ` is not allowed here: check the indentation, or quote the value",
                ));
            }
            _ => return Err(self.error("a `- ` or `? ` entry must start its own line")),
        };
        self.open_block(column)?;
        let spelling = match indicator {
            b'-' => "-",
            b'?' => "?",
            _ => ":",
        };
        self.push(TokenKind::Indicator(indicator), self.at + 1, spelling);
        self.count_node(0)
    }

    /// Opens a collection in `column`, unless one is open there.
    #[inline]
    fn open_block(&mut self, column: usize) -> Result<()> {
        if self.out.indents.last() >= Some(&column) {
            return Ok(());
        }
        self.out.indents.push(column);
        self.out.nodes += 1;
        Limit::Depth
            .check(self.out.indents.len())
            .map_err(|limit| SyntaxError::past(limit, self.at))
    }

    fn node(&mut self, first: u8) -> Result<()> {
        let (text, start) = (self.text, self.at);
        // Lines of a scalar must be indented further than its parent.
        let least_indent = self.out.indents.last().map_or(0, |indent| indent + 1);
        let (kind, end) = match first {
            b'[' | b'{' => {
                self.flow += 1;
                Limit::Depth.check(self.flow).map_err(|limit| SyntaxError::past(limit, self.at))?;
                self.push(
                    TokenKind::Indicator(first),
                    start + 1,
                    if first == b'[' { "[" } else { "{" },
                );
                if first == b'[' {
                    self.cutter.after_bracket(self.out, self.flow);
                }
                return Ok(());
            }
            b'&' | b'!' => {
                let (kind, spelling) =
                    if first == b'&' { (TokenKind::Anchor, "&a ") } else { (TokenKind::Tag, "! ") };
                self.push(kind, self.name_end(first)?, spelling);
                return Ok(());
            }
            b'*' => (TokenKind::Alias, self.name_end(first)?),
            b'"' | b'\'' => flow_scalar::scan_quoted(text, start, self.out.is_json)?,
            b'|' | b'>' if self.flow == 0 => block_scalar::scan(text, start, least_indent)?,
            b'|' | b'>' | b'%' | b'@' | b'`' => {
                return Err(self.error("a value that starts with this character needs quotes"));
            }
            _ if self.out.is_json => {
                (TokenKind::Verbatim(Style::Plain), json::word_end(text, start))
            }
            _ => flow_scalar::scan_plain(text, start, self.flow > 0, least_indent),
        };
        self.push(kind, end, SCALAR);
        if !matches!(kind, TokenKind::Verbatim(_))
            && let Some(last_break) = text[start..end].rfind(['\n', '\r'])
        {
            self.line = start + last_break + 1;
        }
        Ok(())
    }

    /// The end of an anchor, an alias or a tag.
    fn name_end(&self, sigil: u8) -> Result<usize> {
        let bytes = self.text.as_bytes();
        let is_verbatim_tag = bytes[self.at..].starts_with(b"!<");
        let ends = |&at: &usize| match bytes[at] {
            b',' | b'[' | b']' | b'{' | b'}' if is_verbatim_tag => bytes[at - 1] == b'>',
            b',' | b'[' | b']' | b'{' | b'}' => sigil != b'!' || self.flow > 0,
            b':' | b'?' => sigil != b'!',
            _ => flow_scalar::is_separator(self.text, at),
        };
        match (self.at + 1..bytes.len()).find(ends).unwrap_or(bytes.len()) {
            end if end == self.at + 1 && sigil != b'!' => {
                Err(self.error("a value that starts with `*` or `&` needs quotes"))
            }
            end => Ok(end),
        }
    }

    #[inline]
    fn push(&mut self, kind: TokenKind, end: usize, spelling: &str) {
        self.out.tokens.push(Token {
            kind,
            span: Span::new(self.at..end),
            at: self.out.text.len() as u32,
        });
        self.out.text.push_str(spelling);
        self.at = end;
    }
}

fn is_directive(line: &[u8]) -> bool {
    line.starts_with(b"%YAML") || line.starts_with(b"%TAG")
}
