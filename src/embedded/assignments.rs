//! What properties, env and INI files share: lines that give a key a string, perhaps under a section.

use std::collections::HashMap;
use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use super::Syntax;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::{Budget, Lease};
use crate::yaml::{Map, Node, Splices, SyntaxError, Value, lines, locate_change};

pub trait Dialect: Debug + Send + Sync {
    fn comment_markers(&self) -> &'static [char];

    fn has_sections(&self) -> bool {
        false
    }

    /// Reads the line whose first character, which is not blank and starts no comment, is at `at`.
    fn line(&self, text: &str, at: usize) -> Result<Line, SyntaxError>;

    /// `key` as it is written; nothing if it cannot be.
    fn spell_key(&self, key: &str) -> Option<String>;

    /// `value` as it is written, like `old` if possible; nothing if it cannot be.
    fn spell_value(&self, value: &str, old: &str) -> Option<String>;

    /// `part` as it is written inside the value that is spelled `old`.
    fn spell_part(&self, part: &str, old: &str) -> Option<String>;
}

pub enum Line {
    Section(String),
    Assignment(Assignment),
    Other,
}

#[derive(Debug)]
pub struct Assignment {
    pub key: String,
    pub key_span: Range<usize>,
    pub value: String,
    /// It may go on over more lines.
    pub value_span: Range<usize>,
}

#[derive(Debug)]
struct Section {
    /// The part before the first header has no name.
    name: Option<String>,
    header: Range<usize>,
    assignments: Vec<Assignment>,
}

#[derive(Debug)]
struct File {
    source: Arc<Source>,
    dialect: &'static dyn Dialect,
    sections: Vec<Section>,
    _lease: Lease,
}

/// Where the line of `at` ends. Unlike YAML's, these lines end only at CR and LF.
pub fn line_end(text: &str, at: usize) -> usize {
    text[at..].find(['\n', '\r']).map_or(text.len(), |len| at + len)
}

pub fn next_line(text: &str, at: usize) -> usize {
    let end = line_end(text, at);
    end + lines::break_len(text, end)
}

pub fn parse(
    source: &Arc<Source>,
    dialect: &'static dyn Dialect,
    budget: &Budget,
) -> Result<(Box<dyn Syntax>, Vec<Node>), SyntaxError> {
    let (text, lease) = (source.text.as_str(), budget.lease());
    let mut line = text.len() - text.trim_start_matches(lines::BOM).len();
    let mut root = Map::default();
    let (mut sections, mut section) =
        (Vec::new(), Section { name: None, header: line..line, assignments: Vec::new() });
    while line < text.len() {
        lease.spend_nodes(2).map_err(|limit| SyntaxError::past(limit, line))?;
        let mut at = lines::skip_blanks(text, line);
        let is_trivial =
            line_end(text, at) == at || text[at..].starts_with(dialect.comment_markers());
        match if is_trivial { Line::Other } else { dialect.line(text, at)? } {
            Line::Section(name) => {
                match root.get(&name).map(Node::as_map) {
                    Some(None) => {
                        return Err(SyntaxError::new(at, "a section has the name of a key"));
                    }
                    Some(Some(_)) => {}
                    None => root.set(name.as_str(), Node::map(Map::default())),
                }
                let next = Section {
                    name: Some(name),
                    header: line..next_line(text, at),
                    assignments: Vec::new(),
                };
                sections.push(std::mem::replace(&mut section, next));
            }
            Line::Assignment(assignment) => {
                let map = match &section.name {
                    Some(name) => root.get_mut(name).and_then(Node::map_mut),
                    None => Some(&mut root),
                };
                // Of several assignments to one key, the last counts.
                map.into_iter().for_each(|map| {
                    map.set(assignment.key.as_str(), Node::string(assignment.value.as_str()))
                });
                at = assignment.value_span.end;
                section.assignments.push(assignment);
            }
            Line::Other => {}
        }
        line = next_line(text, at);
    }
    sections.push(section);
    Ok((
        Box::new(File { source: Arc::clone(source), dialect, sections, _lease: lease }),
        vec![Node::map(root)],
    ))
}

