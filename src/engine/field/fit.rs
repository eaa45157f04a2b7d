//! Fits a value to its field: the type, the encoding, and the format of the document around it.

use super::write::FieldWrite;
use crate::config::plan::{Coerce, Edit, Typing};
use crate::diagnostic::{Diagnostic, Result};
use crate::embedded::with_switches_as_booleans;
use crate::engine::task::Task;
use crate::engine::value;
use crate::engine::{kustomize_typing, notes, typing};
use crate::krm::Schema;
use crate::krm::secrets::{self, Scope};
use crate::path::{Place, Step};
use crate::text::{Limit, base64};
use crate::tree::{Node, Style};

impl FieldWrite<'_> {
    pub(super) fn typed(
        &mut self,
        node: Node,
        existing: Option<&Node>,
        is_untyped: bool,
        typing: Typing,
    ) -> Result<Node> {
        let existing = existing.filter(|old| !old.is_template());
        let is_only_text = self.document().is_some_and(|(it, _)| it.format.has_only_text())
            && existing.is_none_or(|old| old.kind().is_some());
        let typed = match typing {
            _ if self.coerce.is_some() || is_only_text => node,
            Typing::Text if !self.encodes() => {
                let is_in_flow =
                    self.place.nodes(&self.resource.root).any(|it| it.style() == Style::Flow);
                let field = kustomize_typing::OldField { existing, is_in_flow };
                let typed = kustomize_typing::by_text(&node, &self.schema, field, is_untyped)?;
                self.remarks.extend(kustomize_typing::doubt(&node, &typed, &self.schema));
                typed
            }
            _ => {
                typing::check_shape(&node, &self.schema, existing)?;
                let typed = typing::by_schema(
                    &node,
                    &self.schema,
                    existing.filter(|_| !self.encodes()),
                    false,
                )?;
                self.note(notes::shortened_number(&node, &typed, &self.schema));
                typed
            }
        };
        // The same bytes may be there already, wrapped into lines.
        let bytes = |node: &Node| node.text().and_then(base64::decode);
        let same = self
            .existing
            .filter(|old| self.encodes() && typed.text().is_some() && bytes(old) == bytes(&typed));
        let wrapped = same
            .and_then(Node::text)
            .map(|text| typed.derive_string(text).with_encoded(typed.encoded()));
        self.checked(wrapped.unwrap_or(typed))
    }

    /// Marks the value, and fits it to the format of the document that the field is in.
    pub(super) fn checked(&mut self, mut node: Node) -> Result<Node> {
        if self.scope != Scope::Outside {
            secrets::mark(&mut node, self.scope);
        }
        self.check_encoding(&node)?;
        Limit::Depth.check(self.place.steps.len() + node.depth())?;
        let Some((document, keys)) = self.document() else {
            return if self.resource.provenance.is_json {
                with_switches_as_booleans(&node)
            } else {
                Ok(node)
            };
        };
        value::check_is_text(&node)?;
        let node = document.conform(&keys, node, matches!(self.target.edit, Edit::Merge))?;
        self.note(document.caution(&keys, Some(&node)).filter(|_| self.existing != Some(&node)));
        Ok(node)
    }

    pub(super) fn check_encoding(&mut self, node: &Node) -> Result<()> {
        const MESSAGE: &str = "the field holds base64, and the value is not encoded";
        const HELP: &str =
            "set `encoding: base64` to encode it, or `coerce: keep` if it is base64 already";
        if self.encodes()
            || self.coerce == Some(Coerce::Keep)
            || !typing::lacks_encoding(node, &self.schema)
        {
            return Ok(());
        }
        match self.target.typing {
            Typing::Schema => return Err(Diagnostic::error(MESSAGE).help(HELP)),
            Typing::Text => self.remarks.push(Diagnostic::warning(MESSAGE).help(HELP)),
        }
        Ok(())
    }

    /// `place` with the schema's types in the elements that matchers create on the way, if there are any.
    pub fn typed_seeds(
        task: &Task<'_>,
        place: &Place,
        root_schema: &Schema,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Place>> {
        if !place.steps.iter().any(|step| matches!(step, Step::Seeded { .. })) {
            return Ok(None);
        }
        let (mut place, mut schema) = (place.clone(), root_schema.clone());
        for step in &mut place.steps {
            schema = schema.step(step);
            let Step::Seeded { seed, .. } = step else { continue };
            match task.target.typing {
                Typing::Schema => **seed = typing::by_schema(seed, &schema, None, false)?,
                Typing::Text => warnings.extend(kustomize_typing::doubt(seed, seed, &schema)),
            }
        }
        Ok(Some(place))
    }
}
