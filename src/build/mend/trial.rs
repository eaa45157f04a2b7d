//! Says whether a resource that was built again differs for a good reason, and names the line in the way if not.

use std::collections::BTreeSet;
use std::iter::successors;
use std::sync::Arc;

use super::deviations::{Deviation, maker};
use super::ledger::Ledger;
use super::verdict::{Judge, Outcome, Refusal};
use crate::build::builds::Builds;
use crate::build::built::Built;
use crate::build::setter::{Line, Role, Setter};
use crate::diagnostic::listed;
use crate::diagnostic::{Diagnostic, Message, message};
use crate::krm::Selectable;
use crate::krm::rivals::rivals;
use crate::path::{Place, Step};
use crate::text::Span;
use crate::tree::Node;

const ONE_OVERLAY: &str = "choose all that the line serves, or give --built and the overlay, which then gains an override";
const FOLLOW: &str = "edit that line to match, first or in the same run; one that is outside the inputs cannot follow an edit";

/// All that stands in the way of an edit, given the builds as they are `now`.
pub fn refusals(judge: &Judge<'_>, now: &Builds<'_>, ledger: &Ledger) -> Vec<Refusal> {
    let mut all = Vec::new();
    for (build, old, new) in judge
        .compared(now)
        .into_iter()
        .filter(|it| judge.is_judged(it.0) && it.2.build.gaps.len() > it.1.build.gaps.len())
    {
        let gap = new.build.gaps.iter().find(|it| !old.build.gaps.contains(it));
        all.extend(gap.map(|gap| {
            Refusal {
                fault: Diagnostic::error(format!(
                    "{} would no longer build: {} would be {}",
                    judge.build_name(build),
                    gap.line,
                    gap.reason
                ))
                .help(FOLLOW),
                stage: judge.request.stages.iter().position(|it| it.build == build),
                shared: None,
            }
        }));
    }
    for outcome in judge.outcomes(now, ledger).into_iter().filter(|it| judge.is_judged(it.build)) {
        let trial = Trial { judge, ledger, outcome: &outcome };
        all.extend(
            trial
                .of_resource()
                .into_iter()
                .chain(outcome.deviations.iter().filter_map(|it| trial.of_field(it))),
        );
    }
    all
}

struct Trial<'t> {
    judge: &'t Judge<'t>,
    ledger: &'t Ledger,
    outcome: &'t Outcome<'t>,
}

