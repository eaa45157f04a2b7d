//! Follows a path through a schema.

use super::field::FieldType;
use super::list::ListType;
use super::{builtin, custom};
use crate::path::Step;
use crate::tree::Node;

/// What is known about a field and everything below it.
#[derive(Clone, Default)]
pub struct Schema {
    definition: Definition,
    role: Role,
    /// The definition was assumed, and the real one may have more fields.
    is_assumed: bool,
}

#[derive(Clone, Default)]
enum Definition {
    #[default]
    Unknown,
    Builtin(&'static builtin::TableType),
    /// A part of a CRD's OpenAPI schema.
    Custom {
        node: Node,
        /// A list's patch strategy is meant for its elements, so `node` alone does not tell.
        retains_keys: bool,
    },
    /// The top of a resource, whose `metadata` Kubernetes defines whatever the CRD says.
    Resource(Option<Node>),
}

/// Labels and annotations hold strings under any `metadata`, whether or not a definition says so.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Role {
    #[default]
    None,
    Metadata,
    Labels,
    Label,
    /// A map of the labels to select by.
    LabelQuery,
    /// Inside a string, where Kubernetes does not look.
    Embedded,
}

impl Schema {
    pub(super) fn builtin(root: &'static builtin::TableType) -> Self {
        Self { definition: Definition::Builtin(root), ..Self::default() }
    }

    /// The schema of a custom kind, given what its CRD says if that is known.
    pub(super) fn custom(root: Option<&Node>) -> Self {
        Self { definition: Definition::Resource(root.cloned()), ..Self::default() }
    }

    pub(super) fn embedded() -> Self {
        Self { role: Role::Embedded, ..Self::default() }
    }

    /// The schema of a pod spec inside a custom kind, which may add fields of its own.
    pub fn pod_spec() -> Self {
        Self { is_assumed: true, ..Self::builtin(&builtin::POD_SPEC) }
    }

    /// Whether no definition says anything about this field or what is below it. Inside a string
    /// that is never so, since no definition may be assumed there.
    pub fn is_silent(&self) -> bool {
        match &self.definition {
            Definition::Unknown => self.role != Role::Embedded,
            Definition::Builtin(builtin) => builtin.field() == FieldType::Unknown,
            Definition::Custom { node, .. } => custom::is_silent(node),
            Definition::Resource(_) => false,
        }
    }

    /// What tells the elements of this list apart, if the schema says.
    pub fn list_type(&self) -> Option<ListType> {
        match &self.definition {
            Definition::Builtin(builtin) => builtin.list_type(),
            Definition::Custom { node, .. } => custom::list_type(node),
            _ => None,
        }
    }

    /// Whether this map has the patch strategy `retainKeys`: its keys exclude each other, as the
    /// sources of a volume do.
    pub fn retains_keys(&self) -> bool {
        match &self.definition {
            Definition::Builtin(builtin) => builtin.retains_keys(),
            Definition::Custom { retains_keys, .. } => {
                *retains_keys && self.field() == FieldType::Map
            }
            _ => false,
        }
    }

    /// Whether this is a map whose keys Kubernetes checks as it does those of labels.
    pub fn has_label_keys(&self) -> bool {
        matches!(
            (self.role, &self.definition),
            (Role::Labels | Role::LabelQuery, Definition::Builtin(_))
        )
    }

    pub fn field(&self) -> FieldType {
        match (self.role, &self.definition) {
            (Role::Labels, Definition::Unknown) => FieldType::Map,
            (Role::Label, Definition::Unknown) => FieldType::String,
            (_, Definition::Unknown) => FieldType::Unknown,
            (_, Definition::Builtin(builtin)) => builtin.field(),
            (_, Definition::Custom { node, .. }) => custom::field(node),
            (_, Definition::Resource(_)) => FieldType::Map,
        }
    }

    pub fn key(&self, key: &str) -> Self {
        let definition = match &self.definition {
            Definition::Unknown => None,
            Definition::Builtin(builtin) => builtin.key(key).map(Definition::Builtin),
            Definition::Resource(_) if key == "metadata" => {
                builtin::object_meta().map(Definition::Builtin)
            }
            Definition::Resource(_) if matches!(key, "apiVersion" | "kind") => {
                Some(Definition::Builtin(&builtin::STRING))
            }
            Definition::Custom { node, .. } | Definition::Resource(Some(node)) => {
                custom::key(node, key).map(|node| Definition::custom(node, false))
            }
            Definition::Resource(None) => None,
        };
        let role = match (self.role, key) {
            (Role::Embedded, _) => Role::Embedded,
            (Role::Labels, _) => Role::Label,
            (Role::Metadata, "labels" | "annotations") => Role::Labels,
            (_, "matchLabels" | "nodeSelector") => Role::LabelQuery,
            (_, "metadata") => Role::Metadata,
            _ => Role::None,
        };
        Self { definition: definition.unwrap_or_default(), role, ..*self }
    }

    pub fn element(&self) -> Self {
        let definition = match &self.definition {
            Definition::Builtin(builtin) => builtin.element().map(Definition::Builtin),
            Definition::Custom { node, retains_keys } => {
                node.get("items").map(|items| Definition::custom(items, *retains_keys))
            }
            _ => None,
        };
        Self {
            definition: definition.unwrap_or_default(),
            role: if self.role == Role::Embedded { self.role } else { Role::None },
            ..*self
        }
    }

    pub fn step(&self, step: &Step) -> Self {
        match step {
            Step::Key(key) => self.key(key),
            Step::Index(_) | Step::Seeded { .. } => self.element(),
            Step::Document { .. } | Step::View { .. } => Self::embedded(),
        }
    }

    pub fn at(&self, steps: &[Step]) -> Self {
        steps.iter().fold(self.clone(), |schema, step| schema.step(step))
    }

    /// Knows only that labels and annotations are strings.
    pub fn labels_only(&self) -> Self {
        Self { definition: Definition::Unknown, ..*self }
    }

    /// The keys that this map may have, if `key` is not one of them.
    pub fn keys_without(&self, key: &str) -> Option<Vec<&str>> {
        if self.is_assumed || !matches!(self.key(key).definition, Definition::Unknown) {
            return None;
        }
        match &self.definition {
            Definition::Builtin(builtin) => builtin.keys(),
            Definition::Custom { node, .. } | Definition::Resource(Some(node)) => {
                custom::keys(node)
            }
            _ => None,
        }
    }
}

impl Definition {
    fn custom(node: &Node, list_retains_keys: bool) -> Self {
        if custom::is_resource(node) {
            Self::Resource(Some(node.clone()))
        } else {
            let retains_keys = list_retains_keys || custom::has_patch_strategy(node, "retainKeys");
            Self::Custom { node: node.clone(), retains_keys }
        }
    }
}
