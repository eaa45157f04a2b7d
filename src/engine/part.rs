//! Edits to part of a string.

use std::ops::Range;

use super::notes;
use crate::config::plan::{Index, Part};
use crate::diagnostic::{Diagnostic, Result, quoted};
use crate::text::Limit;

/// `text` with the part replaced by `new`, or else removed. It gives nothing if there is no such part.
pub fn edit(
    part: &Part,
    text: &str,
    new: Option<&str>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<String>> {
    match part {
        Part::Piece(delimiter, index) => piece(text, delimiter, *index, new),
        Part::Placeholder(placeholder) => {
            let ranges =
                text.match_indices(placeholder.as_str()).map(|(at, _)| at..at + placeholder.len());
            replace_all(text, ranges, new.unwrap_or_default())
        }
        Part::Pattern(pattern) => {
            let mut is_idle = false;
            let groups = pattern.find_groups(text).inspect(|group| is_idle |= group.is_none());
            let edited = replace_all(text, groups.flatten(), new.unwrap_or_default());
            warnings.extend(is_idle.then(|| notes::idle_group(pattern)));
            edited
        }
    }
}

pub fn describe(part: &Part) -> String {
    match part {
        Part::Piece(delimiter, _) => format!("piece there between {}", quoted(delimiter)),
        Part::Placeholder(placeholder) => format!("placeholder {}", quoted(placeholder)),
        Part::Pattern(pattern) => format!("match of the pattern {}", quoted(pattern.source())),
    }
}

/// It gives nothing if there are no ranges.
pub fn replace_all(
    text: &str,
    ranges: impl Iterator<Item = Range<usize>>,
    new: &str,
) -> Result<Option<String>> {
    let (mut edited, mut done) = (String::new(), None);
    for range in ranges {
        edited.extend([&text[done.unwrap_or(0)..range.start], new]);
        Limit::ValueSize.check(edited.len())?;
        done = Some(range.end);
    }
    Ok(done.map(|done| edited + &text[done..]))
}

fn piece(text: &str, delimiter: &str, index: Index, new: Option<&str>) -> Result<Option<String>> {
    let mut pieces = text.split(delimiter).scan(0, |start, piece| {
        let range = *start..*start + piece.len();
        *start = range.end + delimiter.len();
        Some(range)
    });
    let range = match index {
        Index::At(index) => pieces.nth(index),
        Index::Last => pieces.last(),
        Index::BeforeFirst => None,
    };
    Ok(Some(match (range, new, index) {
        (Some(range), Some(new), _) => [&text[..range.start], new, &text[range.end..]].concat(),
        (Some(range), None, _) if range.start > 0 => {
            [&text[..range.start - delimiter.len()], &text[range.end..]].concat()
        }
        (Some(range), None, _) => {
            text.get(range.end + delimiter.len()..).unwrap_or_default().to_owned()
        }
        (None, Some(new), Index::BeforeFirst) => [new, delimiter, text].concat(),
        (None, Some(new), _) => [text, delimiter, new].concat(),
        (None, None, Index::BeforeFirst) => {
            return Err(Diagnostic::error("a negative `index` has no piece to delete"));
        }
        (None, None, _) => return Ok(None),
    }))
}
