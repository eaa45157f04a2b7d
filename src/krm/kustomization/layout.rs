//! Which resources of a run each kustomization is made of.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::keys::{elements, field};
use super::patch::{Listing, Patch, PatchId};
use super::patch_lists;
use crate::krm::Selectable;
use crate::krm::{Resource, name_in};
use crate::path::Place;
use crate::tree::Node;

/// One thing that a kustomization takes in. A number is the position of a resource.
#[derive(Clone, Copy)]
pub enum Include {
    /// A resource or a patch.
    Document(usize),
    Base(usize),
    Component(usize),
    /// A Helm chart, whose values may be anywhere.
    Chart,
    /// What is remote, or not among the inputs and sources.
    Unseen,
}

#[derive(Default)]
pub struct Layout {
    /// They are in the order in which kustomize takes them in.
    includes: HashMap<usize, Vec<Include>>,
    /// The kustomizations that take in each resource.
    includers: HashMap<usize, Vec<usize>>,
    files: BTreeMap<String, Vec<usize>>,
    directories: HashMap<String, usize>,
    pub patches: Vec<Patch>,
    /// The numbers of each kustomization's patches, by the name of the resource that they are for.
    patches_by_name: HashMap<usize, HashMap<String, Vec<usize>>>,
    /// The Components of each kustomization, and the Flux or Argo CD resources that patch each resource.
    components: HashMap<usize, Vec<usize>>,
    deployers: HashMap<usize, Vec<usize>>,
    /// A file may be listed more than once.
    patches_by_id: HashMap<PatchId, Vec<usize>>,
    /// The kustomizations, patch files and templates, which shape the output without being in it.
    pub shaping: Vec<usize>,
}

impl Layout {
    /// Works out the layout, and marks the resources that are patch files.
    pub fn of(resources: &mut [Resource<'_>]) -> Self {
        let mut layout = Self::default();
        let has_lists = |it: &Resource<'_>| {
            matches!(it.kind(), "Kustomization" | "Application") || it.is_kustomization()
        };
        let holders = Vec::from_iter((0..resources.len()).filter(|&it| has_lists(&resources[it])));
        for (position, resource) in resources.iter().enumerate().filter(|_| !holders.is_empty()) {
            layout.files.entry(resource.file().to_owned()).or_default().push(position);
            if resource.is_kustomization() && resource.has_file() {
                layout.directories.insert(listed_by(resource.file(), "."), position);
            }
        }
        for &position in &holders {
            let (root, file) =
                (resources[position].root.clone(), resources[position].file().to_owned());
            let mut includes = layout.listed_in(&root, &file);
            for (entry, patch) in patch_lists::listed(&root).enumerate() {
                let listing = |document| Listing { holder: position, entry, document };
                let found =
                    |at, document, root: &Node| Patch::new(at, listing(document), &patch, root);
                for (index, root) in patch.inline_documents().iter().enumerate() {
                    layout.add_patch(position, found(position, Some(index), root));
                }
                let documents =
                    patch.file.and_then(|path| layout.files.get(&listed_by(&file, path)).cloned());
                for &document in documents.iter().flatten() {
                    resources[document].is_patch = true;
                    includes.push(Include::Document(document));
                    layout.add_patch(position, found(document, None, &resources[document].root));
                }
                includes
                    .extend(patch.file.filter(|_| documents.is_none()).map(|_| Include::Unseen));
            }
            if resources[position].is_kustomization() && resources[position].has_file() {
                layout.add(position, includes);
            }
        }
        for holder in holders.into_iter().filter(|it| layout.patches_by_name.contains_key(it)) {
            let deployed = layout.deployed_by(&resources[holder]).into_iter().flatten();
            for inner in deployed.filter_map(Include::position) {
                layout.deployers.entry(inner).or_default().push(holder);
            }
        }
        for (position, resource) in resources.iter().enumerate().filter(|(_, it)| !it.is_read_only)
        {
            let patches = layout.patches_for(position, resource).into_iter();
            for number in Vec::from_iter(
                patches.filter(|(_, it)| it.is_for(resource.original)).map(|it| it.0),
            ) {
                layout.patches[number].inputs.push(position);
            }
        }
        let shapes = |it: &Resource<'_>| it.is_patch || it.is_template || it.is_kustomization();
        layout.shaping = Vec::from_iter((0..resources.len()).filter(|&it| shapes(&resources[it])));
        layout
    }

    fn add(&mut self, position: usize, includes: Vec<Include>) {
        for inner in includes.iter().filter_map(|it| it.position()) {
            self.includers.entry(inner).or_default().push(position);
        }
        let components = includes.iter().filter(|it| matches!(it, Include::Component(_)));
        self.components.insert(position, components.filter_map(|it| it.position()).collect());
        self.includes.insert(position, includes);
    }

    fn add_patch(&mut self, holder: usize, patch: Patch) {
        let by_name = self.patches_by_name.entry(holder).or_default();
        by_name.entry(patch.name().to_owned()).or_default().push(self.patches.len());
        self.patches_by_id.entry(patch.id).or_default().push(self.patches.len());
        self.patches.push(patch);
    }

