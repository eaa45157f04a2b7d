//! Notes an edit that will not be rendered, because a patch that the rules left alone sets the field too.

use super::proposal::{Memory, Overlap, Proposal};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::engine::report::Report;
use crate::krm::Resource;
use crate::krm::Selectable;
use crate::krm::kustomization::Layout;
use crate::tree::Node;

/// Remembers the patches that set this field too. A default, or an edit to a chosen file, needs no note.
pub fn watch<'a>(
    proposal: &Proposal<'_, 'a>,
    memory: &mut Memory<'a>,
) -> Result<Option<Diagnostic>> {
    let Proposal { task, resource, layout, schema, change, old } = proposal;
    // The name in a patch only tells what it is for.
    let is_name = || matches!(&change.place.steps[..], [map, key] if (map.key(), key.key()) == (Some("metadata"), Some("name")));
    let is_meant = || !task.target.overwrites || task.target.select.chooses_files();
    if layout.patches.is_empty() || change.node() == *old || is_meant() || is_name() {
        return Ok(None);
    }
    let new = change.node().cloned().unwrap_or_else(Node::null);
    let patches = layout.patches_for(task.position, resource);
    for (number, patch) in patches.into_iter().filter(|(_, it)| it.is_for(resource.original)) {
        let place = patch.overrides(&resource.root, schema, &change.place.steps, &new);
        let overlap =
            |place| Overlap { task: **task, field: change.place.clone(), patch: (number, place) };
        memory.overlaps.extend(place.map(overlap));
    }
    Ok(None)
}

pub fn note(memory: &Memory<'_>, resources: &[Resource<'_>], layout: &Layout, report: &mut Report) {
    for Overlap { task, field, patch: (number, place) } in &memory.overlaps {
        let patch = &layout.patches[*number];
        let holder = &resources[patch.position];
        if patch.now(resources).is_some_and(|now| place.get(&now.root) == place.get(&patch.root)) {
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
