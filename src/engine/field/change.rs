//! What each kind of edit makes of a value.

use super::write::{FieldWrite, misfit};
use crate::config::plan::{Coerce, Edit, Typing};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::embedded::Format;
use crate::engine::value::{Preparation, RuleValue};
use crate::engine::{kustomize_typing, notes, typing};
use crate::krm::FieldType;
use crate::tree::{Node, ScalarType};

pub enum Change {
    Set(Node),
    Merge(Node),
    /// Appends the elements of this list.
    Append(Node),
}

impl Change {
    pub fn node(&self) -> &Node {
        let (Self::Set(node) | Self::Merge(node) | Self::Append(node)) = self;
        node
    }
}

impl FieldWrite<'_> {
    /// It gives nothing if the field lacks the part that was to be edited.
    pub fn change(&mut self, value: &RuleValue) -> Result<Option<Change>> {
        self.coerce = self.target.coerce.or(value.coerce);
        let takes_pieces = value.pieces.is_some()
            && (self.coerce == Some(Coerce::Keep)
                || self.existing.is_some_and(|old| old.as_list().is_some()));
        let given = value.pieces.as_ref().filter(|_| takes_pieces).unwrap_or(&value.node);
        let how = Preparation { takes_pieces, ..Preparation::default() };
        if !matches!(self.target.edit, Edit::Variables(_)) {
            self.inspect(given);
            self.remarks.extend(value.dropped_pieces().filter(|_| !takes_pieces));
        }
        let change = match (&self.target.edit, given.as_list()) {
            (Edit::Replace, _) => Some(self.whole(value, how)?),
            (Edit::Merge, _) => Some(self.merge(value, how)?),
            (Edit::Variables(syntax), _) => self.variables(syntax, given)?.map(Change::Set),
            (Edit::Join(delimiter, _), Some(_)) => {
                Some(self.whole(value, Preparation { delimiter: Some(delimiter.clone()), ..how })?)
            }
            (Edit::Join(_, Some(part)), None) if !given.is_null() && !self.place.appends => {
                self.part(part, value, given, how)?.map(Change::Set)
            }
            (Edit::Join(..), None) => {
                let help = "set `index` to replace one piece, or make the value a list to replace them all";
                return Err(misfit("`delimiter` without `index` joins a list", given, help));
            }
            (Edit::Part(part, delimiter), _) => {
                let how = Preparation { delimiter: delimiter.clone(), ..how };
                self.part(part, value, given, how)?.map(Change::Set)
            }
        };
        Ok(change)
    }

    fn whole(&mut self, value: &RuleValue, how: Preparation) -> Result<Change> {
        let node =
            value.prepared(Preparation { coerce: self.coerce, encodes: self.encodes(), ..how })?;
        Ok(if self.place.appends {
            let run = if node.as_list().is_some() { node } else { Node::list([node]) };
            Change::Append(self.typed(run, None, false, self.target.typing)?)
        } else {
            Change::Set(self.typed(node, self.existing, value.is_inline, self.target.typing)?)
        })
    }

    fn merge(&mut self, value: &RuleValue, how: Preparation) -> Result<Change> {
        let target_format = self.target.strings.format.or(self.document().map(|(it, _)| it.format));
        let format = value.format.or(target_format.filter(|it| *it != Format::Image));
        let is_string = value.node.kind() == Some(ScalarType::String) && !how.takes_pieces;
        let node = value.prepared(Preparation {
            parses: is_string.then(|| format.unwrap_or(Format::Yaml)),
            coerce: self.coerce.map(Coerce::for_text),
            coerces_each_scalar: true,
            encodes: self.encodes(),
            ..how
        })?;
        if node.kind().is_some() {
            let help = "remove `merge`; to append, end the path with `-`";
            return Err(misfit(
                "`merge` needs a map, a list or a string that holds one",
                &value.node,
                help,
            ));
        }
        self.existing.map_or(Ok(()), |old| self.check_merge(old, &node))?;
        let typed = match (self.coerce, self.target.typing) {
            (Some(_), _) => node.clone(),
            (None, Typing::Schema) => typing::by_schema(
                &node,
                &self.schema,
                self.existing.filter(|_| !self.encodes()),
                true,
            )?,
            (None, Typing::Text) => {
                let typed =
                    typing::by_schema(&node, &self.schema.labels_only(), self.existing, true)?;
                self.remarks.extend(kustomize_typing::doubt(&node, &typed, &self.schema));
                typed
            }
        };
        self.note(notes::shortened_number(&node, &typed, &self.schema));
        let replaced = self.existing.filter(|_| self.target.overwrites);
        self.note(replaced.and_then(|old| notes::reshaped(old, &typed, &self.schema)));
        self.checked(typed).map(Change::Merge)
    }

    fn check_merge(&self, old: &Node, node: &Node) -> Result<()> {
        typing::check_no_template_is_entered(old, node)?;
        let may_reshape = old.kind().is_some()
            && (self.schema.field() != FieldType::Unknown || self.coerce == Some(Coerce::Keep));
        if old.shape() == node.shape() || may_reshape {
            return Ok(());
        }
        Err(Diagnostic::error(message!("{} cannot be merged into {}", node.shape(), old.shape()))
            .help("`merge` takes a map into a map, or a list into a list; to append, end the path with `-`"))
    }
}
