//! A Flux Kustomization.

use super::rewrite;
use crate::build::files::Files;
use crate::build::recipe::Recipe;
use crate::build::setter::Setters;
use crate::build::steps::images::ImageEntry;
use crate::krm::kustomization::{elements, field};
use crate::tree::{Map, Node};

pub const GROUP: &str = "kustomize.toolkit.fluxcd.io/";
const SCALARS: [(&str, &str); 3] =
    [("targetNamespace", "namespace"), ("namePrefix", "namePrefix"), ("nameSuffix", "nameSuffix")];
const LISTS: [&str; 4] = ["patches", "components", "patchesStrategicMerge", "patchesJson6902"];

pub fn is_root(root: &Node) -> bool {
    root.text_of("kind") == Some("Kustomization")
        && root.text_of("apiVersion").is_some_and(|it| it.starts_with(GROUP))
}

pub fn recipe(files: &Files<'_>, setters: &Setters, root: &Node) -> Option<Recipe> {
    let spec = root.get("spec")?;
    let mut keys = SCALARS.map(|it| it.0).into_iter().chain(LISTS).chain(["images"]);
    let is_rewritten = keys.any(|key| spec.get(key).is_some());
    let path = spec.get("path").unwrap_or(spec);
    // An artifact may be made of this repository, but its top is seldom ours, and every source has one.
    let is_artifact = spec
        .get("sourceRef")
        .and_then(|it| it.text_of("kind"))
        .is_some_and(|it| it != "GitRepository");
    let mut recipe =
        match is_artifact && path.text().is_none_or(|it| it.trim_matches(['.', '/']).is_empty()) {
            true => rewrite::elsewhere(setters, path)?,
            false => rewrite::recipe(files, setters, path, true, is_rewritten)?,
        };
    let root = &mut recipe.root;
    SCALARS.into_iter().for_each(|(own, key)| rewrite::set(root, key, spec.get(own)));
    LISTS.into_iter().for_each(|key| rewrite::append(root, key, elements(spec, key)));
    rewrite::merge_by_name(
        root,
        "images",
        elements(spec, "images"),
        |it| ImageEntry::read(it).name.into(),
        merged_entry,
    );
    if let Some(common) = spec.get("commonMetadata") {
        rewrite::append(root, "transformers", &common_metadata(common));
    }
    Some(recipe)
}

/// Flux's entry keeps the other's `newName`, and its tag and digest, unless it has its own.
fn merged_entry(old: &Node, new: &Node) -> Node {
    let (gives, mut merged) = (ImageEntry::read(new).gives, new.clone());
    let kept = [
        ("newName", gives.name.is_empty()),
        ("newTag", !gives.has_version()),
        ("digest", !gives.has_version()),
    ];
    for (key, _) in kept.into_iter().filter(|(_, is_kept)| *is_kept) {
        rewrite::set(&mut merged, key, field(old, key));
    }
    merged
}

/// Flux sets these on each resource's own metadata after the build, which is what a last transformer does.
fn common_metadata(common: &Node) -> Vec<Node> {
    let config = |(kind, key): (&str, &'static str)| {
        let spec = [("path", format!("metadata/{key}")), ("create", "true".to_owned())];
        let spec = Node::map(spec.into_iter().map(|(key, it)| (key, Node::string(it))).collect());
        Some(Node::map(Map::from_iter([
            ("apiVersion", Node::string("builtin")),
            ("kind", Node::string(kind)),
            (key, common.get(key)?.clone()),
            ("fieldSpecs", Node::list([spec])),
        ])))
    };
    [("LabelTransformer", "labels"), ("AnnotationsTransformer", "annotations")]
        .into_iter()
        .filter_map(config)
        .collect()
}
