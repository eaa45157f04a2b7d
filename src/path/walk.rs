//! Finds the places that a path leads to.

use std::sync::Arc;

use super::miss::Obstacle;
use super::{Kind, Matcher, Miss, Path, Place, Segment, Step, Test, parse};
use crate::diagnostic::Result;
use crate::limits::Limit;
use crate::pattern::Pattern;
use crate::yaml::{Codec, Map, Node, Type, scalar};

/// What the walker has to be told about the tree that it walks.
pub trait Terrain {
    /// The documents in the string at `steps`; nothing if it is only text. Without a `string`, an
    /// empty document to create there, if that field is known to hold one. `by_wildcard` says that
    /// no segment named the string.
    fn open(
        &mut self,
        steps: &[Step],
        string: Option<&Node>,
        by_wildcard: bool,
    ) -> Result<Option<Arc<dyn Codec>>>;

    /// Whether an open string can be walked as it is, or has to be read again from its text.
    fn can_reuse(&self, steps: &[Step], codec: &dyn Codec) -> bool;

    /// What belongs in the field at `steps`.
    fn holds(&self, steps: &[Step]) -> Holds;

    /// Whether `*` passes over `key` of the map at `steps`.
    fn hides(&self, steps: &[Step], key: &str) -> bool;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    Scalar,
    List,
    Map,
    Unknown,
}

#[derive(Clone, Copy)]
pub enum Mode<'a> {
    /// The first `shared` segments choose only what they chose on the way to `beside`.
    Read {
        beside: &'a [Step],
        shared: usize,
    },
    /// With `enter`, a path that ends at a string leads to the documents in it.
    Write {
        create: bool,
        enter: bool,
    },
    Delete,
}

#[derive(Default)]
pub struct Walk {
    pub places: Vec<Place>,
    /// Where the branch that got furthest came to nothing.
    pub miss: Option<Miss>,
    /// A field that stood in the way of one that was to be created.
    pub blocked: Option<Miss>,
    /// The matchers, and the scalars that they matched only as a pattern although they look like text.
    pub inexact: Vec<(String, Node)>,
}

impl Path {
    pub fn walk(&self, root: &Node, mode: Mode<'_>, terrain: &mut dyn Terrain) -> Result<Walk> {
        let create = matches!(mode, Mode::Write { create: true, .. });
        let steps = Vec::with_capacity(self.0.len());
        let mut walker =
            Walker { segments: &self.0, mode, create, terrain, steps, walk: Walk::default() };
        walker.visit(Some(root), 0)?;
        Ok(walker.walk)
    }
}

struct Walker<'a> {
    segments: &'a [Segment],
    mode: Mode<'a>,
    create: bool,
    terrain: &'a mut dyn Terrain,
    steps: Vec<Step>,
    walk: Walk,
}

impl<'a> Walker<'a> {
    /// `node` is what the steps so far lead to, and `at` the next segment.
    fn visit(&mut self, mut node: Option<&Node>, mut at: usize) -> Result<()> {
        // Most of a path is keys that are there, which leave nothing to decide.
        let depth = self.steps.len();
        while let Some(Segment { kind: Kind::Key(key), .. }) = self.segments.get(at)
            && let child @ Some(_) = node.and_then(|map| map.get(key))
        {
            self.steps.push(Step::Key(key.clone()));
            (node, at) = (child, at + 1);
        }
        let visited = self.decide(node, at);
        self.steps.truncate(depth);
        visited
    }

    fn decide(&mut self, node: Option<&Node>, at: usize) -> Result<()> {
        let string = node.filter(|node| node.kind() == Some(Type::String));
        let Some(segment) = self.segments.get(at) else {
            let is_new = self.create && node.is_none_or(Node::is_null);
            let enters = matches!(self.mode, Mode::Write { enter: true, .. })
                && (string.is_some() || is_new);
            return if enters && self.enter(string, at)? { Ok(()) } else { self.arrive() };
        };
        let Some(node) = node.filter(|node| !node.is_null()) else {
            return self.create_below(segment, at);
        };
        if let Some(items) = node.as_list() {
            self.list(node, items, segment, at)
        } else if let Some(map) = node.as_map() {
            self.map(node, map, segment, at)
        } else if string.is_some() && self.enter(string, at)? {
            Ok(())
        } else {
            self.miss(Some(node), at, Obstacle::Scalar)
        }
    }

    fn descend(&mut self, step: Step, node: Option<&Node>, next: usize) -> Result<()> {
        self.steps.push(step);
        let visited = self.visit(node, next);
        self.steps.pop();
        visited
    }

    fn arrive(&mut self) -> Result<()> {
        Limit::Matches.check(self.walk.places.len() + 1)?;
        self.walk.places.push(Place { steps: self.steps.clone() });
        Ok(())
    }

