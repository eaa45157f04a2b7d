//! The paths in a kustomization, and where they lead.

use super::keys::{elements, field};
use super::patch_lists;
use crate::tree::Node;

/// The names under which kustomize looks for the kustomization of a directory.
pub const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// Whether a file of this name, or at this path, is the kustomization of its directory.
pub fn is_kustomization_file(name: &str) -> bool {
    name.rsplit('/').next().is_some_and(|name| FILE_NAMES.contains(&name))
}

/// Where `path` leads from `directory`, without a look at the disk. Both have `/` between their
/// names. The result has no `.`, and `..` only at its start, and is empty for the starting point.
pub fn join(directory: &str, path: &str) -> String {
    let directory = if path.starts_with('/') { "/" } else { directory };
    let root = if directory.starts_with('/') { "/" } else { "" };
    let mut names = Vec::new();
    for name in directory.split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|last| *last != "..") => drop(names.pop()),
            ".." if !root.is_empty() => {}
            name => names.push(name),
        }
    }
    [root, &names.join("/")].concat()
}

/// The files that it reads as YAML, and the directories that it includes.
pub fn manifests(root: &Node) -> impl Iterator<Item = &str> {
    let lists = ["resources", "bases", "components", "transformers"].map(|key| elements(root, key));
    let paths = lists.into_iter().flatten().filter_map(Node::text);
    paths.chain(patch_lists::listed(root).filter_map(|patch| patch.file))
}

/// The files that it lists as patches, each with its entry.
pub fn patch_files(root: &Node) -> impl Iterator<Item = (&str, &Node)> {
    patch_lists::listed(root).filter_map(|patch| Some((patch.file?, patch.entry)))
}

/// The configs of generators that it lists, each as a path or as the text itself.
pub fn generator_configs(root: &Node) -> impl Iterator<Item = &str> {
    elements(root, "generators").iter().filter_map(Node::text)
}

/// The generators under `key` of a kustomization, or else the config of the built-in of that name.
fn generators<'n>(root: &'n Node, key: &'n str) -> &'n [Node] {
    match root.text_of("kind").is_some_and(|kind| kind.eq_ignore_ascii_case(key)) {
        true => std::slice::from_ref(root),
        false => elements(root, key),
    }
}

/// The env files that its generators read.
pub fn env_files(root: &Node) -> impl Iterator<Item = &str> {
    let all = ["configMapGenerator", "secretGenerator"].map(|key| generators(root, key));
    all.into_iter().flatten().flat_map(envs)
}

/// The files from which it generates Secrets.
pub fn secret_files(root: &Node) -> impl Iterator<Item = &str> {
    generators(root, "secretGenerator").iter().flat_map(|generator| {
        let files = elements(generator, "files").iter().filter_map(Node::text);
        // An entry may start with the key that the file gets, as in `key=path`.
        files.filter_map(|entry| entry.rsplit('=').next()).chain(envs(generator))
    })
}

fn envs(generator: &Node) -> impl Iterator<Item = &str> {
    elements(generator, "envs").iter().chain(field(generator, "env")).filter_map(Node::text)
}

#[cfg(test)]
mod tests {
    use super::join;

    #[test]
    fn a_joined_path_is_as_short_as_it_can_be() {
        for (directory, path, joined) in [
            ("a/b", "./c//d", "a/b/c/d"),
            ("a/b", "../c", "a/c"),
            ("", "a/..", ""),
            ("a", "../../../b", "../../b"),
            ("/a", "../../b", "/b"),
            ("a", "/b/.", "/b"),
        ] {
            assert_eq!(join(directory, path), joined);
        }
    }
}
