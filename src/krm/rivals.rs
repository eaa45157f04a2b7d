//! Finds two of what Kubernetes allows once: `value` and `valueFrom`, a probe's handlers, the sources of a
//! `valueFrom`, or ports of one name.

use foldhash::HashSet;

use super::identity::Selectable;
use super::schema::Schema;
use crate::diagnostic::{Diagnostic, message};
use crate::path::{CONTAINER_LISTS, Place, Step};
use crate::tree::Node;

/// Each map or list that has such a pair, with an error that names it.
pub fn rivals(resource: &impl Selectable) -> Vec<(Place, Diagnostic)> {
    let mut found = Vec::new();
    gather(resource, resource.root(), &mut Vec::new(), &mut found);
    found
}

fn gather(
    resource: &impl Selectable,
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
pub fn clash(resource: &impl Selectable, node: &Node, steps: &[Step]) -> Option<Diagnostic> {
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

pub fn alternatives(steps: &[Step]) -> &'static [&'static str] {
    Schema::default().alternatives(steps)
}
