//! Follows a path through a schema.

use super::field::FieldType;
use super::list::ListType;
use super::{builtin, custom};
use crate::diagnostic::nearest;
use crate::path::{CONTAINER_LISTS, Step, is_pod_spec, spell_key};
use crate::tree::{Codec, Node, scalar};

/// What is known about a field and everything below it.
#[derive(Clone, Default)]
pub struct Schema {
    definition: Definition,
    role: KeyRole,
    guess: Guess,
    /// Its key says that it holds a tag or a version, which is text however much it looks like a number.
    pub is_version: bool,
}

/// What a pod spec in a custom kind adds where the definition is silent. It rules out no key.
#[derive(Clone, Copy, Default)]
enum Guess {
    /// Nothing is guessed, not even a version.
    Never,
    #[default]
    NoPods,
    NoPodYet,
    /// A list that is named like those of a pod, and one of its elements. They may not exist yet.
    Containers,
    Container,
    InPod(&'static builtin::TableType),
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
enum KeyRole {
    #[default]
    None,
    Metadata,
    Labels,
    Label,
    /// A map of the labels to select by.
    LabelQuery,
    /// A string that holds a patch, or the list of them.
    Patch,
    /// One of Argo CD's tools, its list of parameters, one of those, and the name or value of that.
    /// Its CRD is seldom among the inputs.
    Tool,
    Parameters,
    Parameter,
    ParameterText,
    /// Inside a string, where Kubernetes does not look.
    Embedded,
}

impl Schema {
    pub(super) fn builtin(root: &'static builtin::TableType) -> Self {
        Self { definition: Definition::Builtin(root), ..Self::default() }
    }

    /// The schema of a custom kind, given what its CRD says if that is known.
    pub(super) fn custom(root: Option<&Node>) -> Self {
        Self {
            definition: Definition::Resource(root.cloned()),
            guess: Guess::NoPodYet,
            ..Self::default()
        }
    }

    fn of_patch(patch: &Node) -> Option<Self> {
        let known =
            builtin::kind(patch.text_of("apiVersion").unwrap_or_default(), patch.text_of("kind")?);
        Some(known.map_or_else(|| Self::custom(None), Self::builtin))
    }

    pub(super) fn embedded() -> Self {
        Self { role: KeyRole::Embedded, ..Self::default() }
    }

    /// The same field, with what the `node` in it tells: that it is a pod spec, or that it is not.
    pub fn seeing(mut self, node: Option<&Node>) -> Self {
        let Some(node) = node.filter(|it| !it.is_null()) else { return self };
        self.guess = match self.guess {
            Guess::NoPodYet | Guess::Containers | Guess::Container if is_pod_spec(node) => {
                Guess::InPod(&builtin::POD_SPEC)
            }
            Guess::InPod(it) if it.field().shape() != Some(node.shape()) => Guess::NoPodYet,
            same => same,
        };
        self
    }

    /// The same root, for a path that says that it has pods although no schema does.
    pub fn with_pods(self) -> Self {
        match (&self.definition, self.guess) {
            (Definition::Unknown, Guess::NoPods) => Self { guess: Guess::NoPodYet, ..self },
            _ => self,
        }
    }

    /// Only what a definition says.
    pub fn without_guesses(&self) -> Self {
        Self { guess: Guess::Never, is_version: false, ..self.clone() }
    }

    /// What Kubernetes defines for this field, or would in a pod.
    fn table(&self) -> Option<&'static builtin::TableType> {
        match (&self.definition, self.guess) {
            (Definition::Builtin(table), _) => Some(table),
            (_, Guess::InPod(table)) => Some(table),
            _ => None,
        }
    }

    pub(super) fn type_name(&self) -> Option<&'static str> {
        self.table()?.name()
    }

    /// What tells the elements of this list apart, if the schema says.
    pub fn list_type(&self) -> Option<ListType> {
        let own = match &self.definition {
            Definition::Custom { node, .. } => custom::list_type(node),
            _ => None,
        };
        own.or_else(|| self.table()?.list_type())
    }

    /// Whether this list is a map or a set, and so not one value.
    pub fn tells_elements_apart(&self) -> bool {
        matches!(self.list_type(), Some(ListType::Map(_) | ListType::Set))
    }

    /// Whether kustomize merges a patch into this list, and does not replace it.
    pub fn merges_elements(&self) -> bool {
        self.without_guesses().tells_elements_apart()
    }

    /// Whether this map has the patch strategy `retainKeys`: its keys exclude each other, as the
    /// sources of a volume do.
    pub fn retains_keys(&self) -> bool {
        let is_own = matches!(self.definition, Definition::Custom { retains_keys: true, .. });
        (is_own && self.field() == FieldType::Map)
            || self.table().is_some_and(|it| it.retains_keys())
    }

    /// Whether this is a map whose keys Kubernetes checks as it does those of labels.
    pub fn has_label_keys(&self) -> bool {
        matches!(self.role, KeyRole::Labels | KeyRole::LabelQuery) && self.table().is_some()
    }

