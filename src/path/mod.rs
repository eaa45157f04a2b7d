//! Field paths: their syntax, and the one walker that reads, creates and deletes.
//!
//! Walking changes nothing. It turns a [`Path`], which may match many fields, into [`Place`]s,
//! each of which leads to one.

mod miss;
mod parse;
mod place;
mod walk;

use std::fmt;

use ecow::EcoString;

pub use miss::Miss;
pub use parse::Matching;
pub use place::{Place, Step, remove_all};
pub use walk::{Holds, Mode, Terrain, Walk};

use crate::pattern::Pattern;
use crate::yaml::Node;

#[derive(Clone, Debug)]
pub struct Path(Vec<Segment>);

#[derive(Clone, Debug)]
struct Segment {
    spelling: EcoString,
    kind: Kind,
}

#[derive(Clone, Debug)]
enum Kind {
    Key(EcoString),
    /// Also a key, on a map.
    Index(usize),
    Last,
    All,
    Match(Matcher),
}

#[derive(Clone, Debug)]
struct Matcher {
    /// Empty for a list of scalars.
    key: String,
    value: String,
    test: Test,
}

#[derive(Clone, Debug)]
enum Test {
    Exact,
    Pattern(Pattern),
    /// `[k=v]` as kustomize reads it in a target. A `v` that is plain text needs no pattern.
    Loose(Option<Pattern>),
}

impl Path {
    /// Whether the path, as a target, ends by appending to a list.
    pub fn appends(&self) -> bool {
        matches!(self.0.last(), Some(Segment { kind: Kind::Last, .. }))
    }

    pub fn has_inner_dash(&self) -> bool {
        self.0.iter().rev().skip(1).any(|segment| matches!(segment.kind, Kind::Last))
    }

    /// Whether the segments from `start` on can match any number of fields.
    pub fn gathers_from(&self, start: usize) -> bool {
        let gathers = |segment: &Segment| {
            matches!(&segment.kind, Kind::All | Kind::Match(Matcher { test: Test::Pattern(_), .. }))
        };
        self.0.iter().skip(start).any(gathers)
    }

    /// Whether the path can lead into the top-level field `key`.
    pub fn may_start_with(&self, key: &str) -> bool {
        self.0
            .first()
            .is_some_and(|first| matches!(first.kind, Kind::All) || first.key() == Some(key))
    }

    pub fn names(&self, key: &str) -> bool {
        self.0.iter().any(|segment| segment.key() == Some(key))
    }

    /// How many segments this source path and a target path start with in common.
    pub fn shared_with(&self, target: &Path) -> usize {
        let same = |(a, b): &(&Segment, &Segment)| match (&a.kind, &b.kind) {
            (Kind::Key(a), Kind::Key(b)) => a == b,
            (Kind::Last, _) => false,
            _ => a.spelling == b.spelling,
        };
        self.0.iter().zip(&target.0).take_while(same).count()
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&spell(&self.0))
    }
}

fn spell(segments: &[Segment]) -> String {
    segments.iter().map(|segment| segment.spelling.as_str()).collect::<Vec<_>>().join(".")
}

/// A map key as a segment.
pub fn spell_key(key: &str) -> String {
    if !key.contains(['.', '[', ']']) && !matches!(key, "*" | "-") {
        return key.to_owned();
    }
    format!("[{}]", key.replace('[', "\\[").replace(']', "\\]").replace('=', "\\="))
}

impl Segment {
    /// The key that this segment names on a map.
    fn key(&self) -> Option<&str> {
        match &self.kind {
            Kind::Key(key) => Some(key),
            Kind::Index(_) => Some(&self.spelling),
            _ => None,
        }
    }
}

impl Matcher {
    /// The scalar of `element` that is compared.
    #[inline]
    fn subject<'a>(&self, element: &'a Node) -> Option<&'a Node> {
        if self.key.is_empty() {
            return Some(element);
        }
        element.get(&self.key).or_else(|| self.dotted_subject(element))
    }

    #[cold]
    fn dotted_subject<'a>(&self, element: &'a Node) -> Option<&'a Node> {
        let child = |node: &'a Node, key: &str| {
            node.get(key).or_else(|| node.as_list()?.get(key.parse::<usize>().ok()?))
        };
        let keys = self.key.contains('.').then(|| parse::split_keys(&self.key))?;
        keys.iter().try_fold(element, |node, key| child(node, key))
    }

    #[inline]
    fn accepts(&self, text: &str) -> bool {
        match &self.test {
            Test::Exact => text == self.value,
            Test::Pattern(pattern) | Test::Loose(Some(pattern)) => pattern.is_match(text),
            Test::Loose(None) => text.contains(&self.value),
        }
    }
}
