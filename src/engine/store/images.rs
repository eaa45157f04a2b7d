//! Makes the further changes that an edit of images needs in order to render as it was meant.

use std::collections::BTreeSet;

use super::resources::Store;
use crate::diagnostic::Result;
use crate::engine::task::Task;
use crate::images::{self, Spot};
use crate::path::{Change, Path, Place};

impl<'a> Store<'a> {
    /// The resources that may have an image of this name, if an index can tell.
    pub fn with_image(&mut self, name: &str) -> Option<BTreeSet<usize>> {
        self.images.candidates(&self.resources, name)
    }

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
        // An image is counted once: as a named build gives it, or else as a document spells it.
        let is_counted = if self.has_named_builds {
            !resource.is_in_builds
        } else {
            resource.provenance.is_none()
        };
        if is_counted {
            self.digests.follow(task.position, resource, changes);
        }
        Ok(())
    }

    /// `@images` gives each image that it chooses a change of its own, so none follows an anchor unasked.
    pub(super) fn spare_other_images(&self, task: &Task<'_>, changes: &mut Vec<Change>) {
        if task.target.follows_aliases.is_none() && images::paths::within(task.path).is_some() {
            changes.retain(|it| !images::is_part(&self[task.position].root, &it.place));
        }
    }
}
