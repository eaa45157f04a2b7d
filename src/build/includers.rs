//! Finds the builds outside the inputs that an edit of those could break.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use memchr::memmem;

use super::files::{Disk, Files};
use super::listing;
use super::root::Root;
use super::tools::{argo, flux};
use crate::embedded::Format;
use crate::krm::kustomization::FILE_NAMES;

/// The directories with a kustomization that hold one of these files, at any depth.
pub fn above<'p>(disk: Option<&dyn Disk>, files: impl Iterator<Item = &'p Path>) -> Vec<PathBuf> {
    let (mut seen, mut found, mut last) = (HashSet::default(), Vec::new(), None);
    for file in files.filter(|it| last.replace(*it) != Some(*it)) {
        for directory in file.ancestors().skip(1).take_while(|it| seen.insert(*it)) {
            let has = |name: &&str| disk.is_some_and(|disk| disk.is_file(&directory.join(name)));
            found.extend(FILE_NAMES.iter().any(has).then(|| directory.to_owned()));
        }
    }
    found
}

/// Whether the kustomization of `directory` lists an input, and the directories that it lists.
fn listed(files: &Files<'_>, directory: &Path) -> (bool, Vec<PathBuf>) {
    let file = files.kustomization(directory);
    let documents = file.iter().flat_map(|it| it.documents(Format::Yaml).unwrap_or_default());
    let found = documents
        .flat_map(|it| listing::paths(&it.root))
        .filter_map(|(_, path)| files.locate(directory, path));
    let (directories, others): (Vec<_>, Vec<_>) =
        found.partition(|(_, is_directory)| *is_directory);
    (
        others.iter().any(|(path, _)| files.is_input(path)),
        directories.into_iter().map(|it| it.0).collect(),
    )
}

/// The builds that lead to an input and are not among the `known` roots. They are looked for in
/// the git work tree, or else below the working directory, and only if some kustomization lists an input.
pub fn outside(files: &Files<'_>, known: &[Root], above: &[PathBuf]) -> Vec<Root> {
    let Some(disk) = files.disk else { return Vec::new() };
    let known = HashSet::from_iter(
        known.iter().filter(|it| matches!(it, Root::Directory(_))).map(|it| &**it.path()),
    );
    let is_input =
        |directory: &Path| FILE_NAMES.iter().any(|name| files.is_input(&directory.join(name)));
    let mut open =
        Vec::from_iter(above.iter().filter(|it| is_input(it) || listed(files, it).0).cloned());
    let mut tops: Vec<PathBuf> = Vec::new();
    for directory in &open {
        if !tops.iter().any(|top| directory.starts_with(top)) {
            tops.push(
                disk.work_tree(directory).unwrap_or_else(|| disk.working_directory().to_owned()),
            );
            tops.dedup();
        }
    }
    let around = Vec::from_iter(tops.iter().flat_map(|top| disk.yaml_files(top)));
    let named = around.iter().filter(|it| FILE_NAMES.iter().any(|name| it.ends_with(name)));
    let mut candidates = BTreeSet::from_iter(named.filter_map(|it| Some(it.parent()?.to_owned())));
    candidates.retain(|it| !is_input(it));
    let lists: Vec<_> = candidates.par_iter().map(|it| (it, listed(files, it))).collect();
    let mut includers: HashMap<&Path, Vec<&PathBuf>> = HashMap::default();
    for (directory, (lists_input, included)) in &lists {
        open.extend(lists_input.then(|| PathBuf::clone(directory)));
        included.iter().for_each(|it| includers.entry(it).or_default().push(directory));
    }
    let mut found = BTreeSet::new();
    while let Some(directory) = open.pop() {
        open.extend(includers.remove(&*directory).into_iter().flatten().cloned());
        found.insert(directory);
    }
    let is_affected = |it: &Path| found.contains(it) || known.contains(it);
    let others = around.par_iter().filter(|it| files.given_at(it).is_none());
    let deployers: Vec<_> = others.flat_map_iter(|it| deployers(files, it, &is_affected)).collect();
    let directories = found.iter().filter(|it| !known.contains(it.as_path()));
    directories.map(|it| Root::Directory(it.as_path().into())).chain(deployers).collect()
}

/// The builds of Flux and Argo CD in the file at `path` whose directory `is_affected`.
fn deployers(files: &Files<'_>, path: &Path, is_affected: &dyn Fn(&Path) -> bool) -> Vec<Root> {
    let has_group = |bytes: Vec<u8>| {
        [flux::GROUP, argo::GROUP].iter().any(|it| memmem::find(&bytes, it.as_bytes()).is_some())
    };
    let is_worth_parsing = files.disk.and_then(|disk| disk.read_bytes(path)).is_some_and(has_group);
    let file = is_worth_parsing.then(|| files.at(path)).flatten();
    let documents = file.iter().flat_map(|it| it.documents(Format::Yaml).unwrap_or_default());
    let mut roots = Vec::from_iter(documents.flat_map(|it| Root::all_in(files, it)));
    roots.retain(|it| it.deployed_directory(files).is_some_and(|it| is_affected(&it)));
    roots
}
