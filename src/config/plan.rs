//! Rules in the form that the engine runs. Options that contradict each other cannot be expressed.

pub use super::choices::{Coerce, Side};
pub use super::format::FormatString;
use super::origin::Origin;
use crate::diagnostic::Diagnostic;
use crate::embedded::Format;
use crate::krm::Selectable;
use crate::krm::{Resource, Selector};
use crate::path::Path;
use crate::text::Pattern;
use crate::tree::{Map, Node};

#[derive(Debug, Default)]
pub struct Plan {
    pub rules: Vec<Rule>,
    pub strict: bool,
    pub explain: bool,
    /// A flag that creates a field without a selector, which is meant only if there is just one document.
    pub needs_one_document: Option<&'static str>,
    /// What is worth saying about the config itself, although it can run.
    pub notes: Vec<Diagnostic>,
    /// The apiVersion, kind and name of each config, which kpt also sends as an item.
    pub(super) configs: Vec<[String; 3]>,
}

impl Plan {
    /// Whether `resource` configures the tools instead of the cluster.
    pub fn is_tooling(&self, resource: &Resource<'_>) -> bool {
        let (group, _) = resource.group_and_version();
        matches!(resource.kind(), "Kptfile" | "ApplyReplacements" | "ReplacementTransformer")
            || matches!(group, "krm-replace.dev" | "kustomize.config.k8s.io")
            || resource.is_kustomization()
            || self.is_own_config(resource)
    }

    pub fn has_counterparts(&self) -> bool {
        self.rules
            .iter()
            .flat_map(|it| &it.sources)
            .any(|it| matches!(it.provider, Provider::Counterpart(_)))
    }

    /// The compatible kinds do as the built-in does, which knows of no build.
    pub fn goes_through_builds(&self) -> bool {
        self.rules.iter().flat_map(|it| &it.targets).any(|it| !it.is_lenient)
    }

    pub fn is_own_config(&self, resource: &Resource<'_>) -> bool {
        self.configs.iter().any(|[api_version, kind, name]| {
            kind == resource.kind()
                && api_version == resource.api_version()
                && name == resource.current().name
        })
    }
}

#[derive(Debug)]
pub struct Rule {
    pub origin: Origin,
    pub sources: Vec<Source>,
    pub composition: Composition,
    pub transforms: Vec<Transform>,
    pub targets: Vec<Target>,
    /// A write to the source's field changes the value for the paths after it.
    pub is_live: bool,
}

/// How the values of the sources become one.
#[derive(Debug)]
pub enum Composition {
    Single,
    Format(FormatString),
    /// A map with an entry for each source that is not missing.
    Map,
}

#[derive(Debug)]
pub struct Source {
    pub origin: Origin,
    pub name: String,
    pub provider: Provider,
    pub if_missing: IfMissing,
    pub strings: StringOptions,
    /// Each maps a value to a value.
    pub steps: Vec<SourceStep>,
    /// It applies unless the target has its own.
    pub coerce: Option<Coerce>,
}

#[derive(Debug)]
pub enum Provider {
    Inline(Node),
    /// The parameter of this name, or all of them if it is [`ALL_PARAMS`].
    Param(String),
    Resource(Box<Selector>, Path),
    /// Each target resource in turn.
    Itself(Path),
    /// The read-only document that stands for each target resource. The path defaults to the target's.
    Counterpart(Option<Path>),
}

pub const ALL_PARAMS: &str = "*";

#[derive(Debug)]
pub enum IfMissing {
    Fail,
    Skip,
    Use(Node),
}

/// How to read the first string that a path enters.
#[derive(Clone, Copy, Debug, Default)]
pub struct StringOptions {
    pub is_base64: bool,
    pub format: Option<Format>,
    pub is_image: bool,
}

#[derive(Debug)]
pub enum SourceStep {
    /// The bytes may be binary if nothing needs them as text.
    Decode {
        allows_binary: bool,
    },
    Pattern(Pattern),
    Piece(String, Index),
    /// Splits a string, or joins a list.
    SplitOrJoin(String),
    /// The same, except that a string gives only its first piece unless the target wants a list.
    FirstPiece(String),
    Transform(Transform),
}

#[derive(Debug)]
pub enum Transform {
    Lower,
    Upper,
    Trim,
    Truncate(usize),
    Replace(Pattern, String),
    Map(Map),
    Base64,
    Hex,
    UrlEncode,
    Sha256,
}

#[derive(Clone, Copy, Debug)]
pub enum Index {
    BeforeFirst,
    At(usize),
    Last,
}

#[derive(Debug)]
pub struct Target {
    pub origin: Origin,
    pub select: Selector,
    /// Each comes with its position in the config.
    pub reject: Vec<(usize, Selector)>,
    pub paths: Vec<(Origin, Path)>,
    pub edit: Edit,
    /// New entries and elements come with the comments and quotes that they have in their source.
    pub keeps_decor: bool,
    pub creates: bool,
    pub overwrites: bool,
    pub optional: Optional,
    pub keeps_null: bool,
    pub written: Written,
    /// If it is not set, aliases follow unless that changes a workload's selector.
    pub follows_aliases: Option<bool>,
    pub strings: StringOptions,
    pub coerce: Option<Coerce>,
    pub typing: Typing,
    /// What kustomize's built-in would write is written, with a warning, even if it cannot be meant.
    pub is_lenient: bool,
}

impl Rule {
    pub fn reads_self(&self) -> bool {
        self.sources.iter().any(|it| matches!(it.provider, Provider::Itself(_)))
    }
}

impl Target {
    /// Whether `reject` keeps a search out of a patch or a kustomization. Those tell too little of
    /// their resources to escape a `where`.
    pub fn rejects(&self, resource: &Resource<'_>) -> bool {
        let may_pass = |entry: &Selector| entry.tests.is_none() || !resource.kind().is_empty();
        self.reject.iter().any(|(_, entry)| entry.matches(resource) && may_pass(entry))
    }
}

/// What stands before and after the name of a variable.
#[derive(Debug)]
pub struct VariableSyntax {
    pub prefix: String,
    pub suffix: String,
    /// No variable may be left behind.
    pub is_exhaustive: bool,
}

/// The half of an entry that a target edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written {
    Values,
    Keys,
    /// The values, and then the keys if the path ends with `**`.
    Both,
}

/// How many of the selected resources may lack a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Optional {
    No,
    Some,
    Yes,
}

#[derive(Debug)]
pub enum Edit {
    Replace,
    Merge,
    Insert(Side),
    Join(Join),
    Part(PartEdit),
    Variables(VariableSyntax),
}

impl Edit {
    pub fn variables(&self) -> Option<&VariableSyntax> {
        if let Self::Variables(syntax) = self { Some(syntax) } else { None }
    }
}

#[derive(Debug)]
pub struct Join {
    pub delimiter: String,
    /// What a value that is no list does. Without this it is an error.
    pub for_scalar: Option<PartEdit>,
}

#[derive(Debug)]
pub struct PartEdit {
    pub part: Part,
    /// A list is joined with this first.
    pub delimiter: Option<String>,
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
