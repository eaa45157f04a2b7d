//! Literal (`|`) and folded (`>`) scalars: where they end and what they hold.

use super::error::{Result, SyntaxError};
use super::flow_scalar::{break_value, is_document_marker};
use super::outline::TokenKind;
use crate::text::lines;

/// The indicators that open a block scalar, such as `|2-`.
#[derive(Clone, Copy)]
pub struct Header {
    pub is_folded: bool,
    /// `-` strips the final line breaks and `+` keeps them all. Without either, one is kept.
    pub chomping: Option<u8>,
    /// The indentation of the content, beyond that of the parent.
    pub increment: Option<usize>,
    pub end: usize,
}

impl Header {
    pub fn read(text: &str, start: usize) -> Self {
        let is_folded = text[start..].starts_with('>');
        let mut header = Self { is_folded, chomping: None, increment: None, end: start + 1 };
        loop {
            match text.as_bytes().get(header.end) {
                Some(&sign @ (b'-' | b'+')) if header.chomping.is_none() => {
                    header.chomping = Some(sign)
                }
                Some(&digit @ b'1'..=b'9') if header.increment.is_none() => {
                    header.increment = Some(usize::from(digit - b'0'))
                }
                _ => return header,
            }
            header.end += 1;
        }
    }

    /// The indentation of the content, which is `least` or more.
    pub fn indent(&self, text: &str, least: usize) -> usize {
        let least = least.max(1);
        if let Some(increment) = self.increment {
            return least - 1 + increment;
        }
        let (mut line, mut indent) = (lines::next_line(text, self.end), least);
        loop {
            let content = lines::skip_spaces(text, line);
            indent = indent.max(content - line);
            match lines::break_len(text, content) {
                0 => return indent,
                len => line = content + len,
            }
        }
    }

    /// The lines of the scalar, as the range of each one's content. Empty lines at the end count.
    fn lines(self, text: &str, indent: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
        let mut line = lines::next_line(text, self.end);
        std::iter::from_fn(move || {
            let content = lines::skip_spaces(text, line).min(line + indent);
            let is_outside = content < line + indent && lines::break_len(text, content) == 0;
            if is_outside || content == text.len() || is_document_marker(text, line) {
                return None;
            }
            let end = lines::line_end(text, content);
            line = end + lines::break_len(text, end);
            Some(content..end)
        })
    }
}

/// A block scalar ends with the last line that is part of its value, before that line's break.
pub fn scan(text: &str, start: usize, least_indent: usize) -> Result<(TokenKind, usize)> {
    let header = Header::read(text, start);
    if lines::after_trivial_line(text, header.end).is_none() {
        return Err(SyntaxError::new(
            header.end,
            "text after `|` or `>` must start on the next line, or be quoted",
        ));
    }
    let indent = header.indent(text, least_indent);
    let kept =
        header.lines(text, indent).filter(|line| !line.is_empty() || header.chomping == Some(b'+'));
    Ok((
        TokenKind::Block { indent: indent as u32 },
        kept.last().map_or(header.end, |line| line.end),
    ))
}

pub fn decode(text: &str, header: Header, indent: usize) -> String {
    let mut value = String::new();
    // The break that ended the last line of content, and those of the empty lines since.
    let (mut first_break, mut more_breaks) = (None, String::new());
    let mut was_indented = false;
    for line in header.lines(text, indent) {
        let line_break = (line.end < text.len()).then(|| break_value(text, line.end));
        if line.is_empty() {
            more_breaks.extend(line_break);
            continue;
        }
        let content = &text[line];
        let is_indented = content.starts_with([' ', '\t']);
        if !header.is_folded || is_indented || was_indented || first_break != Some('\n') {
            value.extend(first_break);
        } else if more_breaks.is_empty() {
            value.push(' ');
        }
        value.extend(more_breaks.drain(..));
        value.push_str(content);
        (first_break, was_indented) = (line_break, is_indented);
    }
    if header.chomping != Some(b'-') {
        value.extend(first_break);
    }
    if header.chomping == Some(b'+') {
        value.push_str(&more_breaks);
    }
    value
}
