//! Finds the places that a path leads to.

use std::sync::Arc;

use foldhash::HashSet;

use super::context::{Entrance, Mode, Pairing, WalkContext};
use super::matcher::{self, Matcher};
use super::miss::{Miss, Misses, Obstacle};
use super::place::{self, Place, Step};
use super::syntax::{Path, Search, Segment, SegmentKind};
use crate::diagnostic::{Diagnostic, Result};
use crate::embedded::{Embedded, Format};
use crate::text::Limit;
use crate::tree::{Map, Node, ScalarType, Shape};

const CONTAINER_LISTS: [&str; 2] = ["containers", "initContainers"];

#[derive(Default)]
pub struct Walk {
    /// They are in the order of the document.
    pub places: Vec<Place>,
    pub misses: Misses,
    /// The fields that stood in the way of one that was to be created.
    pub blocked: Misses,
    pub warnings: Vec<Diagnostic>,
    /// The path searched, so a resource or a match that does not fit it is no fault.
    pub is_search: bool,
}

impl Path {
    pub fn walk(&self, root: &Node, mode: Mode<'_>, context: &mut dyn WalkContext) -> Result<Walk> {
        let mut walker = Walker {
            path: self,
            mode,
            creates: matches!(mode, Mode::Write { creates: true, .. }),
            must_exist: None,
            here: Place { steps: Vec::with_capacity(self.segments.len()), ..Place::default() },
            searched: HashSet::default(),
            walk: Walk { is_search: self.searches(), ..Walk::default() },
            context,
        };
        walker.document(root, walker.context.is_flat(), 0)?;
        let mut walk = walker.walk;
        // A search finds a shallow match before a deeper one that stands above it.
        if walk.places.len() > 1 && self.segments.iter().rev().skip(1).any(Segment::is_search) {
            walk.places.sort_by_cached_key(|place| place.order(root));
        }
        Ok(walk)
    }
}

/// In each method, `node` is what the steps so far lead to, and `at` is the next segment.
struct Walker<'a> {
    path: &'a Path,
    mode: Mode<'a>,
    creates: bool,
    /// The segment that follows a search, and so creates nothing.
    must_exist: Option<usize>,
    here: Place,
    /// Where the searches within a search have been, so that none covers a node twice.
    searched: HashSet<(usize, Vec<Step>)>,
    walk: Walk,
    context: &'a mut dyn WalkContext,
}

impl<'a> Walker<'a> {
    fn visit(&mut self, node: Option<&Node>, at: usize) -> Result<()> {
        let string = node.filter(|node| node.kind() == Some(ScalarType::String));
        let Some(segment) = self.path.segments.get(at) else {
            let is_new = self.creates && node.is_none_or(Node::is_null);
            let enters = matches!(self.mode, Mode::Write { enters: true, .. })
                && (string.is_some() || is_new);
            return if enters && self.enter(string, at)? { Ok(()) } else { self.arrive(false) };
        };
        let Some(node) = node.filter(|node| !node.is_null()) else {
            return self.create_below(segment, at);
        };
        if node.is_template() {
            self.template(node, at)
        } else if string.is_some() && self.enter(string, at)? {
            Ok(())
        } else if let SegmentKind::Search(search) = segment.kind {
            self.search(node, search, at)
        } else if let Some(items) = node.as_list() {
            self.list(node, items, segment, at)
        } else if let Some(map) = node.as_map() {
            self.map(node, map, segment, at)
        } else {
            self.miss(Some(node), at, Obstacle::Scalar)
        }
    }

    /// Does `go_on` one step further down.
    fn below(&mut self, step: Step, go_on: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.here.steps.push(step);
        let result = go_on(self);
        self.here.steps.pop();
        result
    }

    fn descend(&mut self, step: Step, node: Option<&Node>, next: usize) -> Result<()> {
        self.below(step, |walker| walker.visit(node, next))
    }