    /// The inputs that are patched by the document which has `place`, in `resource` at `position`.
    pub fn patched_by(
        &self,
        position: usize,
        resource: &Resource<'_>,
        place: &Place,
    ) -> Vec<usize> {
        let mut way = place.nodes(&resource.root).zip(&place.steps).filter(|_| !resource.is_patch);
        let inline = way
            .find(|(_, step)| step.is_document())
            .and_then(|(it, step)| Some((it, step.index()?)));
        let numbers = self.patches_by_id.get(&PatchId::new(position, inline)).into_iter().flatten();
        numbers.flat_map(|&it| &self.patches[it].inputs).copied().collect()
    }

    /// The patches that may be applied to `resource`, which is at `position`, with their numbers.
    pub fn patches_for(&self, position: usize, resource: &Resource<'_>) -> Vec<(usize, &Patch)> {
        if self.patches.is_empty() || resource.is_patch || resource.is_kustomization() {
            return Vec::new();
        }
        let above = reached(BTreeSet::from([position]), &[&self.includers, &self.deployers]);
        let holders = reached(above, &[&self.components]);
        let names = BTreeSet::from([name_in(resource.original).unwrap_or_default(), ""]);
        let by_name = holders.iter().filter_map(|it| self.patches_by_name.get(it));
        let numbers =
            by_name.flat_map(|all| names.iter().filter_map(|name| all.get(*name)).flatten());
        let numbered = numbers.map(|&number| (number, &self.patches[number]));
        numbered.filter(|(_, it)| it.may_be_for(resource.kind())).collect()
    }

    fn listed_in(&self, root: &Node, file: &str) -> Vec<Include> {
        let mut includes = Vec::from_iter(field(root, "helmCharts").map(|_| Include::Chart));
        for key in ["resources", "bases", "components"] {
            for path in elements(root, key).iter().filter_map(Node::text) {
                let path = listed_by(file, path);
                match (self.directories.get(&path), self.files.get(&path)) {
                    (Some(&inner), _) if key == "components" => {
                        includes.push(Include::Component(inner))
                    }
                    (Some(&inner), _) => includes.push(Include::Base(inner)),
                    (None, Some(all)) => {
                        includes.extend(all.iter().copied().map(Include::Document))
                    }
                    (None, None) => includes.push(Include::Unseen),
                }
            }
        }
        includes
    }

    /// It gives nothing unless the resource is a kustomization whose directory is known.
    pub fn includes(&self, position: usize) -> Option<&[Include]> {
        self.includes.get(&position).map(Vec::as_slice)
    }

    pub fn is_included(&self, position: usize) -> bool {
        self.includers.contains_key(&position)
    }

    /// What the `path` of a Flux Kustomization or an Argo CD Application leads to, which may be
    /// nothing among the inputs. It cannot be told without a `path`, or without files to look among.
    pub fn deployed_by(&self, resource: &Resource<'_>) -> Option<Vec<Include>> {
        let path = resource
            .root
            .get("spec")
            .and_then(|spec| spec.get("source").unwrap_or(spec).text_of("path"));
        let directory = join("", path.filter(|_| resource.input.file.is_some())?);
        if let Some(&position) = self.directories.get(&directory) {
            return Some(vec![Include::Base(position)]);
        }
        let prefix = if directory.is_empty() { directory } else { directory + "/" };
        let below =
            self.files.range(prefix.clone()..).take_while(|(file, _)| file.starts_with(&prefix));
        let include = |&it: &usize| {
            if self.includes.contains_key(&it) { Include::Base(it) } else { Include::Document(it) }
        };
        Some(below.flat_map(|(_, positions)| positions).map(include).collect())
    }

    /// Whether every kustomization that renders the resource at `inner` goes on to apply the entries or
    /// the patch at one of `outer`. It does not hold if none renders it.
    pub fn is_always_followed(&self, inner: usize, outer: &[usize]) -> bool {
        let holders = reached(outer.iter().copied().collect(), &[&self.includers]);
        let applies = |include: &Include| match include {
            Include::Document(position) => outer.contains(position),
            Include::Component(position) => holders.contains(position),
            _ => false,
        };
        let (mut open, mut seen) = (vec![inner], HashSet::default());
        while let Some(position) = open.pop() {
            let Some(includers) = self.includers.get(&position) else { return false };
            for &includer in includers {
                let all = self.includes(includer).unwrap_or_default().iter();
                let mut later = all.skip_while(|it| it.position() != Some(position)).skip(1);
                if !outer.contains(&includer) && !later.any(applies) && seen.insert(includer) {
                    open.push(includer);
                }
            }
        }
        true
    }
}

impl Include {
    fn position(self) -> Option<usize> {
        if let Self::Document(it) | Self::Base(it) | Self::Component(it) = self {
            Some(it)
        } else {
            None
        }
    }
}

/// `all`, and what any number of `links` lead to from there.
fn reached(mut all: BTreeSet<usize>, links: &[&HashMap<usize, Vec<usize>>]) -> BTreeSet<usize> {
    let mut open = Vec::from_iter(all.iter().copied());
    while let Some(position) = open.pop() {
        let next = links.iter().filter_map(|it| it.get(&position)).flatten();
        open.extend(next.filter(|it| all.insert(**it)));
    }
    all
}

/// Where a `path` in the kustomization `file` leads.
fn listed_by(file: &str, path: &str) -> String {
    join(&join(file, ".."), path)
}

/// Where `path` leads from `directory`, without a look at the disk. Both have `/` between their
/// names. The result has no `.`, and `..` only at its start, and is empty for the starting point.
fn join(directory: &str, path: &str) -> String {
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
