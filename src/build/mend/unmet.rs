//! Names the line that keeps a field from being what the rules asked for.

use super::trial::{ONE_OVERLAY, Trial};
use std::sync::Arc;

use super::deviations::{Deviation, maker};
use super::refusal::Refusal;
use crate::build::built::Built;
use crate::build::setter::{Role, Setter, Setters};
use crate::diagnostic::message;

use crate::tree::Node;

impl Trial<'_> {
    pub fn of_unmet(&self, deviation: &Deviation) -> Option<Refusal> {
        let (old, new) = (self.lines(&deviation.before), self.lines(&deviation.now));
        let (old, new) = (old.first(), new.first());
        let (subject, field) = (self.subject(), self.field(deviation));
        let claims = old.and_then(|it| self.ledger.claims.get(&it.line()));
        let rival =
            claims.and_then(|all| all.first()).filter(|it| Some(it.stage) != self.outcome.stage);
        let (fault, help) = match new {
            Some(Setter { role: Role::Replacement { source, .. }, .. }) => {
                let source = self
                    .judge
                    .setters
                    .of(source)
                    .map_or_else(|| "its source".to_owned(), |it| it.spell());
                let fault = message!(
                    "{} {} is copied from {} by the replacement in {}",
                    subject,
                    field,
                    source,
                    new?.spell()
                );
                (fault, "edit the source, and the copy follows")
            }
            Some(line) if line.document().position.is_none() => (
                message!(
                    "{} {} is set by {}, which is outside the inputs",
                    subject,
                    field,
                    line.spell()
                ),
                "name that file among the inputs, or give --built so that the overlay gains an override",
            ),
            Some(line) => {
                let other = rival
                    .map(|it| &self.judge.request.stages[it.stage])
                    .map(|it| self.judge.spell(&it.built, it.build));
                let start = message!("{} {} is set by {}", subject, field, line.spell());
                match other {
                    Some(other) => (
                        message!(
                            "{}, and would not be as asked both there and for {}",
                            start,
                            other
                        ),
                        ONE_OVERLAY,
                    ),
                    None => (
                        message!("{}, which cannot be changed to give just this", start),
                        "edit that line by its own path, or give --built so that the overlay gains an override",
                    ),
                }
            }
            None if self.is_only_implied(&deviation.parent) => return None,
            None => {
                let step = self
                    .outcome
                    .now
                    .and_then(|it| remover(self.judge.setters, it, deviation))
                    .or_else(|| {
                        Some(format!(
                            "{} cannot take it",
                            self.judge.setters.of(&deviation.parent)?.spell()
                        ))
                    })
                    .unwrap_or_else(|| "no line can take it".to_owned());
                (
                    message!("{} would lack {}: {}", subject, field, step),
                    "edit that step, or leave this resource out",
                )
            }
        };
        let refusal = self.refuse(fault, new, help)?;
        let parent = || {
            maker(self.judge.setters, &deviation.parent)
                .filter(|it| self.ledger.additions.keys().any(|key| key.line == *it))
        };
        Some(Refusal { shared: claims.and(old).map(Setter::line).or_else(parent), ..refusal })
    }

    /// Whether `parent` is of an unseen resource, and a JSON patch merely passes through it. Only an override could add to it.
    fn is_only_implied(&self, parent: &Node) -> bool {
        self.outcome.before.is_some_and(|it| it.is_partial)
            && !self.judge.request.may_override
            && self.judge.setters.is_implied(parent)
    }
}

/// The step that takes a missing field away from a resource, for a message.
pub fn remover(setters: &Setters, built: &Arc<Built>, deviation: &Deviation) -> Option<String> {
    let Deviation { place, wanted, parent, .. } = deviation;
    let name = wanted.as_ref().and_then(|it| it.get("name"));
    let has_it = |node: &Node| match place.last_key() {
        Some(key) => node.get(key).is_some(),
        None => {
            name.is_some() && node.as_list().into_iter().flatten().any(|it| it.get("name") == name)
        }
    };
    // Patches move elements, so the parent is known by the line that made it.
    let origin = |node: &Node| setters.contributing(node).last().map(|it| it.line());
    let had_it = |stage: &Built| stage.root.holds(&|it| has_it(it) && origin(it) == origin(parent));
    let stage = built.stages().find(|it| it.previous.as_deref().is_some_and(had_it))?;
    Some(format!("a step in {} removes it", stage.file))
}
