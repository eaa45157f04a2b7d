//! `namespace`.

use crate::build::draft::Draft;
use crate::build::field_specs::{FieldSpec, places};
use crate::build::scope::is_cluster_scoped;
use crate::build::setter::Role;
use crate::krm::Selectable;
use crate::krm::kustomization::field;
use crate::path::{Place, Step};
use crate::tree::Node;

/// `options` is the config of a NamespaceTransformer.
pub fn apply(draft: &mut Draft<'_>, line: &Node, specs: &[&FieldSpec], options: &Node) {
    let option = |key| field(options, key).and_then(Node::text).unwrap_or_default();
    for position in draft.positions() {
        let built = &draft.resources[position];
        let (root, is_binding) =
            (built.root.clone(), matches!(built.kind(), "RoleBinding" | "ClusterRoleBinding"));
        let counts = |spec: &&FieldSpec| {
            !(spec.is_at(["metadata", "namespace"])
                || (spec.is_at(["metadata", "name"]) && built.api_version() != "v1")
                || (spec.is_at(["subjects", "namespace"]) && is_binding))
        };
        let mut fields = places(specs.iter().copied().filter(counts), &root);
        if !is_cluster_scoped(built.api_version(), built.kind()) {
            fields.push(Place::default().child("metadata").child("namespace"));
        }
        let subjects =
            root.get("subjects").filter(|_| is_binding).into_iter().flat_map(Node::children);
        for (index, subject) in subjects.enumerate() {
            let is_meant = match option("setRoleBindingSubjects") {
                "none" => false,
                "allServiceAccounts" => subject.text_of("kind") == Some("ServiceAccount"),
                _ => subject.text_of("name") == Some("default"),
            };
            let place =
                || Place::default().child("subjects").then(Step::Index(index)).child("namespace");
            fields.extend(is_meant.then(place));
        }
        let is_set =
            |place: &Place| place.get(&root).and_then(Node::text).is_some_and(|it| !it.is_empty());
        for place in fields.iter().filter(|it| option("unsetOnly") != "true" || !is_set(it)) {
            draft.write(position, place, line.clone(), line, Role::Pair);
        }
    }
}
