//! The comments that can stand between brackets, and which member each belongs to.

use std::ops::Range;

use super::lines;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comments {
    /// `#`, as in YAML and TOML.
    Hash,
    /// `//` and `/* */`, as in JSON.
    Slash,
}

impl Comments {
    /// What starts a comment that runs to the end of its line.
    pub fn marker(self) -> &'static str {
        if self == Self::Hash { "#" } else { "//" }
    }

    /// The end of the comment that starts at `at`, if one does. A line's break is no part of it.
    pub fn end(self, text: &str, at: usize) -> Option<usize> {
        let rest = &text.as_bytes()[at..];
        match (self, rest) {
            (Self::Hash, [b'#', ..]) => Some(lines::line_end(text, at)),
            (Self::Slash, [b'/', b'/', ..]) => {
                Some(at + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()))
            }
            (Self::Slash, [b'/', b'*', inside @ ..]) => {
                memchr::memmem::find(inside, b"*/").map(|len| at + len + 4)
            }
            _ => None,
        }
    }

    /// The next position that is neither white space nor in a comment.
    pub fn skip(self, text: &str, mut at: usize) -> usize {
        loop {
            at = self.skip_in_line(text, at);
            match lines::break_len(text, at) {
                0 => return at,
                len => at += len,
            }
        }
    }

    fn skip_in_line(self, text: &str, mut at: usize) -> usize {
        loop {
            at = lines::skip_blanks(text, at);
            match self.end(text, at) {
                Some(end) => at = end,
                None => return at,
            }
        }
    }

    /// The end of the line, if only blanks and comments come after `at` in it.
    pub fn line_end(self, text: &str, at: usize) -> Option<usize> {
        Some(self.skip_in_line(text, at)).filter(|&end| lines::is_line_end(text, end))
    }

    /// The start of the line after that.
    pub fn next_line(self, text: &str, at: usize) -> Option<usize> {
        self.line_end(text, at).map(|end| end + lines::break_len(text, end))
    }

    /// The comments in `gap`, which has no keys or values in it.
    pub fn within(self, text: &str, gap: Range<usize>) -> Vec<Range<usize>> {
        let (mut comments, mut at) = (Vec::new(), gap.start);
        while at < gap.end {
            let end = self.end(text, at);
            comments.extend(end.map(|end| at..end));
            at = end.unwrap_or(at + 1);
        }
        comments
    }

    /// A member with the `/* */` comments that touch it. The one before it ends at `floor`.
    pub fn widen(self, text: &str, member: Range<usize>, floor: usize) -> Range<usize> {
        if self == Self::Hash {
            return member;
        }
        let Range { mut start, mut end } = member;
        for comment in self.within(text, floor..start).into_iter().rev() {
            if lines::skip_blanks(text, comment.end) != start {
                break;
            }
            start = comment.start;
        }
        while let next = lines::skip_blanks(text, end)
            && text[next..].starts_with("/*")
            && let Some(further) = self.end(text, next)
        {
            end = further;
        }
        start..end
    }

    /// Where a member starts with the comments directly above it, if it starts a line. Comments
    /// before `floor` are not its own.
    pub fn head(self, text: &str, start: usize, floor: usize) -> usize {
        let column = start - lines::skip_blanks_back(text, start);
        self.head_within(text, start, floor, column..column + 1)
    }

    /// The same for comments that start in any of `columns`.
    pub fn head_within(
        self,
        text: &str,
        start: usize,
        floor: usize,
        columns: Range<usize>,
    ) -> usize {
        let Some(mut line) = lines::own_line(text, start) else { return start };
        if self == Self::Hash {
            return lines::comments_above(text, line, floor, &['#'], columns);
        }
        // Only reading forwards tells where a `/* */` starts.
        for comment in self.within(text, floor..line).into_iter().rev() {
            let Some(above) = lines::own_line(text, comment.start) else { continue };
            if !columns.contains(&(comment.start - above))
                || self.next_line(text, above) != Some(line)
            {
                break;
            }
            line = above;
        }
        line
    }
}
