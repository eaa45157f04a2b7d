//! Keeps a resource from slipping out of a patch that chooses it by its name, labels or annotations.
//!
//! A later rule may edit the patch's `target` to match, so this waits for all of them.

use super::proposal::{Memory, Proposal};
use crate::diagnostic::{Diagnostic, Result, Severity, message};
use crate::engine::report::Report;
use crate::krm::Resource;
use crate::krm::Selectable;
use crate::krm::kustomization::Layout;
use crate::path::{Place, Step};

pub fn watch<'a>(
    proposal: &Proposal<'_, 'a>,
    memory: &mut Memory<'a>,
) -> Result<Option<Diagnostic>> {
    let Proposal { task, layout, change, .. } = proposal;
    if !layout.patches.is_empty()
        && change.place.steps.first().and_then(Step::key) == Some("metadata")
    {
        memory.with_edited_metadata.insert(task.position, **task);
    }
    Ok(None)
}

/// A new value may be meant to take a resource out of a patch, but a renamed key is not.
pub fn check(
    memory: &Memory<'_>,
    resources: &[Resource<'_>],
    layout: &Layout,
    report: &mut Report,
) -> Result<()> {
    for (&position, task) in &memory.with_edited_metadata {
        let resource = &resources[position];
        for (_, patch) in layout.patches_for(position, resource) {
            let is_lost = || patch.now(resources).is_some_and(|it| !it.is_for(&resource.root));
            if patch.is_for(resource.original) && is_lost() {
                let fault = message!(
                    "{}: a patch in {} would no longer apply to it",
                    resource,
                    resources[patch.position].file()
                );
                let fault = Diagnostic::error(fault)
                    .help("edit the patch's `target` to match, first or in the same run");
                let fault =
                    task.origin.blame(resource.blame(fault, "metadata".into(), &Place::default()));
                report.add(
                    if task.is_for_keys {
                        task.refuse(fault)?
                    } else {
                        fault.with_severity(Severity::Note)
                    },
                    |it| it,
                );
            }
        }
    }
    Ok(())
}
