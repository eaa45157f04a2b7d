//! Replaces the variables in a field with their entries.

use super::editor::Editor;
use super::field::{Field, misfit};
use crate::config::plan::{Typing, VariableSyntax};
use crate::diagnostic::{Diagnostic, Result};
use crate::embedded::{Format, looks_like_json, with_whole_values};
use crate::engine::locate::Sought;
use crate::engine::value::{Filled, Filler};
use crate::images;
use crate::path::{Change, Mode};
use crate::tree::{Node, ScalarType, scalar};

impl Editor for VariableSyntax {
    fn changes(&self, field: &mut Field<'_>) -> Result<Vec<Change>> {
        let given = field.given();
        let Some(entries) = given.as_map() else {
            let help = "give a map, such as a ConfigMap's `data`, `sources` without `format`, or `param: \"*\"`";
            return Err(misfit("`variables` needs a map", given, help));
        };
        let Some(old) = field.old_text(true)? else { return Ok(Vec::new()) };
        let mut filler = Filler::new(self, entries);
        let filled = filler.fill(&old);
        filler.used.iter().for_each(|(_, entry)| field.inspect(entry));
        let unsupported = filler.unsupported.iter();
        if self.is_exhaustive {
            // What looks like a variable within a secret may be a piece of a password.
            let is_placeholder = |name: &str| {
                !self.suffix.is_empty() && old == [&self.prefix, name, &self.suffix].concat()
            };
            let unknown = filler.unknown.iter().map(|name| (name, ""));
            let forms =
                unsupported.map(|name| (name, " (a form of the shell that is not supported)"));
            for (name, remark) in unknown.chain(forms) {
                let shown = Node::string(name);
                let shown = if is_placeholder(name) { shown } else { field.edited(shown) };
                field.unfilled.push((shown, remark));
            }
        } else {
            field.remarks.extend(unsupported.map(|name| {
                Diagnostic::warning(format!(
                    "{name} is in a form of the shell that is not supported, and stays"
                ))
                .help("write ${NAME} or ${NAME:-default}, or double its `$` to keep it as text")
            }));
        }
        let Some(mut filled) = filled? else { return Ok(Vec::new()) };
        let is_yaml = field.existing.is_some_and(|it| images::is_in_string(&field.place.steps, it));
        let format = field.format().or(is_yaml.then_some(Format::Yaml));
        let format = format.or(looks_like_json(&old).then_some(Format::Json));
        if let (Filled::Text(text), Some(format)) = (&mut filled, format) {
            *text = with_whole_values(format, &old, text, &filler.ranges)?;
        }
        let is_bare = !field.encodes() && field.existing.is_some_and(|old| !old.meta().is_quoted);
        let untyped = |text: &str| Node::scalar(scalar::of_untyped(text), text);
        let node = match &filled {
            Filled::Entry(entry) if is_bare && entry.kind() != Some(ScalarType::String) => {
                Node::clone(entry)
            }
            Filled::Entry(_) | Filled::Default(_) if is_bare => untyped(filled.text()?),
            _ => Node::string(filled.text()?),
        };
        let node =
            field.edited(node.secret_if(filler.used.iter().any(|(_, entry)| entry.is_secret())));
        field.text_change(&node, None, Typing::Schema)
    }

    /// An empty field has no variable to replace.
    fn mode(&self, _: bool) -> Mode<'static> {
        Mode::Write { creates: false, enters: false }
    }

    fn sought(&self) -> Option<Sought> {
        Some(Sought {
            name: "variable that the value has an entry for".to_owned(),
            may_be_absent: true,
        })
    }

    fn is_sought_in(&self, text: &str, value: &Node) -> bool {
        value.as_map().is_some_and(|entries| {
            let mut filler = Filler::new(self, entries);
            filler.fill(text).is_ok() && !filler.used.is_empty()
        })
    }
}
