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

/// The files and directories that the kustomization of `directory` lists.
fn listed(files: &Files<'_>, directory: &Path) -> Vec<PathBuf> {
    let file = files.kustomization(directory);
    let documents = file.iter().flat_map(|it| it.documents(Format::Yaml).unwrap_or_default());
    let paths = documents.flat_map(|it| listing::paths(&it.root));
    paths.filter_map(|(_, path)| Some(files.locate(directory, path)?.0)).collect()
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
    let has_input = |paths: &[PathBuf]| paths.iter().any(|it| files.is_input(it));
    let mut open = Vec::from_iter(
        above.iter().filter(|it| is_input(it) || has_input(&listed(files, it))).cloned(),
    );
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
    for (directory, paths) in &lists {
        open.extend(has_input(paths).then(|| PathBuf::clone(directory)));
        paths.iter().for_each(|it| includers.entry(it).or_default().push(directory));
    }
    let mut found = BTreeSet::new();
    climb(&mut includers, open, &mut found);
    let is_affected = |it: &Path| found.contains(it) || known.contains(it);
    let others = around.par_iter().filter(|it| files.given_at(it).is_none());
    let deployers: Vec<_> = others.flat_map_iter(|it| deployers(files, it, &is_affected)).collect();
    // An overlay may patch the settings of Flux or Argo CD.
    let holders = deployers.iter().filter_map(|it| includers.remove(&**it.path()));
    let open = holders.flatten().cloned().collect();
    climb(&mut includers, open, &mut found);
    let directories = found.iter().filter(|it| !known.contains(it.as_path()));
    directories.map(|it| Root::Directory(it.as_path().into())).chain(deployers).collect()
}

/// Adds the `open` directories to those that are `found`, with all that include them.
fn climb(
    includers: &mut HashMap<&Path, Vec<&PathBuf>>,
    mut open: Vec<PathBuf>,
    found: &mut BTreeSet<PathBuf>,
) {
    while let Some(directory) = open.pop() {
        open.extend(includers.remove(&*directory).into_iter().flatten().cloned());
        found.insert(directory);
    }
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
