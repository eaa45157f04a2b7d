//! What properties, env and INI files share: lines that give a key a string, perhaps under a section.

mod edit;

use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use super::Syntax;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::{Budget, Lease};
use crate::yaml::{Map, Node, SyntaxError, Value, lines};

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

    /// The value that is spelled `old`, with `part` in the place of `range`; nothing if it cannot be.
    fn spell_patched(&self, old: &str, range: Range<usize>, part: &str) -> Option<String>;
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
    /// Where its header's line starts, or else the file.
    start: usize,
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

pub fn line_start(text: &str, at: usize) -> usize {
    let first = text.len() - text.trim_start_matches(lines::BOM).len();
    text[..at].rfind(['\n', '\r']).map_or(first, |end| end + 1)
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
        (Vec::new(), Section { name: None, start: line, assignments: Vec::new() });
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
                let next = Section { name: Some(name), start: line, assignments: Vec::new() };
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
            edit::Editor { file: self, text, splices }.edit(old, new)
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
