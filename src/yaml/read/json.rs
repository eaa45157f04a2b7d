//! Tells JSON, which may have comments and trailing commas, from YAML and from JSON5.
//!
//! YAML takes a `//` comment for part of the key or value beside it, so a text that has one is
//! either JSON or an error. But `//host/x` and `/*` are also plain YAML. They count as comments only
//! if the rest is then JSON or JSON5, or if they are set off by a space and follow no bare text.

use serde::de::IgnoredAny;

use super::error::{Result, SyntaxError};
use super::flow_scalar::is_document_marker;
use crate::text::{Comments, lines};
use crate::tree::{ScalarType, scalar};

const UNCLOSED: &str = "a `/*` comment needs its `*/` before any line that starts with --- or ...";

/// A document that is JSON.
pub struct Json {
    /// Where its first bracket is.
    pub start: usize,
    pub has_comments: bool,
}

/// The document whose content starts at `at`, or nothing if that is to be read as YAML.
pub fn find(text: &str, at: usize) -> Result<Option<Json>> {
    let Some(scan) = Scan::of(text, at) else { return Ok(None) };
    let is_commented = if scan.is_broken { scan.has_clear_comment } else { scan.has_comments };
    match scan.fault.or(scan.hash_comment) {
        None => Ok(Some(Json { start: scan.start, has_comments: scan.has_comments })),
        Some((at, reason)) if scan.has_sure_comment || (scan.is_whole && is_commented) => {
            Err(SyntaxError::new(at, reason))
        }
        Some(_) => Ok(None),
    }
}

/// Whether a document of JSON, whose first bracket is at `start`, has a `//` or `/* */` comment.
pub fn has_comments(text: &str, start: usize) -> bool {
    // Before the bracket, a slash is in a comment of one kind or the other.
    let mut lines = text[..start].split(['\n', '\r']);
    lines.any(|line| line.split('#').next().is_some_and(|code| code.contains('/')))
        || matches!(find(text, start), Ok(Some(it)) if it.has_comments)
}

/// What is wrong with a text that starts like JSON and has to be JSON. YAML's comments are let pass,
/// since they are never misread.
pub fn fault(text: &str) -> Option<SyntaxError> {
    let at = lines::skip_trivia(text, text.len() - text.trim_start_matches(lines::BOM).len());
    Scan::of(text, at)?.fault.map(|(at, reason)| SyntaxError::new(at, reason))
}

/// The end of a number, `true`, `false` or `null`, or of the bare text that stands in the place of one.
pub fn word_end(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    let is_in_literal = |b: &&u8| b.is_ascii_alphanumeric() || b"+-.".contains(b);
    let literal_end = start + bytes[start..].iter().take_while(is_in_literal).count();
    let is_literal = || {
        let word = &text[start..literal_end];
        scalar::resolve(word) != ScalarType::String
            || matches!(word.trim_start_matches(['+', '-']), "Infinity" | "NaN")
    };
    // Elsewhere in a word, slashes are those of a path or a URL.
    if literal_end > start
        && matches!(bytes[literal_end..], [b'/', b'/' | b'*', ..])
        && is_literal()
    {
        return literal_end;
    }
    let ends = |&at: &usize| match bytes[at] {
        b':' => !bytes[at..].starts_with(b"://"),
        byte => b" \t\n\r,[]{}".contains(&byte),
    };
    (literal_end.max(start + 1)..bytes.len()).find(ends).unwrap_or(bytes.len())
}

#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Key,
    Colon,
    Value,
    Comma,
}

