//! The keys of a kustomization, which kustomize takes in any letter case.

use crate::tree::{Map, Node};

/// The names under which kustomize looks for the kustomization of a directory.
pub const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// Whether a file of this name, or at this path, is the kustomization of its directory.
pub fn is_kustomization_file(name: &str) -> bool {
    name.rsplit('/').next().is_some_and(|name| FILE_NAMES.contains(&name))
}

/// `key` as `map` spells it.
pub fn spelling<'n>(map: &'n Node, key: &'n str) -> &'n str {
    let mut keys = map.as_map().into_iter().flat_map(Map::keys);
    keys.find(|it| it.eq_ignore_ascii_case(key)).unwrap_or(key)
}

pub fn field<'n>(map: &'n Node, key: &'n str) -> Option<&'n Node> {
    map.get(spelling(map, key))
}

/// The elements of the list under `key`.
pub fn elements<'n>(map: &'n Node, key: &'n str) -> &'n [Node] {
    field(map, key).and_then(Node::as_list).unwrap_or_default()
}