    fn miss(&mut self, node: Option<&Node>, at: usize, obstacle: Obstacle) -> Result<()> {
        let is_passed_over = obstacle == Obstacle::Scalar && self.follows_wildcard(at);
        let record = if self.create && obstacle != Obstacle::Absent && !is_passed_over {
            &mut self.walk.blocked
        } else {
            &mut self.walk.miss
        };
        if record.as_ref().is_none_or(|known| at > known.segment) {
            *record = Some(Miss {
                node: node.cloned(),
                steps: self.steps.clone(),
                segment: at,
                obstacle,
            });
        }
        Ok(())
    }

    fn follows_wildcard(&self, at: usize) -> bool {
        matches!(self.segments[..at].last(), Some(Segment { kind: Kind::All, .. }))
    }

    /// The one step that a paired read may take here, if the paths have that many segments in common.
    fn pinned(&self, shared_needed: usize) -> Option<&'a Step> {
        match self.mode {
            Mode::Read { beside, shared } if shared >= shared_needed => {
                beside.get(self.steps.len())
            }
            _ => None,
        }
    }

    fn map(&mut self, node: &Node, map: &Map, segment: &Segment, at: usize) -> Result<()> {
        if let Kind::Key(key) = &segment.kind {
            return self.key(node, Step::Key(key.clone()), at, at + 1);
        }
        match (&segment.kind, self.pinned(at + 1)) {
            (Kind::Index(_), _) => self.key(node, Step::Key(segment.spelling.clone()), at, at + 1),
            (Kind::All, Some(step)) => self.key(node, step.clone(), at, at + 1),
            (Kind::All, None) => {
                for entry in map.entries() {
                    if !self.terrain.hides(&self.steps, &entry.key) {
                        self.descend(Step::Key(entry.key.clone()), Some(&entry.value), at + 1)?;
                    }
                }
                self.miss(Some(node), at, Obstacle::Absent)
            }
            _ => self.miss(Some(node), at, Obstacle::Shape),
        }
    }

    fn key(&mut self, map: &Node, step: Step, at: usize, next: usize) -> Result<()> {
        match step.key().and_then(|key| map.get(key)) {
            None if !self.create => self.miss(Some(map), at, Obstacle::Absent),
            child => self.descend(step, child, next),
        }
    }

    fn list(&mut self, node: &Node, items: &[Node], segment: &Segment, at: usize) -> Result<()> {
        let index = match (&segment.kind, self.pinned(at + 1)) {
            (Kind::Key(_), _) => return self.miss(Some(node), at, Obstacle::Shape),
            (Kind::Index(index), _) => Some(*index),
            (Kind::Last, _) if matches!(self.mode, Mode::Write { .. }) => return self.arrive(),
            (Kind::Last, _) => items.len().checked_sub(1),
            (_, Some(step)) => step.index(),
            (Kind::Match(matcher), None) => return self.matches(Some(node), matcher, at),
            (Kind::All, None) => {
                for (index, item) in items.iter().enumerate() {
                    self.descend(Step::Index(index), Some(item), at + 1)?;
                }
                None
            }
        };
        match index {
            Some(index) if index < items.len() + usize::from(self.create) => {
                self.descend(Step::Index(index), items.get(index), at + 1)
            }
            Some(_) if self.create => self.miss(Some(node), at, Obstacle::Gap),
            _ => self.miss(Some(node), at, Obstacle::Absent),
        }
    }

    fn matches(&mut self, list: Option<&Node>, matcher: &Matcher, at: usize) -> Result<()> {
        let items = list.and_then(Node::as_list).unwrap_or_default();
        let (is_pattern, is_loose) =
            (matches!(matcher.test, Test::Pattern(_)), matches!(matcher.test, Test::Loose(_)));
        let is_exact = is_loose && matches!(self.mode, Mode::Delete);
        let mut any = false;
        for (index, item) in items.iter().enumerate() {
            let Some((subject, text)) =
                matcher.subject(item).and_then(|subject| Some((subject, subject.text()?)))
            else {
                continue;
            };
            if !(if is_exact { text == matcher.value } else { matcher.accepts(text) }) {
                continue;
            }
            if is_loose
                && text != matcher.value
                && Pattern::is_literal(&matcher.value.replace('.', ""))
            {
                self.walk.inexact.push((self.segments[at].spelling.to_string(), subject.clone()));
            }
            any = true;
            self.descend(Step::Index(index), Some(item), at + 1)?;
            if !is_pattern && matches!(self.mode, Mode::Read { .. }) {
                break;
            }
        }
        // An element that its own matcher would not find would be created again by every run.
        match any {
            true => Ok(()),
            false if !self.create || is_pattern || !matcher.accepts(&matcher.value) => {
                self.miss(list, at, Obstacle::Absent)
            }
            false => {
                let seed = seed(matcher, items);
                let step = Step::Seeded { index: items.len(), seed: Box::new(seed.clone()) };
                self.descend(step, Some(&seed), at + 1)
            }
        }
    }

    /// Goes on below a field that is missing or null.
    fn create_below(&mut self, segment: &Segment, at: usize) -> Result<()> {
        if !self.create {
            return self.miss(None, at, Obstacle::Absent);
        }
        if self.enter(None, at)? {
            return Ok(());
        }
        match (&segment.kind, self.terrain.holds(&self.steps)) {
            (Kind::All, _) => self.miss(None, at, Obstacle::Absent),
            (_, Holds::Scalar) => self.miss(None, at, Obstacle::Schema(Holds::Scalar)),
            (Kind::Key(_), Holds::List) => self.miss(None, at, Obstacle::Schema(Holds::List)),
            (Kind::Key(key), _) => self.descend(Step::Key(key.clone()), None, at + 1),
            (Kind::Index(_), Holds::Map) => {
                self.descend(Step::Key(segment.spelling.clone()), None, at + 1)
            }
            (_, Holds::Map) => self.miss(None, at, Obstacle::Schema(Holds::Map)),
            (Kind::Index(0), _) => self.descend(Step::Index(0), None, at + 1),
            (Kind::Index(_), _) => self.miss(None, at, Obstacle::Gap),
            (Kind::Last, _) => self.arrive(),
            (Kind::Match(matcher), _) => self.matches(None, matcher, at),
        }
    }

    /// Goes on inside a string, and returns whether it holds documents.
    fn enter(&mut self, string: Option<&Node>, at: usize) -> Result<bool> {
        if self.steps.last().is_some_and(Step::is_document) {
            return Ok(false);
        }
        let nested = string
            .and_then(Node::as_nested)
            .filter(|nested| self.terrain.can_reuse(&self.steps, &**nested.codec()));
        let by_wildcard = self.follows_wildcard(at);
        let codec = match nested {
            Some(nested) => Some(Arc::clone(nested.codec())),
            None => self.terrain.open(&self.steps, string, by_wildcard)?,
        };
        let Some(codec) = codec else { return Ok(false) };
        let documents = nested.map_or(codec.documents(), |nested| nested.documents());
        let mut chosen: Vec<usize> = match self.pinned(at).filter(|step| step.is_document()) {
            Some(step) => {
                step.index().into_iter().filter(|&index| index < documents.len()).collect()
            }
            None => (0..documents.len()).collect(),
        };
        if chosen.len() > 1 && matches!(self.mode, Mode::Write { .. }) {
            chosen = self.documents_to_write(&codec, documents, at)?;
        }
        chosen
            .into_iter()
            .try_for_each(|index| self.document(&codec, index, &documents[index], at))?;
        Ok(true)
    }

    /// The documents that have the path, or else the first that is not empty.
    fn documents_to_write(
        &mut self,
        codec: &Arc<dyn Codec>,
        documents: &[Node],
        at: usize,
    ) -> Result<Vec<usize>> {
        let (create, walk) = (std::mem::take(&mut self.create), std::mem::take(&mut self.walk));
        let mut chosen = Vec::new();
        for (index, document) in
            documents.iter().enumerate().filter(|(_, document)| !document.is_null())
        {
            self.document(codec, index, document, at)?;
            chosen.extend(self.walk.places.drain(..).next().map(|_| index));
        }
        (self.create, self.walk) = (create, walk);
        if chosen.is_empty() {
            chosen.push(documents.iter().position(|document| !document.is_null()).unwrap_or(0));
        }
        Ok(chosen)
    }

    fn document(
        &mut self,
        codec: &Arc<dyn Codec>,
        index: usize,
        root: &Node,
        at: usize,
    ) -> Result<()> {
        let step = Step::Document { index, codec: Arc::clone(codec) };
        let keys = self.segments[at..].iter().map(Segment::key).collect::<Option<Vec<_>>>();
        match keys.filter(|keys| codec.is_flat() && keys.len() > 1) {
            None => self.descend(step, Some(root), at),
            Some(keys) => {
                self.steps.push(step);
                let visited =
                    self.key(root, Step::Key(keys.join(".").into()), at, self.segments.len());
                self.steps.pop();
                visited
            }
        }
    }
}

/// The element that `[k=v]` creates. A dotted key makes nested maps, unless `siblings` have it as it is.
fn seed(matcher: &Matcher, siblings: &[Node]) -> Node {
    let value = Node::scalar(scalar::plainly_spelled(&matcher.value), matcher.value.as_str());
    let is_literal = siblings.iter().any(|sibling| sibling.get(&matcher.key).is_some());
    let keys = if is_literal { vec![matcher.key.clone()] } else { parse::split_keys(&matcher.key) };
    keys.into_iter().rev().fold(value, |value, key| Node::map(Map::from_iter([(key, value)])))
}
