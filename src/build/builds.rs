//! All the builds of a run. A base is built once, and those that do not include each other in parallel.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ecow::EcoString;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::built::Build;
use super::built::Built;
use super::draft::Draft;
use super::files::Files;
use super::graph::Graph;
use super::replace::ApplyReplacements;
use super::root::{Holder, Patched, Root};
use super::setter::Line;
use super::setter::Setters;
use super::steps::Bases;
use super::tools::helm;
use crate::diagnostic::Result;
use crate::embedded::Format;
use crate::krm::Selectable;
use crate::tree::Node;

pub struct Builds<'d> {
    pub(super) files: Files<'d>,
    pub setters: Arc<Setters>,
    replace: ApplyReplacements,
    roots: Vec<Root>,
    /// The paths that the command line names. A Component among them is also built alone.
    named: Vec<PathBuf>,
    /// Each comes after those that it includes.
    pub(super) all: Vec<Made>,
}

pub struct Made {
    pub root: Root,
    pub build: Arc<Build>,
    /// The directories that it includes itself.
    pub includes: Vec<Arc<Path>>,
    pub is_component: bool,
    /// It is built alone, although it is for resources that something else has to bring.
    pub is_fragment: bool,
}

impl<'d> Builds<'d> {
    /// The builds that start from a document of the run.
    pub fn roots(files: &Files<'_>) -> Vec<Root> {
        let given = Vec::from_iter(files.given());
        let documents =
            given.par_iter().flat_map_iter(|it| it.documents(Format::Yaml).unwrap_or_default());
        let mut roots: Vec<_> = documents.flat_map_iter(|it| Root::all_in(files, it)).collect();
        roots.dedup();
        roots
    }

    pub fn new(
        files: Files<'d>,
        roots: Vec<Root>,
        named: Vec<PathBuf>,
        replace: ApplyReplacements,
    ) -> Result<Self> {
        Self { files, setters: Arc::default(), replace, roots, named, all: Vec::new() }
            .made(&HashMap::default())
    }

    /// Makes each build but those that are `kept` from an earlier time and whose bases are too.
    fn made(mut self, kept: &HashMap<&Root, &Arc<Build>>) -> Result<Self> {
        self.make(self.roots.clone(), kept, &Patched::default())?;
        // Only now is it known what the overlays make of the settings for Flux and Argo CD.
        let patched = self.patched_holders();
        if !patched.is_empty() {
            let first = std::mem::take(&mut self.all);
            let more = patched.iter().flat_map(|(holder, root)| Root::held_by(holder, root));
            let roots = self.roots.iter().cloned().chain(more).collect();
            self.make(roots, &first.iter().map(|it| (&it.root, &it.build)).collect(), &patched)?;
        }
        Ok(self)
    }

    /// Those whose settings a kustomization changes, each for the first that gives it so.
    fn patched_holders(&self) -> Patched {
        let (mut patched, mut seen) = (Patched::default(), HashSet::default());
        for made in self.all.iter().filter(|it| matches!(it.root, Root::Directory(_))) {
            for built in made
                .build
                .resources
                .iter()
                .filter(|it| matches!(it.kind(), "Kustomization" | "Application"))
            {
                let has_settings = |it: &&Arc<Built>| it.root.get("spec") == built.root.get("spec");
                let first = built.stages().take_while(has_settings).last().unwrap_or(built);
                if !built.is_partial && first.previous.is_some() && seen.insert(Arc::as_ptr(first))
                {
                    let (Line { path, document, .. }, overlay) =
                        (built.origin.clone(), Some(Arc::clone(made.root.path())));
                    patched.insert(Holder { path, number: document, overlay }, built.root.clone());
                }
            }
        }
        patched
    }

    fn make(
        &mut self,
        roots: Vec<Root>,
        kept: &HashMap<&Root, &Arc<Build>>,
        patched: &Patched,
    ) -> Result<()> {
        let Graph { vertices, cycles } = Graph::of(&self.files, &self.setters, patched, roots)?;
        let included = HashSet::from_iter(vertices.values().flat_map(|it| &it.includes));
        let mut levels: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut directories = HashMap::default();
        for (root, vertex) in &vertices {
            levels.entry(vertex.height).or_default().push((root, vertex));
        }
        let is_cycle = |from: &Path, to: &Path| {
            !cycles.is_empty() && cycles.contains(&(from.into(), to.into()))
        };
        for level in levels.into_values() {
            let bases = Bases { builds: &directories, is_cycle: &is_cycle };
            let is_current = |build: &&&Arc<Build>| {
                let is_kept = |base: &Arc<Path>| {
                    let old = kept.get(&Root::Directory(Arc::clone(base)));
                    old.zip(bases.builds.get(base)).is_some_and(|(old, now)| Arc::ptr_eq(old, now))
                };
                build.bases.iter().all(is_kept)
            };
            let made = level.into_par_iter().map(|(root, vertex)| {
                let is_component = vertex.recipe.as_ref().is_some_and(|it| it.is_component());
                let is_included = matches!(root, Root::Directory(it) if included.contains(it) && !(is_component && self.named.iter().any(|named| **named == **it)));
                let is_fragment = matches!(root, Root::Directory(_))
                    && !is_included
                    && vertex.recipe.as_ref().is_some_and(|it| it.is_fragment());
                let build = match kept.get(root).filter(is_current) {
                    Some(build) => Arc::clone(build),
                    // A Component that is included has its part in the builds that do so.
                    None if is_component && is_included => Arc::default(),
                    None => {
                        let mut draft = Draft::new(&self.files, &self.setters, self.replace);
                        draft.build.has_unseen = is_fragment;
                        Arc::new(root.build(draft, vertex.recipe.as_ref(), &bases, patched))
                    }
                };
                Made {
                    root: root.clone(),
                    build,
                    includes: vertex.includes.clone(),
                    is_component,
                    is_fragment,
                }
            });
            let made: Vec<_> = made.collect();
            let bases =
                made.iter().filter(|it| matches!(it.root, Root::Directory(_)) && !it.is_component);
            directories.extend(bases.map(|it| (Arc::clone(it.root.path()), Arc::clone(&it.build))));
            self.all.extend(made);
        }
        Ok(())
    }

