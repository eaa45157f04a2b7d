//! Adds members to a collection and removes them, leaving the others as they are written.

use std::ops::Range;

use super::Splices;
use crate::yaml::lines;

/// What becomes of one member. A range runs from its key or dash to the end of its value.
pub enum Fate {
    Keep(Range<usize>),
    Remove(Range<usize>),
    Insert(String),
}

impl Fate {
    fn range(&self) -> Option<&Range<usize>> {
        match self {
            Self::Keep(range) | Self::Remove(range) => Some(range),
            Self::Insert(_) => None,
        }
    }

    pub fn is_keep(&self) -> bool {
        matches!(self, Self::Keep(_))
    }
}

/// The members of one collection, in the order in which they stand.
pub struct Members<'a> {
    pub text: &'a str,
    pub fates: &'a [Fate],
    /// Comments before this position do not belong to the first member.
    pub floor: usize,
}

impl Members<'_> {
    /// For members that each start a line in `column`, except that the first may follow a dash.
    pub fn splice_block(&self, column: usize, splices: &mut Splices) {
        let Some(first) = self.fates.iter().find_map(Fate::range) else { return };
        let indent = " ".repeat(column);
        let (mut fates, mut at) = (self.fates, self.head(first.start, self.floor));
        if lines::own_line(self.text, first.start).is_none() {
            let leading;
            (leading, fates) =
                fates.split_at(fates.iter().position(Fate::is_keep).unwrap_or(fates.len()));
            let removed_end = leading
                .iter()
                .rev()
                .find_map(Fate::range)
                .map(|range| foot(self.text, range.end, column));
            let inserted = leading
                .iter()
                .filter_map(|fate| if let Fate::Insert(text) = fate { Some(text) } else { None });
            let text: String = inserted.map(|text| format!("{text}\n{indent}")).collect();
            match removed_end {
                Some(end) if fates.is_empty() => {
                    splices.replace(first.start..end, &text[..text.len().saturating_sub(column)])
                }
                // Whatever comes next moves up behind the dash.
                Some(end) => splices.replace(
                    first.start..self.text.len() - self.text[end..].trim_ascii_start().len(),
                    text,
                ),
                None => splices.insert(first.start, text),
            }
        }
        for fate in fates {
            match fate {
                Fate::Insert(text) => splices.insert(at, format!("{indent}{text}\n")),
                Fate::Keep(range) => at = foot(self.text, range.end, column),
                Fate::Remove(range) => {
                    let head = self.head(range.start, at.min(range.start));
                    at = foot(self.text, range.end, column);
                    splices.remove(head..at);
                }
            }
        }
    }

    /// Where a member starts with the comments directly above it, if it starts a line.
    pub fn head(&self, start: usize, floor: usize) -> usize {
        lines::own_line(self.text, start).map_or(start, |line| {
            lines::comments_above(self.text, line, floor, &['#'], start - line..start - line + 1)
        })
    }

    /// For members between brackets, of which at least one is kept. `gap` follows a new comma.
    pub fn splice_flow(&self, gap: &str, splices: &mut Splices) {
        let Some(last_kept) = self.fates.iter().rposition(Fate::is_keep) else { return };
        let (body, tail) = self.fates.split_at(last_kept + 1);
        let (mut floor, mut waiting) = (self.floor, Vec::new());
        for fate in body {
            match fate {
                Fate::Insert(text) => waiting.push(text),
                Fate::Remove(range) => splices.remove(self.removal(range, floor, true)),
                Fate::Keep(range) => {
                    let (at, indent) = (self.head(range.start, floor), self.indent(range));
                    for text in waiting.drain(..) {
                        splices.insert(
                            at,
                            indent.map_or(format!("{text},{gap}"), |indent| {
                                format!("{indent}{text},\n")
                            }),
                        );
                    }
                }
            }
            floor = fate.range().map_or(floor, |range| range.end);
        }
        if let Some(Fate::Keep(kept)) = body.last() {
            self.splice_flow_tail(kept, tail, gap, splices);
        }
    }

    /// What follows the last member that is kept. A trailing comma stays as present or absent as it was.
    fn splice_flow_tail(
        &self,
        kept: &Range<usize>,
        tail: &[Fate],
        gap: &str,
        splices: &mut Splices,
    ) {
        let (mut last, mut appended) = (kept, Vec::new());
        for fate in tail {
            match fate {
                Fate::Insert(text) => appended.push(text),
                Fate::Keep(range) | Fate::Remove(range) => {
                    splices.remove(self.removal(range, last.end, false));
                    last = range;
                }
            }
        }
        // A lone dash is text only while something touches it.
        let leans_on_comma = appended.is_empty()
            && self.text[kept.clone()].ends_with(['-', ':'])
            && self.text[kept.end..].starts_with(',');
        let (comma, has_trailing_comma) =
            (self.comma(kept), self.comma(last).is_some() || leans_on_comma);
        let indent = self.indent(kept).filter(|_| !appended.is_empty());
        // The colon of `{a: }` would be text if a comma touched it.
        let lacks_value = self.text[kept.clone()].ends_with(':')
            && !self.text[kept.end..].starts_with([',', ']', '}']);
        let new_comma = if lacks_value { " ," } else { "," };
        match (comma, has_trailing_comma || indent.is_some()) {
            (None, true) => splices.insert(kept.end, new_comma),
            (Some(comma), false) => splices.remove(comma..comma + 1),
            _ => {}
        }
        let Some(indent) = indent else {
            let commas = std::iter::once(new_comma).chain(std::iter::repeat(","));
            return commas
                .zip(appended)
                .for_each(|(comma, text)| splices.insert(kept.end, [comma, gap, text].concat()));
        };
        let mut at = comma.map_or(kept.end, |comma| comma + 1);
        if lines::after_trivial_line(self.text, at).is_some() {
            at = lines::line_end(self.text, at);
        }
        let new_lines: Vec<_> = appended.iter().map(|text| format!("\n{indent}{text}")).collect();
        splices.insert(at, new_lines.join(",") + if has_trailing_comma { "," } else { "" });
    }

    fn comma(&self, member: &Range<usize>) -> Option<usize> {
        Some(lines::skip_trivia(self.text, member.end))
            .filter(|&at| self.text[at..].starts_with(','))
    }

    fn indent(&self, member: &Range<usize>) -> Option<&str> {
        lines::own_line(self.text, member.start).map(|line| &self.text[line..member.start])
    }

    /// A member between brackets, with its comma and the white space or the line that it leaves.
    fn removal(&self, member: &Range<usize>, floor: usize, more_follow: bool) -> Range<usize> {
        let end = self.comma(member).map_or(member.end, |comma| comma + 1);
        match (self.indent(member), lines::after_trivial_line(self.text, end)) {
            (Some(_), Some(next_line)) => self.head(member.start, floor)..next_line,
            (_, None) if more_follow => member.start..lines::skip_blanks(self.text, end),
            (Some(_), None) => member.start..end,
            (None, _) => lines::skip_blanks_back(self.text, member.start)..end,
        }
    }
}

/// The line after a block member that starts in `column` and whose value ends at `end`. Comments
/// below it that are indented further are part of it.
pub fn foot(text: &str, end: usize, column: usize) -> usize {
    let mut line = lines::next_line(text, end);
    loop {
        let content = lines::skip_blanks(text, line);
        if content - line <= column || !text[content..].starts_with('#') {
            return line;
        }
        line = lines::next_line(text, content);
    }
}
