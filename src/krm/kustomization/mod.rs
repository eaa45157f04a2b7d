//! What a kustomization says about the files around it.

mod files;
mod layout;
mod patch;
mod patches;

pub use files::{env_files, manifests};
pub use layout::{Include, Layout};
pub use patches::{is_in_patch, is_inline_patch, subject};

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
