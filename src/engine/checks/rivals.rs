//! Refuses a container that is left with two of what Kubernetes allows once: `value` and `valueFrom`,
//! a probe's handlers, the sources of a `valueFrom`, or ports of one name.
//!
//! One rule may add the first and a later one remove the second, so this waits for all of them.

use foldhash::HashSet;

use super::proposal::{Memory, Proposal};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::engine::report::Report;
use crate::krm::Selectable;
use crate::krm::{Resource, Schema};
use crate::path::{CONTAINER_LISTS, Place, Step};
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
        let (resource, mut found) = (&resources[position], Vec::new());
        gather(resource, &resource.root, &mut Vec::new(), &mut found);
        for (place, fault) in found {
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

fn gather(
    resource: &Resource<'_>,
    node: &Node,
    steps: &mut Vec<Step>,
    found: &mut Vec<(Place, Diagnostic)>,
) {
    found.extend(clash(resource, node, steps).map(|fault| (Place::at(steps), fault)));
    for (step, child) in Step::to_children(node).filter(|(_, it)| !it.is_scalar()) {
        steps.push(step);
        gather(resource, child, steps, found);
        steps.pop();
    }
}

/// An error, if the node at `steps` has such a pair.
fn clash(resource: &Resource<'_>, node: &Node, steps: &[Step]) -> Option<Diagnostic> {
    const HELP: &str = "delete one of them with a rule or a null in the merge, or set `overwrite: false` to keep the one that is there";
    let key = |up: usize| steps.iter().rev().nth(up).and_then(Step::key);
    let has = |key: &str| node.get(key).is_some_and(|it| !it.is_null());
    // A chart may choose among the handlers in its values, so only those of a container count.
    let is_in_container = |up| key(up).is_some_and(|it| CONTAINER_LISTS.contains(&it));
    if key(1) == Some("env") {
        // An empty `value` is the same as none to Kubernetes.
        node.text_of("value").filter(|text| !text.is_empty() && has("valueFrom"))?;
        let name = node.get("name").cloned().unwrap_or_default();
        let fault = message!("the env variable {} has both `value` and `valueFrom`", name);
        Some(Diagnostic::error(fault).help(HELP))
    } else if key(0) == Some("ports") {
        let is_of_service =
            steps.len() == 2 && (resource.api_version(), resource.kind()) == ("v1", "Service");
        let ports = node.as_list().filter(|_| is_in_container(2) || is_of_service)?;
        let mut seen = HashSet::default();
        let mut names = ports.iter().filter_map(|it| it.get("name"));
        let name =
            names.find(|it| it.text().is_some_and(|it| !it.is_empty() && !seen.insert(it)))?;
        let fault = Diagnostic::error(message!("two ports are named {}", name));
        Some(fault.help("give each a name of its own, or write ports.[name=...] to change one"))
    } else {
        let mut present = alternatives(steps).iter().filter(|key| has(key));
        let (first, second) = (present.next()?, present.next()?);
        let fault = format!("`{}` has both `{first}` and `{second}`", key(0)?);
        (2..=4).any(is_in_container).then(|| Diagnostic::error(fault).help(HELP))
    }
}

fn alternatives(steps: &[Step]) -> &'static [&'static str] {
    Schema::default().alternatives(steps)
}
