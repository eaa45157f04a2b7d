//! Changes a resource, and keeps what it is known by.

use super::draft::{Change, Draft};
use super::editor::Editor;
use super::value::Value;
use super::{merge, unknown};
use crate::config::plan::Edit;
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::{Schema, bookkeeping};
use crate::path::{self, Place, Step};
use crate::yaml::Node;

impl Editor<'_, '_> {
    /// Returns false if the field lacks the part that was to be edited.
    pub(super) fn write(&mut self, place: &Place, value: &Value) -> Result<bool> {
        let (task, resource) = (self.task, &*self.resource);
        let old = place.get(&resource.root);
        let edits_part = matches!(task.target.edit, Edit::Part(..) | Edit::Join(_, Some(_)));

        let mut draft = Draft {
            target: task.target,
            place,
            appends: task.path.appends(),
            is_one_of_many: task.path.gathers_from(0),
            schema: self.schema.at(&place.steps),
            existing: old
                .or_else(|| place.seeded().filter(|_| edits_part))
                .filter(|old| !old.is_null()),
            warnings: Vec::new(),
        };
        let blame = |fault| task.blame(fault, resource, Some(place));
        let Some(change) = draft.change(value).map_err(blame)? else { return Ok(false) };
        let mut seeded = None;
        if old.is_none() {
            draft.warnings.extend(unknown::on_the_way(&place.steps, &resource.root, &self.schema));
            seeded = Some(typed_seeds(&mut draft, &self.schema).map_err(blame)?);
        }
        let report = &mut self.bench.report;
        draft.warnings.into_iter().for_each(|warning| report.warn(|| blame(warning)));
        let replaced = old.filter(|_| matches!(change, Change::Set(_)));
        replaced.into_iter().chain([change.node()]).for_each(|node| report.secrets.note(node));
        let shown = old.filter(|_| report.explains()).cloned();
        self.bench
            .grow(change.node().size(), replaced.map_or(0, Node::size))
            .map_err(|limit| blame(limit.into()))?;

        let place = seeded.as_ref().unwrap_or(place);
        self.edit(std::slice::from_ref(place), |root| {
            let field =
                place.make(root).ok_or_else(|| Diagnostic::error("the field cannot be reached"))?;
            match change {
                Change::Set(node) => field.assign(node),
                Change::Merge(node) => merge::merge(field, &node),
                Change::Append(run) => merge::append(field, run.as_list().unwrap_or_default()),
            }
            Ok(())
        })?;
        if self.bench.report.explains() {
            self.explain(place, shown, place.get(&self.resource.root).cloned());
        }
        Ok(true)
    }

    pub(super) fn remove(&mut self, mut places: Vec<Place>) -> Result<()> {
        places.retain(|place| {
            let Some(old) = place.get(&self.resource.root).cloned() else { return false };
            self.bench.report.secrets.note(&old);
            self.explain(place, Some(old), None);
            true
        });
        self.edit(&places, |root| {
            path::remove_all(root, &places);
            Ok(())
        })
    }

    fn edit(
        &mut self,
        places: &[Place],
        change: impl FnOnce(&mut Node) -> Result<()>,
    ) -> Result<()> {
        self.bench.has_open_strings |= places.iter().any(|place| place.inner().is_some());
        // Deeper down, an edit can neither remove a name nor replace the annotations.
        let endangers = |place: &Place| {
            place.steps.len() <= 2
                && matches!(
                    place.steps.first().and_then(Step::key),
                    Some("apiVersion" | "kind" | "metadata")
                )
        };
        let resource = &mut *self.resource;
        let before = places.iter().any(endangers).then(|| resource.root.clone());
        let mut edited = change(&mut resource.root);
        if let Some(before) = before {
            edited = edited
                .and_then(|()| resource.check_identity(&before))
                .and_then(|()| bookkeeping::restore(&before, &mut resource.root));
            resource.mark_secrets();
            // The error has to name the resource.
            if edited.is_err() {
                resource.root = before;
            }
        }
        edited.map_err(|fault| self.task.blame(fault, self.resource, places.first()))
    }

    fn explain(&mut self, place: &Place, old: Option<Node>, new: Option<Node>) {
        let (resource, origin, report) =
            (&*self.resource, self.task.origin, &mut self.bench.report);
        let [old, new] = [old, new].map(|node| bookkeeping::strip(&place.steps, node?));
        let field = || format!("{resource} {}", place.shown(&resource.root));
        if old == new {
            return report.explain(origin, || format!("{} is unchanged", field()), &[new.as_ref()]);
        }
        // A field that is given a secret probably held an older one.
        let old = old.map(|old| old.secret_if(new.as_ref().is_some_and(Node::holds_secret)));
        report.explain(origin, field, &[old.as_ref(), new.as_ref()]);
    }
}

/// The draft's place, with the schema's types in the elements that matchers create on the way.
fn typed_seeds(draft: &mut Draft<'_>, root_schema: &Schema) -> Result<Place> {
    let mut place = draft.place.clone();
    draft.schema = root_schema.clone();
    for step in &mut place.steps {
        draft.schema = draft.schema.step(step);
        if let Step::Seeded { seed, .. } = step {
            **seed = draft.seed(seed)?;
        }
    }
    Ok(place)
}
