//! Which resources of a run each kustomization is made of.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::{join, patches};
use crate::krm::Resource;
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
    /// The resource that holds each inline patch or JSON patch, with what is known of the one it is for.
    pub patch_subjects: Vec<(usize, Node)>,
}

impl Layout {
    /// It also marks the resources that are patch files.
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
        for position in holders {
            let (root, file) =
                (resources[position].root.clone(), resources[position].file().to_owned());
            let mut includes = layout.listed_in(&root, &file);
            for patch in patches::listed(&root) {
                layout
                    .patch_subjects
                    .extend(patch.inline_subjects().into_iter().map(|it| (position, it)));
                let documents = patch.file.and_then(|path| layout.files.get(&listed_by(&file, path)));
                for &document in documents.into_iter().flatten() {
                    resources[document].is_patch = true;
                    includes.push(Include::Document(document));
                    let subject = patches::subject(&resources[document].root, Some(patch.entry));
                    layout.patch_subjects.push((document, subject));
                }
                includes
                    .extend(patch.file.filter(|_| documents.is_none()).map(|_| Include::Unseen));
            }
            if resources[position].is_kustomization() && resources[position].has_file() {
                layout.add(position, includes);
            }
        }
        layout
    }

    fn add(&mut self, position: usize, includes: Vec<Include>) {
        for include in &includes {
            if let Include::Document(inner) | Include::Base(inner) | Include::Component(inner) =
                include
            {
                self.includers.entry(*inner).or_default().push(position);
            }
        }
        self.includes.insert(position, includes);
    }

    fn listed_in(&self, root: &Node, file: &str) -> Vec<Include> {
        let mut includes = Vec::from_iter(root.get("helmCharts").map(|_| Include::Chart));
        for key in ["resources", "bases", "components"] {
            for path in root.get(key).into_iter().flat_map(Node::children).filter_map(Node::text) {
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

    /// What the `path` of a Flux Kustomization or an Argo CD Application leads to, if that is here.
    pub fn deployed_by(&self, resource: &Resource<'_>) -> Vec<Include> {
        let path = resource
            .root
            .get("spec")
            .and_then(|spec| spec.get("source").unwrap_or(spec).text_of("path"));
        let Some(directory) = path.map(|path| join("", path)) else { return Vec::new() };
        if let Some(&position) = self.directories.get(&directory) {
            return vec![Include::Base(position)];
        }
        let below = self.files.range(format!("{directory}/")..format!("{directory}0"));
        let positions = below.flat_map(|(_, positions)| positions);
        positions
            .map(|&it| {
                if self.includes.contains_key(&it) {
                    Include::Base(it)
                } else {
                    Include::Document(it)
                }
            })
            .collect()
    }

    /// Whether a kustomization applies the entries or patches at `outer` to the resource at `inner`.
    pub fn is_applied_after(&self, outer: usize, inner: usize) -> bool {
        let is_kustomization = self.includes.contains_key(&outer);
        let own = [outer];
        let appliers = self
            .includers
            .get(&outer)
            .filter(|_| !is_kustomization)
            .map_or(&own[..], Vec::as_slice);
        let (mut open, mut seen) = (vec![inner], HashSet::default());
        while let Some(position) = open.pop() {
            for &includer in self.includers.get(&position).into_iter().flatten() {
                let is_earlier = |all: &[Include]| {
                    let at = |wanted| {
                        all.iter().position(|it| matches!(*it, Include::Document(it) | Include::Base(it) | Include::Component(it) if it == wanted))
                    };
                    at(outer).is_none_or(|outer| at(position) < Some(outer))
                };
                if appliers.contains(&includer) && self.includes(includer).is_some_and(is_earlier) {
                    return true;
                }
                open.extend(seen.insert(includer).then_some(includer));
            }
        }
        false
    }
}

/// Where a `path` in the kustomization `file` leads.
fn listed_by(file: &str, path: &str) -> String {
    join(&join(file, ".."), path)
}
