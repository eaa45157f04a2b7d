//! What a path is made of.

use std::fmt;

use ecow::EcoString;

use crate::diagnostic::{Message, Phrase};
use crate::text::Pattern;

/// A path without segments leads to the whole document.
#[derive(Clone, Debug)]
pub struct Path {
    pub(super) segments: Vec<Segment>,
    pub(super) syntax: PathSyntax,
    /// Our spelling of it, if it seems to be in the syntax of another tool.
    pub(super) respelled: Option<String>,
}

/// The ways in which kustomize reads a path differently.
#[derive(Clone, Copy, Debug, Default)]
pub struct PathSyntax {
    /// `[k=v]` is an unanchored regular expression.
    pub has_loose_matchers: bool,
    /// What is not a well-formed segment is a key, and so is `-` on a map.
    pub is_lenient: bool,
}

#[derive(Clone, Debug)]
pub struct Segment {
    pub spelling: EcoString,
    pub kind: SegmentKind,
    /// It reads as a key, but more likely means something in the syntax of another tool.
    pub(super) is_foreign: bool,
}

#[derive(Clone, Debug)]
pub enum SegmentKind {
    Key(EcoString),
    /// On a map, this is a key too.
    Index(usize),
    Last,
    All,
    /// The elements that satisfy every one of the tests.
    Match(Vec<Test>),
    /// The node itself, if it satisfies every one of the tests.
    If(Vec<Test>),
    Search(Search),
}

