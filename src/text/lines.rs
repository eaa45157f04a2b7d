//! Lines, blanks and comments around a position in a text.
//!
//! Nothing here looks further than the blanks, comments or line that it is asked about, so many
//! edits to one long line stay linear.

use std::ops::Range;

pub const BOM: char = '\u{feff}';

/// The line breaks of go-yaml, which has three more than the specification.
pub const BREAKS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// The length of the line break at `at`; zero if there is none.
#[inline]
pub fn break_len(text: &str, at: usize) -> usize {
    match text.as_bytes().get(at..).unwrap_or_default() {
        [b'\r', b'\n', ..] | [0xC2, 0x85, ..] => 2,
        [b'\n' | b'\r', ..] => 1,
        [0xE2, 0x80, 0xA8 | 0xA9, ..] => 3,
        _ => 0,
    }
}

#[inline]
pub fn is_line_end(text: &str, at: usize) -> bool {
    at >= text.len() || break_len(text, at) > 0
}

/// The line break that the text uses.
pub fn newline(text: &str) -> &'static str {
    match text.find(['\n', '\r']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

/// `text` without its final line break.
pub fn chomp(text: &str) -> &str {
    text.strip_suffix("\r\n").or_else(|| text.strip_suffix(['\n', '\r'])).unwrap_or(text)
}

#[inline]
pub fn skip_spaces(text: &str, at: usize) -> usize {
    at + text.as_bytes()[at..].iter().take_while(|&&b| b == b' ').count()
}

#[inline]
pub fn skip_blanks(text: &str, at: usize) -> usize {
    at + text.as_bytes()[at..].iter().take_while(|&&b| b == b' ' || b == b'\t').count()
}

pub fn skip_blanks_back(text: &str, at: usize) -> usize {
    at - text.as_bytes()[..at].iter().rev().take_while(|&&b| b == b' ' || b == b'\t').count()
}

/// The next position that is neither white space nor in a comment.
pub fn skip_trivia(text: &str, mut at: usize) -> usize {
    while let Some(next) = after_trivial_line(text, at).filter(|&next| next > at) {
        at = next;
    }
    skip_blanks(text, at)
}

/// Where the line of `at` ends, before its break.
pub fn line_end(text: &str, at: usize) -> usize {
    let may_break = |&at: &usize| matches!(text.as_bytes()[at], b'\n' | b'\r' | 0xC2 | 0xE2);
    (at..text.len()).filter(may_break).find(|&at| break_len(text, at) > 0).unwrap_or(text.len())
}

pub fn next_line(text: &str, at: usize) -> usize {
    let end = line_end(text, at);
    end + break_len(text, end)
}

pub fn line_start(text: &str, at: usize) -> usize {
    let before = &text[..skip_blanks_back(text, at)];
    if before.ends_with('\n') {
        return before.len();
    }
    let start = before.trim_end_matches(|c| !BREAKS.contains(&c)).len();
    at - text[start..at].trim_start_matches(BOM).len()
}

pub fn column(text: &str, at: usize) -> usize {
    at - line_start(text, at)
}

/// The start of the line, if only blanks come before `at` in it.
pub fn own_line(text: &str, at: usize) -> Option<usize> {
    let start = skip_blanks_back(text, at);
    let before = text[..start].trim_end_matches(BOM);
    (before.is_empty() || before.ends_with(BREAKS)).then_some(start)
}

/// The start of the next line, if only blanks and a comment come after `at` in this one.
pub fn after_trivial_line(text: &str, at: usize) -> Option<usize> {
    let rest = skip_blanks(text, at);
    (is_line_end(text, rest) || text[rest..].starts_with('#')).then(|| next_line(text, rest))
}

pub fn is_spring_separator(line: &str) -> bool {
    matches!(line.trim_end(), "#---" | "!---")
}

/// A shebang, the schema of a file and Spring's separator of documents only look like comments.
pub(super) fn is_about_the_file(line: &str) -> bool {
    ["#!/", "#:schema", "# yaml-language-server:"].iter().any(|start| line.starts_with(start))
        || is_spring_separator(line)
}

/// The start of the comment lines directly above the line at `line`, going back no further than
/// `floor`. A comment is a line that begins with one of `markers`, in one of `columns`.
pub fn comments_above(
    text: &str,
    mut line: usize,
    floor: usize,
    markers: &[char],
    columns: Range<usize>,
) -> usize {
    while line > floor {
        let above = line_start(text, chomp(&text[..line]).len());
        let content = skip_blanks(text, above);
        if above < floor
            || above == line
            || !text[content..].starts_with(markers)
            || !columns.contains(&(content - above))
            || is_about_the_file(&text[content..line_end(text, content)])
        {
            break;
        }
        line = above;
    }
    line
}

/// Whether `text` cannot stand as it is between the tabs of a row.
pub fn upsets_a_row(text: &str) -> bool {
    text.starts_with('"')
        || text.contains(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'))
}
