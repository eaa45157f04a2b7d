//! Says whether a field that the rules left alone has changed for a good reason.

use super::trial::{FOLLOW, ONE_OVERLAY, Trial};
use std::sync::Arc;

use super::deviations::Deviation;
use super::ledger::Slot;
use super::refusal::Refusal;
use super::verdict::Rebuilt;
use crate::build::built::Built;
use crate::build::setter::{Line, Role, Setter};
use crate::diagnostic::message;
use crate::krm::Selectable;

use crate::text::Span;
use crate::tree::Node;

impl Trial<'_> {
    pub fn of_side_effect(&self, deviation: &Deviation) -> Option<Refusal> {
        let (old, new) = (self.lines(&deviation.before), self.lines(&deviation.now));
        if let (None, Some(now)) = (&deviation.before, &deviation.now) {
            return self.of_extra(deviation, now, new.first()?);
        }
        let stamps = self.stamps(deviation.before.as_ref());
        old.iter()
            .find_map(|line| self.of_claims(deviation, line, &stamps))
            .or_else(|| self.of_other_lines(deviation, &old, &new))
            .or_else(|| self.of_pair(deviation, &old, new.first()))
    }

    /// Refuses a field that has changed because other lines set it now.
    fn of_other_lines(
        &self,
        deviation: &Deviation,
        old: &[Setter],
        new: &[Setter],
    ) -> Option<Refusal> {
        let is_followed = match (&deviation.before, &deviation.now) {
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
            _ => self.has_followed(old, new),
        };
        // Half of an element is left where its maker has gone and a patch for it has not.
        let maker = self
            .judge
            .setters
            .contributing(&deviation.parent)
            .last()
            .filter(|it| matches!(it.role, Role::Plain));
        let is_half = deviation.place.steps.len() > 1
            && maker.is_some_and(|it| self.ledger.current(&it).is_none());
        if is_followed && !is_half {
            return None;
        }
        let (line, verb) = match new.len() > old.len() {
            true => (new.first()?, "would now set"),
            false => (old.first()?, "would no longer set"),
        };
        let (field, subject) = (self.field(deviation), self.subject());
        let fault = message!("{} {} {} of {}", line.spell(), verb, field, subject);
        self.refuse(fault, Some(line), FOLLOW)
    }

    fn has_override(&self) -> bool {
        self.judge.request.may_override && self.outcome.stage.is_some()
    }

    fn is_made_of_another(&self) -> bool {
        let Rebuilt { build, before, stage, .. } = *self.outcome;
        before.is_some_and(|it| {
            self.judge.named_stages(build, it).iter().any(|&it| Some(it) != stage)
        })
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
        let (claimed, claims) =
            line.enclosing_lines().find_map(|it| self.ledger.claims.get_key_value(&it))?;
        // One such line serves several images, each of which has to be chosen.
        let is_for_field =
            |stamp| !matches!(line.role, Role::Entry | Role::Global) || stamps.contains(&stamp);
        let is_meant = claims.iter().any(|it| self.follows(it.stage) && is_for_field(it.stamp));
        self.shared(deviation, line, claimed.clone(), claims.first().filter(|_| !is_meant)?.stage)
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

    /// A pair writes several fields, and kustomize has those that it created follow a patch of one.
    fn of_pair(
        &self,
        deviation: &Deviation,
        old: &[Setter],
        deciding: Option<&Setter>,
    ) -> Option<Refusal> {
        let is_pair = |it: &Setter| matches!(it.role, Role::Pair);
        let line = old.first().filter(|_| old.iter().any(is_pair))?;
        let is_by_patch = deciding.is_some_and(|it| !is_pair(it));
        let is_selector = deviation.place.steps.iter().any(|it| it.key() == Some("selector"));
        let is_workload = self
            .outcome
            .before
            .is_some_and(|it| it.kind() != "Service" && it.api_version() != "policy/v1");
        let (spelled, subject) = (line.spell(), self.subject());
        let fault = if is_selector && (is_workload || is_by_patch) {
            message!(
                "{} also sets the selector of {}, which Kubernetes does not let change",
                spelled,
                subject
            )
        } else if self.has_override()
            && (is_by_patch || self.ledger.current(line).is_none() && deciding.is_some())
        {
            message!("{} also sets {} of {}", spelled, self.field(deviation), subject)
        } else {
            return None;
        };
        let refusal =
            self.refuse(fault, Some(line), "to mean that, edit the line by its own path")?;
        Some(Refusal { shared: Some(line.line()), ..refusal })
    }

    /// A field that was not there before has to come from a line that is new, or renamed.
    fn of_extra(&self, deviation: &Deviation, now: &Node, deciding: &Setter) -> Option<Refusal> {
        let setters = self.judge.setters;
        let is_made = |it: &Setter| it.is_new() && !self.ledger.claims.contains_key(&it.line());
        let Some(line) = setters.all(now).find(is_made) else {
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
        let slot = Slot::at(line.document(), &line.place());
        let Some(stages) = self.ledger.additions.get(&slot) else {
            // What is left is an override, and a later step has taken part of what that says for more.
            let fault = message!(
                "an override would give {} the further field {}",
                self.subject(),
                self.field(deviation)
            );
            let help =
                "a transformer or a replacement runs after every patch; edit that, or the base";
            return self
                .refuse(fault, None, help)
                .filter(|_| self.has_override() && !self.is_made_of_another());
        };
        self.shared(
            deviation,
            &line,
            slot.line,
            *stages.first().filter(|_| !stages.iter().any(|it| self.follows(*it)))?,
        )
    }
}
