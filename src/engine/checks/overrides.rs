//! Notes an edit that will not be rendered, because a patch that the rules left alone sets the field too.

use super::proposal::{Memory, Proposal};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::engine::report::Report;
use crate::engine::task::Task;
use crate::krm::Resource;
use crate::krm::kustomization::Layout;
use crate::path::Place;
use crate::tree::Node;

/// An edited field, and the place where the patch of some number set it when the run began.
pub struct Rivalry<'a> {
    task: Task<'a>,
    field: Place,
    patch: (usize, Place),
}

/// A default is meant to be overridden, and who chooses a file knows that there are others.
pub fn watch<'a>(
    proposal: &Proposal<'_, 'a>,
    memory: &mut Memory<'a>,
) -> Result<Option<Diagnostic>> {
    let Proposal { task, resource, layout, schema, change, old } = proposal;
    let patches = layout.patches_for(task.position, resource);
    let is_meant = || !task.target.overwrites || task.target.select.chooses_files();
    if patches.is_empty() || change.node() == *old || is_meant() {
        return Ok(None);
    }
    for (number, patch) in patches {
        let new = change.node().cloned().unwrap_or_else(Node::null);
        let place = patch.overrides(&resource.root, schema, &change.place.steps, &new);
        let rivalry =
            |place| Rivalry { task: **task, field: change.place.clone(), patch: (number, place) };
        memory.rivalries.extend(place.map(rivalry));
    }
    Ok(None)
}

pub fn note(memory: &Memory<'_>, resources: &[Resource<'_>], layout: &Layout, report: &mut Report) {
    for Rivalry { task, field, patch: (number, place) } in &memory.rivalries {
        let patch = &layout.patches[*number];
        let holder = &resources[patch.position];
        if patch.still_has(place, holder) {
            let note = Diagnostic::note(message!(
                "a patch in {} sets this too, and was not edited",
                holder.file()
            ))
            .help(
                "edit the patch as well; to mean one file, name it alone or choose it with `file`",
            );
            report.add(note, |it| task.blame(it, &resources[task.position], Some(field)));
        }
    }
}
