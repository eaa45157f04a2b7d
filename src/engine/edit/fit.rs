//! Fits a value to its field: the type, the encoding, and the format of the document around it.

use super::field::Field;
use crate::config::plan::{Coerce, Typing};
use crate::diagnostic::{Diagnostic, Result, Severity, message};
use crate::embedded::with_switches_as_booleans;
use crate::engine::typing::{self, OldField, coerce};
use crate::engine::value;
use crate::path::{Change, Op, Place, Step};
use crate::secrets::{self, Scope};
use crate::text::{Limit, base64};
use crate::tree::{Map, Node, ScalarType, Style};

impl Field<'_> {
    /// Takes edited text through the steps that a whole value has been through, and writes it.
    pub fn text_change(
        &mut self,
        edited: &Node,
        existing: Option<&Node>,
        typing: Typing,
    ) -> Result<Vec<Change>> {
        let node = self
            .coerce
            .map_or_else(|| Ok(edited.clone()), |to| coerce::apply_to_text(to, edited))?;
        let node = if self.encodes() { value::encoded(&node)? } else { node };
        let op = Op::Set(self.typed(node, existing, true, typing)?);
        Ok(vec![Change { place: self.place.clone(), op, keeps_text: true }])
    }

    pub fn typed(
        &mut self,
        node: Node,
        existing: Option<&Node>,
        is_untyped: bool,
        typing: Typing,
    ) -> Result<Node> {
        let existing = existing.filter(|old| !old.is_template());
        let is_only_text = self.is_stored_as_is
            || (self
                .resource
                .document_at(self.place)
                .is_some_and(|(it, _)| it.format.has_only_text())
                && existing.is_none_or(Node::is_scalar));
        let typed = match typing {
            _ if self.coerce.is_some() || is_only_text => node,
            Typing::Text if !self.encodes() => {
                let is_in_flow =
                    self.place.nodes(&self.resource.root).any(|it| it.style() == Style::Flow);
                let typed = typing::by_text(
                    &node,
                    &self.schema,
                    OldField { existing, is_in_flow },
                    is_untyped,
                )?;
                self.remarks.extend(typing::doubt(&node, &typed, &self.schema));
                typed
            }
            _ => {
                typing::check_shape(&node, &self.schema, existing)?;
                let typed =
                    typing::by_schema(&node, &self.schema, existing.filter(|_| !self.encodes()))?;
                self.note(typing::number_or_text(&node, &typed, existing, &self.schema));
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
        let node = self.marked(wrapped.unwrap_or(typed))?;
        self.conformed(self.place, node)
    }

    /// Marks what the field makes secret, and checks that it is encoded as the field needs.
    pub fn marked(&mut self, mut node: Node) -> Result<Node> {
        if self.scope != Scope::Outside {
            secrets::mark(&mut node, self.scope);
        }
        self.check_encoding(&node).map(|()| node)
    }

    pub fn check_encoding(&mut self, node: &Node) -> Result<()> {
        let is_meant = self.encodes() || self.coerce == Some(Coerce::Keep);
        match (typing::check_encoding(node, &self.schema), self.target.typing) {
            (Err(fault), Typing::Schema) if !is_meant => return Err(fault),
            (Err(fault), Typing::Text) if !is_meant => {
                self.remarks.push(fault.with_severity(Severity::Warning))
            }
            _ => {}
        }
        Ok(())
    }

    /// `node` as the format of its document can hold it at `place`, which is at or below the field.
    pub fn conformed(&mut self, place: &Place, node: Node) -> Result<Node> {
        Limit::Depth.check(place.steps.len() + node.depth())?;
        let keeps_decor = self.target.keeps_decor && !self.resource.is_under_sops(place);
        let node = if keeps_decor { node } else { node.without_decor() };
        let fitted = match self.resource.document_at(place) {
            _ if self.is_stored_as_is => return value::check_is_text(&node).map(|()| node),
            Some((document, keys)) => {
                value::check_is_text(&node)?;
                let fitted = document.conform(&keys, node.clone())?;
                let is_new = place.get(&self.resource.root) != Some(&fitted);
                self.note(document.caution(&keys, Some(&fitted)).filter(|_| is_new));
                fitted
            }
            None if self.resource.input.is_json => with_switches_as_booleans(&node)?,
            None => return Ok(node),
        };
        self.note(switch_as_boolean(&node, &fitted));
        Ok(fitted)
    }

    /// Gives the schema's types to the elements that matchers create on the way to the field.
    pub fn with_typed_seeds(&mut self, mut changes: Vec<Change>) -> Result<Vec<Change>> {
        let replaces_seed = |it: &Change| match (it.place.steps.last(), &it.op) {
            (Some(Step::Seeded { seed, .. }), Op::Set(new)) => {
                let mut keys = seed.as_map().into_iter().flat_map(Map::keys);
                seed.shape() != new.shape() || keys.any(|key| new.get(key).is_none())
            }
            _ => false,
        };
        if changes.iter().any(replaces_seed) && !self.target.is_lenient {
            return Err(Diagnostic::error("the new element would not pass the test that creates it, so each run would add another")
                .help("set `merge: true`, or end the path at a key of the element; to append a value, end it with `-`"));
        }
        for (depth, step) in self.place.steps.iter().enumerate() {
            let (Step::Seeded { index, seed }, false) = (step, changes.is_empty()) else {
                continue;
            };
            let schema = self.root_schema.at(&self.resource.root, &self.place.steps[..=depth]);
            if self.target.typing == Typing::Text {
                self.remarks.extend(typing::doubt(seed, seed, &schema));
                continue;
            }
            let typed = Step::Seeded {
                index: *index,
                seed: Box::new(typing::by_schema(seed, &schema, None)?),
            };
            changes.iter_mut().for_each(|change| change.place.steps[depth] = typed.clone());
        }
        Ok(changes)
    }
}

/// A note, if a format without bare words has made a boolean of one such as `NO`.
fn switch_as_boolean(given: &Node, fitted: &Node) -> Option<Diagnostic> {
    if given.as_switch().is_none() || fitted.kind() != Some(ScalarType::Bool) {
        let mut pairs = given.children().zip(fitted.children());
        return pairs.find_map(|(given, fitted)| switch_as_boolean(given, fitted));
    }
    let note = message!(
        "a bare {} is written as a boolean, which it is to kubectl and Helm",
        given.show_bare()
    );
    Some(
        Diagnostic::note(note)
            .help("put it in quotes to keep the text, or set `coerce: keep` if a boolean is meant"),
    )
}
