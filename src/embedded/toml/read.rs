//! Makes a tree of what toml_edit has parsed.

use std::sync::Arc;

use toml_edit::{Document, Item, Key, TableLike, Value};

use super::{decor, edit, spell};
use crate::diagnostic::Result;
use crate::embedded::syntax::{ParsedText, Syntax, edit_lines, with_switches_as_booleans};
use crate::text::{Budget, Decors, Lease, Limit, Span, Text};
use crate::tree::{Entry, Map, Node, Respell, ScalarType, Style};
use crate::yaml::SyntaxError;

#[derive(Debug)]
struct Toml {
    document: Document<String>,
    _lease: Lease,
}

pub fn parse(source: &Arc<Text>, budget: &Budget) -> Result<ParsedText, SyntaxError> {
    // One of toml_edit's items takes the memory of about ten nodes, and is paid for in advance.
    let lease = budget.lease();
    let items = source.content.matches([',', '=', '[']).count();
    lease.spend_nodes(items * 10).map_err(|limit| SyntaxError::past(limit, 0))?;
    let document = Document::parse(source.content.clone()).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        match error.message() {
            reason if reason.contains("recurs") => SyntaxError::new(
                offset,
                "the limit on nesting depth in TOML (80 levels) is exceeded",
            ),
            reason => SyntaxError::new(offset, reason),
        }
    })?;
    let root = table(document.as_table(), &source.content, 0)
        .map_err(|limit| SyntaxError::past(limit, 0))?;
    Ok((Box::new(Toml { document, _lease: lease }), vec![root]))
}

impl Syntax for Toml {
    fn write(&self, original: &[Node], edited: &[Node]) -> Result<String> {
        let ([old], [new]) = (original, edited) else { return Ok(self.document.raw().to_owned()) };
        edit_lines(self.document.raw(), |text, splices| {
            edit::document(self.document.as_table(), old, new, text, splices)
        })
    }

    fn decors(&self, original: &[Node]) -> Vec<Decors> {
        let read = |root| decor::decors(self.document.as_table(), root, self.document.raw());
        original.iter().map(read).collect()
    }

    fn conform(&self, _: &[&str], value: Node) -> Result<Node> {
        spell::value(&value)?;
        with_switches_as_booleans(&value)
    }
}

fn table(table: &dyn TableLike, text: &str, depth: usize) -> Result<Node, Limit> {
    let entries = table.iter().map(|(key, child)| {
        // A key that is written on several lines has the span of one of them.
        let span = span(table.key(key).and_then(Key::span));
        Ok(Entry { key: key.into(), span, value: item(child, text, depth + 1)? })
    });
    let mut entries = entries.collect::<Result<Vec<_>, Limit>>()?;
    Ok(Node::map(Map::from_entries(entries.drain(..)).0))
}

fn item(item: &Item, text: &str, depth: usize) -> Result<Node, Limit> {
    Limit::Depth.check(depth)?;
    match item {
        Item::None => Ok(Node::null()),
        Item::Value(inline) => value(inline, text, depth),
        Item::Table(section) => table(section, text, depth),
        Item::ArrayOfTables(sections) => {
            let elements = sections.iter().map(|section| {
                Ok(table(section, text, depth + 1)?.written(span(section.span()), Style::Block))
            });
            elements.collect::<Result<Vec<_>, Limit>>().map(Node::list)
        }
    }
}

fn value(inline: &Value, text: &str, depth: usize) -> Result<Node, Limit> {
    Limit::Depth.check(depth)?;
    let spelling = &text[inline.span().unwrap_or_default()];
    let node = match inline {
        Value::String(string) => Node::string(string.value().as_str()),
        Value::Datetime(_) => {
            let mut date = Node::string(spelling);
            date.meta_mut().hints.set_respell(Respell::Date);
            date
        }
        Value::Boolean(_) => Node::scalar(ScalarType::Bool, spelling),
        Value::Integer(_) => Node::scalar(ScalarType::Int, spelling),
        Value::Float(float) if float.value().is_nan() => Node::scalar(ScalarType::Float, ".nan"),
        Value::Float(_) => Node::scalar(ScalarType::Float, spelling.replace("inf", ".inf")),
        Value::Array(items) => Node::list(
            items.iter().map(|item| value(item, text, depth + 1)).collect::<Result<Vec<_>, _>>()?,
        ),
        Value::InlineTable(entries) => table(entries, text, depth)?,
    };
    let style = if inline.is_str() { Style::DoubleQuoted } else { Style::Flow };
    Ok(node.written(span(inline.span()), style))
}

fn span(range: Option<std::ops::Range<usize>>) -> Span {
    range.map_or(Span::NONE, Span::new)
}
