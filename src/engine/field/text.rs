//! Edits that keep some of the field's text: pieces, placeholders, patterns and variables.

use super::write::{FieldWrite, misfit};
use crate::config::plan::{Part, Typing, VariableSyntax};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::embedded::decode_base64;
use crate::engine::value::{self, Preparation, RuleValue};
use crate::engine::variables::{Filled, Filler};
use crate::engine::{coerce, notes, part};
use crate::krm::FieldType;
use crate::krm::secrets::Scope;
use crate::text::Limit;
use crate::tree::{Node, ScalarType, scalar};

impl FieldWrite<'_> {
    pub(super) fn part(
        &mut self,
        part: &Part,
        value: &RuleValue,
        given: &Node,
        how: Preparation,
    ) -> Result<Option<Node>> {
        let has_delimiter = how.delimiter.is_some();
        let is_joined = has_delimiter && given.as_list().is_some();
        let coerce = self.coerce.filter(|to| is_joined || (to.serialises() && !given.is_null()));
        let new = value.prepared(Preparation { coerce, ..how })?;
        if new.kind().is_none() {
            let help = "join a list with `delimiter`, or serialise it with `coerce: json`";
            return Err(misfit("part of a string needs text", &new, help));
        } else if has_delimiter && given.text().is_some() && !matches!(part, Part::Piece(..)) {
            let need = "beside `pattern` or `placeholder`, `delimiter` joins a list";
            return Err(misfit(need, given, "remove `delimiter`"));
        } else if self.existing.is_none() && new.is_null() {
            return Ok(None);
        }
        let Some(old) = self.old_text(!matches!(part, Part::Piece(..)))? else { return Ok(None) };
        let Some(text) = part::edit(part, &old, new.text(), &mut self.remarks)? else {
            return Ok(None);
        };
        Limit::ValueSize.check(text.len())?;
        let edited = self.edited(Node::string(text).secret_if(new.is_secret()));
        if let Part::Piece(delimiter, index) = part {
            self.note(notes::piece_in_empty_field(&old, *index, &edited));
            let is_image = delimiter == ":" && self.place.last_key() == Some("image");
            let text = edited.text().filter(|_| is_image);
            self.remarks
                .extend(text.and_then(|it| notes::mistaken_tag(&old, new.text(), it, *index)));
        }
        self.retyped(&edited, self.existing, self.target.typing).map(Some)
    }

    pub(super) fn variables(
        &mut self,
        syntax: &VariableSyntax,
        given: &Node,
    ) -> Result<Option<Node>> {
        let Some(entries) = given.as_map() else {
            let help = "give a map, such as a ConfigMap's `data`, `sources` without `format`, or `param: \"*\"`";
            return Err(misfit("`variables` needs a map", given, help));
        };
        let Some(old) = self.old_text(true)? else { return Ok(None) };
        let mut filler = Filler::new(syntax, entries);
        let filled = filler.fill(&old);
        filler.used.iter().for_each(|entry| self.inspect(entry));
        let unsupported = filler.unsupported.iter();
        if syntax.is_exhaustive {
            // What looks like a variable within a secret may be a piece of a password.
            let is_placeholder = |name: &str| {
                !syntax.suffix.is_empty() && old == [&syntax.prefix, name, &syntax.suffix].concat()
            };
            let unknown = filler.unknown.iter().map(|name| (name, ""));
            let forms =
                unsupported.map(|name| (name, " (a form of the shell that is not supported)"));
            for (name, remark) in unknown.chain(forms) {
                let shown = Node::string(name);
                let shown = if is_placeholder(name) { shown } else { self.edited(shown) };
                self.unfilled.push((shown, remark));
            }
        } else {
            self.remarks.extend(unsupported.map(|name| {
                Diagnostic::warning(format!(
                    "{name} is in a form of the shell that is not supported, and stays"
                ))
                .help("write ${NAME} or ${NAME:-default}, or double its `$` to keep it as text")
            }));
        }
        let Some(filled) = filled? else { return Ok(None) };
        let is_bare = !self.encodes() && self.existing.is_some_and(|old| !old.meta().is_quoted);
        let untyped = |text: &str| Node::scalar(scalar::of_untyped(text), text);
        let node = match &filled {
            Filled::Entry(entry) if is_bare && entry.kind() != Some(ScalarType::String) => {
                Node::clone(entry)
            }
            Filled::Entry(_) | Filled::Default(_) if is_bare => untyped(filled.text()?),
            _ => Node::string(filled.text()?),
        };
        let node = self.edited(node.secret_if(filler.used.iter().any(|entry| entry.is_secret())));
        self.retyped(&node, None, Typing::Schema).map(Some)
    }

    /// The field's text, decoded. There is none if the field is not one that was meant.
    fn old_text(&mut self, may_pass_over: bool) -> Result<Option<String>> {
        let text = match self.existing.map(|old| (old, old.text())) {
            None => String::new(),
            Some((_, None)) if may_pass_over && self.is_one_of_many() => return Ok(None),
            Some((old, None)) => {
                let fault =
                    message!("the field is {}, so it has no text to edit part of", old.shape());
                let help = "end the path at a string; `*` reaches every element, and `**` every scalar below";
                return Err(Diagnostic::error(fault).help(help));
            }
            Some((old, _)) if self.encodes() => match decode_base64(old) {
                Err(_) if self.task.path.searches() => return Ok(None),
                decoded => decoded?,
            },
            Some((_, Some(text))) => text.to_owned(),
        };
        // Even finding no placeholder in base64 would be the wrong answer.
        if self.schema.field() == FieldType::Base64 {
            self.check_encoding(&Node::string(text.as_str()))?;
        }
        Ok(Some(text))
    }

    /// Whether a wildcard led here, so that a field of the wrong shape is just not the one meant.
    fn is_one_of_many(&self) -> bool {
        self.task.path.gathers_from(0) || self.task.path.searches()
    }

    /// A value that is made from the field's own text is as secret as that.
    fn edited(&self, node: Node) -> Node {
        node.secret_if(self.scope == Scope::Value || self.existing.is_some_and(Node::is_secret))
    }

    /// Takes edited text through the steps that a whole value has been through.
    fn retyped(&mut self, edited: &Node, existing: Option<&Node>, typing: Typing) -> Result<Node> {
        let to = self.coerce.map(|to| if edited.kind().is_some() { to.for_text() } else { to });
        let node = to.map_or_else(|| Ok(edited.clone()), |to| coerce::apply(to, edited))?;
        let node = if self.encodes() { value::encoded(&node)? } else { node };
        self.typed(node, existing, true, typing)
    }
}
