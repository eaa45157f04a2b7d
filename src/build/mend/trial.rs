//! One resource that was built again, and what is needed to word a refusal for it.

use std::collections::BTreeSet;
use std::iter::successors;

use super::deviations::Deviation;
use super::ledger::Ledger;
use super::refusal::Refusal;
use super::verdict::{Judge, Rebuilt};
use crate::build::setter::Setter;
use crate::diagnostic::listed;
use crate::diagnostic::{Diagnostic, Message, message};
use crate::krm::rivals::rivals;
use crate::text::Span;
use crate::tree::Node;

pub const ONE_OVERLAY: &str = "choose all that the line serves, or give --built and the overlay, which then gains an override";
pub const FOLLOW: &str = "edit that line to match, first or in the same run; one that is outside the inputs cannot follow an edit";

pub struct Trial<'t> {
    pub judge: &'t Judge<'t>,
    pub ledger: &'t Ledger,
    pub outcome: &'t Rebuilt<'t>,
}

impl Trial<'_> {
    pub fn subject(&self) -> Message {
        let Rebuilt { before, now, build, .. } = *self.outcome;
        before.or(now).map(|it| self.judge.spell(it, build)).unwrap_or_else(|| message!(""))
    }

    pub fn refuse(&self, message: Message, line: Option<&Setter>, help: &str) -> Option<Refusal> {
        let help = match self.judge.request.may_override && help.contains("--built") {
            true => "no patch of the overlay can override that line; edit it where it stands",
            false => help,
        };
        let fault = Diagnostic::error(message).help(help).at(line.and_then(Setter::site));
        Some(Refusal { fault, stage: self.outcome.stage, shared: None })
    }

    pub fn of_resource(&self) -> Option<Refusal> {
        let (setters, Rebuilt { before, now, .. }) = (self.judge.setters, self.outcome);
        let is_wanted = self.judge.wanted(self.outcome).is_some_and(|it| !it.is_null());
        match (before, now) {
            (Some(before), Some(now)) if is_wanted => {
                let mut all = rivals(&***now);
                let (place, fault) = all.pop().filter(|_| all.len() >= rivals(&***before).len())?;
                let lines = Vec::from_iter(
                    place.get(&now.root)?.children().filter_map(|it| setters.of(it)),
                );
                let old = lines.iter().rfind(|it| !it.is_new());
                let context = message!(
                    "{}, with {}",
                    self.subject(),
                    listed(BTreeSet::from_iter(lines.iter().map(Setter::spell)))?
                );
                Some(Refusal {
                    fault: fault.context(context).at(old.and_then(|it| it.site())),
                    stage: self.outcome.stage,
                    shared: None,
                })
            }
            (Some(before), None) => {
                let line = setters.contributing(&before.root).last();
                let is_deleted = !is_wanted
                    || self.is_removed_below(&before.root)
                    || before.is_partial
                    || line.as_ref().is_some_and(|it| self.ledger.current(it).is_none());
                let fault = message!("{} would no longer be built", self.subject());
                self.refuse(
                    fault,
                    line.as_ref(),
                    "a patch that deletes resources would now choose it",
                )
                .filter(|_| !is_deleted)
            }
            (_, Some(now)) => {
                let line = setters.of(&now.root);
                let (origin, help) = match before {
                    Some(_) => (
                        "would still be built from",
                        "delete it there, or give --built and the overlay",
                    ),
                    None => (
                        "would be new, because a step no longer finds its resource; see",
                        "edit that line to match, first or in the same run",
                    ),
                };
                let fault = message!(
                    "{} {} {}",
                    self.subject(),
                    origin,
                    line.as_ref().map(Setter::spell).unwrap_or_default()
                );
                self.refuse(fault, line.as_ref(), help)
            }
            (None, None) => None,
        }
    }

    /// Those that set a field, the deciding one first.
    pub fn lines(&self, field: &Option<Node>) -> Vec<Setter> {
        field.iter().flat_map(|it| self.judge.setters.all(it)).collect()
    }

    pub fn field(&self, deviation: &Deviation) -> String {
        self.outcome.now.map(|it| deviation.place.spell(&it.root)).unwrap_or_default()
    }

    /// Whether the rules removed a node from a named build that this one is made of.
    pub fn is_removed_below(&self, node: &Node) -> bool {
        let stamps = self.stamps(Some(node));
        let has_it = |root: &Node| root.holds(&|it| stamps.contains(&it.span()));
        let mut below = self
            .outcome
            .before
            .into_iter()
            .flat_map(|it| self.judge.named_stages(self.outcome.build, it));
        below.any(|stage| {
            has_it(&self.judge.request.stages[stage].root)
                && !has_it(&self.judge.request.wanted[stage].root)
        })
    }

    /// Those of a node, and of all that it overrides.
    pub fn stamps(&self, node: Option<&Node>) -> Vec<Span> {
        successors(node.cloned(), |it| self.judge.setters.of(it)?.overridden)
            .map(|it| it.span())
            .collect()
    }
}
