//! Makes the further changes that an edit of images needs in order to render as it was meant.

use super::resources::Store;
use crate::diagnostic::{Result, Severity};
use crate::engine::report::Report;
use crate::engine::task::Task;
use crate::images::{self, Spot};
use crate::path::{Change, Path, Place};

impl<'a> Store<'a> {
    /// Whether `path` could have meant the field at `place`, which it could not edit.
    pub fn could_mean(&mut self, path: &Path, position: usize, place: &Place) -> bool {
        let resource = &self.resources[position];
        let name = images::paths::within(path).and(path.chosen_name());
        let (root, steps, digests) = (&resource.root, &place.steps, &self.digests);
        name.zip(place.get(root)).is_none_or(|(name, node)| {
            self.namesakes.concern(
                &self.resources,
                &Spot { resource, root, steps, node, digests },
                name,
            )
        })
    }

    pub(super) fn fit_images(&self, task: &Task<'_>, changes: &mut Vec<Change>) -> Result<()> {
        let resource = &self[task.position];
        // Only the changes that come from a view, or from an edit of part of a text, keep text.
        for change in changes.iter_mut().filter(|it| it.keeps_text) {
            images::fit(&self.resources, resource, change)
                .map_err(|fault| task.blame(fault, resource, Some(&change.place)))?;
        }
        if !task.target.is_lenient {
            let stale = self.digests.stale(&resource.root, changes);
            changes.extend(stale.map_err(|fault| task.blame(fault, resource, None))?);
        }
        self.digests.follow(task.position, resource, changes);
        Ok(())
    }

    /// `@images` gives each image that it chooses a change of its own, so none follows an anchor unasked.
    pub(super) fn spare_other_images(&self, task: &Task<'_>, changes: &mut Vec<Change>) {
        if task.target.follows_aliases.is_none() && images::paths::within(task.path).is_some() {
            changes.retain(|it| !images::is_part(&self[task.position].root, &it.place));
        }
    }

    pub(super) fn remember(&mut self, task: &Task<'a>, changes: &[Change]) {
        let is_by_search = images::paths::within(task.path).is_some();
        if is_by_search {
            self.image_edits.entry(task.position).or_insert(*task);
        } else if changes.iter().any(images::is_touched_by) {
            self.image_edits.insert(task.position, *task);
        }
    }

    pub(super) fn keep_image_entries_tied(&mut self, report: &mut Report) -> Result<()> {
        let edits = std::mem::take(&mut self.image_edits);
        if edits.is_empty() {
            return Ok(());
        }
        let is_by_search = |position| {
            edits.get(&position).is_some_and(|task| images::paths::within(task.path).is_some())
        };
        for it in images::consequences(&self.resources, &self.layout, is_by_search) {
            let Some(task) = edits.get(&it.cause) else { continue };
            if let Some(remark) = it.remark {
                let remark = task.origin.blame(self[it.cause].mention(remark, String::new()));
                let is_error = remark.severity() == Severity::Error;
                report.add(if is_error { task.refuse(remark)? } else { remark }, |it| it);
            }
            self.commit(&Task { position: it.position, ..*task }, it.changes, report)?;
        }
        Ok(())
    }
}