impl Trial<'_> {
    fn subject(&self) -> Message {
        let Outcome { before, now, build, .. } = *self.outcome;
        before.or(now).map(|it| self.judge.spell(it, build)).unwrap_or_else(|| message!(""))
    }

    fn refuse(&self, message: Message, line: Option<&Setter>, help: &str) -> Option<Refusal> {
        let fault = Diagnostic::error(message).help(help).at(line.and_then(Setter::site));
        Some(Refusal { fault, stage: self.outcome.stage, shared: None })
    }

    fn of_resource(&self) -> Option<Refusal> {
        let (setters, Outcome { before, now, .. }) = (self.judge.setters, self.outcome);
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

    fn has_override(&self) -> bool {
        self.judge.request.may_override && self.outcome.stage.is_some()
    }

    fn field(&self, deviation: &Deviation) -> String {
        self.outcome.now.map(|it| deviation.place.spell(&it.root)).unwrap_or_default()
    }

    fn of_field(&self, deviation: &Deviation) -> Option<Refusal> {
        let lines = |node: &Option<Node>| {
            Vec::from_iter(node.iter().flat_map(|it| self.judge.setters.all(it)))
        };
        let (old, new) = (lines(&deviation.before), lines(&deviation.now));
        if deviation.is_asked() {
            return self.not_as_asked(deviation, old.first(), new.first());
        }
        let is_followed = match (&deviation.before, &deviation.now) {
            (None, Some(now)) => return self.of_extra(deviation, now, new.first()?),
            // An override may take away only what it is for, and what goes with a line that writes several fields.
            (Some(_), None)
                if self.has_override() && old.iter().all(|it| it.role.is_one_field()) =>
            {
                false
            }
            (Some(before), None) => {
                before
                    .holds(&|it| self.judge.setters.all(it).any(|it| self.ledger.has_changed(&it)))
                    || (self.is_removed_below(before) && !self.is_removed_below(&deviation.parent))
            }
            _ => self.has_followed(&old, &new),
        };
        // Half of an element is left where its maker has gone and a patch for it has not.
        let maker = self
            .judge
            .setters
            .contributing(&deviation.parent)
            .last()
            .filter(|it| matches!(it.role, Role::Plain));
        if !is_followed
            || (deviation.place.steps.len() > 1
                && maker.is_some_and(|it| self.ledger.current(&it).is_none()))
        {
            let is_caught = new.len() > old.len();
            let line = if is_caught { new.first() } else { old.first() };
            let verb = if is_caught { "would now set" } else { "would no longer set" };
            let fault = message!(
                "{} {} {} of {}",
                line?.spell(),
                verb,
                self.field(deviation),
                self.subject()
            );
            return self.refuse(fault, line, FOLLOW);
        }
        let stamps = self.stamps(deviation.before.as_ref());
        old.iter()
            .find_map(|line| self.of_claims(deviation, line, &stamps))
            .or_else(|| self.of_selector(deviation, old.first()?))
    }

    /// Whether a field has changed because a line that sets it has, and not because other lines set it now.
    fn has_followed(&self, old: &[Setter], new: &[Setter]) -> bool {
        let file = |it: &Setter| (Arc::clone(&it.document().path), it.document().number);
        let is_derived = |it: &Setter| {
            matches!(it.role, Role::Replacement { .. } | Role::Entry | Role::File { .. })
        };
        // Each line that is still there must still apply, and any other has to be new.
        let mut kept = old.iter().filter(|it| self.ledger.current(it).is_some()).peekable();
        let mut added = new.len().saturating_sub(kept.clone().count());
        let is_known = new.iter().all(|line| {
            // An entry that was copied for one image may have caught another.
            let is_added = added > 0
                && line.is_added()
                && (self.judge.request.may_override || !matches!(line.role, Role::Entry));
            added -= usize::from(is_added);
            is_added || kept.next_if(|it| file(it) == file(line)).is_some()
        });
        is_known
            && kept.next().is_none()
            && (new.iter().any(Setter::is_new)
                || old.iter().any(|it| is_derived(it) || self.ledger.has_changed(it)))
    }

    fn not_as_asked(
        &self,
        deviation: &Deviation,
        old: Option<&Setter>,
        new: Option<&Setter>,
    ) -> Option<Refusal> {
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

    /// Whether the rules removed a node from a named build that this one is made of.
    fn is_removed_below(&self, node: &Node) -> bool {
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
    fn stamps(&self, node: Option<&Node>) -> Vec<Span> {
        successors(node.cloned(), |it| self.judge.setters.of(it)?.overridden)
            .map(|it| it.span())
            .collect()
    }

    /// Whether what `stage` asked for is meant for this resource too, which is so if this is made from that.
    fn follows(&self, stage: usize) -> bool {
        let asking = &self.judge.request.stages[stage];
        let is_earlier = |it: &Arc<Built>| it.stages().any(|it| Arc::ptr_eq(it, &asking.built));
        let is_part = || {
            self.outcome.build != asking.build
                && self.judge.request.builds.all[asking.build].is_component
        };
        match self.judge.request.may_override {
            true => {
                self.judge.is_made_of(self.outcome.build, asking.build)
                    && (is_part() || self.outcome.before.is_some_and(is_earlier))
            }
            false => self.outcome.before.is_some_and(is_earlier),
        }
    }

    fn of_claims(&self, deviation: &Deviation, line: &Setter, stamps: &[Span]) -> Option<Refusal> {
        let claims = self.ledger.claims.get(&line.line())?;
        // One such line serves several images, each of which has to be chosen.
        let is_for_field =
            |stamp| !matches!(line.role, Role::Entry | Role::Global) || stamps.contains(&stamp);
        let is_meant = claims.iter().any(|it| self.follows(it.stage) && is_for_field(it.stamp));
        self.shared(deviation, line, line.line(), claims.first().filter(|_| !is_meant)?.stage)
    }

    fn shared(
        &self,
        deviation: &Deviation,
        setter: &Setter,
        line: Line,
        stage: usize,
    ) -> Option<Refusal> {
        let asking = &self.judge.request.stages[stage];
        let asking = self.judge.spell(&asking.built, asking.build);
        let (subject, field) = (self.subject(), self.field(deviation));
        let fault = message!(
            "{} is to change for {}, but it also sets {} of {}, which was not chosen",
            setter.spell(),
            asking,
            field,
            subject
        );
        Some(Refusal {
            stage: Some(stage),
            shared: Some(line),
            ..self.refuse(fault, Some(setter), ONE_OVERLAY)?
        })
    }

    fn of_selector(&self, deviation: &Deviation, line: &Setter) -> Option<Refusal> {
        let is_selector = deviation.place.steps.iter().any(|it| it.key() == Some("selector"));
        let is_workload = self
            .outcome
            .before
            .is_some_and(|it| it.kind() != "Service" && it.api_version() != "policy/v1");
        // Any other line reaches a selector only through a node that kustomize shares.
        let is_by_pair =
            |it: &Node| self.judge.setters.of(it).is_some_and(|it| matches!(it.role, Role::Pair));
        let is_meant = !is_workload && deviation.now.as_ref().is_none_or(is_by_pair);
        if !is_selector || is_meant || !matches!(line.role, Role::Pair) {
            return None;
        }
        let fault = message!(
            "{} also sets the selector of {}, which Kubernetes does not let change",
            line.spell(),
            self.subject()
        );
        let refusal =
            self.refuse(fault, Some(line), "to mean that, edit the kustomization by its own path")?;
        Some(Refusal { shared: Some(line.line()), ..refusal })
    }

    /// A field that was not there before has to come from a line that is new, or renamed.
    fn of_extra(&self, deviation: &Deviation, now: &Node, deciding: &Setter) -> Option<Refusal> {
        let setters = self.judge.setters;
        let Some(line) = setters.all(now).find(Setter::is_new) else {
            let is_renamed = deviation.parent.children().any(|it| {
                setters.of(it).is_some_and(|it| it.key_line().line() == deciding.key_line().line())
            });
            let is_copied = matches!(deciding.role, Role::Replacement { .. });
            let fault = message!(
                "{} would now give {} the field {}",
                deciding.spell(),
                self.subject(),
                self.field(deviation)
            );
            let help = "a step would find other things than it does now; edit it in the same run, or mean the edit by choosing its `file`";
            return self.refuse(fault, Some(deciding), help).filter(|_| !is_renamed && !is_copied);
        };
        // The nearest line around it that was there before is the one that took it.
        let place = line.place();
        let is_old = |depth: &usize| {
            Place::at(&place.steps[..*depth])
                .get(&line.document().root)
                .is_some_and(|it| !it.span().is_none())
        };
        let key = (0..place.steps.len()).rfind(is_old).and_then(|depth| place.steps[depth].key());
        let stages = self.ledger.additions.get(&(line.line(), key.map(Into::into)))?;
        self.shared(
            deviation,
            &line,
            line.line(),
            *stages.first().filter(|_| !stages.iter().any(|it| self.follows(*it)))?,
        )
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
