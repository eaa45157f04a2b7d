//! Java properties, as `java.util.Properties` reads them.

use std::ops::Range;

use super::assignments::{Assignment, FileLine, LineFormat, line_end, next_line};
use crate::text::{lines, spliced};
use crate::yaml::SyntaxError;

#[derive(Debug)]
pub struct Properties;

const BLANKS: [char; 3] = [' ', '\t', '\u{c}'];

impl LineFormat for Properties {
    fn comment_markers(&self) -> &'static [char] {
        &['#', '!']
    }

    fn separates_documents(&self, line: &str) -> bool {
        lines::is_spring_separator(line)
    }

    fn line(&self, text: &str, at: usize) -> Result<FileLine, SyntaxError> {
        // A form feed is a blank too.
        let at = text.len() - text[at..].trim_start_matches(BLANKS).len();
        if line_end(text, at) == at || text[at..].starts_with(self.comment_markers()) {
            return Ok(FileLine::Other);
        }
        let (key, key_end) = unescape(text, at, |c| matches!(c, '=' | ':') || BLANKS.contains(&c))?;
        let mut start = skip_blanks(text, key_end);
        if text[start..].starts_with(['=', ':']) {
            start = skip_blanks(text, start + 1);
        }
        let (value, end) = unescape(text, start, |_| false)?;
        Ok(FileLine::Assignment(Assignment {
            key,
            key_span: at..key_end,
            value,
            value_span: start..end,
            dispute: None,
        }))
    }

    fn spell_key(&self, key: &str) -> Option<String> {
        (!key.is_empty()).then(|| escape(key, true, |_, c| " =:#!".contains(c)))
    }

    fn spell_value(&self, value: &str, old: &str) -> Option<String> {
        // `\u` reads the same as Latin-1 and as UTF-8; a value that was raw stays raw.
        Some(escape(value, old.is_ascii(), |at, c| at == 0 && " =:".contains(c)))
    }

    fn spell_patched(&self, old: &str, range: Range<usize>, part: &str) -> Option<String> {
        Some(spliced(old, range, &escape(part, old.is_ascii(), |_, _| false)))
    }
}

/// Past blanks, and past the backslashes that continue a line.
fn skip_blanks(text: &str, at: usize) -> usize {
    let mut rest = text[at..].trim_start_matches(BLANKS);
    while rest.starts_with("\\\n") || rest.starts_with("\\\r") {
        rest = rest[next_line(rest, 0)..].trim_start_matches(BLANKS);
    }
    text.len() - rest.len()
}

/// Reads up to the end of the line, or to a character that `ends` it unescaped.
fn unescape(
    text: &str,
    mut at: usize,
    ends: impl Fn(char) -> bool,
) -> Result<(String, usize), SyntaxError> {
    let mut units = Vec::new();
    while let Some(c) = text[at..].chars().next().filter(|&c| !matches!(c, '\n' | '\r') && !ends(c))
    {
        let (c, len) = match (c, text[at + c.len_utf8()..].chars().next()) {
            ('\\', None) => break,
            ('\\', Some('\n' | '\r')) => {
                at = text.len() - text[next_line(text, at)..].trim_start_matches(BLANKS).len();
                continue;
            }
            ('\\', Some('u')) => {
                let digits = text.get(at + 2..at + 6).filter(|digits| !digits.starts_with('+'));
                let unit = digits.and_then(|digits| u16::from_str_radix(digits, 16).ok());
                units
                    .push(unit.ok_or(SyntaxError::new(at, "`\\u` needs four hexadecimal digits"))?);
                at += 6;
                continue;
            }
            ('\\', Some('n')) => ('\n', 2),
            ('\\', Some('r')) => ('\r', 2),
            ('\\', Some('t')) => ('\t', 2),
            ('\\', Some('f')) => ('\u{c}', 2),
            ('\\', Some(other)) => (other, 1 + other.len_utf8()),
            _ => (c, c.len_utf8()),
        };
        units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
        at += len;
    }
    let decoded = String::from_utf16(&units)
        .map_err(|_| SyntaxError::new(at, "a `\\u` escape is half a character"))?;
    // A backslash that ends the file continues nothing, and belongs to the value that it follows.
    Ok((decoded, if &text[at..] == "\\" { line_end(text, at) } else { at }))
}

fn escape(text: &str, ascii_only: bool, is_special: impl Fn(usize, char) -> bool) -> String {
    let spell = |(at, c): (usize, char)| match c {
        '\n' => "\\n".to_owned(),
        '\r' => "\\r".to_owned(),
        '\t' => "\\t".to_owned(),
        _ if c == '\\' || is_special(at, c) => format!("\\{c}"),
        _ if c.is_control() || (ascii_only && !c.is_ascii()) => {
            c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
        }
        _ => c.to_string(),
    };
    text.char_indices().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_ends_at_the_first_separator_that_is_not_escaped() {
        for (text, key, value) in [
            ("a\\:b : c=d", "a:b", "c=d"),
            ("a b\\\n   c", "a", "bc"),
            ("a=\\ud83d\\ude00", "a", "😀"),
        ] {
            let Ok(FileLine::Assignment(read)) = Properties.line(text, 0) else { panic!("{text}") };
            assert_eq!((read.key.as_str(), read.value.as_str()), (key, value));
        }
        assert!(Properties.line("a=\\u12", 0).is_err());
    }
}