    /// The builds once the documents of the run are `roots`. One that reads none of those that differ is not made again.
    pub fn again(&self, roots: &[Node]) -> Result<Self> {
        let edited = Vec::from_iter(self.files.given().filter_map(|it| it.edited(roots)));
        let paths = HashSet::from_iter(edited.iter().map(|it| Arc::clone(&it.path)));
        let kept = self.all.iter().filter(|it| !it.build.files.iter().any(|it| paths.contains(it)));
        let (files, setters) = (self.files.with(edited), Arc::clone(&self.setters));
        let builds = Self {
            files,
            setters,
            replace: self.replace,
            roots: self.roots.clone(),
            named: self.named.clone(),
            all: Vec::new(),
        };
        builds.made(&kept.map(|it| (&it.root, &it.build)).collect())
    }

    /// Whether the rules may edit the file that has a build's settings, or the kustomization that patches those.
    pub fn is_inside(&self, made: &Made) -> bool {
        let overlay =
            made.root.holder().and_then(|it| self.files.kustomization(it.overlay.as_ref()?));
        let own = made.root.file(&self.files).map(|it| it.0);
        own.into_iter().chain(overlay).any(|file| self.files.is_input(&file.path))
    }

    /// The numbers of the builds that these paths stand for, each with its path from there. A directory that is a root stands for its
    /// build, and any other for those in it that nothing else in it includes.
    pub fn named(&self, paths: &[PathBuf]) -> Vec<(usize, EcoString)> {
        let mut by_path: BTreeMap<&Path, Vec<usize>> = BTreeMap::new();
        self.all
            .iter()
            .enumerate()
            .for_each(|(at, it)| by_path.entry(it.root.path()).or_default().push(at));
        let mut named = Vec::new();
        for path in paths {
            let is_root = |at: &&usize| matches!(self.all[**at].root, Root::Directory(_));
            let own = self
                .files
                .kustomization(path.parent().unwrap_or(path))
                .filter(|it| *it.path == **path);
            let directory = own.and(path.parent()).unwrap_or(path);
            if let Some(root) = by_path.get(directory).and_then(|all| all.iter().find(is_root)) {
                named.push((*root, EcoString::new()));
                continue;
            }
            let below = by_path.range(path.as_path()..).take_while(|(it, _)| it.starts_with(path));
            let below =
                Vec::from_iter(below.flat_map(|(_, all)| all).map(|&at| (at, &self.all[at])));
            let included = HashSet::from_iter(below.iter().flat_map(|(_, it)| self.inner(it)));
            let is_top = |it: &Made| {
                !it.is_component
                    && !included.contains(&it.root)
                    && it
                        .root
                        .file(&self.files)
                        .is_some_and(|(file, _)| self.files.given_at(&file.path).is_some())
            };
            let from_here = |it: &Made| {
                it.root
                    .path()
                    .strip_prefix(path)
                    .map(|it| it.to_string_lossy().into())
                    .unwrap_or_default()
            };
            named.extend(
                below.iter().filter(|(_, it)| is_top(it)).map(|(at, it)| (*at, from_here(it))),
            );
        }
        let mut seen = BTreeSet::new();
        named.retain(|it| seen.insert(it.0));
        named
    }

    /// The roots that a build is made on top of.
    pub(super) fn inner<'s>(&self, made: &'s Made) -> impl Iterator<Item = Root> + use<'s> {
        let defaults = made
            .build
            .files
            .iter()
            .filter(|it| it.ends_with(helm::DEFAULTS) && *it != made.root.path());
        let layers = made.build.files.iter().filter(|_| matches!(made.root, Root::Argo(..)));
        made.includes
            .iter()
            .cloned()
            .map(Root::Directory)
            .chain(defaults.chain(layers).cloned().map(Root::Values))
    }
}
