//! Flux and Argo CD write their own settings into the kustomization at their `path`, and then build that.

use std::path::Path;
use std::sync::Arc;

use crate::build::files::{Files, Listed};
use crate::build::recipe::Recipe;
use crate::build::setter::{Role, Setters};
use crate::embedded::Format;
use crate::krm::STDIN;
use crate::krm::kustomization::{elements, field, spelling};
use crate::text::Limit;
use crate::tree::{Map, Node};

/// Where the stamped `path` of a resource in `file` leads. A pipe has no repository around it.
pub fn directory(files: &Files<'_>, file: &Path, path: &str) -> Option<Arc<Path>> {
    let found = files.find(&files.repository(file), path.trim_start_matches('/')).ok();
    match found.filter(|_| file != Path::new(STDIN))? {
        Listed::Directory(directory) => Some(directory),
        Listed::File(_) => None,
    }
}

/// The kustomization at `path`. Without one, it is made of the manifests there.
/// `is_rewritten` says whether settings will be written into it, so that it is not just a base.
pub fn recipe(
    files: &Files<'_>,
    setters: &Setters,
    path: &Node,
    descends: bool,
    is_rewritten: bool,
) -> Option<Recipe> {
    let holder = setters.of(path)?.document().clone();
    let line = |text: &str| setters.set(Node::string(text), path, Role::Implied, None);

    let Some(directory) = directory(files, &holder.path, path.text().unwrap_or(".")) else {
        return elsewhere(setters, path);
    };
    let own = files.kustomization(&directory);
    let written = own
        .as_ref()
        .filter(|_| is_rewritten)
        .and_then(|it| it.roots(Format::Yaml, setters).ok()?.first().cloned());
    let root = written.filter(|it| it.as_map().is_some()).unwrap_or_else(|| {
        let mut paths = Vec::from_iter(own.is_some().then(|| "./".to_owned()));
        if own.is_none() {
            scan(files, &directory, "", descends, &mut paths);
        }
        listing(paths.iter().map(|it| line(it)).collect())
    });
    Some(Recipe {
        root,
        stands_for: own.map(|_| Arc::clone(&directory)),
        directory,
        file: holder.name,
        unseen: None,
    })
}

/// The recipe for a `path` that is not in this repository.
pub fn elsewhere(setters: &Setters, path: &Node) -> Option<Recipe> {
    Some(Recipe {
        root: listing(Vec::new()),
        directory: Path::new("").into(),
        file: setters.of(path)?.document().name.clone(),
        stands_for: None,
        unseen: Some(path.clone()),
    })
}

fn listing(lines: Vec<Node>) -> Node {
    Node::map(Map::from_iter([("resources", Node::list(lines))]))
}

fn scan(
    files: &Files<'_>,
    directory: &Path,
    prefix: &str,
    descends: bool,
    paths: &mut Vec<String>,
) {
    for name in files.names_in(directory).into_iter().filter(|it| !it.starts_with('.')) {
        let path = format!("{prefix}{name}");
        match files.locate(directory, &name) {
            Some((_, false)) if name.ends_with(".yaml") || name.ends_with(".yml") => {
                paths.push(path)
            }
            // A link may lead back up.
            Some((below, true)) if descends && below == directory.join(&name) => {
                match files.kustomization(&below) {
                    Some(_) => paths.push(path),
                    None if Limit::Depth.check(prefix.matches('/').count()).is_ok() => {
                        scan(files, &below, &format!("{path}/"), descends, paths);
                    }
                    None => {}
                }
            }
            _ => {}
        }
    }
}

/// Gives the kustomization `root` this value under `key`, if there is one.
pub fn set(root: &mut Node, key: &str, value: Option<&Node>) {
    let key = spelling(root, key).to_owned();
    let value = value.filter(|it| !it.is_null() && it.text() != Some(""));
    if let Some((slot, value)) = value.and_then(|it| Some((root.map_mut()?.get_or_add(&key)?, it)))
    {
        *slot = value.clone();
    }
}

pub fn append(root: &mut Node, key: &str, more: &[Node]) {
    let all = Node::list([elements(root, key), more].concat());
    set(root, key, Some(&all));
}

pub fn add_pairs(root: &mut Node, key: &str, more: Option<&Node>) {
    let maps = field(root, key).into_iter().chain(more).filter_map(Node::as_map);
    let all = Node::map(maps.flat_map(Map::iter).map(|(key, it)| (key, it.clone())).collect());
    set(root, key, Some(&all));
}

/// Adds each of `more` to the list under `key`. If an element has its name, what `merge` makes of the two takes its place.
pub fn merge_by_name(
    root: &mut Node,
    key: &str,
    more: &[Node],
    name: fn(&Node) -> String,
    merge: fn(&Node, &Node) -> Node,
) {
    let mut all = elements(root, key).to_vec();
    for new in more {
        match all.iter_mut().find(|old| name(old) == name(new)) {
            Some(old) => *old = merge(old, new),
            None => all.push(new.clone()),
        }
    }
    set(root, key, Some(&Node::list(all)));
}
