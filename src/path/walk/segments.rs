//! Follows keys, indexes, wildcards and matchers, and plans what is to be created.

use super::walker::Walker;
use crate::diagnostic::{Diagnostic, Result};
use crate::path::context::Mode;
use crate::path::matcher::{self, Matcher};
use crate::path::miss::Obstacle;
use crate::path::place::Step;
use crate::path::syntax::{Segment, SegmentKind};
use crate::tree::{Map, Node, ScalarType, Shape};

impl Walker<'_> {
    pub fn visit(&mut self, node: Option<&Node>, at: usize) -> Result<()> {
        let string = node.filter(|node| node.kind() == Some(ScalarType::String));
        let Some(segment) = self.path.segments.get(at) else {
            let is_new = self.creates && node.is_none_or(Node::is_null);
            let enters = matches!(self.mode, Mode::Write { enters: true, .. })
                && (string.is_some() || is_new);
            if enters && self.enter(string, at)? {
                return Ok(());
            }
            // Nothing can be merged into a string that has to stay one, such as a script.
            let is_only_text = enters
                && string.is_some()
                && self.follows_wildcard(at)
                && self.context.shape(&self.here.steps) == Some(Shape::Scalar);
            return if is_only_text { Ok(()) } else { self.arrive(false) };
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

    pub fn descend(&mut self, step: Step, node: Option<&Node>, next: usize) -> Result<()> {
        self.below(step, |walker| walker.visit(node, next))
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

    pub fn key(&mut self, map: &Node, step: Step, at: usize, next: usize) -> Result<()> {
        if let Some(child) = step.key().and_then(|key| map.get(key)) {
            return self.descend(step, Some(child), next);
        }
        // An image always has room for a tag and a digest.
        let is_image = matches!(self.mode, Mode::Write { .. }) && self.here.is_in_image();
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
}
