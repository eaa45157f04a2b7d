//! The paths in a kustomization, as it spells them.

use super::patches;
use crate::tree::{Map, Node};

/// The files that it reads as YAML, and the directories that it includes.
pub fn manifests(root: &Node) -> impl Iterator<Item = &str> {
    let lists = fields(root, ["resources", "bases", "components", "transformers"]);
    let paths = lists.flat_map(Node::children).filter_map(Node::text);
    paths.chain(patches::listed(root).filter_map(|patch| patch.file))
}

/// The env files that its generators read.
pub fn env_files(root: &Node) -> impl Iterator<Item = &str> {
    let generators =
        fields(root, ["configMapGenerator", "secretGenerator"]).flat_map(Node::children);
    let lists = generators.flat_map(|generator| fields(generator, ["envs", "env"]));
    lists
        .flat_map(|list| list.as_list().unwrap_or(std::slice::from_ref(list)))
        .filter_map(Node::text)
}

/// kustomize takes a key in any letter case.
fn fields<'n, const N: usize>(
    node: &'n Node,
    keys: [&'static str; N],
) -> impl Iterator<Item = &'n Node> {
    let is_wanted = move |key: &str| keys.iter().any(|wanted| wanted.eq_ignore_ascii_case(key));
    let entries = node.as_map().into_iter().flat_map(Map::iter);
    entries.filter(move |(key, _)| is_wanted(key)).map(|(_, value)| value)
}