impl Syntax for File {
    fn write(&self, original: &[Node], edited: &[Node]) -> Result<String> {
        let ([old], [new]) = (original, edited) else { return Ok(self.source.text.clone()) };
        super::edit_lines(&self.source.text, |text, splices| {
            Editor { file: self, text, splices }.edit(old, new)
        })
    }

    fn conform(&self, path: &[&str], value: Node, merges: bool) -> Result<Node> {
        let unwritable = |what: &str| Diagnostic::error(format!("{what} cannot be written"));
        let deepest = 1 + usize::from(self.dialect.has_sections());
        if path.iter().any(|key| self.dialect.spell_key(key).is_none()) {
            return Err(unwritable("that key"));
        }
        match value.value() {
            _ if path.len() > deepest => Err(unwritable("a key that deep")
                .help("put a key with dots in brackets: section.[a.b]")),
            Value::Map(map) if path.len() < deepest => {
                let conform = |(key, value): (&str, &Node)| match merges && value.is_null() {
                    true => Ok((key.to_owned(), value.clone())),
                    false => Ok((
                        key.to_owned(),
                        self.conform(&[path, &[key]].concat(), value.clone(), merges)?,
                    )),
                };
                map.iter().map(conform).collect::<Result<Map>>().map(Node::map)
            }
            Value::Scalar(_, text)
                if !value.is_null() && self.dialect.spell_value(text, "").is_some() =>
            {
                Ok(Node::string(text).secret_if(value.is_secret()))
            }
            Value::Scalar(..) => Err(unwritable(&value.describe())
                .help("the format has no escape for a character in it")),
            _ => Err(unwritable(value.shape()).help("make it text with `delimiter` or `coerce`")),
        }
    }
}

struct Editor<'a> {
    file: &'a File,
    /// The file's text with a final line break.
    text: &'a str,
    splices: &'a mut Splices,
}