    pub fn field(&self) -> FieldType {
        match (self.role, &self.definition, self.table()) {
            (_, Definition::Resource(_), _) => FieldType::Map,
            (_, Definition::Custom { node, .. }, _)
                if custom::field(node) != FieldType::Unknown =>
            {
                custom::field(node)
            }
            (.., Some(table)) => table.field(),
            (KeyRole::Labels, Definition::Unknown, _) => FieldType::Map,
            (KeyRole::Label, Definition::Unknown, _) => FieldType::String,
            (KeyRole::ParameterText, Definition::Unknown, _) if self.guess.is_allowed() => {
                FieldType::String
            }
            _ => FieldType::Unknown,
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
            (KeyRole::Embedded, _) => KeyRole::Embedded,
            (KeyRole::Labels, _) => KeyRole::Label,
            (KeyRole::Metadata, "labels" | "annotations") => KeyRole::Labels,
            (KeyRole::Tool, "parameters" | "env" | "extVars" | "tlas") => KeyRole::Parameters,
            (KeyRole::Parameter, "name" | "value" | "string") => KeyRole::ParameterText,
            (_, "helm" | "jsonnet" | "plugin") if matches!(self.guess, Guess::NoPodYet) => {
                KeyRole::Tool
            }
            (_, "matchLabels" | "nodeSelector") => KeyRole::LabelQuery,
            (_, "patch" | "patchesStrategicMerge") => KeyRole::Patch,
            (_, "metadata") => KeyRole::Metadata,
            _ => KeyRole::None,
        };
        let (definition, guess) = (definition.unwrap_or_default(), self.guess.key(key));
        Self {
            definition,
            role,
            guess,
            is_version: self.guess.is_allowed() && scalar::names_a_version(key),
        }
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
            role: match self.role {
                KeyRole::Embedded | KeyRole::Patch => self.role,
                KeyRole::Parameters => KeyRole::Parameter,
                _ => KeyRole::None,
            },
            guess: self.guess.element(),
            is_version: false,
        }
    }

    pub fn step(&self, step: &Step) -> Self {
        match step {
            Step::Key(key) => self.key(key),
            Step::Index(_) | Step::Seeded { .. } => self.element(),
            Step::Document { index, embedded } if self.role == KeyRole::Patch => embedded
                .documents()
                .get(*index)
                .and_then(Self::of_patch)
                .unwrap_or_else(Self::embedded),
            // A manifest in a string is on its way to a cluster too, and a merge must not drop its containers.
            Step::Document { index, embedded }
                if embedded.documents().get(*index).is_some_and(|it| it.get("kind").is_some()) =>
            {
                Self { guess: Guess::NoPodYet, ..Self::embedded() }
            }
            Step::Document { .. } | Step::View { .. } => Self::embedded(),
        }
    }

    /// The schema of the field that `steps` lead to from `root`, whose schema this is.
    pub fn at<'n>(&self, root: &'n Node, steps: &'n [Step]) -> Self {
        // Most kinds are built in, and following the nodes as well would be work for nothing.
        let mut node = (matches!(self.guess, Guess::NoPodYet)
            || steps.iter().any(Step::is_document))
        .then_some(root);
        steps.iter().fold(self.clone().seeing(node), |schema, step| {
            node = node.and_then(|it| step.follow(it));
            schema.step(step).seeing(node)
        })
    }

    /// Knows only that labels and annotations are strings.
    pub fn labels_only(&self) -> Self {
        Self { definition: Definition::Unknown, ..self.without_guesses() }
    }

    /// The spelling of a key that this map cannot have, and of the one that was probably meant.
    pub fn rules_out(&self, key: &str) -> Option<(String, Option<String>)> {
        let known = self.keys_without(key)?;
        Some((spell_key(key), nearest(key, known).map(spell_key)))
    }

    /// The keys that this map may have, if `key` is not one of them.
    pub(super) fn keys_without(&self, key: &str) -> Option<Vec<&str>> {
        if !matches!(self.key(key).definition, Definition::Unknown) {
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

impl Guess {
    fn is_allowed(self) -> bool {
        !matches!(self, Self::Never)
    }

    fn key(self, key: &str) -> Self {
        let table = match self {
            Self::Never | Self::NoPods => return self,
            Self::InPod(table) => Some(table),
            Self::Container => builtin::POD_SPEC.key("containers").and_then(|it| it.element()),
            _ if CONTAINER_LISTS.contains(&key) => return Self::Containers,
            _ => None,
        };
        table.and_then(|it| it.key(key)).map_or(Self::NoPodYet, Self::InPod)
    }

    fn element(self) -> Self {
        match self {
            Self::InPod(table) => table.element().map_or(Self::NoPodYet, Self::InPod),
            Self::Containers => Self::Container,
            Self::Container => Self::NoPodYet,
            same => same,
        }
    }
}
