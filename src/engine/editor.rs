//! One path in one resource: finds its fields, and pairs each with its value.

use super::part;
use super::source::{Lookup, Reading, Searched};
use super::terrain::Ground;
use super::value::{self, Value};
use super::workbench::Workbench;
use crate::config::plan::{Edit, Part};
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::{Resource, Schema, bookkeeping};
use crate::path::{Miss, Mode, Place, Step, spell_key};

pub struct Task<'a> {
    pub target: &'a crate::config::plan::Target,
    pub origin: &'a crate::config::plan::Origin,
    pub path: &'a crate::path::Path,
    pub supply: std::sync::Arc<value::Supply<'a>>,
}

pub struct Editor<'a, 'p> {
    pub resource: &'a mut Resource,
    /// The schema of its kind, and what it is held to, which is nothing for a local config.
    kind_schema: &'a Schema,
    pub schema: Schema,
    pub task: &'a Task<'p>,
    pub bench: &'a mut Workbench,
}

impl<'a, 'p> Editor<'a, 'p> {
    pub fn new(
        resource: &'a mut Resource,
        kind_schema: &'a Schema,
        task: &'a Task<'p>,
        bench: &'a mut Workbench,
    ) -> Self {
        let schema =
            if resource.is_local_config() { Schema::default() } else { kind_schema.clone() };
        Self { resource, kind_schema, schema, task, bench }
    }

    /// Returns the rule's value as it is now, if this wrote to the place that it has as its home.
    pub fn run(mut self) -> Result<Option<Value>> {
        let Task { target, origin, path, supply } = self.task;
        // An empty field has no placeholder or pattern to replace.
        let create = target.create
            && !matches!(target.edit, Edit::Part(Part::Placeholder(_) | Part::Pattern(_), _));
        let deletes = supply.fixed.as_ref().is_some_and(|value| value.node.is_null());
        let mode = if deletes {
            Mode::Delete
        } else {
            Mode::Write { create, enter: matches!(target.edit, Edit::Merge) }
        };
        let mut walk = Ground::new(self.bench, &self.schema, target.is_base64).walk(
            self.resource,
            path,
            mode,
            origin,
        )?;

        for (matcher, scalar) in walk.inexact.drain(..) {
            let message = format!(
                "{matcher} is a pattern in this kind of config, and also matches {}",
                scalar.describe()
            );
            self.warn(
                Diagnostic::warning(message).help(
                    "anchor it with ^ and $, or use kind Replacements, which matches exactly",
                ),
                None,
            );
        }
        if let Some(blocked) = walk.blocked.take()
            && matches!(self.value_at(blocked.steps())?, Reading::Found(_))
        {
            self.unreached(&blocked, deletes)?;
        }

        let (mut places, mut values, mut missing) =
            (std::mem::take(&mut walk.places), Vec::new(), None);
        if supply.fixed.is_none() {
            for place in std::mem::take(&mut places) {
                match self.value_at(&place.steps)? {
                    Reading::Found(value) => {
                        places.push(place);
                        values.push(value);
                    }
                    Reading::Missing(lacking) => missing = missing.or(Some(lacking)),
                }
            }
        }
        if !places.is_empty() {
            // What the walk kept of the tree would have to be copied by the edits.
            drop((walk, missing));
            return self.write_all(places, &values);
        }
        // Nothing to write: either the source or the target is not there.
        let reading = walk.miss.as_ref().map(|miss| self.value_at(miss.steps())).transpose()?;
        match (reading, missing, walk.miss) {
            (Some(Reading::Found(value)), _, Some(miss)) => {
                self.unreached(&miss, value.node.is_null())?
            }
            (_, Some(missing), _) | (Some(Reading::Missing(missing)), ..) => {
                missing.report(Searched::One(self.resource), &mut self.bench.report)?;
            }
            _ => {}
        }
        Ok(None)
    }

    /// The rule's value for the field that `steps` lead to, or towards.
    fn value_at(&mut self, steps: &[Step]) -> Result<Reading<'p>> {
        let supply = &self.task.supply;
        if let Some(value) = &supply.fixed {
            return Ok(Reading::Found(value.clone()));
        }
        let (resource, beside) = (Some(&*self.resource), Some((self.task.path, steps)));
        let (mut values, mut missing) = (Vec::new(), Vec::new());
        for (source, known) in supply.rule.sources.iter().zip(&supply.sources) {
            let lookup = Lookup {
                source,
                resource,
                schema: self.kind_schema,
                beside,
                is_secret: supply.is_secret,
            };
            match known
                .clone()
                .map_or_else(|| lookup.read(self.bench), |value| Ok(Reading::Found(value)))?
            {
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
    fn unreached(&mut self, miss: &Miss, deletes: bool) -> Result<()> {
        let (Task { target, origin, path, .. }, resource) = (self.task, &*self.resource);
        if target.optional || (deletes && !miss.is_wrong_shape(path)) {
            self.bench.report.explain(
                origin,
                || format!("{resource}: skipped, because it has no {path}"),
                &[],
            );
            if let Some(key) = miss.dotted_key(path).filter(|_| !target.optional) {
                let meant = format!("the key {}", spell_key(key));
                self.warn(
                    Diagnostic::warning("there is nothing to delete").suggest(Some(meant)),
                    None,
                );
            }
            return Ok(());
        }
        let remedy = if target.create {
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
        Err(origin.blame(resource.blame(fault, path, miss.steps())))
    }

    /// There is a value for each place, unless all take the rule's.
    fn write_all(&mut self, places: Vec<Place>, values: &[Value]) -> Result<Option<Value>> {
        let Task { target, origin, path, supply } = self.task;
        let (mut doomed, mut is_satisfied, mut rewritten) = (Vec::new(), false, None);
        for (place, value) in
            places.into_iter().zip(values.iter().chain(supply.fixed.iter().cycle()))
        {
            is_satisfied |= value.node.is_null();
            if value.node.is_null() && matches!(target.edit, Edit::Replace | Edit::Merge) {
                // To append nothing is to do nothing.
                doomed.extend((!path.appends()).then_some(place));
                continue;
            }
            is_satisfied |= self.write(&place, value)?;
            if supply.rule.is_live
                && value.home.as_ref().is_some_and(|home| home.steps == place.steps)
            {
                rewritten = place
                    .get(&self.resource.root)
                    .map(|now| Value { node: now.detached(), ..value.clone() });
            }
        }
        if !doomed.is_empty() {
            self.remove(doomed)?;
        }
        if let (false, Edit::Part(part, _)) = (is_satisfied, &target.edit) {
            let lacks = format!("the field has no {}", part::describe(part));
            if target.optional {
                self.bench.report.explain(
                    origin,
                    || format!("{} {path}: skipped, because {lacks}", self.resource),
                    &[],
                );
            } else {
                self.warn(
                    Diagnostic::warning(lacks).help(
                        "this is expected on a second run; set `optional: true` to silence it",
                    ),
                    None,
                );
            }
        }
        Ok(rewritten)
    }

    pub fn warn(&mut self, warning: Diagnostic, place: Option<&Place>) {
        self.bench.report.warn(|| self.task.blame(warning, self.resource, place));
    }
}

impl Task<'_> {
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
