//! INI files. There is no standard, so this reads what most dialects agree on, and refuses to write
//! what would need an escape.

use std::ops::Range;

use super::assignments::{Assignment, Dispute, FileLine, LineFormat, line_end, next_line};
use crate::text::{lines, spliced};
use crate::yaml::SyntaxError;

#[derive(Debug)]
pub struct Ini;

const BLANKS: [char; 2] = [' ', '\t'];
const MARKERS: &[char] = &[';', '#'];

impl LineFormat for Ini {
    fn comment_markers(&self) -> &'static [char] {
        MARKERS
    }

    fn has_sections(&self) -> bool {
        true
    }

    fn disputed_characters(&self) -> &'static [char] {
        &['#', ';', '\\', '"']
    }

    fn line(&self, text: &str, at: usize) -> Result<FileLine, SyntaxError> {
        let line = &text[at..line_end(text, at)];
        if line.starts_with('[') {
            let (name, _) = without_comment(line)[1..]
                .rsplit_once(']')
                .ok_or(SyntaxError::new(at, "this `[` is never closed"))?;
            let start = at + 1 + name.len() - name.trim_start().len();
            return Ok(FileLine::Section(start..start + name.trim().len()));
        }
        // A colon in `a:b = c` is part of the key, and the `=` in `url: /?q=1` part of the value.
        let code = without_comment(line);
        let sign =
            code.find('=').into_iter().chain(code.find(": ")).min().or_else(|| code.find(':'));
        let key = line[..sign.unwrap_or(code.len())].trim_end_matches(BLANKS);
        if key.is_empty() {
            return Err(SyntaxError::new(at, "a value has no key"));
        }
        let key_span = at..at + key.len();
        // A key may stand alone.
        let (rest, mut start) = sign.map_or(("", key_span.end), |sign| {
            (&line[sign + 1..], lines::skip_blanks(text, at + sign + 1))
        });
        let (mut value, mut end) = match unquote(rest.trim_start_matches(BLANKS)) {
            Some(inside) => (inside.to_owned(), start + inside.len() + 2),
            None => {
                let value = without_comment(rest).trim_start_matches(BLANKS);
                start -= usize::from(
                    value.is_empty() && sign.is_some() && text[start..].starts_with(MARKERS),
                );
                (value.to_owned(), start + value.len())
            }
        };
        let joined_end = joined_end(text, start).filter(|&joined| joined > end);
        if let Some(joined) = joined_end {
            (value, end) = (text[start..joined].to_owned(), joined);
        }
        let (column, was_empty) = (at - lines::skip_blanks_back(text, at), value.is_empty());
        // To MySQL, an indented word below a value is a key of its own.
        let is_continued = !was_empty && continuation(text, end, column, was_empty).is_some();
        while let Some(more) = continuation(text, end, column, was_empty) {
            value.extend(["\n", &text[more.clone()]]);
            end = more.end;
        }
        let is_disputed =
            joined_end.is_some() || is_continued || is_followed_by_deeper_line(text, end, column);
        Ok(FileLine::Assignment(Assignment {
            key: key.to_owned(),
            key_span,
            value,
            value_span: start..end,
            dispute: is_disputed.then_some(Dispute::Lines),
        }))
    }

    fn spell_key(&self, key: &str) -> Option<String> {
        let is_plain = !key.contains(|c: char| c.is_control() || "=;#".contains(c))
            && !key.starts_with('[')
            && !key.contains(": ")
            && key == key.trim();
        (is_plain && !key.is_empty()).then(|| key.to_owned())
    }

    fn spell_value(&self, value: &str, old: &str) -> Option<String> {
        let can_be_bare = without_comment(value) == value
            && value == value.trim()
            && !value.starts_with(MARKERS)
            && unquote(value).is_none();
        match (can_be_bare, !value.contains('"')) {
            _ if value.contains(['\n', '\r', '\0']) => None,
            (_, true) if !can_be_bare || unquote(old).is_some() => Some(format!("\"{value}\"")),
            (true, _) => Some(value.to_owned()),
            (false, _) => None,
        }
    }

    fn spell_patched(&self, old: &str, range: Range<usize>, part: &str) -> Option<String> {
        (!part.contains(['\n', '\r', '\0'])).then(|| spliced(old, range, part))
    }
}

