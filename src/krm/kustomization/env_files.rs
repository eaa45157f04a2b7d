//! The env files that a kustomization's generators read.

use crate::tree::{Map, Node};

/// Their paths, as the kustomization at `root` spells them.
pub fn env_files(root: &Node) -> impl Iterator<Item = &str> {
    let generators =
        fields(root, ["configMapGenerator", "secretGenerator"]).flat_map(Node::children);
    let lists = generators.flat_map(|generator| fields(generator, ["envs", "env"]));
    lists
        .flat_map(|list| list.as_list().unwrap_or(std::slice::from_ref(list)))
        .filter_map(Node::text)
}

/// kustomize takes a key in any letter case.
fn fields<'n>(node: &'n Node, keys: [&'static str; 2]) -> impl Iterator<Item = &'n Node> {
    let is_wanted = move |key: &str| keys.iter().any(|wanted| wanted.eq_ignore_ascii_case(key));
    let entries = node.as_map().into_iter().flat_map(Map::iter);
    entries.filter(move |(key, _)| is_wanted(key)).map(|(_, value)| value)
}