/// `k=v`, `has k` and their relatives.
#[derive(Clone, Debug)]
pub struct Test {
    /// The path as it is written. It is empty if the node itself is tested.
    pub(super) key: EcoString,
    pub(super) path: Path,
    pub(super) comparison: Comparison,
    pub(super) value: String,
    pub(super) is_negated: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Comparison {
    Exact,
    /// `has`, or negated `no`.
    Exists,
    Pattern(Pattern),
    /// `[k=v]` as kustomize reads it in a target. A `v` that is plain text needs no pattern.
    Loose(Option<Pattern>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    Descendants,
    PodSpecs,
    Containers,
    Images,
}

impl Path {
    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// Whether the path, as a target, ends by appending to a list.
    pub fn appends(&self) -> bool {
        self.segments.last().is_some_and(Segment::is_dash)
    }

    /// Whether it has a `-` that can be neither an append nor a key.
    pub fn has_misplaced_dash(&self) -> bool {
        !self.syntax.is_lenient && self.segments.iter().rev().skip(1).any(Segment::is_dash)
    }

    /// Whether it passes over what does not fit it.
    pub fn searches(&self) -> bool {
        self.segments.iter().any(|it| it.is_search() || it.is_if())
    }

    /// Whether it has a `**`.
    pub fn descends(&self) -> bool {
        self.segments.iter().any(|it| matches!(it.kind, SegmentKind::Search(Search::Descendants)))
    }

    /// The first search for pods, containers or images, and what follows it.
    fn after_named_search(&self) -> Option<(Search, &[Segment])> {
        self.segments.iter().enumerate().find_map(|(at, it)| match it.kind {
            SegmentKind::Search(search) if search != Search::Descendants => {
                Some((search, &self.segments[at + 1..]))
            }
            _ => None,
        })
    }

    pub fn named_search(&self) -> Option<Search> {
        self.after_named_search().map(|it| it.0)
    }

    /// The name in a `[name=...]` that follows that search.
    pub fn chosen_name(&self) -> Option<&str> {
        let SegmentKind::Match(tests) = &self.after_named_search()?.1.first()?.kind else {
            return None;
        };
        tests.iter().filter_map(Test::equality).find_map(|(key, it)| (key == "name").then_some(it))
    }

    /// Ends the path one segment earlier.
    pub fn pop(&mut self) {
        self.segments.pop();
    }

    /// For each test of an `[if ...]`, a path that passes what fails it.
    pub fn negations(&self) -> impl Iterator<Item = Self> {
        self.segments.iter().flat_map(move |segment| {
            let tests = if let SegmentKind::If(tests) = &segment.kind { &tests[..] } else { &[] };
            tests.iter().map(move |test| {
                let kind =
                    SegmentKind::If(vec![Test { is_negated: !test.is_negated, ..test.clone() }]);
                Self { segments: vec![Segment { kind, ..segment.clone() }], ..self.clone() }
            })
        })
    }

    pub fn ends_by_descending(&self) -> bool {
        self.segments
            .last()
            .is_some_and(|it| matches!(it.kind, SegmentKind::Search(Search::Descendants)))
    }

    /// Whether the segments from `start` on choose by wildcard or pattern, and so any number of fields.
    pub fn gathers_from(&self, start: usize) -> bool {
        self.segments.iter().skip(start).any(|segment| match &segment.kind {
            SegmentKind::Match(tests) => tests.iter().any(Test::gathers),
            kind => matches!(kind, SegmentKind::All),
        })
    }

    /// Whether the path can lead into the top-level field `key` without a search.
    pub fn may_start_with(&self, key: &str) -> bool {
        self.segments
            .first()
            .is_some_and(|first| matches!(first.kind, SegmentKind::All) || first.key() == Some(key))
    }

    pub fn names(&self, key: &str) -> bool {
        self.segments.iter().any(|segment| segment.key() == Some(key))
    }

    /// How many segments this source path and a target path start with in common.
    pub fn shared_with(&self, target: &Path) -> usize {
        let same = |(a, b): &(&Segment, &Segment)| match (&a.kind, &b.kind) {
            (SegmentKind::Key(a), SegmentKind::Key(b)) => a == b,
            (SegmentKind::Last, _) => false,
            _ => a.spelling == b.spelling,
        };
        self.segments.iter().zip(&target.segments).take_while(same).count()
    }
}

impl Segment {
    /// The key that this segment names on a map.
    pub fn key(&self) -> Option<&str> {
        match &self.kind {
            SegmentKind::Key(key) => Some(key),
            SegmentKind::Index(_) => Some(&self.spelling),
            _ => None,
        }
    }

    pub(super) fn is_dash(&self) -> bool {
        matches!(self.kind, SegmentKind::Last)
    }

    pub(super) fn is_if(&self) -> bool {
        matches!(self.kind, SegmentKind::If(_))
    }

    /// The key that it is on a map that really has such a key, as `[no x]` may be.
    pub(super) fn literal_key(&self) -> Option<&str> {
        let is_test = matches!(self.kind, SegmentKind::Match(_) | SegmentKind::If(_));
        self.spelling.strip_prefix('[')?.strip_suffix(']').filter(|it| is_test && !it.contains('='))
    }

    /// The key that it asks of a node first, to follow or to test.
    pub(super) fn first_key(&self) -> Option<&str> {
        match &self.kind {
            SegmentKind::If(tests) => {
                tests.iter().find_map(|test| test.path.segments.first()?.key())
            }
            _ => self.key(),
        }
    }

    pub fn is_search(&self) -> bool {
        matches!(self.kind, SegmentKind::Search(_))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.segments.is_empty() {
            f.write_str(".")
        } else {
            f.write_str(&spell(&self.segments))
        }
    }
}

impl Phrase for Path {
    fn add_to(&self, message: &mut Message) {
        message.push(self.to_string());
    }
}

pub(super) fn spell(segments: &[Segment]) -> String {
    segments.iter().map(|segment| segment.spelling.as_str()).collect::<Vec<_>>().join(".")
}

/// A map key as a segment.
pub fn spell_key(key: &str) -> String {
    if !key.contains(['.', '[', ']']) && !matches!(key, "*" | "-") && !key.starts_with(['"', '\''])
    {
        return key.to_owned();
    }
    format!("[{}]", key.replace('[', "\\[").replace(']', "\\]").replace('=', "\\="))
}

/// Drops the backslash before each of the `special` characters.
pub(super) fn unescape(text: &str, special: &str) -> String {
    let is_escape = |at: usize| text[at + 1..].starts_with(|next| special.contains(next));
    text.char_indices().filter(|&(at, c)| c != '\\' || !is_escape(at)).map(|(_, c)| c).collect()
}
