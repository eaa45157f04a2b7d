//! Warns of a label value that Kubernetes rejects.

use super::proposal::{Memory, Proposal};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::krm::Selectable;
use crate::krm::labels;
use crate::path::Step;
use crate::tree::Node;

pub fn check<'a>(proposal: &Proposal<'_, 'a>, _: &mut Memory<'a>) -> Result<Option<Diagnostic>> {
    let Proposal { resource, schema, change, old, .. } = proposal;
    let Some(new) = change.node().filter(|new| Some(*new) != *old) else { return Ok(None) };
    let is_label = |steps: &[Step]| {
        let map = &steps[..steps.len().saturating_sub(1)];
        let keys =
            [0, 1, 2].map(|up| map.iter().nth_back(up).and_then(Step::key).unwrap_or_default());
        match keys {
            ["labels", "metadata", "template"] => {
                !resource.kind().is_empty() && resource.is_held_to_schema()
            }
            ["labels" | "matchLabels" | "nodeSelector", ..] => {
                schema.at(&resource.root, map).has_label_keys()
            }
            ["selector", "spec", ""] => resource.kind() == "Service",
            ["commonLabels", "", ""] | ["pairs", "", "labels"] => resource.is_kustomization(),
            _ => false,
        }
    };
    // Most changes write one scalar that is no label, and need no walk.
    if new.is_scalar() && !is_label(&change.place.steps) {
        return Ok(None);
    }
    Ok(rejected(new, &mut change.place.steps.clone(), &is_label).map(|value| {
        Diagnostic::warning(message!("Kubernetes rejects {} as the value of a label", value)).help(
            "a value has up to 63 letters, digits and -_. and starts and ends with a letter or a digit; \
             `transforms` can replace the rest",
        )
    }))
}

fn rejected<'n>(
    node: &'n Node,
    steps: &mut Vec<Step>,
    is_label: &impl Fn(&[Step]) -> bool,
) -> Option<&'n Node> {
    if let Some(text) = node.text() {
        // A later tool may fill in a variable.
        let has_variable = ["$", "{{", "__", "<", "%"].iter().any(|sign| text.contains(sign));
        return (is_label(steps) && !has_variable && !labels::is_valid_value(text)).then_some(node);
    }
    Step::to_children(node).find_map(|(step, child)| {
        steps.push(step);
        let found = rejected(child, steps, is_label);
        steps.pop();
        found
    })
}
