//! Refuses an env variable that is left with both `value` and `valueFrom`, which Kubernetes rejects.
//!
//! One rule may add the first and a later one remove the second, so this waits for all of them.

use super::proposal::{Memory, Proposal};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::engine::report::Report;
use crate::krm::Resource;
use crate::path::{Place, Step};
use crate::tree::Node;

/// Remembers the resource, if the change may leave an env variable with both.
pub fn watch<'a>(
    proposal: &Proposal<'_, 'a>,
    memory: &mut Memory<'a>,
) -> Result<Option<Diagnostic>> {
    let Proposal { task, resource, change, .. } = proposal;
    let is_in_env = || change.place.steps.iter().any(|step| step.key() == Some("env"));
    let is_lone_value = || {
        let variable = change.place.nodes(&resource.root).nth(change.place.parent().len());
        change.place.last_key() == Some("value")
            && variable.is_some_and(|it| it.get("valueFrom").is_none())
    };
    if change.node().is_some_and(|new| !new.is_scalar() || (is_in_env() && !is_lone_value())) {
        memory.with_edited_env.insert(task.position, **task);
    }
    Ok(None)
}

pub fn check_two_values(
    memory: &Memory<'_>,
    resources: &[Resource<'_>],
    report: &mut Report,
) -> Result<()> {
    for (&position, task) in &memory.with_edited_env {
        let (resource, mut found) = (&resources[position], Vec::new());
        gather(&resource.root, &mut Vec::new(), &mut found);
        for place in found {
            let Some(variable) = place.get(&resource.root) else { continue };
            // What was so before any rule ran is not ours to report.
            let is_as_it_was = |old: &Node| {
                ["value", "valueFrom"].iter().all(|key| old.get(key) == variable.get(key))
            };
            if place.get(resource.original).is_some_and(is_as_it_was) {
                continue;
            }
            let name = variable.get("name").cloned().unwrap_or_default();
            let fault = message!(
                "{}: the env variable {} has both `value` and `valueFrom`",
                resource,
                name
            );
            let fault = Diagnostic::error(fault).help(
                "delete one of them with a rule or a null in the merge, or set `overwrite: false` to keep the one that is there",
            );
            let fault = resource.blame(fault, place.spell(&resource.root), &place);
            report.add(task.refuse(task.origin.blame(fault))?, |it| it);
        }
    }
    Ok(())
}

fn gather(node: &Node, steps: &mut Vec<Step>, found: &mut Vec<Place>) {
    if !node.holds(&has_two_values) {
        return;
    } else if has_two_values(node) && steps.iter().rev().nth(1).and_then(Step::key) == Some("env") {
        found.push(Place::at(steps));
    }
    for (step, child) in Step::to_children(node) {
        steps.push(step);
        gather(child, steps, found);
        steps.pop();
    }
}

/// An empty `value` is the same as none to Kubernetes.
fn has_two_values(node: &Node) -> bool {
    node.get("valueFrom").is_some_and(|it| !it.is_null())
        && node.text_of("value").is_some_and(|text| !text.is_empty())
}
