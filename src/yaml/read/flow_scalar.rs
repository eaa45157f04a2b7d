//! Plain and quoted scalars: where they end and what they hold.

use super::error::{Result, SyntaxError};
use super::outline::TokenKind;
use crate::text::lines;
use crate::tree::Style;

/// Whether `at` is at a blank, a line break or the end.
#[inline]
pub fn is_separator(text: &str, at: usize) -> bool {
    matches!(text.as_bytes().get(at), Some(b' ' | b'\n' | b'\t')) || lines::is_line_end(text, at)
}

pub fn is_document_marker(text: &str, at: usize) -> bool {
    matches!(text.as_bytes().get(at..at + 3), Some(b"---" | b"..."))
        && is_separator(text, at + 3)
        && lines::own_line(text, at) == Some(at)
}

/// The bytes at which a plain scalar may end.
const STOPS: [bool; 256] = {
    let mut stops = [false; 256];
    let mut bytes: &[u8] = b" \t\r\n:,[]{}\xC2\xE2";
    while let [byte, rest @ ..] = bytes {
        stops[*byte as usize] = true;
        bytes = rest;
    }
    stops
};

pub fn scan_plain(
    text: &str,
    start: usize,
    in_flow: bool,
    least_indent: usize,
) -> (TokenKind, usize) {
    let mut kind = TokenKind::Verbatim(Style::Plain);
    let mut end = word_end(text, start, in_flow);
    loop {
        // Most scalars end at a colon, or at a line that is plainly not theirs.
        match text.as_bytes().get(end) {
            Some(b':' | b',' | b']' | b'}') | None => return (kind, end),
            Some(b'\n') if !in_flow => {
                let content = lines::skip_spaces(text, end + 1);
                if content - end <= least_indent
                    && text.as_bytes().get(content).is_some_and(u8::is_ascii_graphic)
                {
                    return (kind, end);
                }
            }
            _ => {}
        }
        let (mut next, mut line) = (lines::skip_blanks(text, end), None);
        while let len @ 1.. = lines::break_len(text, next) {
            line = Some(next + len);
            next = lines::skip_blanks(text, next + len);
        }
        let dedents = |line| !in_flow && lines::skip_spaces(text, line) - line < least_indent;
        let leaves = |line| dedents(line) || is_document_marker(text, line);
        if next == end || text[next..].starts_with('#') || line.is_some_and(leaves) {
            return (kind, end);
        }
        match word_end(text, next, in_flow) {
            word if word == next => return (kind, end),
            word => end = word,
        }
        if line.is_some() {
            kind = TokenKind::Escaped(Style::Plain);
        }
    }
}

#[inline(always)]
fn word_end(text: &str, mut at: usize, in_flow: bool) -> usize {
    let bytes = text.as_bytes();
    loop {
        while bytes.get(at).is_some_and(|&b| !STOPS[usize::from(b)]) {
            at += 1;
        }
        let ends = match bytes.get(at) {
            Some(b'\n' | b' ') => true,
            Some(b':') => is_separator(text, at + 1),
            Some(b',' | b'[' | b']' | b'{' | b'}') => in_flow,
            _ => is_separator(text, at),
        };
        if ends {
            return at;
        }
        at += 1;
    }
}

pub fn scan_quoted(text: &str, start: usize, is_json: bool) -> Result<(TokenKind, usize)> {
    let bytes = text.as_bytes();
    let quote = bytes[start];
    let style = if quote == b'"' { Style::DoubleQuoted } else { Style::SingleQuoted };
    let (mut kind, mut at) = (TokenKind::Verbatim(style), start + 1);
    loop {
        match bytes.get(at..).unwrap_or_default() {
            [] => break,
            [b'\\', b'\\' | b'"', ..] if quote == b'"' => {
                (kind, at) = (TokenKind::Escaped(style), at + 2)
            }
            [b'\\', ..] if quote == b'"' => (kind, at) = (TokenKind::Escaped(style), at + 1),
            [b'\'', b'\'', ..] if quote == b'\'' => {
                (kind, at) = (TokenKind::Escaped(style), at + 2)
            }
            [byte, ..] if *byte == quote => return Ok((kind, at + 1)),
            [b'\n' | b'\r' | 0xC2 | 0xE2, ..] if !is_json && lines::break_len(text, at) > 0 => {
                (kind, at) = (TokenKind::Escaped(style), at + lines::break_len(text, at));
                if is_document_marker(text, at) {
                    break;
                }
            }
            _ => at += 1,
        }
    }
    Err(SyntaxError::new(start, "this quote is never closed"))
}