impl Editor<'_> {
    fn edit(&mut self, old: &Node, new: &Node) -> Result<()> {
        let sections = &self.file.sections;
        let last_parts: HashMap<_, _> =
            sections.iter().enumerate().map(|(at, section)| (&section.name, at)).collect();
        let mut floor = 0;
        for (position, section) in sections.iter().enumerate() {
            let part = |root| {
                section
                    .name
                    .as_ref()
                    .map_or(Some(root), |name| Node::get(root, name))
                    .and_then(Node::as_map)
            };
            let end = section
                .assignments
                .last()
                .map_or(section.header.end, |last| next_line(self.text, last.value_span.end));
            let (Some(was), Some(now)) = (part(old), part(new)) else {
                self.splices.remove(self.with_comments(section.header.start, floor)..end);
                floor = end;
                continue;
            };
            self.assignments(section, was, now)?;
            floor = end;
            if last_parts.get(&section.name) == Some(&position) {
                let at = match sections.get(position + 1) {
                    _ if section.name.is_some() || !section.assignments.is_empty() => end,
                    Some(next) => self.with_comments(next.header.start, end),
                    None => self.text.len(),
                };
                let is_new = |key: &str| was.get(key).and_then(Node::text).is_none();
                let added = self.new_lines(
                    now.iter().filter(|(key, _)| is_new(key)),
                    section.assignments.last(),
                )?;
                self.splices.insert(at, added);
            }
        }
        let mut gap = if self.text.trim().is_empty() { "" } else { "\n" };
        for (name, section) in new.as_map().into_iter().flat_map(Map::iter) {
            if let Some(map) =
                section.as_map().filter(|_| old.get(name).and_then(Node::as_map).is_none())
            {
                let added = self.new_lines(map.iter(), None)?;
                self.splices.insert(self.text.len(), format!("{gap}[{name}]\n{added}"));
                gap = "\n";
            }
        }
        Ok(())
    }

    fn assignments(&mut self, section: &Section, was: &Map, now: &Map) -> Result<()> {
        let mut floor = section.header.end;
        for assignment in &section.assignments {
            let Assignment { key, key_span, value_span, .. } = assignment;
            let end = next_line(self.text, value_span.end);
            match now.get(key).and_then(Node::text) {
                None => self.splices.remove(
                    self.with_comments(lines::line_start(self.text, key_span.start), floor)..end,
                ),
                // A repeated key's earlier values are overridden, or else the rest of a list.
                Some(value)
                    if value == assignment.value
                        || was.get(key).and_then(Node::text) != Some(&assignment.value) => {}
                Some(value) if self.patch(assignment, value).is_some() => {}
                Some(value) => {
                    let spelled = self.spell_value(value, &self.text[value_span.clone()])?;
                    // A key may stand alone, and an empty value may touch its comment.
                    let before = if key_span.end == value_span.start { "=" } else { "" };
                    let after = if self.text[value_span.end..]
                        .starts_with(self.file.dialect.comment_markers())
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

    /// Changes only the part that differs, which leaves continued lines and `${VARIABLES}` as they are.
    fn patch(&mut self, old: &Assignment, value: &str) -> Option<()> {
        let (dialect, start, spelling) =
            (self.file.dialect, old.value_span.start, &self.text[old.value_span.clone()]);
        let (range, part) = locate_change(spelling, &old.value, value)?;
        let (range, part) =
            (start + range.start..start + range.end, dialect.spell_part(part, spelling)?);
        let line = [
            &self.text[old.key_span.start..range.start],
            &part,
            &self.text[range.end..next_line(self.text, old.value_span.end)],
        ]
        .concat();
        let reads_back = matches!(dialect.line(&line, 0), Ok(Line::Assignment(read)) if read.value == value && read.key == old.key && read.value_span.len() + range.len() == spelling.len() + part.len());
        reads_back.then(|| self.splices.replace(range, part))
    }

    /// Lines in the style of `neighbour`, or else of any assignment in the file.
    fn new_lines<'n>(
        &self,
        entries: impl Iterator<Item = (&'n str, &'n Node)>,
        neighbour: Option<&Assignment>,
    ) -> Result<String> {
        let is_example = |other: &&Assignment| {
            !other.value_span.is_empty()
                && !self.text[other.key_span.end..other.value_span.start].contains('\\')
        };
        let mut lines = String::new();
        let mut style = None;
        for (key, value) in entries.filter_map(|(key, value)| Some((key, value.text()?))) {
            let (prefix, separator) = *style.get_or_insert_with(|| {
                let others = self.file.sections.iter().flat_map(|section| &section.assignments);
                neighbour.into_iter().chain(others).find(is_example).map_or(
                    ("", "="),
                    |Assignment { key_span, value_span, .. }| {
                        (
                            &self.text
                                [lines::line_start(self.text, key_span.start)..key_span.start],
                            &self.text[key_span.end..value_span.start],
                        )
                    },
                )
            });
            let key = self
                .file
                .dialect
                .spell_key(key)
                .ok_or_else(|| Diagnostic::error("a key cannot be written"))?;
            lines.extend([prefix, &key, separator, &self.spell_value(value, "")?, "\n"]);
        }
        Ok(lines)
    }

    fn spell_value(&self, value: &str, old: &str) -> Result<String> {
        self.file
            .dialect
            .spell_value(value, old)
            .ok_or_else(|| Diagnostic::error("a value cannot be written"))
    }

    fn with_comments(&self, line: usize, floor: usize) -> usize {
        lines::comments_above(
            self.text,
            line,
            floor,
            self.file.dialect.comment_markers(),
            0..usize::MAX,
        )
    }
}
