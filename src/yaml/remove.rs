//! Takes whole documents out of a stream, each with its separator and its own comments.

use std::borrow::Cow;

use super::read::is_document_marker;
use super::stream::Stream;
use crate::diagnostic::{Diagnostic, Result};
use crate::text::{Budget, Rope, Text, lines};
use crate::tree::Node;

/// `text`, which has a part for each document, without those that are `removed`. The result is read back.
pub fn without<'a>(text: Rope<'a>, removed: &[bool]) -> Result<Rope<'a>> {
    if !removed.contains(&true) {
        return Ok(text);
    }
    let kept = text.parts().zip(removed).filter(|(_, is_removed)| !**is_removed);
    let expected: Option<Vec<_>> = kept.map(|(part, _)| values(part)).collect();
    let rest = cut(text, removed);
    match expected.map(|it| it.concat()) {
        Some(expected) if values(&rest.joined()).is_some_and(|it| it == expected) => Ok(rest),
        _ => Err(Diagnostic::bug("the other documents did not read back, so nothing was written")),
    }
}

/// The same without reading it back. Each part stays in its place, if only as an empty one.
pub fn cut<'a>(Rope(mut parts): Rope<'a>, removed: &[bool]) -> Rope<'a> {
    let lacks_final_break = parts.last().is_some_and(|it| !it.ends_with(lines::BREAKS));
    let first_kept = removed.iter().position(|it| !it).unwrap_or(parts.len());
    // Whether the first of the documents that were removed since the last one that stays had a `---`.
    let mut gap = None;
    for (position, &is_removed) in removed.iter().enumerate().take(parts.len()) {
        let part = &parts[position];
        let is_its_directive = is_directive(part) && removed.get(position + 1) == Some(&true);
        if is_removed || is_its_directive {
            gap.get_or_insert(marker(part).is_some());
            let kept = if position == 0 { header(part) } else { "" };
            parts[position] = [kept, footer(part)].concat().into();
        } else if let Some(had_marker) = gap.take() {
            let newline = lines::newline(part);
            parts[position] = match (had_marker, marker(part).is_some()) {
                (false, true) if position == first_kept => without_marker(part).to_owned(),
                (true, false) if is_directive(part) => format!("...{newline}{part}"),
                (true, false) if content(part) < part.len() => format!("---{newline}{part}"),
                _ => continue,
            }
            .into();
        }
    }
    let last = parts.iter_mut().rfind(|it| !it.is_empty());
    // A block scalar would lose the line break from its value.
    if let Some(last) = last
        .filter(|it| gap.is_some() && lacks_final_break && values(lines::chomp(it)) == values(it))
    {
        *last = Cow::Owned(lines::chomp(last).to_owned());
    }
    Rope(parts)
}

fn values(text: &str) -> Option<Vec<Node>> {
    let stream = Stream::parse(&Text::unnamed(text), &Budget::for_input(text.len())).ok()?;
    Some(stream.roots().into_iter().filter(|root| !root.is_null()).collect())
}

fn after_bom(part: &str) -> usize {
    part.len() - part.trim_start_matches(lines::BOM).len()
}

/// Where the first line starts that is neither blank nor a comment.
fn content(part: &str) -> usize {
    lines::skip_trivia(part, after_bom(part))
}

fn is_directive(part: &str) -> bool {
    part[content(part)..].starts_with('%')
}

fn marker(part: &str) -> Option<usize> {
    Some(content(part)).filter(|&at| part[at..].starts_with('-') && is_document_marker(part, at))
}

/// What is about the file and not its first document: all above a `---`, or else above a blank line.
fn header(part: &str) -> &str {
    let (mut at, mut end, content) = (after_bom(part), after_bom(part), content(part));
    while lines::line_end(part, at) < content {
        let is_blank = lines::is_line_end(part, lines::skip_blanks(part, at));
        at = lines::next_line(part, at);
        end = if is_blank { at } else { end };
    }
    &part[..marker(part).unwrap_or(end)]
}

/// The comments that a blank line sets off below a document, which may be about the next one or be one that is commented out.
fn footer(part: &str) -> &str {
    let (mut at, mut start) = (part.len(), part.len());
    for line in part[content(part)..].split_inclusive('\n').rev() {
        match line.trim().is_empty() {
            true if part[at..].starts_with('#') => start = at,
            false if !line.starts_with('#') => break,
            _ => {}
        }
        at -= line.len();
    }
    &part[start..]
}

/// kubectl takes a stream that starts with a brace for JSON, so the `---` before one stays.
fn without_marker(part: &str) -> &str {
    let rest = &part[lines::next_line(part, 0)..];
    let is_bare = part[..lines::line_end(part, 0)].trim_end() == "---";
    if is_bare && !rest.trim_start().starts_with('{') { rest } else { part }
}