    fn arrive(&mut self, appends: bool) -> Result<()> {
        Limit::Matches.check(self.walk.places.len() + 1)?;
        self.walk.places.push(Place { appends, ..self.here.clone() });
        Ok(())
    }

    fn miss(&mut self, node: Option<&Node>, at: usize, obstacle: Obstacle) -> Result<()> {
        let is_passed_over = obstacle == Obstacle::Absent
            || (obstacle == Obstacle::Scalar && self.follows_wildcard(at))
            || self.walk.is_search;
        let miss = || Miss { node: node.cloned(), place: self.here.clone(), segment: at, obstacle };
        if self.creates && !is_passed_over {
            self.walk.blocked.record(at, miss);
        } else if self.walk.places.is_empty() {
            self.walk.misses.record(at, miss);
        }
        Ok(())
    }

    fn creates_at(&self, at: usize) -> bool {
        self.creates && self.must_exist != Some(at)
    }

    fn follows_wildcard(&self, at: usize) -> bool {
        self.path.segments[..at].last().is_some_and(|previous| match previous.kind {
            SegmentKind::Match(_) => self.here.last_key().is_some(),
            ref kind => matches!(kind, SegmentKind::All),
        })
    }

    /// The place that a paired read follows, if the two paths have `needed` segments in common.
    fn paired(&self, needed: usize) -> Option<&'a Place> {
        match self.mode {
            Mode::Read(Some(Pairing { place, shared })) if shared >= needed => Some(place),
            _ => None,
        }
    }

    /// The one step that such a read may take here.
    fn pinned(&self, needed: usize) -> Option<&'a Step> {
        self.paired(needed)?.steps.get(self.here.steps.len())
    }

    fn template(&mut self, node: &Node, at: usize) -> Result<()> {
        if self.walk.is_search || (self.follows_wildcard(at) && !self.creates) {
            return self.miss(Some(node), at, Obstacle::Scalar);
        }
        Err(Diagnostic::error("the path goes on inside an unquoted template, {{ ... }}")
            .help("render the template first, or end the path at its key"))
    }

    fn map(&mut self, node: &Node, map: &Map, segment: &Segment, at: usize) -> Result<()> {
        let matchers = match &segment.kind {
            SegmentKind::Key(key) => return self.key(node, Step::Key(key.clone()), at, at + 1),
            SegmentKind::All => &[][..],
            SegmentKind::Match(matchers) if matchers.iter().all(Matcher::is_for_keys) => matchers,
            _ if segment.key().is_some() || (segment.is_dash() && self.path.syntax.is_lenient) => {
                return self.key(node, Step::Key(segment.spelling.clone()), at, at + 1);
            }
            _ => return self.miss(Some(node), at, Obstacle::Shape),
        };
        if let Some(step) = self.pinned(at + 1) {
            return self.key(node, step.clone(), at, at + 1);
        }
        for entry in map.entries() {
            if matchers.iter().all(|matcher| matcher.matches_key(&entry.key))
                && !self.context.hides(&self.here.steps, &entry.key)
            {
                self.descend(Step::Key(entry.key.clone()), Some(&entry.value), at + 1)?;
            }
        }
        self.miss(Some(node), at, Obstacle::Absent)
    }

    fn key(&mut self, map: &Node, step: Step, at: usize, next: usize) -> Result<()> {
        if let Some(child) = step.key().and_then(|key| map.get(key)) {
            return self.descend(step, Some(child), next);
        }
        // An image always has room for a tag and a digest.
        let is_image = matches!(self.mode, Mode::Write { .. })
            && self.here.inner().is_some_and(|(inner, _)| inner.format == Format::Image);
        let is_foreign = self.path.segments[at].is_foreign;
        if !(self.creates_at(at) || is_image) || (is_foreign && !self.path.syntax.is_lenient) {
            return self.miss(Some(map), at, Obstacle::Absent);
        }
        if is_foreign {
            let spelling = &self.path.segments[at].spelling;
            let warning = Diagnostic::warning(format!("a key is created that is named {spelling}"));
            self.walk.warnings.push(warning.suggest(self.path.respelled.as_ref()));
        }
        self.descend(step, None, next)
    }

    fn list(&mut self, node: &Node, items: &[Node], segment: &Segment, at: usize) -> Result<()> {
        let is_write = matches!(self.mode, Mode::Write { .. });
        let index = match (&segment.kind, self.pinned(at + 1)) {
            (SegmentKind::Index(index), _) => Some(*index),
            (SegmentKind::Last, _) if !is_write => items.len().checked_sub(1),
            (SegmentKind::Last, _) if at + 1 == self.path.segments.len() => {
                return self.arrive(true);
            }
            (SegmentKind::All | SegmentKind::Match(_), Some(step)) => step.index(),
            (SegmentKind::Match(matchers), None) => return self.matches(Some(node), matchers, at),
            (SegmentKind::All, None) => {
                for (index, item) in items.iter().enumerate() {
                    self.descend(Step::Index(index), Some(item), at + 1)?;
                }
                None
            }
            _ => return self.miss(Some(node), at, Obstacle::Shape),
        };
        match index {
            Some(index) if index < items.len() + usize::from(self.creates_at(at)) => {
                self.descend(Step::Index(index), items.get(index), at + 1)
            }
            Some(_) if self.creates_at(at) => self.miss(Some(node), at, Obstacle::Gap),
            _ => self.miss(Some(node), at, Obstacle::Absent),
        }
    }

    fn matches(&mut self, list: Option<&Node>, matchers: &[Matcher], at: usize) -> Result<()> {
        let items = list.and_then(Node::as_list).unwrap_or_default();
        let is_exact = matches!(self.mode, Mode::Delete);
        let gathers = !self.here.search_ends.is_empty() || matchers.iter().any(Matcher::gathers);
        let takes_first = matches!(self.mode, Mode::Read(_)) && !gathers;
        let candidates = self.context.candidates(&self.here.steps, items, matchers);
        let all = if candidates.is_some() { 0..0 } else { 0..items.len() };
        let mut has_match = false;
        'elements: for index in candidates.into_iter().flatten().chain(all) {
            let Some(item) = items.get(index) else { continue };
            for matcher in matchers {
                if !matcher.matches(item, is_exact)? {
                    continue 'elements;
                }
            }
            self.walk.warnings.extend(matchers.iter().filter_map(|it| it.inexact(item)));
            has_match = true;
            self.descend(Step::Index(index), Some(item), at + 1)?;
            if takes_first {
                break;
            }
        }
        if has_match {
            return Ok(());
        }
        let Some(seed) = self.creates_at(at).then(|| matcher::seed(matchers, items)).flatten()
        else {
            return self.miss(list, at, Obstacle::Absent);
        };
        self.walk.warnings.extend(matchers.iter().filter_map(Matcher::misnamed));
        let step = Step::Seeded { index: items.len(), seed: Box::new(seed.clone()) };
        self.descend(step, Some(&seed), at + 1)
    }

    /// Goes on below a field that is missing or null.
    fn create_below(&mut self, segment: &Segment, at: usize) -> Result<()> {
        if !self.creates || matches!(segment.kind, SegmentKind::All | SegmentKind::Search(_)) {
            return self.miss(None, at, Obstacle::Absent);
        }
        if self.enter(None, at)? {
            return Ok(());
        }
        let is_last = at + 1 == self.path.segments.len();
        let as_key = |walker: &mut Self, key| walker.key(&Node::null(), Step::Key(key), at, at + 1);
        match (&segment.kind, self.context.shape(&self.here.steps)) {
            (_, Some(shape @ Shape::Scalar)) | (SegmentKind::Key(_), Some(shape @ Shape::List)) => {
                self.miss(None, at, Obstacle::Schema(shape))
            }
            (SegmentKind::Key(key), _) => as_key(self, key.clone()),
            (SegmentKind::Index(_), Some(Shape::Map)) => as_key(self, segment.spelling.clone()),
            (SegmentKind::Last, None | Some(Shape::Map)) if !is_last => {
                as_key(self, segment.spelling.clone())
            }
            (_, Some(Shape::Map)) => self.miss(None, at, Obstacle::Schema(Shape::Map)),
            (SegmentKind::Index(0), _) => self.descend(Step::Index(0), None, at + 1),
            (SegmentKind::Last, _) if is_last => self.arrive(true),
            (SegmentKind::Match(matchers), _) => self.matches(None, matchers, at),
            _ => self.miss(None, at, Obstacle::Gap),
        }
    }

    fn search(&mut self, node: &Node, search: Search, at: usize) -> Result<()> {
        let spelling = &self.path.segments[at].spelling;
        if let Some(child) = node.get(spelling) {
            let others =
                self.path.segments.iter().filter(|segment| segment.is_search()).count() - 1;
            self.walk.is_search = others > 0;
            return self.descend(Step::Key(spelling.clone()), Some(child), at + 1);
        }
        let depth = self.here.steps.len();
        let paired_way = self.paired(at + 1).and_then(|place| {
            place.steps.get(depth..*place.search_ends.get(self.here.search_ends.len())?)
        });
        let Some(way) = paired_way else {
            self.scan(node, search, at)?;
            return self.miss(Some(node), at, Obstacle::Absent);
        };
        let found = way.iter().try_fold(node, |node, step| step.follow(node));
        self.here.steps.extend_from_slice(way);
        let result = found.map_or(Ok(()), |found| self.found(found, search, at));
        self.here.steps.truncate(depth);
        result
    }

    /// Tries `node` and everything below it as what a search looks for.
    fn scan(&mut self, node: &Node, search: Search, at: usize) -> Result<()> {
        let is_within_search = !self.here.search_ends.is_empty();
        if node.is_template()
            || (is_within_search && !self.searched.insert((at, self.here.steps.clone())))
        {
            return Ok(());
        }
        let is_found = match search {
            Search::Descendants if at + 1 < self.path.segments.len() => node.kind().is_none(),
            Search::Descendants => {
                node.kind().is_some() && self.context.is_searched(&self.here.steps)
            }
            Search::PodSpecs | Search::Containers => container_lists(node).next().is_some(),
        };
        if is_found {
            self.found(node, search, at)?;
        }
        for entry in node.as_map().into_iter().flat_map(Map::entries) {
            let is_status = search != Search::Descendants && entry.key == "status";
            if !is_status && !self.context.hides(&self.here.steps, &entry.key) {
                self.below(Step::Key(entry.key.clone()), |it| it.scan(&entry.value, search, at))?;
            }
        }
        for (index, item) in node.as_list().into_iter().flatten().enumerate() {
            self.below(Step::Index(index), |walker| walker.scan(item, search, at))?;
        }
        Ok(())
    }

    /// Goes on with the rest of the path from a node that a search has found.
    fn found(&mut self, node: &Node, search: Search, at: usize) -> Result<()> {
        let outer = self.must_exist;
        self.must_exist = (search != Search::PodSpecs).then_some(at + 1);
        self.here.search_ends.push(self.here.steps.len());
        let result = match search {
            Search::Containers => self.containers(node, at + 1),
            Search::Descendants | Search::PodSpecs => self.visit(Some(node), at + 1),
        };
        self.here.search_ends.pop();
        self.must_exist = outer;
        result
    }

    fn containers(&mut self, pod_spec: &Node, at: usize) -> Result<()> {
        let next = self.path.segments.get(at);
        if next.is_some_and(|it| it.key().is_some() || it.is_dash()) {
            return Err(Diagnostic::error("@containers takes no key, index or `-`")
                .help("go on with `*` for every container, or with [name=...] for some"));
        }
        let pinned = self.pinned(at + usize::from(next.is_some()));
        for (key, list) in container_lists(pod_spec) {
            if pinned.is_some_and(|step| step.key() != Some(key)) {
                continue;
            }
            self.below(Step::Key(key.into()), |walker| {
                if next.is_some() {
                    return walker.visit(Some(list), at);
                }
                let only = walker.pinned(at).and_then(Step::index);
                let mut chosen =
                    (0..list.children().count()).filter(|&it| only.is_none_or(|only| only == it));
                chosen.try_for_each(|index| walker.below(Step::Index(index), |it| it.arrive(false)))
            })?;
        }
        Ok(())
    }

    /// Goes on inside a string, and returns whether it holds documents.
    fn enter(&mut self, string: Option<&Node>, at: usize) -> Result<bool> {
        if self.here.steps.last().is_none_or(Step::is_document) {
            return Ok(false);
        }
        let rest = &self.path.segments[at..];
        let entrance = Entrance {
            is_by_wildcard: self.follows_wildcard(at),
            is_optional: matches!(
                rest,
                [Segment { kind: SegmentKind::Search(Search::Descendants), .. }]
            ),
            next_key: rest.first().and_then(Segment::key),
        };
        let Some(embedded) = self.context.open(&self.here.steps, string, entrance)? else {
            return Ok(false);
        };
        let documents = place::documents(string, &embedded);
        let chosen = match self.pinned(at).filter(|step| step.is_document()) {
            Some(step) => step.index().into_iter().filter(|&it| it < documents.len()).collect(),
            None if documents.len() > 1 && matches!(self.mode, Mode::Write { .. }) => {
                self.documents_to_write(&embedded, documents, at)?
            }
            None => Vec::from_iter(0..documents.len()),
        };
        for index in chosen {
            self.inner_document(&embedded, index, &documents[index], at)?;
        }
        Ok(true)
    }

    /// The documents that have the path, or else the first that is not empty. A search takes all.
    fn documents_to_write(
        &mut self,
        embedded: &Arc<Embedded>,
        documents: &[Node],
        at: usize,
    ) -> Result<Vec<usize>> {
        if self.path.segments[at..].iter().any(Segment::is_search) {
            return Ok((0..documents.len()).collect());
        }
        let trial = Walk { is_search: self.walk.is_search, ..Walk::default() };
        let (creates, walk) =
            (std::mem::take(&mut self.creates), std::mem::replace(&mut self.walk, trial));
        let mut chosen = Vec::new();
        for (index, root) in documents.iter().enumerate().filter(|(_, root)| !root.is_null()) {
            self.inner_document(embedded, index, root, at)?;
            chosen.extend(self.walk.places.drain(..).next().map(|_| index));
        }
        (self.creates, self.walk) = (creates, walk);
        if chosen.is_empty() {
            chosen.push(documents.iter().position(|root| !root.is_null()).unwrap_or(0));
        }
        Ok(chosen)
    }

    fn inner_document(
        &mut self,
        embedded: &Arc<Embedded>,
        index: usize,
        root: &Node,
        at: usize,
    ) -> Result<()> {
        let step = Step::Document { index, embedded: Arc::clone(embedded) };
        self.below(step, |walker| walker.document(root, embedded.format.is_flat(), at))
    }

    /// In a flat document, the rest of the path is one key.
    fn document(&mut self, root: &Node, is_flat: bool, at: usize) -> Result<()> {
        let rest = &self.path.segments[at..];
        let keys = || rest.iter().map(Segment::key).collect::<Option<Vec<_>>>();
        match (is_flat && rest.len() > 1).then(keys).flatten() {
            Some(keys) => self.key(root, Step::Key(keys.join(".").into()), at, at + rest.len()),
            None => self.visit(Some(root), at),
        }
    }
}

/// The lists of containers that make `node` a pod spec.
fn container_lists(node: &Node) -> impl Iterator<Item = (&'static str, &Node)> {
    let lists = CONTAINER_LISTS.into_iter().filter_map(|key| Some((key, node.get(key)?)));
    lists.filter(|(_, list)| {
        let items = list.as_list().unwrap_or_default();
        !items.is_empty() && items.iter().all(|item| item.as_map().is_some())
    })
}
