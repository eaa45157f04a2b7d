//! What type Kubernetes requires in each field.

mod builtin;
mod custom;

use std::fmt;

use ecow::EcoString;
use foldhash::HashMap;

use super::{Id, Resources, Selector};
use crate::path::Step;
use crate::yaml::Node;

/// The type of one field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Unknown,
    String,
    Int32,
    Int64,
    Number,
    Boolean,
    IntOrString,
    Quantity,
    Base64,
    List,
    Map,
}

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
    Builtin(&'static builtin::Type),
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
    /// Inside a string, where Kubernetes does not look.
    Embedded,
}

impl Schema {
    pub fn field(&self) -> Field {
        match (self.role, &self.definition) {
            (Role::Labels, Definition::Unknown) => Field::Map,
            (Role::Label, Definition::Unknown) => Field::String,
            (_, Definition::Unknown) => Field::Unknown,
            (_, Definition::Builtin(builtin)) => builtin.field(),
            (_, Definition::Custom(node)) => custom::field(node),
            (_, Definition::Resource(_)) => Field::Map,
        }
    }

    #[inline]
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

    #[inline]
    pub fn step(&self, step: &Step) -> Self {
        match step {
            Step::Key(key) => self.key(key),
            Step::Index(_) | Step::Seeded { .. } => self.element(),
            Step::Document { .. } => Self { definition: Definition::Unknown, role: Role::Embedded },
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

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unknown => "any value",
            Self::String => "a string",
            Self::Int32 => "an integer (32 bits)",
            Self::Int64 => "an integer",
            Self::Number => "a number",
            Self::Boolean => "a boolean",
            Self::IntOrString => "an integer or a string",
            Self::Quantity => "a quantity such as 500m or 1Gi",
            Self::Base64 => "a base64 string",
            Self::List => "a list",
            Self::Map => "a map",
        })
    }
}

/// Finds the schema of each apiVersion and kind once.
#[derive(Default)]
pub struct Schemas(HashMap<(EcoString, EcoString), Schema>);

impl Schemas {
    pub const CRD: &str = "CustomResourceDefinition";

    pub fn of(&mut self, resources: &mut Resources<'_>, position: usize) -> Schema {
        let key = (resources[position].api_version().into(), resources[position].kind().into());
        let find = |(api_version, kind): &(EcoString, EcoString)| {
            let definition =
                builtin::kind(api_version, kind).map(Definition::Builtin).unwrap_or_else(|| {
                    let crds = resources.select(&Selector {
                        kind: Some(Id::Exact(Self::CRD.to_owned())),
                        ..Selector::default()
                    });
                    Definition::Resource(
                        crds.into_iter()
                            .find_map(|crd| custom::root(&resources[crd].root, api_version, kind))
                            .cloned(),
                    )
                });
            Schema { definition, role: Role::None }
        };
        self.0.entry(key).or_insert_with_key(find).clone()
    }

    /// To be called when a CRD is edited.
    pub fn forget(&mut self) {
        self.0.clear();
    }
}