/// A walk over one value between brackets. It goes on after a fault, to see the comments.
struct Scan<'a> {
    text: &'a str,
    at: usize,
    start: usize,
    /// The closing brackets that are still to come.
    open: Vec<u8>,
    expected: Expected,
    /// Whether the brackets close, and no more than comments follow in the document.
    is_whole: bool,
    /// The first thing that JSON does not allow.
    fault: Option<(usize, &'static str)>,
    hash_comment: Option<(usize, &'static str)>,
    /// Whether it is not even JSON5.
    is_broken: bool,
    follows_text: bool,
    has_comments: bool,
    /// Whether a comment is set off by a space and follows no bare text.
    has_clear_comment: bool,
    /// Whether such a one stands in flawless JSON, where no value can start.
    has_sure_comment: bool,
}

impl<'a> Scan<'a> {
    /// It gives nothing unless a bracket comes first, comments aside.
    fn of(text: &'a str, at: usize) -> Option<Self> {
        let mut scan = Self {
            text,
            at,
            start: at,
            open: Vec::new(),
            expected: Expected::Value,
            is_whole: false,
            fault: None,
            hash_comment: None,
            is_broken: false,
            follows_text: false,
            has_comments: false,
            has_clear_comment: false,
            has_sure_comment: false,
        };
        scan.skip_trivia().filter(|first| matches!(first, b'{' | b'['))?;
        scan.start = scan.at;
        while let Some(first) = scan.skip_trivia() {
            scan.token(first);
            if scan.open.is_empty() {
                // JSON values may follow each other with nothing between them.
                scan.is_whole = matches!(scan.skip_trivia(), None | Some(b'{' | b'[' | b'%'));
                break;
            }
        }
        match scan.open.is_empty() {
            true if scan.is_whole => {}
            true => scan.fail("only comments may follow the closing bracket of JSON"),
            false => scan.fail("a `[` or `{` is never closed"),
        }
        Some(scan)
    }

    fn refuse(&mut self, reason: &'static str) {
        self.fault.get_or_insert((self.at, reason));
    }

    fn fail(&mut self, reason: &'static str) {
        self.refuse(reason);
        self.is_broken = true;
    }

    /// The first byte of the next token, unless the document ends.
    fn skip_trivia(&mut self) -> Option<u8> {
        loop {
            self.at = match self.text.as_bytes()[self.at..] {
                [] => return None,
                [b' ' | b'\t' | b'\n' | b'\r', ..] => self.at + 1,
                [b'#', ..] => {
                    if !self.open.is_empty() {
                        let reason = "a `#` comment cannot be used beside those of JSON";
                        self.hash_comment.get_or_insert((self.at, reason));
                    }
                    lines::line_end(self.text, self.at)
                }
                [b'/', b'/', ..] => self.comment(Comments::Slash.end(self.text, self.at)?),
                [b'/', b'*', ..] => match self.closer(self.at + 2, "*/") {
                    Ok(end) => self.comment(end),
                    Err(end) => {
                        self.comment(end);
                        self.fail(UNCLOSED);
                        self.at = end;
                        return None;
                    }
                },
                [b'-' | b'.', ..] if is_document_marker(self.text, self.at) => return None,
                [first, ..] => return Some(first),
            }
        }
    }

    fn comment(&mut self, end: usize) -> usize {
        let is_set_off = self.text[self.at + 2..].starts_with(char::is_whitespace);
        self.has_clear_comment |= is_set_off && !self.follows_text;
        self.has_sure_comment |=
            is_set_off && self.fault.is_none() && self.expected != Expected::Value;
        self.has_comments = true;
        end
    }

    /// The position after the next `sign`, or else the end of the document. Looking no further keeps
    /// a stream of many documents linear.
    fn closer(&self, from: usize, sign: &str) -> std::result::Result<usize, usize> {
        let bytes = self.text.as_bytes();
        for at in memchr::memchr3_iter(sign.as_bytes()[0], b'\n', b'\r', &bytes[from..]) {
            if bytes[from + at..].starts_with(sign.as_bytes()) {
                return Ok(from + at + sign.len());
            } else if is_document_marker(self.text, from + at + 1) {
                return Err(from + at + 1);
            }
        }
        Err(bytes.len())
    }

    fn token(&mut self, first: u8) {
        let in_map = self.open.last() == Some(&b'}');
        let member = if in_map { Expected::Key } else { Expected::Value };
        self.follows_text = false;
        let (is_in_place, next, end) = match first {
            b'{' | b'[' => {
                self.open.push(if first == b'{' { b'}' } else { b']' });
                let next = if first == b'{' { Expected::Key } else { Expected::Value };
                (self.expected == Expected::Value, next, self.at + 1)
            }
            b'}' | b']' => {
                let may_end = self.expected == member || self.expected == Expected::Comma;
                (self.open.pop() == Some(first) && may_end, Expected::Comma, self.at + 1)
            }
            b',' => (self.expected == Expected::Comma, member, self.at + 1),
            b':' => (self.expected == Expected::Colon, Expected::Value, self.at + 1),
            _ => {
                let is_key = self.expected == Expected::Key;
                let is_in_place = is_key || self.expected == Expected::Value;
                if !is_in_place {
                    self.fail_expectation();
                }
                let is_quoted = matches!(first, b'"' | b'\'');
                let end = if is_quoted { self.string(first) } else { self.word(is_key) };
                (true, if is_key { Expected::Colon } else { Expected::Comma }, end)
            }
        };
        if !is_in_place {
            self.fail_expectation();
        }
        (self.expected, self.at) = (next, end);
    }

    fn fail_expectation(&mut self) {
        self.fail(match self.expected {
            Expected::Key => "JSON needs a key here",
            Expected::Colon => "JSON needs a `:` here",
            Expected::Value => "JSON needs a value here",
            Expected::Comma => "JSON needs a `,` or the closing bracket here",
        });
    }

    fn string(&mut self, quote: u8) -> usize {
        let mut end = self.at + 1;
        loop {
            match self.closer(end, if quote == b'"' { "\"" } else { "'" }) {
                Ok(after) => end = after,
                Err(end) => {
                    self.fail("this quote is never closed");
                    return end;
                }
            }
            let before = &self.text[self.at..end - 1];
            if (before.len() - before.trim_end_matches('\\').len()).is_multiple_of(2) {
                break;
            }
        }
        let string = &self.text[self.at..end];
        let is_simple = || !string.bytes().any(|b| b == b'\\' || b < b' ');
        if quote == b'\'' {
            self.refuse("single quotes are JSON5, which is not supported");
        } else if !is_simple() && serde_json::from_str::<IgnoredAny>(string).is_err() {
            self.refuse(match string.contains('\\') {
                true => "this string has an escape that JSON lacks, and JSON5 is not supported",
                false => "a tab or a line break in a JSON string must be escaped",
            });
        }
        end
    }

    fn word(&mut self, is_key: bool) -> usize {
        let end = word_end(self.text, self.at);
        let word = &self.text[self.at..end];
        let unsigned = word.strip_prefix(['+', '-']).unwrap_or(word);
        let is_decimal =
            || !unsigned.starts_with(char::is_alphabetic) && word.parse::<f64>().is_ok();
        match word {
            _ if is_key && is_identifier(word) => {
                self.refuse("an unquoted key is JSON5, which is not supported")
            }
            _ if is_key => self.fail("JSON needs a key in double quotes here"),
            "true" | "false" | "null" => {}
            _ if scalar::is_json_number(word) => {}
            _ if is_hexadecimal(unsigned) => {
                self.refuse("a hexadecimal number is JSON5, which is not supported")
            }
            _ if matches!(unsigned, "Infinity" | "NaN") => {
                self.refuse("Infinity and NaN are JSON5, which is not supported")
            }
            _ if is_decimal() => self.refuse(
                "a number with a leading `+` or `0`, or a bare point, is not JSON, and JSON5 is not supported",
            ),
            _ => {
                self.fail("JSON needs double quotes around text");
                self.follows_text = true;
            }
        }
        end
    }
}

fn is_identifier(word: &str) -> bool {
    word.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '$'))
}

fn is_hexadecimal(word: &str) -> bool {
    matches!(word.as_bytes(), [b'0', b'x' | b'X', digits @ ..] if digits.iter().all(u8::is_ascii_hexdigit))
}
