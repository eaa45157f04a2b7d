//! What a build gives: resources, each with the stages that it went through.

use std::collections::BTreeSet;
use std::iter::successors;
use std::path::Path;
use std::sync::Arc;

use ecow::{EcoString, EcoVec, eco_format};

use super::field_specs::FieldSpecs;
use super::scope::is_cluster_scoped;
use super::setter::{Document, Line};
use crate::krm::{OwnedName, ResourceName, Selectable, name_in};
use crate::path::Place;
use crate::tree::Node;

#[derive(Default)]
pub struct Build {
    pub resources: Vec<Arc<Built>>,
    /// The entries of `images` that match nothing we have, each as the part of a resource that it tells of.
    pub unseen_entries: Vec<Arc<Built>>,
    pub gaps: Vec<Gap>,
    /// Some of its resources are not among those that we have.
    pub has_unseen: bool,
    /// kustomize hands the `configurations` of a base on to its overlays.
    pub specs: Arc<FieldSpecs>,
    /// The files that its own steps and its Components read.
    pub files: BTreeSet<Arc<Path>>,
    pub bases: Vec<Arc<Path>>,
    /// The patches that its own steps and its Components applied, in order.
    pub patches: Vec<Applied>,
}

/// One document of a patch, and the resources that it was applied to.
pub struct Applied {
    pub patch: Node,
    /// The line that lists it.
    pub entry: Node,
    pub origins: Vec<Line>,
    /// The root lists it, and not one of its Components.
    pub is_own: bool,
}

/// Something that a build went on without.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gap {
    /// The file and the line that ask for it.
    pub line: String,
    pub reason: String,
    /// kustomize would not build this either.
    pub is_failure: bool,
}

/// A resource at one stage: as its file has it, after a patch, or at the end of a kustomization.
#[derive(Clone)]
pub struct Built {
    /// The name in it is spelled as the files spell it, without `affixes`.
    pub root: Node,
    /// Where the resource begins.
    pub origin: Line,
    /// The position of that among the resources of the run, if it is a document that may be edited.
    pub position: Option<usize>,
    /// It stands for a resource that we cannot see, and has only what patches give it.
    pub is_partial: bool,
    pub affixes: [EcoString; 2],
    /// Every name that kustomize has known it by. The first is the original, and the last the current one.
    pub names: EcoVec<OwnedName>,
    pub previous: Option<Arc<Built>>,
    /// The file of the step that made this stage.
    pub file: EcoString,
    pub ties: Vec<Tie>,
    /// The groups of fields that kustomize holds as one node.
    pub twins: EcoVec<Arc<[Place]>>,
    /// The next step starts a new stage.
    pub is_complete: bool,
}

/// A line of a step that finds a field by spelling it out, and has to follow an edit of that.
#[derive(Clone)]
pub enum Tie {
    /// `line` has the text of `field` in it, as a target has the name of its resource.
    Text { line: Node, field: Node },
    /// `line` is a JSON pointer to `field`, which is in this stage.
    Pointer { line: Node, field: Node },
    /// An entry of `images` has found an image by its name, and made `field` of it.
    Image { field: Node },
}

impl Built {
    pub fn of_document(root: Node, document: &Document) -> Self {
        let mut built = Self::new(root, Line::of_document(document), document.name.clone());
        built.position = document.position;
        built
    }

    pub fn new(root: Node, origin: Line, file: EcoString) -> Self {
        let mut built = Self {
            root,
            origin,
            position: None,
            is_partial: false,
            affixes: Default::default(),
            names: EcoVec::new(),
            previous: None,
            file,
            ties: Vec::new(),
            twins: EcoVec::new(),
            is_complete: true,
        };
        built.record_name();
        built
    }

    pub fn metadata(&self, key: &str) -> Option<&Node> {
        self.root.get("metadata")?.get(key)
    }

    /// The name that kustomize has for it.
    pub fn full_name(&self) -> EcoString {
        let [prefix, suffix] = &self.affixes;
        eco_format!("{prefix}{}{suffix}", name_in(&self.root).unwrap_or_default())
    }

    /// Adds the current name to `names`, and says whether it is new.
    pub fn record_name(&mut self) -> bool {
        let namespace = self.metadata("namespace").and_then(Node::text).unwrap_or_default();
        let now = OwnedName {
            kind: self.kind().into(),
            name: self.full_name(),
            namespace: namespace.into(),
        };
        let is_new = self.names.last() != Some(&now);
        self.names.extend(is_new.then_some(now));
        is_new
    }

    /// Only some steps remember the name that they change. After the others, no later step finds a resource by it.
    pub fn forget_name_before(&mut self, count: usize) {
        if self.names.len() > count {
            self.names.remove(count - 1);
        }
    }

    /// The namespace by which kustomize compares it. A resource of the whole cluster has none.
    pub fn effective_namespace<'n>(&self, written: &'n str) -> Option<&'n str> {
        let namespace = if written.is_empty() { "default" } else { written };
        (!is_cluster_scoped(self.api_version(), self.kind())).then_some(namespace)
    }

    /// kustomize leaves a local config out of its output.
    pub fn is_deployed(&self) -> bool {
        let local = self
            .metadata("annotations")
            .and_then(|it| it.text_of("config.kubernetes.io/local-config"));
        local.is_none_or(|value| value == "false")
    }

    /// This stage, and then the earlier ones.
    pub fn stages(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Self>> {
        successors(Some(self), |it| it.previous.as_ref())
    }

    /// Ties `line` to the name or the namespace, which is the `key` of the metadata.
    pub fn tie(&mut self, line: Option<&Node>, key: &str) {
        let both = line.cloned().zip(self.metadata(key).cloned());
        self.ties.extend(both.map(|(line, field)| Tie::Text { line, field }));
    }
}

impl Selectable for Built {
    fn root(&self) -> &Node {
        &self.root
    }

    fn api_version(&self) -> &str {
        self.root.text_of("apiVersion").unwrap_or_default()
    }

    fn kind(&self) -> &str {
        self.root.text_of("kind").unwrap_or_default()
    }

    fn other_names(&self) -> impl Iterator<Item = ResourceName<'_>> {
        self.names.iter().rev().map(OwnedName::borrowed)
    }

    fn file(&self) -> &str {
        &self.file
    }
}

/// A patch may have any number of operations, and so a resource more stages than the stack has room for.
impl Drop for Built {
    fn drop(&mut self) {
        let mut next = self.previous.take();
        while let Some(mut stage) = next.and_then(Arc::into_inner) {
            next = stage.previous.take();
        }
    }
}
