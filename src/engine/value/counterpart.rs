//! Reads the field that stands for the one being written, in the read-only resources.

use super::no_value::Reason;
use super::rule_value::RuleValue;
use super::source::Lookup;
use crate::diagnostic::{Diagnostic, Result, message};
use crate::engine::state::State;
use crate::images::{Promotions, paths};
use crate::krm::Selectable;
use crate::krm::{Counterparts, Resource};

impl Lookup<'_, '_> {
    /// The lookup's own position is that of the resource being edited.
    pub(super) fn counterpart(&self, state: &mut State<'_>) -> Result<Result<RuleValue, Reason>> {
        let Some((own, (target, place))) = self.position.zip(self.beside) else {
            return Ok(Err(Reason::Provider));
        };
        let schema = state.store.kind_schema(own);
        let (store, origin) = (&state.store, &self.source.origin);
        let index = || (Counterparts::of(store), Promotions::of(store));
        let (documents, images) = state.counterparts.get_or_insert_with(index);
        let blame = |fault: Diagnostic, resource: &Resource<'_>| {
            let field = place.spell(&resource.root);
            origin.blame(resource.blame(
                fault.context(message!("{} {}", resource, field)),
                field,
                place,
            ))
        };
        if let Some(part) =
            self.path().and_then(paths::within).filter(|_| Promotions::covers(place))
        {
            let value =
                images.value(&store[own], place, part.first().and_then(|it| it.key()), store);
            let value = value.map_err(|fault| blame(fault, &store[own]))?;
            return self.given(value, state);
        }
        let others = documents.of_resource(own);
        let translated = |other: usize| {
            (other, documents.translate(place, [&store[own].root, &store[other].root], &schema))
        };
        let mut values = Vec::new();
        for (other, place) in Vec::from_iter(others.into_iter().map(translated)) {
            let lookup = Lookup { position: Some(other), beside: Some((target, &place)), ..*self };
            values.extend(lookup.field(state)?.ok().map(|value| (other, value)));
        }
        let store = &state.store;
        let Some((last, value)) = values.pop() else { return Ok(Err(Reason::Provider)) };
        if let Some((other, rival)) = values.iter().find(|(_, it)| it.node != value.node) {
            let fault = message!(
                "its counterparts disagree: {} in {}, and {} in {}",
                rival.node.show_whole(),
                store[*other].file(),
                value.node.show_whole(),
                store[last].file()
            );
            let help = "make them agree, or copy from the one file that is right";
            return Err(blame(Diagnostic::error(fault).help(help), &store[own]));
        }
        Ok(Ok(value))
    }
}
