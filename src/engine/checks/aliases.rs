//! An alias may not change a workload's selector unasked, since the API server holds that fixed.

use super::proposal::{Memory, Proposal};
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::Selectable;

const WORKLOADS: [&str; 5] = ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job"];

pub fn check<'a>(proposal: &Proposal<'_, 'a>, _: &mut Memory<'a>) -> Result<Option<Diagnostic>> {
    let Proposal { task, resource, change, .. } = proposal;
    if !task.is_for_aliases || task.target.follows_aliases.is_some() {
        return Ok(None);
    }
    let is_workload = WORKLOADS.contains(&resource.kind());
    let mut way = change.place.nodes(&resource.root).zip(&change.place.steps).enumerate();
    if way.any(|(depth, (parent, step))| {
        step.key() == Some("selector")
            && ((is_workload && depth == 1) || parent.get("template").is_some())
    }) {
        return Err(Diagnostic::error(
            "this would change the selector, which a running workload cannot",
        )
        .help(
            "set `followAliases: false` to keep it as it is, or `followAliases: true` to change it",
        ));
    }
    Ok(None)
}
