//! Adds members to a collection and removes them, leaving the others as they are written.

use std::ops::Range;
use std::sync::Arc;

use super::comments::Comments;
use super::decor::Decor;
use super::lines;
use super::splices::Splices;

/// What becomes of one member. A range runs from its key or dash to the end of its value, and is
/// [widened](Comments::widen).
pub enum Member {
    Keep(Range<usize>),
    Remove(Range<usize>),
    /// The decor is for a member between brackets, and is used if that gets a line of its own.
    Insert(String, Option<Arc<Decor>>),
}

impl Member {
    fn range(&self) -> Option<&Range<usize>> {
        match self {
            Self::Keep(range) | Self::Remove(range) => Some(range),
            Self::Insert(..) => None,
        }
    }

    fn inserted(&self) -> Option<&str> {
        if let Self::Insert(text, _) = self { Some(text) } else { None }
    }

    pub fn is_keep(&self) -> bool {
        matches!(self, Self::Keep(_))
    }
}

/// The members of one collection, in the order in which they stand.
pub struct Members<'a> {
    pub text: &'a str,
    pub members: &'a [Member],
    /// Comments before this position do not belong to the first member.
    pub floor: usize,
    pub comments: Comments,
}

impl Members<'_> {
    /// For members that each start a line in `column`, except that the first may follow a dash.
    pub fn splice_block(&self, column: usize, splices: &mut Splices) {
        let Some(first) = self.members.iter().find_map(Member::range) else { return };
        let indent = " ".repeat(column);
        let (mut members, mut at) = (self.members, self.above(first, self.floor));
        if lines::own_line(self.text, first.start).is_none() {
            let leading;
            (leading, members) =
                members.split_at(members.iter().position(Member::is_keep).unwrap_or(members.len()));
            let removed_end = leading
                .iter()
                .rev()
                .find_map(Member::range)
                .map(|range| foot(self.text, range.end, column));
            let inserted = leading.iter().filter_map(Member::inserted);
            let text: String = inserted.map(|text| format!("{text}\n{indent}")).collect();
            match removed_end {
                Some(end) if members.is_empty() => {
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
        for member in members {
            match member {
                Member::Insert(text, _) => splices.insert(at, format!("{indent}{text}\n")),
                Member::Keep(range) => at = foot(self.text, range.end, column),
                Member::Remove(range) => {
                    let start = self.comments.head(self.text, range.start, at.min(range.start));
                    at = foot(self.text, range.end, column);
                    splices.remove(start..at);
                }
            }
        }
    }

    /// For members between brackets, of which at least one is kept. `gap` follows a new comma.
    pub fn splice_flow(&self, gap: &str, splices: &mut Splices) {
        let Some(last_kept) = self.members.iter().rposition(Member::is_keep) else { return };
        let (body, tail) = self.members.split_at(last_kept + 1);
        let (mut floor, mut waiting) = (self.floor, Vec::new());
        for member in body {
            let mut at = None;
            match member {
                Member::Insert(..) => waiting.push(member),
                Member::Remove(range) => self.remove(range, floor, true, splices),
                Member::Keep(range) => {
                    for new in waiting.drain(..) {
                        let text = match self.indent(range) {
                            Some(indent) => self.own_lines(&[new], indent, ",") + "\n",
                            None => [new.inserted().unwrap_or_default(), ",", gap].concat(),
                        };
                        splices.insert(*at.get_or_insert_with(|| self.above(range, floor)), text);
                    }
                }
            }
            floor = member.range().map_or(floor, |range| range.end);
        }
        if let Some(Member::Keep(kept)) = body.last() {
            self.splice_flow_tail(kept, tail, gap, splices);
        }
    }

    /// Where to insert before a member, so that it keeps the comments above it. Only those that are
    /// indented further than a member that has another before it are that other's.
    fn above(&self, member: &Range<usize>, floor: usize) -> usize {
        let column = self.indent(member).filter(|_| floor > self.floor).map(str::len);
        let columns = 0..column.map_or(usize::MAX, |column| column + 1);
        self.comments.head_within(self.text, member.start, floor, columns)
    }

    /// New members between brackets, each on its own line. `last_comma` follows the last.
    fn own_lines(&self, new: &[&Member], indent: &str, last_comma: &str) -> String {
        let lines = new.iter().enumerate().map(|(at, member)| {
            let comma = if at + 1 == new.len() { last_comma } else { "," };
            let text = [member.inserted().unwrap_or_default(), comma].concat();
            match member {
                Member::Insert(_, Some(decor)) => {
                    indent.to_owned() + &decor.spell_around(&text, self.comments.marker(), indent)
                }
                _ => indent.to_owned() + &text,
            }
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    /// For members that lie `inside` brackets, of which none is kept. It does nothing, and returns
    /// false, unless there is a comment that belongs to none of them and so has to stay.
    pub fn splice_around_comments(&self, inside: Range<usize>, splices: &mut Splices) -> bool {
        let (mut removals, mut done, mut has_comment) = (Vec::new(), inside.start, false);
        let is_commented = |gap| !self.comments.within(self.text, gap).is_empty();
        for range in self.members.iter().filter_map(Member::range) {
            for removal in self.removals(range, done, false) {
                has_comment |= is_commented(done..removal.start);
                done = removal.end;
                removals.push(removal);
            }
        }
        if !has_comment && !is_commented(done..inside.end) {
            return false;
        }
        let last = self.members.iter().rev().find_map(Member::range);
        let trailing_comma = last.and_then(|last| self.comma(last)).map_or("", |_| ",");
        let added: Vec<_> = self.members.iter().filter(|it| it.inserted().is_some()).collect();
        match lines::own_line(self.text, inside.end) {
            _ if added.is_empty() => {}
            // The start of the bracket's line may be in a comment, or before the opening bracket.
            None if self.comments == Comments::Slash => {
                let texts: Vec<_> = added.iter().filter_map(|it| it.inserted()).collect();
                splices.insert(inside.end, texts.join(", ") + trailing_comma)
            }
            _ => {
                let indent = self.inner_indent(inside.start);
                let line = lines::line_start(self.text, inside.end);
                splices.insert(line, self.own_lines(&added, &indent, trailing_comma) + "\n");
            }
        }
        removals.into_iter().for_each(|removal| splices.remove(removal));
        true
    }

    /// The indentation for members between brackets whose inside starts at `start`.
    fn inner_indent(&self, start: usize) -> String {
        let [outer, inner] = [start, lines::next_line(self.text, start)].map(|at| {
            let line = lines::line_start(self.text, at);
            &self.text[line..lines::skip_blanks(self.text, line)]
        });
        match self.comments == Comments::Slash && inner.contains('\t') {
            true => inner.to_owned(),
            false => " ".repeat(inner.len().max(outer.len() + 2)),
        }
    }

    /// What follows the last member that is kept. A trailing comma stays as present or absent as it was.
    fn splice_flow_tail(
        &self,
        kept: &Range<usize>,
        tail: &[Member],
        gap: &str,
        splices: &mut Splices,
    ) {
        let (mut last, mut appended) = (kept, Vec::new());
        for member in tail {
            match member {
                Member::Insert(..) => appended.push(member),
                Member::Keep(range) | Member::Remove(range) => {
                    self.remove(range, last.end, false, splices);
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
        let end = comma.map_or(kept.end, |comma| comma + 1);
        let indent = if appended.is_empty() { None } else { self.indent_after(kept, end) };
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
                .zip(appended.into_iter().filter_map(Member::inserted))
                .for_each(|(comma, text)| splices.insert(kept.end, [comma, gap, text].concat()));
        };
        let new_lines =
            self.own_lines(&appended, &indent, if has_trailing_comma { "," } else { "" });
        match self.comments.line_end(self.text, end) {
            Some(at) => splices.insert(self.below(at, indent.len()), format!("\n{new_lines}")),
            // What is left of the line, such as the bracket, must not end up in a comment.
            None => {
                let is_open = matches!(appended.last(), Some(Member::Insert(_, Some(it))) if it.beside.is_some() || !it.below.is_empty());
                let rest = if is_open { format!("\n{indent}") } else { String::new() };
                splices.insert(end, format!("\n{new_lines}{rest}"));
            }
        }
    }

    /// The indentation of a line for new members after the last one, which ends at `end`. They share
    /// its line if others do, unless that would put them before its comment.
    fn indent_after(&self, last: &Range<usize>, end: usize) -> Option<String> {
        if let Some(indent) = self.indent(last) {
            return Some(indent.to_owned());
        }
        let line_end = self.comments.line_end(self.text, end)?;
        (line_end > lines::skip_blanks(self.text, end)).then(|| {
            let mut ranges = self.members.iter().rev().filter_map(Member::range);
            let known = ranges.find_map(|range| self.indent(range)).map(str::to_owned);
            known.unwrap_or_else(|| self.inner_indent(last.start))
        })
    }

    /// The end of the comments that go on, further in than `column`, below the line that ends at `end`.
    fn below(&self, mut end: usize, column: usize) -> usize {
        loop {
            let line = end + lines::break_len(self.text, end);
            let content = lines::skip_blanks(self.text, line);
            match self.comments.line_end(self.text, content) {
                Some(next) if next > content && content - line > column => end = next,
                _ => return end,
            }
        }
    }

    fn comma(&self, member: &Range<usize>) -> Option<usize> {
        Some(self.comments.skip(self.text, member.end))
            .filter(|&at| self.text[at..].starts_with(','))
    }

    fn indent(&self, member: &Range<usize>) -> Option<&str> {
        lines::own_line(self.text, member.start).map(|line| &self.text[line..member.start])
    }

    fn remove(
        &self,
        member: &Range<usize>,
        floor: usize,
        more_follow: bool,
        splices: &mut Splices,
    ) {
        self.removals(member, floor, more_follow).for_each(|range| splices.remove(range));
    }

    /// A member between brackets, and its comma. Lines of comments between the two are not its own.
    fn removals(
        &self,
        member: &Range<usize>,
        floor: usize,
        more_follow: bool,
    ) -> impl Iterator<Item = Range<usize>> {
        let comma = self.comma(member);
        let is_apart = |&comma: &usize| {
            let below = self.comments.next_line(self.text, member.end);
            below.is_some_and(|line| !self.comments.within(self.text, line..comma).is_empty())
        };
        let apart = comma.filter(is_apart);
        let end = comma.filter(|_| apart.is_none()).map_or(member.end, |comma| comma + 1);
        let own = self.removal(member, end, floor, more_follow);
        std::iter::once(own).chain(apart.map(|comma| comma..comma + 1))
    }

    /// All from a member to `end`, with the white space or the line that it leaves.
    fn removal(
        &self,
        member: &Range<usize>,
        end: usize,
        floor: usize,
        more_follow: bool,
    ) -> Range<usize> {
        match (self.indent(member), self.comments.next_line(self.text, end)) {
            (Some(_), Some(next_line)) => {
                self.comments.head(self.text, member.start, floor)..next_line
            }
            (_, None) if more_follow => member.start..lines::skip_blanks(self.text, end),
            // The closing bracket moves up to where the comments above the member started.
            (Some(_), None) => {
                let head = self.comments.head(self.text, member.start, floor);
                lines::skip_blanks(self.text, head)..end
            }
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
