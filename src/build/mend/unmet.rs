//! Names the line that keeps a field from being what the rules asked for.

use super::trial::{ONE_OVERLAY, Trial};
use std::sync::Arc;

use super::deviations::{Deviation, maker};
use super::verdict::Refusal;
use crate::build::built::Built;
use crate::build::setter::{Role, Setter};
use crate::diagnostic::message;
use crate::path::{Place, Step};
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
                let other = other.unwrap_or_else(|| message!("what else it serves"));
                (
                    message!(
                        "{} {} is set by {}, and would not be as asked both there and for {}",
                        subject,
                        field,
                        line.spell(),
                        other
                    ),
                    ONE_OVERLAY,
                )
            }
            None if self.is_only_implied(&deviation.parent) => return None,
            None => {
                let step = self
                    .outcome
                    .now
                    .and_then(|it| remover(it, &deviation.place))
                    .unwrap_or_else(|| "no line can take it".to_owned());
                (
                    message!("{} would lack {}: {}", subject, field, step),
                    "edit that step, or leave this resource out",
                )
            }
        };
        let is_past_help = self.judge.request.may_override && help.contains("--built");
        let refusal = self.refuse(
            fault,
            new,
            if is_past_help {
                "no patch of the overlay can override that line; edit it where it stands"
            } else {
                help
            },
        )?;
        let parent = || {
            maker(self.judge.setters, &deviation.parent)
                .filter(|it| self.ledger.additions.keys().any(|key| key.0 == *it))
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

/// The step that takes the field at `place` away from a resource, for a message.
fn remover(built: &Arc<Built>, place: &Place) -> Option<String> {
    let has_it = |stage: &Built| {
        place.get(&stage.root).is_some() && place.steps.last().and_then(Step::key).is_some()
    };
    let stage = built.stages().find(|it| it.previous.as_deref().is_some_and(has_it))?;
    Some(format!("a step in {} removes it", stage.file))
}
