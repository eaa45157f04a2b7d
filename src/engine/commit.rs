//! Changes a resource, and keeps true what depends on it.

use super::draft::{self, Change, Draft};
use super::target::Job;
use super::value::Value;
use super::{Engine, merge};
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::{Schemas, bookkeeping};
use crate::limits::Limit;
use crate::path::{self, Place, Step};
use crate::yaml::Node;

impl Engine<'_> {
    /// Returns false if the field lacks the part that was to be edited.
    pub(super) fn write(&mut self, job: &Job<'_>, place: &Place, value: &Value) -> Result<bool> {
        let resource = &self.resources[job.position];
        let old = place.get(&resource.root);
        let mut draft = Draft {
            target: job.target,
            place,
            appends: job.path.appends(),
            is_one_of_many: job.path.gathers_from(0),
            schema: job.schema.at(&place.steps),
            existing: old.filter(|old| !old.is_null()),
            warnings: Vec::new(),
        };
        let blame = |fault| job.blame(fault, resource, Some(place));
        let Some(change) = draft.change(value).map_err(blame)? else { return Ok(false) };
        let mut seeded = None;
        if old.is_none() {
            draft.warnings.extend(draft::unknown_field_on(
                &place.steps,
                &resource.root,
                &job.schema,
            ));
            seeded = Some(typed_seeds(job, &mut draft).map_err(blame)?);
        }
        draft.warnings.into_iter().for_each(|warning| self.report.warn(|| blame(warning)));

        let freed = old.filter(|_| matches!(change, Change::Set(_))).map_or(0, Node::size);
        self.growth = (self.growth + change.node().size()).saturating_sub(freed);
        Limit::OutputSize.check(self.growth).map_err(|limit| blame(limit.into()))?;
        self.report.secrets.note(change.node());
        old.filter(|_| freed > 0).into_iter().for_each(|old| self.report.secrets.note(old));

        let old = old.filter(|_| self.report.explains()).cloned();
        let place = seeded.as_ref().unwrap_or(place);
        self.edit(job, std::slice::from_ref(place), |root| {
            let field =
                place.make(root).ok_or_else(|| Diagnostic::error("the field cannot be reached"))?;
            match change {
                Change::Set(node) => field.assign(node),
                Change::Merge(node) => merge::merge(field, &node),
                Change::Append(run) => merge::append(field, run.as_list().unwrap_or_default()),
            }
            Ok(())
        })?;
        if self.report.explains() {
            self.explain(job, place, old, place.get(&self.resources[job.position].root).cloned());
        }
        Ok(true)
    }

    pub(super) fn remove(&mut self, job: &Job<'_>, mut places: Vec<Place>) -> Result<()> {
        places.retain(|place| {
            let Some(old) = place.get(&self.resources[job.position].root).cloned() else {
                return false;
            };
            self.report.secrets.note(&old);
            self.explain(job, place, Some(old), None);
            true
        });
        if places.is_empty() {
            return Ok(());
        }
        self.edit(job, &places, |root| {
            path::remove_all(root, &places);
            Ok(())
        })
    }

    fn edit(
        &mut self,
        job: &Job<'_>,
        places: &[Place],
        change: impl FnOnce(&mut Node) -> Result<()>,
    ) -> Result<()> {
        let in_identity = |place: &&Place| {
            matches!(
                place.steps.first().and_then(Step::key),
                Some("apiVersion" | "kind" | "metadata")
            )
        };
        let mut identity = places.iter().filter(in_identity);
        let reindexes = identity.clone().next().is_some();
        // Deeper down, an edit can neither remove a name nor replace the annotations.
        let endangers = identity.any(|place| place.steps.len() <= 2);

        let resource = &mut self.resources[job.position];
        let was_crd = resource.kind() == Schemas::CRD;
        let before = endangers.then(|| resource.root.clone());
        let mut edited = change(&mut resource.root);
        if let Some(before) = &before {
            edited = edited.and_then(|()| resource.check_identity(before));
            bookkeeping::restore(before, &mut resource.root);
            resource.mark_secrets();
        }
        if let Err(fault) = edited {
            resource.root = before.unwrap_or_else(|| resource.root.clone());
            return Err(job.blame(fault, resource, places.first()));
        }
        if was_crd || resource.kind() == Schemas::CRD {
            self.schemas.forget();
        }
        if reindexes {
            self.resources.reindex(job.position);
        }
        Ok(())
    }

    fn explain(&mut self, job: &Job<'_>, place: &Place, old: Option<Node>, new: Option<Node>) {
        let resource = &self.resources[job.position];
        let [mut old, new] = [old, new].map(|node| bookkeeping::strip(&place.steps, node?));
        let field = || format!("{resource} {}", place.shown(&resource.root));
        if old == new {
            return self.report.explain(
                job.origin,
                || format!("{} is unchanged", field()),
                &[new.as_ref()],
            );
        }
        // A field that is given a secret probably held an older one.
        old = old.map(|old| old.secret_if(new.as_ref().is_some_and(Node::is_secret)));
        self.report.explain(job.origin, field, &[old.as_ref(), new.as_ref()]);
    }
}

/// The draft's place, with the schema's types in the elements that matchers create on the way.
fn typed_seeds(job: &Job<'_>, draft: &mut Draft<'_>) -> Result<Place> {
    let mut place = draft.place.clone();
    draft.schema = job.schema.clone();
    for step in &mut place.steps {
        draft.schema = draft.schema.step(step);
        if let Step::Seeded { seed, .. } = step {
            **seed = draft.seed(seed)?;
        }
    }
    Ok(place)
}
