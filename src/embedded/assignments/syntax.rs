//! What may be written to such a file.

use std::sync::Arc;

use super::decor::decors;
use super::edit::AssignmentEditor;
use super::file::{self, AssignmentFile};
use super::line::{Dispute, LineFormat};
use crate::diagnostic::{Diagnostic, Phrase, Result, message};
use crate::embedded::syntax::{ParsedText, Syntax, edit_lines};
use crate::text::{Budget, Decors, Text};
use crate::tree::{Map, Node, Value};
use crate::yaml::SyntaxError;

pub fn parse(
    text: &Arc<Text>,
    format: &'static dyn LineFormat,
    budget: &Budget,
) -> Result<ParsedText, SyntaxError> {
    let (file, root) = file::read(text, format, budget)?;
    Ok((Box::new(file), vec![root]))
}

impl Syntax for AssignmentFile {
    fn write(&self, original: &[Node], edited: &[Node]) -> Result<String> {
        let ([old], [new]) = (original, edited) else { return Ok(self.source.content.clone()) };
        edit_lines(&self.source.content, |text, splices| {
            AssignmentEditor { file: self, text, splices }.edit(old, new)
        })
    }

    fn decors(&self, _: &[Node]) -> Vec<Decors> {
        vec![decors(self)]
    }

    fn conform(&self, path: &[&str], value: Node) -> Result<Node> {
        let unwritable =
            |what: &dyn Phrase| Diagnostic::error(message!("{} cannot be written", what));
        let deepest = 1 + usize::from(self.format.has_sections());
        if path.iter().any(|key| self.format.spell_key(key).is_none()) {
            return Err(unwritable(&"that key"));
        }
        match value.value() {
            _ if path.len() > deepest => Err(unwritable(&"a key that deep")
                .help("put a key with dots in brackets: section.[a.b]")),
            Value::Map(map) if path.len() < deepest => {
                let conform = |(key, value): (&str, &Node)| {
                    Ok((key.to_owned(), self.conform(&[path, &[key]].concat(), value.clone())?))
                };
                map.iter()
                    .map(conform)
                    .collect::<Result<Map>>()
                    .map(|map| Node::map(map).with_decor_of(&value))
            }
            Value::Scalar(_, text) if !value.is_null() && self.format.may_hold(text) => {
                Ok(value.derive_string(text))
            }
            Value::Scalar(..) if value.is_null() => {
                Err(unwritable(&"null").help("delete the key, or write empty text"))
            }
            Value::Scalar(..) => {
                Err(unwritable(&value).help("the format has no escape for a character in it"))
            }
            _ => Err(unwritable(&value.shape()).help("make it text with `delimiter` or `coerce`")),
        }
    }

    fn caution(&self, keys: &[&str], written: Option<&Node>) -> Option<Diagnostic> {
        if let Some(map) = written.and_then(Node::as_map) {
            return map.iter().find_map(|(key, value)| self.caution(&[key], Some(value)));
        }
        let in_doubt = match keys {
            [] => self.keys_in_doubt.first(),
            [key, ..] => self.keys_in_doubt.get(*key),
        };
        if let Some(key) = in_doubt.filter(|_| written.is_none()) {
            return Some(Dispute::Dialect.fault(&Node::string(key.as_str())));
        }
        if keys.last().is_some_and(|key| self.keys_of_several_documents.contains(*key)) {
            let note = "the key is in several of the documents that `#---` separates for Spring, \
                        and only the last and those with its value count here";
            let help = "use `placeholder` or `pattern` on the whole file to reach the others, \
                        or set `coerce: string` if the last is meant";
            return Some(Diagnostic::note(note).help(help));
        }
        let is_disputed = written?.text()?.contains(self.format.disputed_characters());
        is_disputed.then(|| {
            Diagnostic::note(
                "common readers of INI cut or change a value with `#`, `;`, `\\` or `\"`",
            )
            .help("check how yours reads it, and set `coerce: string` if it is right")
        })
    }
}
