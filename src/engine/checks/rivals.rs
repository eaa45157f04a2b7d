//! Refuses a resource that is left with two of what Kubernetes allows once.
//!
//! One rule may add the first and a later one remove the second, so this waits for all of them.

use super::proposal::{Memory, Proposal};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::report::Report;
use crate::krm::Resource;
use crate::krm::rivals::{alternatives, clash, rivals};
use crate::tree::Node;

/// Remembers the resource, if the change may leave it with such a pair.
pub fn watch<'a>(
    proposal: &Proposal<'_, 'a>,
    memory: &mut Memory<'a>,
) -> Result<Option<Diagnostic>> {
    let Proposal { task, resource, change, old, .. } = proposal;
    let is_in = |key| change.place.steps.iter().any(|step| step.key() == Some(key));
    let is_lone_value = || {
        let variable = change.place.nodes(&resource.root).nth(change.place.parent().len());
        change.place.last_key() == Some("value")
            && variable.is_some_and(|it| it.get("valueFrom").is_none())
    };
    let is_new_handler = || {
        let has_alternatives = |end| !alternatives(&change.place.steps[..end]).is_empty();
        old.is_none() && (1..change.place.steps.len()).any(has_alternatives)
    };
    let may_clash = |new: &Node| {
        !new.is_scalar() || (is_in("env") && !is_lone_value()) || is_in("ports") || is_new_handler()
    };
    if change.node().is_some_and(may_clash) {
        memory.with_new_rivals.insert(task.position, **task);
    }
    Ok(None)
}

pub fn check(memory: &Memory<'_>, resources: &[Resource<'_>], report: &mut Report) -> Result<()> {
    for (&position, task) in &memory.with_new_rivals {
        let resource = &resources[position];
        for (place, fault) in rivals(resource) {
            // What was so before any rule ran is not ours to report.
            let was_so = |old: &Node| {
                let is_kept = |key: &&str| {
                    old.get(key) == place.get(&resource.root).and_then(|it| it.get(key))
                };
                clash(resource, old, &place.steps).is_some()
                    && ["value", "valueFrom"].iter().all(is_kept)
            };
            if !place.get(resource.original).is_some_and(was_so) {
                let field = place.spell(&resource.root);
                let fault = resource.blame(fault.context(resource), field, &place);
                report.add(task.refuse(task.origin.blame(fault))?, |it| it);
            }
        }
    }
    Ok(())
}
