//! Finds the resources and fields of a target, and pairs each field with its value.

use std::borrow::Cow;

use super::source::{Beside, Reading};
use super::value::{self, Supply, Value};
use super::{Engine, part};
use crate::config::plan::{Edit, Origin, Part, Target};
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::{Resource, Schema, bookkeeping};
use crate::path::{Miss, Mode, Path, Place, Step};

/// One path of a target, in one resource.
pub struct Job<'a> {
    pub target: &'a Target,
    pub origin: &'a Origin,
    pub path: &'a Path,
    pub position: usize,
    /// What the resource is held to.
    pub schema: Schema,
}

impl Job<'_> {
    /// Names the rule, the resource and the path, and the field if a wildcard leaves that open.
    pub fn blame(
        &self,
        fault: Diagnostic,
        resource: &Resource,
        place: Option<&Place>,
    ) -> Diagnostic {
        let exact = place
            .filter(|_| self.path.gathers_from(0))
            .map(|place| format!(" (at {})", place.shown(&resource.root)));
        let fault =
            fault.context(format_args!("{resource} {}{}", self.path, exact.unwrap_or_default()));
        self.origin.blame(resource.blame(fault, self.path, place.map_or(&[], |place| &place.steps)))
    }
}

impl Engine<'_> {
    pub(super) fn target(&mut self, target: &Target, supply: &mut Supply<'_>) -> Result<()> {
        for position in self.selected(target) {
            for (origin, path) in &target.paths {
                let is_held = !self.resources[position].is_local_config();
                let schema = if is_held {
                    self.schemas.of(&mut self.resources, position)
                } else {
                    Schema::default()
                };
                self.job(&Job { target, origin, path, position, schema }, supply)?;
            }
        }
        Ok(())
    }

    fn selected(&mut self, target: &Target) -> Vec<usize> {
        let mut selected = self.resources.select(&target.select);
        let matched = selected.len();
        selected.retain(|&position| {
            let resource = &self.resources[position];
            let reason: Cow<'_, str> =
                match target.reject.iter().find(|(_, entry)| entry.matches(resource)) {
                    _ if resource.is_read_only => "skipped, because it is only a source".into(),
                    Some((index, entry)) => format!("rejected by reject[{index}] {entry}").into(),
                    None if target.select.kind.is_none() && self.plan.is_tooling(resource) => {
                        "skipped, because it configures a tool and `select` gives no kind".into()
                    }
                    None => return true,
                };
            self.report.explain(&target.origin, || format!("{resource}: {reason}"), &[]);
            false
        });
        if selected.is_empty() && target.optional {
            self.report.explain(
                &target.origin,
                || format!("skipped, because no resource matches {}", target.select),
                &[],
            );
        } else if selected.is_empty() {
            let warning = Diagnostic::warning(format!("{} selects no resource", target.select))
                .help("set `optional: true` if that is fine");
            let warning = match matched {
                _ if self.report.is_full() => warning,
                0 => self.nothing_matches(warning, &target.select),
                _ => warning.found(format!(
                    "{matched} that are rejected, only sources, or configs of a tool"
                )),
            };
            self.report.warn(|| target.origin.blame(warning));
        }
        selected
    }

    fn job(&mut self, job: &Job<'_>, supply: &mut Supply<'_>) -> Result<()> {
        let Job { target, origin, path, position, .. } = *job;
        let deletes = supply.fixed.as_ref().is_some_and(|value| value.node.is_null());
        // An empty field has no placeholder or pattern to replace.
        let create = target.create
            && !matches!(target.edit, Edit::Part(Part::Placeholder(_) | Part::Pattern(_), _));
        let mode = if deletes {
            Mode::Delete
        } else {
            Mode::Write { create, enter: matches!(target.edit, Edit::Merge) }
        };
        let mut walk = self.walk(position, path, mode, (&job.schema, target.is_base64), origin)?;

        let resource = &self.resources[position];
        for (matcher, scalar) in walk.inexact.drain(..) {
            let message = format!(
                "{matcher} is a pattern in this kind of config, and also matches {}",
                scalar.describe()
            );
            let warning = Diagnostic::warning(message)
                .help("anchor it with ^ and $, or use kind Replacements, which matches exactly");
            self.report.warn(|| job.blame(warning, resource, None));
        }
        if let Some(blocked) = walk.blocked.take()
            && matches!(self.value_at(job, blocked.steps(), supply)?, Reading::Found(_))
        {
            self.unreached(job, &blocked, deletes)?;
        }

        let (mut writes, mut missing) = (Vec::new(), None);
        for place in std::mem::take(&mut walk.places) {
            match supply
                .fixed
                .is_none()
                .then(|| self.value_at(job, &place.steps, supply))
                .transpose()?
            {
                None => writes.push((place, None)),
                Some(Reading::Found(value)) => writes.push((place, Some(Box::new(value)))),
                Some(Reading::Missing(lacking)) => missing = missing.or(Some(lacking)),
            }
        }
        if !writes.is_empty() {
            // What the walk kept of the tree would have to be copied by the edits.
            drop((walk, missing));
            return self.write_all(job, writes, supply);
        }
        // Nothing to write: either the source or the target is not there.
        let reading =
            walk.miss.as_ref().map(|miss| self.value_at(job, miss.steps(), supply)).transpose()?;
        match (reading, missing, walk.miss) {
            (Some(Reading::Found(value)), _, Some(miss)) => {
                self.unreached(job, &miss, value.node.is_null())
            }
            (_, Some(missing), _) | (Some(Reading::Missing(missing)), ..) => self.missing(&missing),
            _ => Ok(()),
        }
    }

    /// The rule's value for the field that `steps` lead to, or towards.
    fn value_at<'s>(
        &mut self,
        job: &Job<'_>,
        steps: &[Step],
        supply: &Supply<'s>,
    ) -> Result<Reading<'s>> {
        if let Some(value) = &supply.fixed {
            return Ok(Reading::Found(value.clone()));
        }
        let beside = Beside { position: job.position, path: job.path, steps };
        let (mut values, mut missing) = (Vec::new(), Vec::new());
        for (source, known) in supply.rule.sources.iter().zip(&supply.sources) {
            match known.clone().map_or_else(
                || self.read(source, Some(beside), supply.is_secret),
                |value| Ok(Reading::Found(value)),
            )? {
                Reading::Found(value) => values.push(value),
                Reading::Missing(lacking) => missing.push(lacking),
            }
        }
        match missing.into_iter().min_by_key(|lacking| lacking.is_optional()) {
            Some(lacking) => Ok(Reading::Missing(lacking)),
            None => value::compose(supply.rule, values, supply.is_secret).map(Reading::Found),
        }
    }

    /// An error, unless the target is optional or there was just nothing to delete.
    fn unreached(&mut self, job: &Job<'_>, miss: &Miss, deletes: bool) -> Result<()> {
        let (resource, path) = (&self.resources[job.position], job.path);
        if job.target.optional || (deletes && !miss.is_wrong_shape(path)) {
            self.report.explain(
                job.origin,
                || format!("{resource}: skipped, because it has no {path}"),
                &[],
            );
            return Ok(());
        }
        let remedy = if job.target.create {
            "set `optional: true` to skip it"
        } else {
            "set `create: true` to add it, or `optional: true` to skip it"
        };
        let fault = miss.explain(
            Diagnostic::error(format!("{resource} has no {path}")),
            path,
            remedy,
            bookkeeping::hides,
        );
        Err(job.origin.blame(resource.blame(fault, path, miss.steps())))
    }

    /// A place without a value of its own takes the rule's.
    fn write_all(
        &mut self,
        job: &Job<'_>,
        writes: Vec<(Place, Option<Box<Value>>)>,
        supply: &mut Supply<'_>,
    ) -> Result<()> {
        let (mut doomed, mut is_satisfied) = (Vec::new(), false);
        for (place, own) in writes {
            let Some(value) = own.as_deref().or(supply.fixed.as_ref()) else { continue };
            is_satisfied |= value.node.is_null();
            if value.node.is_null() && matches!(job.target.edit, Edit::Replace | Edit::Merge) {
                // To append nothing is to do nothing.
                doomed.extend((!job.path.appends()).then_some(place));
                continue;
            }
            is_satisfied |= self.write(job, &place, value)?;
            if let Some(value) = supply.fixed.as_mut().filter(|_| supply.rule.is_live)
                && value.home.as_ref().is_some_and(|(position, home)| {
                    *position == job.position && home.steps == place.steps
                })
            {
                value.node = place
                    .get(&self.resources[job.position].root)
                    .map_or_else(|| value.node.clone(), |now| now.detached());
            }
        }
        self.remove(job, doomed)?;
        if let (false, Edit::Part(part, _)) = (is_satisfied, &job.target.edit) {
            let (resource, lacks) = (
                &self.resources[job.position],
                format!("the field has no {}", part::describe(part)),
            );
            if job.target.optional {
                self.report.explain(
                    job.origin,
                    || format!("{resource} {}: skipped, because {lacks}", job.path),
                    &[],
                );
            } else {
                let help = "this is expected on a second run; set `optional: true` to silence it";
                self.report
                    .warn(|| job.blame(Diagnostic::warning(lacks).help(help), resource, None));
            }
        }
        Ok(())
    }
}
