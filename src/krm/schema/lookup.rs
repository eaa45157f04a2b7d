//! Follows a path through a schema.

use super::field::FieldType;
use super::{builtin, custom};
use crate::path::Step;
use crate::tree::Node;

/// What is known about a field and everything below it.
#[derive(Clone, Default)]
pub struct Schema {
    definition: Definition,
    role: Role,
}

#[derive(Clone, Default)]
enum Definition {
    #[default]
    Unknown,
    Builtin(&'static builtin::TableType),
    /// A part of a CRD's OpenAPI schema.
    Custom(Node),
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
        Self { definition: Definition::Builtin(root), role: Role::None }
    }

    /// The schema of a custom kind, given what its CRD says if that is known.
    pub(super) fn custom(root: Option<&Node>) -> Self {
        Self { definition: Definition::Resource(root.cloned()), role: Role::None }
    }

    pub(super) fn embedded() -> Self {
        Self { definition: Definition::Unknown, role: Role::Embedded }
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
            (_, Definition::Custom(node)) => custom::field(node),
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
            Definition::Custom(node) | Definition::Resource(Some(node)) => {
                custom::key(node, key).map(Definition::custom)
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
        Self { definition: definition.unwrap_or_default(), role }
    }

    pub fn element(&self) -> Self {
        let definition = match &self.definition {
            Definition::Builtin(builtin) => builtin.element().map(Definition::Builtin),
            Definition::Custom(node) => node.get("items").map(Definition::custom),
            _ => None,
        };
        Self {
            definition: definition.unwrap_or_default(),
            role: if self.role == Role::Embedded { self.role } else { Role::None },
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
        Self { definition: Definition::Unknown, role: self.role }
    }

    /// The keys that this map may have, if `key` is not one of them.
    pub fn keys_without(&self, key: &str) -> Option<Vec<&str>> {
        if !matches!(self.key(key).definition, Definition::Unknown) {
            return None;
        }
        match &self.definition {
            Definition::Builtin(builtin) => builtin.keys(),
            Definition::Custom(node) | Definition::Resource(Some(node)) => custom::keys(node),
            _ => None,
        }
    }
}

impl Definition {
    fn custom(node: &Node) -> Self {
        if custom::is_resource(node) {
            Self::Resource(Some(node.clone()))
        } else {
            Self::Custom(node.clone())
        }
    }
}
