//! What a resource is known by.

use std::fmt;

use ecow::EcoString;

use crate::diagnostic::MASK;
use crate::tree::{Map, Node};

/// The part of an id that kustomize's transformers change.
#[derive(Clone, Copy)]
pub struct ResourceName<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    pub namespace: &'a str,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct OwnedName {
    pub kind: EcoString,
    pub name: EcoString,
    pub namespace: EcoString,
}

impl OwnedName {
    pub fn borrowed(&self) -> ResourceName<'_> {
        ResourceName { kind: &self.kind, name: &self.name, namespace: &self.namespace }
    }
}

/// What a selector asks of a resource, whether that was read or is being built.
pub trait Selectable {
    fn root(&self) -> &Node;

    fn api_version(&self) -> &str;

    /// It is empty if the document has none.
    fn kind(&self) -> &str;

    /// The names that it had at other steps of a build.
    fn other_names(&self) -> impl Iterator<Item = ResourceName<'_>>;

    fn file(&self) -> &str;

    fn group_and_version(&self) -> (&str, &str) {
        let api_version = self.api_version();
        let slash = api_version.bytes().position(|it| it == b'/');
        slash.map_or(("", api_version), |at| (&api_version[..at], &api_version[at + 1..]))
    }

    fn current(&self) -> ResourceName<'_> {
        let metadata = self.root().get("metadata");
        let field = |key| metadata.and_then(|metadata| metadata.text_of(key)).unwrap_or_default();
        ResourceName { kind: self.kind(), name: field("name"), namespace: field("namespace") }
    }

    /// The current name as a message may show it, since a rule may have made it from a secret.
    fn shown(&self) -> ResourceName<'_> {
        let shown = |parent: Option<&Node>, key, text| {
            if parent.and_then(|it| it.get(key)).is_some_and(Node::is_secret) { MASK } else { text }
        };
        let (metadata, current) = (self.root().get("metadata"), self.current());
        ResourceName {
            kind: shown(Some(self.root()), "kind", current.kind),
            name: shown(metadata, "name", current.name),
            namespace: shown(metadata, "namespace", current.namespace),
        }
    }

    /// The `labels` or the `annotations`.
    fn metadata_map(&self, key: &str) -> Option<&Map> {
        self.root().get("metadata")?.get(key)?.as_map()
    }
}

/// The `metadata.name` of a document.
pub fn name_in(root: &Node) -> Option<&str> {
    root.get("metadata")?.text_of("name")
}

impl fmt::Display for ResourceName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self { kind: "", .. } => f.write_str("the values"),
            Self { kind, name: "", .. } => write!(f, "{kind} (no name)"),
            Self { kind, name, namespace: "" } => write!(f, "{kind}/{name}"),
            Self { kind, name, namespace } => write!(f, "{kind}/{name} (namespace {namespace})"),
        }
    }
}