/// The value of `spelling`, if that is one double-quoted scalar.
pub fn double_quoted_value(spelling: &str, is_json: bool) -> Option<String> {
    let inside = spelling.strip_prefix('"')?.strip_suffix('"')?;
    scan_quoted(spelling, 0, is_json).ok().filter(|&(_, end)| end == spelling.len())?;
    decode(inside, Style::DoubleQuoted, is_json).ok()
}

/// The character that the line break at `at` stands for.
pub fn break_value(text: &str, at: usize) -> char {
    text[at..].chars().next().filter(|c| matches!(c, '\u{2028}' | '\u{2029}')).unwrap_or('\n')
}

/// The value of a scalar, given without its quotes. Errors count from the start of `text`.
pub fn decode(text: &str, style: Style, is_json: bool) -> Result<String> {
    let mut value = String::with_capacity(text.len());
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        match c {
            '\'' if style == Style::SingleQuoted => {
                value.push('\'');
                at += 2;
            }
            '\\' if style == Style::DoubleQuoted => match lines::break_len(text, at + 1) {
                0 => {
                    let (c, len) = unescape(&text[at..])
                        .ok_or(SyntaxError::new(at, "this `\\` escape is not valid"))?;
                    value.push(c);
                    at += len;
                }
                len => at = push_breaks(text, at + 1 + len, &mut value),
            },
            _ if is_separator(text, at) && !is_json => at = fold(text, at, &mut value),
            _ => {
                value.push(c);
                at += c.len_utf8();
            }
        }
    }
    Ok(value)
}

/// Folds the white space at `at`: one line break becomes a space, and of several the first is lost.
fn fold(text: &str, at: usize, value: &mut String) -> usize {
    let end = lines::skip_blanks(text, at);
    let len = lines::break_len(text, end);
    if len == 0 {
        value.push_str(&text[at..end]);
        return end;
    }
    if break_value(text, end) != '\n' {
        return push_breaks(text, end, value);
    }
    let before = value.len();
    let next = push_breaks(text, end + len, value);
    if value.len() == before {
        value.push(' ');
    }
    next
}

fn push_breaks(text: &str, mut at: usize, value: &mut String) -> usize {
    loop {
        at = lines::skip_blanks(text, at);
        match lines::break_len(text, at) {
            0 => return at,
            len => {
                value.push(break_value(text, at));
                at += len;
            }
        }
    }
}

/// The character of the escape that `text` starts with, and the escape's length.
fn unescape(text: &str) -> Option<(char, usize)> {
    let hex = |at: usize, len: usize| {
        let digits = text.get(at..at + len).filter(|digits| !digits.starts_with('+'))?;
        u32::from_str_radix(digits, 16).ok()
    };
    let (code, len) = match *text.as_bytes().get(1)? {
        b'0' => (0, 2),
        b'a' => (0x07, 2),
        b'b' => (0x08, 2),
        b't' | b'\t' => (0x09, 2),
        b'n' => (0x0A, 2),
        b'v' => (0x0B, 2),
        b'f' => (0x0C, 2),
        b'r' => (0x0D, 2),
        b'e' => (0x1B, 2),
        b'N' => (0x85, 2),
        b'_' => (0xA0, 2),
        b'L' => (0x2028, 2),
        b'P' => (0x2029, 2),
        same @ (b' ' | b'"' | b'\'' | b'/' | b'\\') => (u32::from(same), 2),
        b'x' => (hex(2, 2)?, 4),
        b'U' => (hex(2, 8)?, 10),
        b'u' => match (hex(2, 4)?, text.get(6..8), hex(8, 4)) {
            // JSON spells the characters past U+FFFF as surrogate pairs.
            (high @ 0xD800..0xDC00, Some("\\u"), Some(low @ 0xDC00..0xE000)) => {
                (0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00), 12)
            }
            (code, ..) => (code, 6),
        },
        _ => return None,
    };
    Some((char::from_u32(code)?, len))
}