/// A comment within a line starts after a blank.
fn without_comment(line: &str) -> &str {
    let comment = line.match_indices(MARKERS).find(|&(at, _)| line[..at].ends_with(BLANKS));
    line[..comment.map_or(line.len(), |(at, _)| at)].trim_end_matches(BLANKS)
}

fn unquote(value: &str) -> Option<&str> {
    let (inside, rest) = value.strip_prefix('"')?.split_once('"')?;
    without_comment(rest).is_empty().then_some(inside)
}

/// The next line, if it goes on with the value that ends at `end`: it is indented further than the
/// key, and does not look like an assignment of its own.
fn continuation(text: &str, end: usize, column: usize, was_empty: bool) -> Option<Range<usize>> {
    let line = next_line(text, end);
    let start = lines::skip_blanks(text, line);
    let content = text[start..line_end(text, start)].trim_end_matches(BLANKS);
    let stands_alone = content.is_empty()
        || content.starts_with([';', '#', '['])
        || (content.contains('=') && !was_empty);
    (start - line > column && !stands_alone).then(|| start..start + content.len())
}

/// Where the value at `start` ends for readers that know long quotes and backslashes, if it uses them.
fn joined_end(text: &str, start: usize) -> Option<usize> {
    let line = &text[start..line_end(text, start)];
    if let Some(quote) = ["\"\"\"", "'''"].into_iter().find(|quote| line.starts_with(quote)) {
        return text[start + 3..].find(quote).map(|len| start + len + 6);
    }
    if let Some(quote) =
        ['"', '`'].into_iter().find(|&it| line.starts_with(it) && !line[1..].contains(it))
    {
        // A quote that does not end a line is more likely the start of another value.
        let end = start + text[start + 1..].find(quote)? + 2;
        return without_comment(&text[end..line_end(text, end)]).is_empty().then_some(end);
    }
    let mut end = start + line.len();
    while text[..end].ends_with('\\') && end < text.len() {
        // A path on Windows ends in a backslash too, and is followed by a line of its own.
        let next = &text[next_line(text, end)..line_end(text, next_line(text, end))];
        if next.is_empty()
            || next.starts_with(['[', ';', '#'])
            || (next.contains('=') && !next.starts_with(BLANKS))
        {
            break;
        }
        end = next_line(text, end) + next.len();
    }
    (end > start + line.len()).then_some(end)
}

/// To Python's reader, the next line that is indented further than the key goes on with its value,
/// even if it has a `=` or comes after an empty line.
fn is_followed_by_deeper_line(text: &str, end: usize, column: usize) -> bool {
    let mut following = text[next_line(text, end)..].split(['\n', '\r']);
    let has_content =
        |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with(MARKERS);
    following.find(has_content).is_some_and(|line| {
        lines::skip_blanks(line, 0) > column && !line.trim_start().starts_with('[')
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_disputed_if_readers_differ_on_its_end() {
        for (text, is_disputed) in [
            ("a = b ; c\nd = e", false),
            ("a =\n  b\n  c\nd = e", false),
            ("a = \"\"\"b\"\"\"\nd = e", false),
            ("a = C:\\\nd = e", false),
            ("a = \"b\nd = \"e\"", false),
            ("a = \"\"\"b\nc\"\"\"", true),
            ("a = \"b\nc\"", true),
            ("a = b \\\nc", true),
            ("a = b\n  c", true),
            ("a = b\n  c>=1", true),
            ("a = b\n\n  c", true),
        ] {
            let Ok(FileLine::Assignment(read)) = Ini.line(text, 0) else { panic!("{text}") };
            assert_eq!(read.dispute.is_some(), is_disputed, "{text}");
        }
    }
}
