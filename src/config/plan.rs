//! Rules in the form that the engine runs. Options that contradict each other cannot be expressed.

use std::fmt;

use serde::Deserialize;

pub use super::format::Format;
use crate::diagnostic::{Diagnostic, Site};
use crate::krm::{Resource, Selector};
use crate::path::Path;
use crate::pattern::Pattern;
use crate::yaml::Node;

#[derive(Debug, Default)]
pub struct Plan {
    pub rules: Vec<Rule>,
    pub strict: bool,
    pub explain: bool,
    /// The apiVersion, kind and name of each config, which kpt also sends as an item.
    pub(super) configs: Vec<[String; 3]>,
}

impl Plan {
    /// Whether `resource` configures the tools instead of the cluster.
    pub fn is_tooling(&self, resource: &Resource) -> bool {
        let is_config = |[api_version, kind, name]: &[String; 3]| {
            kind == resource.kind()
                && api_version == resource.api_version()
                && name == resource.current().name
        };
        let (group, _) = resource.group_and_version();
        matches!(resource.kind(), "Kptfile" | "ApplyReplacements" | "ReplacementTransformer")
            || matches!(group, "krm-replace.dev" | "kustomize.config.k8s.io")
            || self.configs.iter().any(is_config)
    }
}

/// A part of a config, such as `replacements[2].targets[0]`.
#[derive(Clone, Debug)]
pub struct Origin {
    pub(super) label: String,
    pub(super) site: Option<Site>,
}

impl Origin {
    pub fn blame(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.in_rule(&self.label, self.site.clone())
    }
}

#[derive(Debug)]
pub struct Rule {
    pub origin: Origin,
    /// There is one, unless `format` puts several together.
    pub sources: Vec<Source>,
    pub format: Option<Format>,
    pub targets: Vec<Target>,
    /// As in kustomize, a write to the source's field changes the value for the paths after it.
    pub is_live: bool,
}

#[derive(Debug)]
pub struct Source {
    pub origin: Origin,
    pub from: From,
    pub if_missing: IfMissing,
    pub is_base64: bool,
    /// Nothing needs the decoded bytes as text, so they may be binary.
    pub may_be_binary: bool,
    pub pattern: Option<Pattern>,
    pub cut: Option<Cut>,
    pub coerce: Option<Coerce>,
}

#[derive(Debug)]
pub enum From {
    Inline(Node),
    Resource(Box<Selector>, Path),
    /// Each target resource in turn.
    Itself(Path),
}

#[derive(Debug)]
pub enum IfMissing {
    Fail,
    Skip,
    Use(Node),
}

#[derive(Debug)]
pub enum Cut {
    Piece(String, Index),
    /// Splits a string, or joins a list.
    SplitOrJoin(String),
    /// The same, except that a string gives only its first piece unless the target wants a list.
    FirstPiece(String),
}

#[derive(Clone, Copy, Debug)]
pub enum Index {
    BeforeFirst,
    At(usize),
    Last,
}

/// The type to write, whatever the field's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Coerce {
    /// A scalar's text as spelled; a list or map as compact JSON.
    #[serde(alias = "true")]
    String,
    /// An integer, or a list of them.
    Int,
    /// A floating-point number, or a list of them.
    Float,
    /// A boolean, or a list of them.
    Bool,
    /// The value as JSON, in a string.
    Json,
    /// The value as YAML, in a string.
    Yaml,
    /// The value's own type and shape.
    Keep,
}

impl Coerce {
    /// Whether every value becomes one string.
    pub fn serialises(self) -> bool {
        matches!(self, Self::String | Self::Json | Self::Yaml)
    }
}

impl fmt::Display for Coerce {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "coerce: {}", format!("{self:?}").to_lowercase())
    }
}

#[derive(Debug)]
pub struct Target {
    pub origin: Origin,
    pub select: Selector,
    /// Each with its position in the config.
    pub reject: Vec<(usize, Selector)>,
    pub paths: Vec<(Origin, Path)>,
    pub create: bool,
    pub optional: bool,
    pub is_base64: bool,
    pub edit: Edit,
    pub coerce: Option<Coerce>,
    pub typing: Typing,
}

#[derive(Debug)]
pub enum Edit {
    Replace,
    Merge,
    /// Joins a list into the field. A scalar replaces the piece given here, or else is an error.
    Join(String, Option<Part>),
    /// Replaces part of a string, with a list joined by the delimiter given here.
    Part(Part, Option<String>),
}

#[derive(Debug)]
pub enum Part {
    Piece(String, Index),
    Placeholder(String),
    Pattern(Pattern),
}

/// What decides the type written when `coerce` does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typing {
    /// The schema, then the scalar that is there, then the value.
    Schema,
    /// The scalar that is there, or else the value's text, as kustomize does it.
    Text,
}
