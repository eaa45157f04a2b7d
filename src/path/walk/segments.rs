//! Follows keys, indexes, wildcards and matchers, and plans what is to be created.

use std::sync::Arc;

use super::walker::Walker;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::path::condition;
use crate::path::context::Mode;
use crate::path::flags::Flags;
use crate::path::miss::MissKind;
use crate::path::syntax::{Segment, SegmentKind, Test};
use crate::path::terms::Room;
use crate::path::terms::Step;
use crate::path::words::Words;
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
            return if is_only_text { Ok(()) } else { self.arrive(node) };
        };
        if let SegmentKind::If(tests) = &segment.kind {
            let tests_text = tests.iter().all(|test| test.key.is_empty());
            return match node {
                Some(_) if string.is_some() && !tests_text && self.enter(string, at)? => Ok(()),
                Some(node) => self.follow(node, at),
                None => self.miss(None, at, MissKind::Absent),
            };
        }
        let Some(node) = node.filter(|node| !node.is_null()) else {
            return self.create_below(segment, at);
        };
        if string.is_some() && self.enter(string, at)? { Ok(()) } else { self.follow(node, at) }
    }

    /// Takes the segment `at` from `node` as it stands, without going inside it if it is a string.
    pub fn follow(&mut self, node: &Node, at: usize) -> Result<()> {
        let segment = &self.path.segments[at];
        if node.is_template() {
            self.template(node, at)
        } else if let Some(entry) = segment.literal_key().and_then(|key| node.as_map()?.entry(key))
        {
            self.descend(Step::Key(entry.key.clone()), Some(&entry.value), at + 1)
        } else if let SegmentKind::If(tests) = &segment.kind {
            // A paired read goes where the other path has been, and need not test that again.
            match self.paired(at + 1).is_some() || self.passes(node, tests)? {
                true => self.visit(Some(node), at + 1),
                false => self.miss(None, at, MissKind::Test),
            }
        } else if let SegmentKind::Search(search) = segment.kind {
            self.search(node, search, at)
        } else if let Some(items) = node.as_list() {
            self.list(node, items, segment, at)
        } else if let Some(map) = node.as_map() {
            self.map(node, map, segment, at)
        } else {
            self.miss(Some(node), at, MissKind::Scalar)
        }
    }

    pub fn descend(&mut self, step: Step, node: Option<&Node>, next: usize) -> Result<()> {
        self.below(step, |walker| walker.visit(node, next))
    }

    fn template(&mut self, node: &Node, at: usize) -> Result<()> {
        if self.walk.is_search || (self.follows_wildcard(at) && !self.creates) {
            return self.miss(Some(node), at, MissKind::Scalar);
        }
        Err(Diagnostic::error("the path goes on inside an unquoted template, {{ ... }}")
            .help("render the template first, or end the path at its key"))
    }

    fn map(&mut self, node: &Node, map: &Map, segment: &Segment, at: usize) -> Result<()> {
        let matchers = match &segment.kind {
            SegmentKind::Key(key) => return self.key(node, Step::Key(key.clone()), at, at + 1),
            SegmentKind::All => &[][..],
            SegmentKind::Match(matchers) if matchers.iter().all(Test::is_for_keys) => matchers,
            _ if segment.key().is_some() || (segment.is_dash() && self.path.syntax.is_lenient) => {
                return self.key(node, Step::Key(segment.spelling.clone()), at, at + 1);
            }
            _ => return self.miss(Some(node), at, MissKind::Shape),
        };
        if let Some(step) = self.pinned(at + 1) {
            return self.key(node, step.clone(), at, at + 1);
        }
        for entry in map.entries() {
            if matchers.iter().all(|matcher| matcher.passes_key(&entry.key))
                && !self.context.hides(&self.here.steps, &entry.key)
            {
                self.descend(Step::Key(entry.key.clone()), Some(&entry.value), at + 1)?;
            }
        }
        self.miss(Some(node), at, MissKind::Absent)
    }

    pub fn key(&mut self, map: &Node, step: Step, at: usize, next: usize) -> Result<()> {
        if let Some(child) = step.key().and_then(|key| map.get(key)) {
            return self.descend(step, Some(child), next);
        }
        let creates = match self.here.view().zip(step.key()).map(|((view, _), key)| view.room(key))
        {
            Some(Room::Always) => matches!(self.mode, Mode::Write { .. }),
            Some(Room::WithCreate) | None => self.creates_at(at),
            Some(Room::Never) => false,
        };
        let is_foreign = self.path.segments[at].is_foreign;
        if !creates || (is_foreign && !self.path.syntax.is_lenient) {
            if let Some(key) = step.key().filter(|_| self.walk.is_search && self.probe.is_none()) {
                self.context.pass_over(&self.here.steps, map, key);
            }
            return self.miss(Some(map), at, MissKind::Absent);
        }
        if let Some(meant) = self.path.with_dotted_key(at, map).filter(|_| next == at + 1) {
            let nested = format!("[{}]", self.path.segments[at].spelling);
            return Err(Diagnostic::error(
                "this would build nested maps beside a key that has dots in it",
            )
            .help(format!("write {meant} for such a key, or start the maps with {nested}")));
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
                return self.record(true);
            }
            (SegmentKind::All | SegmentKind::Match(_), Some(step)) => step.index(),
            (SegmentKind::Match(matchers), None) => return self.matches(Some(node), matchers, at),
            (SegmentKind::All, None) => {
                for (index, item) in items.iter().enumerate() {
                    self.descend(Step::Index(index), Some(item), at + 1)?;
                }
                None
            }
            (SegmentKind::Key(_), _) if self.reads_as_flags(Some(node), at) => {
                return self.flags(Some(node), at);
            }
            _ => return self.miss(Some(node), at, MissKind::Shape),
        };
        match index {
            Some(index) if index < items.len() + usize::from(self.creates_at(at)) => {
                self.descend(Step::Index(index), items.get(index), at + 1)
            }
            Some(_) if self.creates_at(at) => self.miss(Some(node), at, MissKind::Gap),
            _ => self.miss(Some(node), at, MissKind::Absent),
        }
    }

    fn matches(&mut self, list: Option<&Node>, matchers: &[Test], at: usize) -> Result<()> {
        let items = list.and_then(Node::as_list).unwrap_or_default();
        let gathers = !self.here.search_ends.is_empty() || matchers.iter().any(Test::gathers);
        let takes_first = matches!(self.mode, Mode::Read(_)) && !gathers;
        let candidates = self.context.candidates(&self.here.steps, items, matchers);
        let all = if candidates.is_some() { 0..0 } else { 0..items.len() };
        let mut has_match = false;
        for index in candidates.into_iter().flatten().chain(all) {
            let Some(item) = items.get(index) else { continue };
            self.below(Step::Index(index), |walker| {
                let passes = walker.passes(item, matchers)?;
                has_match |= passes;
                if passes { walker.visit(Some(item), at + 1) } else { Ok(()) }
            })?;
            if has_match && takes_first {
                break;
            }
        }
        if has_match {
            return Ok(());
        }
        let Some(seed) = self.creates_at(at).then(|| condition::seed(matchers, items)).flatten()
        else {
            // A message shows what the tests saw, which only a walk can find below an element's keys.
            let is_deep = self.explains_misses() && !matchers.iter().all(Test::is_shallow);
            let seen = list.filter(|list| is_deep && !list.is_secret());
            let seen =
                seen.map(|_| Node::list(items.iter().map(|it| self.as_tested(it, matchers))));
            return self.miss(seen.as_ref().or(list), at, MissKind::Absent);
        };
        match matchers.iter().find_map(Test::misnamed) {
            Some(fault) if !self.path.syntax.is_lenient => return Err(fault),
            fault => self.walk.warnings.extend(fault.map(|it| it.with_severity(Severity::Warning))),
        }
        let step = Step::Seeded { index: items.len(), seed: Box::new(seed.clone()) };
        self.descend(step, Some(&seed), at + 1)
    }

    /// Unless the list has the key at `at`, the rest of the path is one key, as in an env file.
    fn flags(&mut self, list: Option<&Node>, at: usize) -> Result<()> {
        let view = Flags::of(
            Words::at(self.root, &self.here.steps, list),
            list.is_some_and(|it| self.context.is_layered(it)),
        );
        let is_dotted =
            self.path.segments[at].key().is_some_and(|key| view.parts().get(key).is_none());
        let step = Step::View { view: Arc::clone(&view), is_whole: false };
        self.below(step, |walker| walker.document(view.parts(), is_dotted, at))
    }

    /// Whether the key at `at` is asked of a list of strings, or of a missing field that is to be one.
    fn reads_as_flags(&mut self, list: Option<&Node>, at: usize) -> bool {
        let is_by_chance = self.must_exist == Some(at) || self.follows_wildcard(at);
        let element = self.below(Step::Index(0), |it| it.context.shape(&it.here.steps));
        let is_flag_of_arguments = || {
            self.path.segments[at].key().is_some_and(|key| key.starts_with('-'))
                && self.here.last_key().is_some_and(|key| key == "args" || key == "command")
        };
        let holds_strings = match (list, element) {
            (_, Some(shape)) if shape != Shape::Scalar => false,
            (Some(list), _) => list.children().all(|item| item.text().is_some()),
            (None, known) => known.is_some() || is_flag_of_arguments(),
        };
        holds_strings && !is_by_chance && !self.path.syntax.is_lenient && self.here.view().is_none()
    }

    /// Goes on below a field that is missing or null.
    fn create_below(&mut self, segment: &Segment, at: usize) -> Result<()> {
        if !self.creates || matches!(segment.kind, SegmentKind::All | SegmentKind::Search(_)) {
            return self.miss(None, at, MissKind::Absent);
        }
        if self.enter(None, at)? {
            return Ok(());
        }
        let is_last = at + 1 == self.path.segments.len();
        let as_key = |walker: &mut Self, key| walker.key(&Node::null(), Step::Key(key), at, at + 1);
        match (&segment.kind, self.context.shape(&self.here.steps)) {
            (SegmentKind::Key(_), _) if self.reads_as_flags(None, at) => self.flags(None, at),
            (_, Some(shape @ Shape::Scalar)) | (SegmentKind::Key(_), Some(shape @ Shape::List)) => {
                self.miss(None, at, MissKind::Schema(shape))
            }
            (SegmentKind::Key(key), _) => as_key(self, key.clone()),
            (SegmentKind::Index(_), Some(Shape::Map)) => as_key(self, segment.spelling.clone()),
            (SegmentKind::Last, None | Some(Shape::Map)) if !is_last => {
                as_key(self, segment.spelling.clone())
            }
            (_, Some(Shape::Map)) => self.miss(None, at, MissKind::Schema(Shape::Map)),
            (SegmentKind::Index(0), _) => self.descend(Step::Index(0), None, at + 1),
            (SegmentKind::Last, _) if is_last => self.record(true),
            (SegmentKind::Match(matchers), _) => self.matches(None, matchers, at),
            _ => self.miss(None, at, MissKind::Gap),
        }
    }
}
