//! The ways to spell a string, and when each is safe.

use std::borrow::Cow;
use std::fmt::Write;

use crate::tree::{Style, scalar};

/// Characters that a reader would refuse, or take for a line break, unless they are escaped.
fn needs_escape(c: char) -> bool {
    (c.is_control() && c != '\t')
        || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` on one line: in the `preferred` style if that can hold it, or else in double quotes.
pub fn inline(text: &str, preferred: Style, in_flow: bool) -> Cow<'_, str> {
    match preferred {
        Style::SingleQuoted if !text.contains(needs_escape) => {
            format!("'{}'", text.replace('\'', "''")).into()
        }
        _ if !preferred.is_quoted() && can_be_plain(text, in_flow) => text.into(),
        _ => double_quoted(text).into(),
    }
}

pub fn can_be_plain(text: &str, in_flow: bool) -> bool {
    let starts_badly = match text.as_bytes() {
        [] | [b'-'] | [b'-', b' ', ..] | [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..] => true,
        [first, ..] => b" ?:,[]{}#&*!|>'\"%@`".contains(first),
    };
    let is_name =
        text.bytes().all(|b| b.is_ascii_alphanumeric() || matches!(b, b'-' | b'.' | b'/' | b'_'));
    let has_syntax = || {
        text.ends_with([' ', ':'])
            || text.contains(|c| c == '\t' || needs_escape(c))
            || text.contains(": ")
            || text.contains(" #")
            || (in_flow && text.contains([',', '[', ']', '{', '}', '?']))
    };
    !starts_badly && (is_name || !has_syntax()) && !scalar::is_retyped(text)
}

/// Uses only the escapes that JSON, YAML and TOML share.
pub fn double_quoted(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            _ if needs_escape(c) => drop(write!(quoted, "\\u{:04x}", u32::from(c))),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// Whether a block scalar can hold `text`. One that starts with white space has to state its
/// indentation.
pub fn can_be_block(text: &str, states_indent: bool) -> bool {
    let content = text.trim_start_matches('\n');
    !content.is_empty()
        && (states_indent || !content.starts_with([' ', '\t']))
        && !text.contains(|c| c != '\n' && needs_escape(c))
}

/// The chomping indicator that keeps the final line breaks of `text`.
pub fn chomping(text: &str) -> &'static str {
    match text.len() - text.trim_end_matches('\n').len() {
        0 => "-",
        1 => "",
        _ => "+",
    }
}

/// The lines of a block scalar that holds `text`, without indentation.
pub fn block_lines(text: &str, is_folded: bool) -> impl Iterator<Item = &str> {
    let mut last_would_fold = false;
    text.split_terminator('\n').flat_map(move |line| {
        let would_fold = is_folded && !line.starts_with([' ', '\t']);
        // Folding loses one break between two such lines.
        let spare =
            !line.is_empty() && std::mem::replace(&mut last_would_fold, would_fold) && would_fold;
        spare.then_some("").into_iter().chain([line])
    })
}
