//! Which resources a source, a `select` or a `reject` entry means.

use std::fmt;

use super::glob::FileGlob;
use super::identity::{ResourceName, Selectable};
use super::labels::Requirements;
use super::resource::Resource;
use crate::diagnostic::{Diagnostic, Message, Phrase, Result};
use crate::path::Path;
use crate::text::Pattern;

/// Everything that is given must match.
#[derive(Clone, Debug, Default)]
pub struct Selector {
    pub group: Option<IdTest>,
    pub version: Option<IdTest>,
    pub kind: Option<IdTest>,
    pub name: Option<IdTest>,
    pub namespace: Option<IdTest>,
    pub labels: Option<Requirements>,
    pub annotations: Option<Requirements>,
    pub file: Option<Box<FileGlob>>,
    /// What `where` asks, which only a walk can tell, and which [`Self::matches`] therefore leaves out.
    pub tests: Option<Box<Path>>,
}

#[derive(Clone, Debug)]
pub enum IdTest {
    Exact(String),
    /// The namespace `default` of a source, which is also that of a resource without one.
    DefaultNamespace,
    /// The name with the hash that kustomize's generators add.
    Hashed(String),
    Pattern(Pattern),
}

impl IdTest {
    pub fn matches(&self, text: &str) -> bool {
        match self {
            Self::Exact(exact) => text == exact,
            Self::DefaultNamespace => matches!(text, "default" | ""),
            Self::Hashed(name) => without_hash(text) == Some(name),
            Self::Pattern(pattern) => pattern.is_match(text),
        }
    }

    pub fn spelling(&self) -> &str {
        match self {
            Self::Exact(text) | Self::Hashed(text) => text,
            Self::DefaultNamespace => "default",
            Self::Pattern(pattern) => pattern.source(),
        }
    }
}

/// kustomize takes ten hexadecimal digits, and swaps those that could spell a word for `ghkmt`.
pub(super) fn without_hash(name: &str) -> Option<&str> {
    let (base, hash) = name.rsplit_once('-')?;
    (hash.len() == 10 && hash.chars().all(|c| "2456789bcdfghkmt".contains(c))).then_some(base)
}

impl Selector {
    pub fn matches(&self, resource: &impl Selectable) -> bool {
        let id = |id: &Option<IdTest>, text: &str| id.as_ref().is_none_or(|id| id.matches(text));
        let map = |requirements: &Option<Requirements>, key| {
            requirements.as_ref().is_none_or(|all| all.matches(resource.metadata_map(key)))
        };
        let is_named = |it: ResourceName<'_>| {
            id(&self.kind, it.kind) && id(&self.name, it.name) && id(&self.namespace, it.namespace)
        };
        let is_of_group = || {
            let (group, version) = resource.group_and_version();
            id(&self.group, group) && id(&self.version, version)
        };
        let current = resource.current();
        let is_reachable = match self.name {
            Some(IdTest::Hashed(_)) => matches!(current.kind, "ConfigMap" | "Secret"),
            _ => !current.kind.is_empty() || !(self.is_empty() || self.has_resource_keys()),
        };
        is_reachable
            && (is_named(current) || resource.other_names().any(is_named))
            && ((self.group.is_none() && self.version.is_none()) || is_of_group())
            && map(&self.labels, "labels")
            && map(&self.annotations, "annotations")
            && self.file.as_ref().is_none_or(|glob| glob.matches(resource.file()))
    }

    /// One that asks nothing takes even a document without a kind.
    pub fn is_empty_or_matches(&self, resource: &impl Selectable) -> bool {
        self.is_empty() || self.matches(resource)
    }

    /// The same selector for a name that kustomize has given a hash suffix.
    pub fn with_hash_suffix(&self) -> Option<Self> {
        let Some(IdTest::Exact(name)) = &self.name else { return None };
        Some(Self { name: Some(IdTest::Hashed(name.clone())), ..self.clone() })
    }

    pub fn is_empty(&self) -> bool {
        self.file.is_none() && self.tests.is_none() && !self.has_resource_keys()
    }

    /// Whether it takes some files and not others.
    pub fn chooses_files(&self) -> bool {
        self.file.as_ref().is_some_and(|glob| !glob.matches_all())
    }

    /// Fails unless it asks something of a resource, which it must if it is to delete whole ones.
    pub fn check_may_delete(&self) -> Result<()> {
        if self.chooses_files() || self.tests.is_some() || self.has_resource_keys() {
            return Ok(());
        }
        Err(Diagnostic::error(
            "this would delete every resource, because the selector names nothing",
        )
        .help("choose the resources by their kind, name, labels or a test"))
    }

    /// Whether it spells out the kind of `resource`, alone or as one of several.
    pub fn spells_kind_of(&self, resource: &Resource<'_>) -> bool {
        let mut kinds =
            self.kind.iter().flat_map(|it| it.spelling().split(['|', '(', ')', ':', '^', '$']));
        kinds.any(|kind| !kind.is_empty() && kind == resource.kind())
    }

    /// Whether it spells out the name of the file that `resource` is in.
    pub fn spells_file_of(&self, resource: &Resource<'_>) -> bool {
        let name = resource.file().rsplit('/').next().filter(|_| resource.has_file());
        self.file.as_ref().is_some_and(|glob| glob.to_string().rsplit('/').next() == name)
    }

    /// Such a selector reaches every document of its files.
    pub fn is_only_a_file(&self) -> bool {
        self.file.is_some() && !self.has_resource_keys()
    }

    fn has_resource_keys(&self) -> bool {
        self.ids().iter().any(|(_, id)| id.is_some())
            || self.labels.is_some()
            || self.annotations.is_some()
    }

    fn ids(&self) -> [(&'static str, &Option<IdTest>); 5] {
        [
            ("group", &self.group),
            ("version", &self.version),
            ("kind", &self.kind),
            ("name", &self.name),
            ("namespace", &self.namespace),
        ]
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ids = self.ids().map(|(key, id)| (key, id.as_ref().map(|id| id.spelling().to_owned())));
        let others = [
            ("labelSelector", self.labels.as_ref().map(ToString::to_string)),
            ("annotationSelector", self.annotations.as_ref().map(ToString::to_string)),
            ("where", self.tests.as_ref().map(ToString::to_string)),
            ("file", self.file.as_ref().map(ToString::to_string)),
        ];
        let given =
            ids.into_iter().chain(others).filter_map(|(key, it)| Some(format!("{key}: {}", it?)));
        write!(f, "{{{}}}", given.collect::<Vec<_>>().join(", "))
    }
}

impl Phrase for Selector {
    fn add_to(&self, message: &mut Message) {
        message.push(self.to_string());
    }
}
