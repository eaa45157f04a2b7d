//! `replicas`.

use super::target;
use crate::build::draft::Draft;
use crate::build::field_specs::{FieldSpec, places};
use crate::build::setter::Role;
use crate::krm::kustomization::field;
use crate::tree::{Node, ScalarType};

pub fn apply(draft: &mut Draft<'_>, entry: &Node, specs: &[&FieldSpec]) {
    let (name, line) = (field(entry, "name"), field(entry, "count").unwrap_or(entry));
    // Argo CD also takes the count as a string.
    let count = Node::scalar(ScalarType::Int, line.text().unwrap_or("0"));
    let mut positions = target::named(draft, name.and_then(Node::text).unwrap_or_default());
    positions.retain(|&it| specs.iter().any(|spec| spec.is_for(&draft.resources[it].root)));
    if positions.is_empty() && draft.build.has_unseen {
        // The entry does not tell its kind, and nearly every one is for a Deployment.
        let workload = Node::map([("kind", Node::string("Deployment"))].into_iter().collect());
        positions.extend(draft.begin(target::outline(entry, &workload), entry, true));
    } else if positions.is_empty() {
        draft.fail(entry, "an entry of `replicas` that names no workload");
    }
    for position in positions {
        draft.edit(position, |built| built.tie(name, "name"));
        for place in places(specs.iter().copied(), &draft.resources[position].root) {
            draft.write(position, &place, count.clone(), line, Role::Setting);
        }
    }
}
