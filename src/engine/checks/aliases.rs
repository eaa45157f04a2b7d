//! What an alias may not change unasked: a workload's selector, which the API server holds fixed,
//! or without a note an image that the path did not choose.

use super::proposal::{Memory, Proposal};
use crate::diagnostic::{Diagnostic, Result};
use crate::images;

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
    let is_of_image = change.place.last_key().is_some_and(|key| images::PARTS.contains(&key));
    Ok((is_of_image && images::paths::within(task.path).is_some()).then(|| {
        Diagnostic::note("this image shares an anchor with the chosen one, and changes too")
            .help("set `followAliases: false` to keep it as it is, or `followAliases: true` if that is meant")
    }))
}
