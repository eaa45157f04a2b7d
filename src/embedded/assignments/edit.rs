//! Turns the difference between two trees into splices of the lines that assign.

use std::collections::HashMap;
use std::ops::Range;

use super::file::{AssignmentFile, Section};
use super::line::{Assignment, Dispute, FileLine, line_end, line_start, next_line};
use super::pairs::Pairs;
use crate::diagnostic::{Diagnostic, Result, message};
use crate::text::{Splices, lines, patched};
use crate::tree::{Entry, Map, Node};

pub struct AssignmentEditor<'a> {
    pub file: &'a AssignmentFile,
    /// The file's text with a final line break.
    pub text: &'a str,
    pub splices: &'a mut Splices,
}

impl AssignmentEditor<'_> {
    pub fn edit(&mut self, old: &Node, new: &Node) -> Result<()> {
        let sections = &self.file.sections;
        let last_parts: HashMap<_, _> =
            sections.iter().enumerate().map(|(at, section)| (&section.name, at)).collect();
        let (top, mut named) = (Pairs::of(old, new), HashMap::new());
        let mut floor = 0;
        for (position, section) in sections.iter().enumerate() {
            let last = section.assignments.last();
            let end =
                last.map_or(self.body_start(section), |it| next_line(self.text, it.value_span.end));
            let (was, pairs) = match section.name.as_deref().map(|name| (name, top.get(name))) {
                None => (old, &top),
                Some((name, Some((was, now)))) => {
                    self.rename(&section.name_span, name, now)?;
                    (was, &*named.entry(name).or_insert_with(|| Pairs::of(was, &now.value)))
                }
                Some((_, None)) => {
                    self.splices.remove(self.with_comments(section.start, floor)..end);
                    floor = end;
                    continue;
                }
            };
            self.assignments(section, was, pairs)?;
            floor = end;
            if last_parts.get(&section.name) == Some(&position) {
                let at = match sections.get(position + 1) {
                    _ if section.name.is_some() || !section.assignments.is_empty() => end,
                    Some(next) => self.with_comments(next.start, end),
                    None => self.text.len(),
                };
                let added = self.new_lines(pairs.added.iter().copied(), last)?;
                let is_kept = |last: &&Assignment| {
                    pairs.get(&last.key).is_some_and(|(was, now)| *was == now.value)
                };
                if !added.is_empty() && last.filter(is_kept).is_some_and(|last| self.goes_on(last))
                {
                    self.splices.insert(at, "\n");
                }
                self.splices.insert(at, added);
            }
        }
        let mut gap = if self.text.trim().is_empty() { "" } else { "\n" };
        for Entry { key: name, value, .. } in top.added {
            if let Some(entries) = value.as_map().map(Map::entries) {
                let added = self.new_lines(entries, None)?;
                let comments = self.comments(value);
                self.splices.insert(self.text.len(), format!("{gap}{comments}[{name}]\n{added}"));
                gap = "\n";
            }
        }
        Ok(())
    }

    fn rename(&mut self, span: &Range<usize>, old_key: &str, now: &Entry) -> Result<()> {
        if now.key != old_key {
            self.splices.replace(span.clone(), self.spell_key(&now.key)?);
        }
        Ok(())
    }

    fn body_start(&self, section: &Section) -> usize {
        if section.name.is_some() { next_line(self.text, section.start) } else { section.start }
    }

    fn assignments(&mut self, section: &Section, was: &Node, pairs: &Pairs<'_>) -> Result<()> {
        let mut floor = self.body_start(section);
        for assignment in &section.assignments {
            let Assignment { key, key_span, value_span, .. } = assignment;
            let end = next_line(self.text, value_span.end);
            let now = pairs.get(key).map(|(_, now)| now);
            now.map_or(Ok(()), |now| self.rename(key_span, key, now))?;
            let value = now.and_then(|now| now.value.text());
            // Whatever the dialect, the line holds this value and no other.
            let dispute =
                assignment.dispute.filter(|it| *it != Dispute::Dialect || value.is_some());
            if let Some((old, dispute)) = was.get(key).filter(|it| it.text() != value).zip(dispute)
            {
                return Err(dispute.fault(&old.derive_key(key)));
            }
            match value {
                None => self
                    .splices
                    .remove(self.with_comments(line_start(self.text, key_span.start), floor)..end),
                // A repeated key's earlier values are overridden, or else the rest of a list.
                Some(value)
                    if value == assignment.value
                        || was.get(key).and_then(Node::text) != Some(&assignment.value) => {}
                Some(value) if self.patch(assignment, value).is_some() => {}
                Some(value) => {
                    let spelled = self.spell_value(key, value, &self.text[value_span.clone()])?;
                    let spelled = self.before_rest(spelled, value_span.end);
                    // A key may stand alone, and an empty value may touch its comment.
                    let before = match &self.text[key_span.end..value_span.start] {
                        "" => "=",
                        separator => gap(separator, &spelled),
                    };
                    let after = if self.text[value_span.end..]
                        .starts_with(self.file.format.comment_markers())
                    {
                        " "
                    } else {
                        ""
                    };
                    self.splices.replace(value_span.clone(), [before, &spelled, after].concat());
                }
            }
            floor = end;
        }
        Ok(())
    }

    /// Whether the last assignment ends in a backslash that would take in a line added after it.
    fn goes_on(&self, last: &Assignment) -> bool {
        let probe =
            [&self.text[last.key_span.start..next_line(self.text, last.value_span.end)], "a=b"]
                .concat();
        let read = self.file.format.line(&probe, 0);
        matches!(read, Ok(FileLine::Assignment(read)) if read.value_span.end == probe.len())
    }

    /// Changes only the part that differs, which leaves continued lines and `${VARIABLES}` as they are.
    fn patch(&mut self, old: &Assignment, value: &str) -> Option<()> {
        let (format, span) = (self.file.format, old.value_span.clone());
        let put = |spelling: &str, range, part: &str| format.spell_patched(spelling, range, part);
        let patched = patched(&self.text[span.clone()], &old.value, value, put)?;
        let patched = self.before_rest(patched, span.end);
        let (key, rest) =
            (old.key_span.start..span.start, span.end..next_line(self.text, span.end));
        let line = [&self.text[key], &patched, &self.text[rest]].concat();
        let Ok(FileLine::Assignment(read)) = format.line(&line, 0) else { return None };
        let reads_back =
            read.value == value && read.key == old.key && read.value_span.len() == patched.len();
        reads_back.then(|| self.splices.replace_verbatim(span, patched))
    }

    fn new_lines<'n>(
        &self,
        entries: impl Iterator<Item = &'n Entry>,
        neighbour: Option<&Assignment>,
    ) -> Result<String> {
        let (mut lines, mut style) = (String::new(), None);
        for Entry { key, value: node, .. } in entries {
            let Some(value) = node.text() else { continue };
            let (prefix, separator) = *style.get_or_insert_with(|| self.style(neighbour));
            // To many readers of INI, quotes are part of the value.
            let quote = node.decor().filter(|_| !self.file.format.has_sections());
            let quote = String::from_iter(quote.and_then(|it| it.value_quote));
            let value = self.spell_value(key, value, &quote)?;
            lines += &self.comments(node);
            let key = self.spell_key(key)?;
            lines.extend([prefix, &key, separator, gap(separator, &value), &value, "\n"]);
        }
        Ok(lines)
    }

    /// The comments that a new node brings. All go above it, where every reader takes them for such.
    fn comments(&self, node: &Node) -> String {
        let marker = String::from_iter(self.file.format.comment_markers().first());
        node.decor().map(|it| it.all_above().spell_above(&marker, "")).unwrap_or_default()
    }

    /// What goes before a new key and after it: as in `neighbour`, or else as elsewhere in the file.
    fn style(&self, neighbour: Option<&Assignment>) -> (&str, &str) {
        let prefix = |it: &Assignment| {
            &self.text[line_start(self.text, it.key_span.start)..it.key_span.start]
        };
        let separator = |it: &Assignment| &self.text[it.key_span.end..it.value_span.start];
        let others = self.file.sections.iter().flat_map(|section| &section.assignments);
        let example = neighbour.into_iter().chain(others).find(|it| {
            !it.value_span.is_empty() && !separator(it).is_empty() && !separator(it).contains('\\')
        });
        (neighbour.or(example).map_or("", prefix), example.map_or("=", separator))
    }

    fn before_rest(&self, spelled: String, end: usize) -> String {
        self.file.format.spell_before(spelled, &self.text[end..line_end(self.text, end)])
    }

    fn spell_key(&self, key: &str) -> Result<String> {
        self.file.format.spell_key(key).ok_or_else(|| {
            Diagnostic::error("a key has a character that this format does not allow in one")
        })
    }

    fn spell_value(&self, key: &str, value: &str, old: &str) -> Result<String> {
        if self.file.format.needs_dialect(value) {
            return Err(Dispute::Dialect.fault(&Node::string(key)));
        }
        self.file.format.spell_value(value, old).ok_or_else(|| {
            let fault = message!(
                "the value of {} cannot be written: there is no escape for it that all readers know",
                Node::string(key)
            );
            Diagnostic::error(fault)
                .help("encode it, or give --as env-literal if kustomize or kubectl reads the file")
        })
    }

    fn with_comments(&self, line: usize, floor: usize) -> usize {
        lines::comments_above(
            self.text,
            line,
            floor,
            self.file.format.comment_markers(),
            0..usize::MAX,
        )
    }
}

/// In INI, a colon that touches its value gives way to a clearer separator inside that value.
fn gap(separator: &str, value: &str) -> &'static str {
    if separator.ends_with(':') && (value.contains('=') || value.contains(": ")) { " " } else { "" }
}
