//! Which resources a source, a `select` or a `reject` entry means.

use std::fmt;

use super::resource::Name;
use super::{Requirements, Resource};
use crate::pattern::Pattern;

/// Everything that is given must match.
#[derive(Clone, Debug, Default)]
pub struct Selector {
    pub group: Option<Id>,
    pub version: Option<Id>,
    pub kind: Option<Id>,
    pub name: Option<Id>,
    pub namespace: Option<Id>,
    pub labels: Option<Requirements>,
    pub annotations: Option<Requirements>,
}

#[derive(Clone, Debug)]
pub enum Id {
    Exact(String),
    /// The namespace `default` of a source, which is also that of a resource without one.
    DefaultNamespace,
    Pattern(Pattern),
}

impl Id {
    pub fn matches(&self, text: &str) -> bool {
        match self {
            Self::Exact(exact) => text == exact,
            Self::DefaultNamespace => matches!(text, "default" | ""),
            Self::Pattern(pattern) => pattern.is_match(text),
        }
    }

    pub fn spelling(&self) -> &str {
        match self {
            Self::Exact(exact) => exact,
            Self::DefaultNamespace => "default",
            Self::Pattern(pattern) => pattern.source(),
        }
    }
}

impl Selector {
    pub fn matches(&self, resource: &Resource) -> bool {
        let id = |id: &Option<Id>, text: &str| id.as_ref().is_none_or(|id| id.matches(text));
        let map = |requirements: &Option<Requirements>, key| {
            requirements.as_ref().is_none_or(|all| all.matches(resource.metadata_map(key)))
        };
        let is_named = |it: Name<'_>| {
            id(&self.kind, it.kind) && id(&self.name, it.name) && id(&self.namespace, it.namespace)
        };
        let is_current = || match (&self.name, &self.namespace) {
            (None, None) => id(&self.kind, resource.kind()),
            _ => is_named(resource.current()),
        };
        (is_current() || resource.previous().any(is_named))
            && self.group.as_ref().is_none_or(|id| id.matches(resource.group_and_version().0))
            && self.version.as_ref().is_none_or(|id| id.matches(resource.group_and_version().1))
            && map(&self.labels, "labels")
            && map(&self.annotations, "annotations")
    }

    pub fn is_empty(&self) -> bool {
        self.fields().next().is_none()
    }

    fn fields(&self) -> impl Iterator<Item = (&'static str, String)> {
        let ids = [
            ("group", &self.group),
            ("version", &self.version),
            ("kind", &self.kind),
            ("name", &self.name),
            ("namespace", &self.namespace),
        ];
        let maps = [("labelSelector", &self.labels), ("annotationSelector", &self.annotations)];
        let ids =
            ids.into_iter().filter_map(|(key, id)| Some((key, id.as_ref()?.spelling().to_owned())));
        ids.chain(
            maps.into_iter()
                .filter_map(|(key, requirements)| Some((key, requirements.as_ref()?.to_string()))),
        )
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields: Vec<_> = self.fields().map(|(key, value)| format!("{key}: {value}")).collect();
        write!(f, "{{{}}}", fields.join(", "))
    }
}
