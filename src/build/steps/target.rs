//! The resources that a step means: by a `target`, or by the name in a patch or a generator.

use crate::build::draft::Draft;
use crate::krm::kustomization::field;
use crate::krm::{IdTest, MetadataMap, OwnedName, Requirements, Selectable, Selector, name_in};
use crate::text::Pattern;
use crate::tree::Node;

fn text<'n>(map: &'n Node, key: &'n str) -> Option<&'n str> {
    field(map, key)?.text().filter(|it| !it.is_empty())
}

/// The resources that a `target` chooses. It gives nothing if a pattern or a selector in that is not valid.
pub fn chosen(draft: &mut Draft<'_>, target: &Node) -> Option<Vec<usize>> {
    let mut test = |key| match text(target, key) {
        Some(text) if Pattern::is_literal(text) => Some(Some(IdTest::Exact(text.to_owned()))),
        Some(text) => draft.patterns.anchored(text).ok().map(|it| Some(IdTest::Pattern(it))),
        None => Some(None),
    };
    let requirements =
        |key, map| text(target, key).map(|it| Requirements::parse(it, map)).transpose().ok();
    let namespace = test("namespace")?;
    let selector = Selector {
        group: test("group")?,
        version: test("version")?,
        kind: test("kind")?,
        name: test("name")?,
        labels: requirements("labelSelector", MetadataMap::Labels)?,
        annotations: requirements("annotationSelector", MetadataMap::Annotations)?,
        ..Selector::default()
    };
    let mut found = draft.select(&selector);
    // Of all the names that a resource has had, a target knows only the first and the last.
    found.retain(|&position| {
        let built = &draft.resources[position];
        let ends = || built.names.first().into_iter().chain(built.names.last());
        let passes =
            |test: &Option<IdTest>, text: &str| test.as_ref().is_none_or(|it| it.matches(text));
        let is_inside = |it: &OwnedName| {
            passes(
                &namespace,
                built.effective_namespace(&it.namespace).unwrap_or("_non_namespaceable_"),
            )
        };
        passes(&selector.kind, built.kind())
            && ends().any(|it| passes(&selector.name, &it.name))
            && (built.is_partial || ends().any(is_inside))
    });
    Some(found)
}

/// The resources that have or had the apiVersion, the kind, the name and the namespace of `root`.
pub fn namesakes(draft: &mut Draft<'_>, root: &Node) -> Vec<usize> {
    let [api_version, kind] =
        ["apiVersion", "kind"].map(|key| root.text_of(key).unwrap_or_default());
    let name = name_in(root).unwrap_or_default();
    let namespace = root.get("metadata").and_then(|it| it.text_of("namespace")).unwrap_or_default();
    let mut found = named(draft, name);
    found.retain(|&position| {
        let built = &draft.resources[position];
        let is_it = |it: &OwnedName| {
            let [own, wanted] = [&*it.namespace, namespace].map(|it| built.effective_namespace(it));
            it.kind == kind && it.name == name && own == wanted
        };
        built.api_version() == api_version && built.names.iter().any(is_it)
    });
    found
}

/// The resources that have or had this name.
pub fn named(draft: &mut Draft<'_>, name: &str) -> Vec<usize> {
    let mut found = draft
        .select(&Selector { name: Some(IdTest::Exact(name.to_owned())), ..Selector::default() });
    found.retain(|&it| draft.resources[it].names.iter().any(|it| it.name == name));
    found
}

/// As much of a resource as a `target` tells. What is a pattern there is left out.
pub fn outline(target: &Node, patch: &Node) -> Node {
    let literal = |key| text(target, key).filter(|it| Pattern::is_literal_but_for_dots(it));
    let kind = literal("kind").or(patch.text_of("kind"));
    let own_version = [literal("group"), literal("version").or(Some("v1"))].into_iter().flatten();
    let api_version = match patch.text_of("apiVersion").filter(|_| patch.text_of("kind") == kind) {
        Some(stated) => stated.to_owned(),
        None if literal("group").is_none() && is_of_apps(kind) => "apps/v1".to_owned(),
        None => Vec::from_iter(own_version).join("/"),
    };
    let strings = |pairs: [(&'static str, Option<&str>); 2]| {
        Vec::from_iter(pairs.into_iter().filter_map(|(key, text)| Some((key, Node::string(text?)))))
    };
    let metadata = strings([("name", literal("name")), ("namespace", literal("namespace"))]);
    let ids = strings([("apiVersion", kind.and(Some(&api_version))), ("kind", kind)]);
    Node::map(
        ids.into_iter().chain([("metadata", Node::map(metadata.into_iter().collect()))]).collect(),
    )
}

/// A target seldom gives the group of a workload, and without that its fields would have no types.
fn is_of_apps(kind: Option<&str>) -> bool {
    matches!(kind, Some("Deployment" | "StatefulSet" | "DaemonSet" | "ReplicaSet"))
}
