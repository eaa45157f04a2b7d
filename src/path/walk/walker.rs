//! Where a walk is, and what it has found so far.

use foldhash::HashSet;

use crate::diagnostic::{Diagnostic, Result};
use crate::path::context::{Mode, Pairing, WalkContext};
use crate::path::miss::{Miss, MissKind, Misses};
use crate::path::syntax::{Path, SegmentKind, Test};
use crate::path::terms::{Place, Step};
use crate::text::Limit;
use crate::tree::{Map, Node};

#[derive(Default)]
pub struct Walk {
    /// They are in the order of the document.
    pub places: Vec<Place>,
    pub misses: Misses,
    /// The fields that stood in the way of one that was to be created.
    pub blocked: Misses,
    pub warnings: Vec<Diagnostic>,
    /// The scalars that a final `**` has passed over.
    pub unsearched: Vec<Place>,
    /// The path searched, so a resource or a match that does not fit it is no fault.
    pub is_search: bool,
}

/// In each method, `node` is what the steps so far lead to, and `at` is the next segment.
pub struct Walker<'a> {
    pub path: &'a Path,
    pub root: &'a Node,
    pub mode: Mode<'a>,
    pub creates: bool,
    /// The segment that follows a search, and so creates nothing.
    pub must_exist: Option<usize>,
    pub here: Place,
    /// Where the searches within a search have been, so that none covers a node twice.
    pub searched: HashSet<(usize, Vec<Step>)>,
    pub walk: Walk,
    /// If the path is that of a test, this gets the fields in place of `walk`.
    pub probe: Option<Probe<'a>>,
    pub context: &'a mut dyn WalkContext,
}

/// What the path of a test has led to.
pub struct Probe<'a> {
    pub test: &'a Test,
    /// The field has to equal the test's value, whatever its comparison.
    pub is_exact: bool,
    pub first: Option<Node>,
    pub accepted: Option<Node>,
}

impl Probe<'_> {
    /// Compares `field`, which the node at `parent` has under `key`.
    pub fn see(&mut self, parent: &[Step], key: Option<&str>, field: &Node) -> Result<()> {
        let field = if field.as_open().is_some() { field.closed()? } else { field.clone() };
        let is_accepted = match parent.last().zip(key) {
            Some((Step::View { view, .. }, key)) => self.test.accepts_part(&**view, key, &field),
            _ if self.is_exact => field.text() == Some(&self.test.value),
            _ => self.test.accepts(&field),
        };
        if is_accepted { &mut self.accepted } else { &mut self.first }.get_or_insert(field);
        Ok(())
    }
}

impl<'a> Walker<'a> {
    pub fn new(
        path: &'a Path,
        root: &'a Node,
        mode: Mode<'a>,
        here: Place,
        context: &'a mut dyn WalkContext,
    ) -> Self {
        Self {
            path,
            root,
            mode,
            creates: matches!(mode, Mode::Write { creates: true, .. }),
            must_exist: None,
            here,
            searched: HashSet::default(),
            walk: Walk { is_search: path.searches(), ..Walk::default() },
            probe: None,
            context,
        }
    }

    /// Does `go_on` one step further down.
    pub fn below<T>(&mut self, step: Step, go_on: impl FnOnce(&mut Self) -> T) -> T {
        self.here.steps.push(step);
        let result = go_on(self);
        self.here.steps.pop();
        result
    }

    pub fn arrive(&mut self, node: Option<&Node>) -> Result<()> {
        // What holds only the annotations of a host was not there in the user's file.
        let is_hidden = |map: &Map| {
            !map.is_empty() && map.keys().all(|key| self.context.hides(&self.here.steps, key))
        };
        let node = node.filter(|it| self.probe.is_none() || !it.as_map().is_some_and(is_hidden));
        match (&mut self.probe, node) {
            (Some(probe), Some(node)) => probe.see(self.here.parent(), self.here.last_key(), node),
            (Some(_), None) => Ok(()),
            (None, _) => self.record(false),
        }
    }

    pub fn record(&mut self, appends: bool) -> Result<()> {
        Limit::Matches.check(self.walk.places.len() + 1)?;
        self.walk.places.push(Place { appends, ..self.here.clone() });
        Ok(())
    }

    pub fn miss(&mut self, node: Option<&Node>, at: usize, kind: MissKind) -> Result<()> {
        let is_passed_over = kind == MissKind::Absent
            || (kind == MissKind::Scalar && self.follows_wildcard(at))
            || self.walk.is_search;
        let miss = || Miss { node: node.cloned(), place: self.here.clone(), segment: at, kind };
        if self.creates && !is_passed_over {
            self.walk.blocked.record(at, miss);
        } else if self.explains_misses() {
            self.walk.misses.record(at, miss);
        }
        Ok(())
    }

    /// Once something is found, or for a test, nobody asks why other branches led nowhere.
    pub fn explains_misses(&self) -> bool {
        self.walk.places.is_empty() && self.probe.is_none()
    }

    pub fn creates_at(&self, at: usize) -> bool {
        self.creates && self.must_exist != Some(at)
    }

    pub fn follows_wildcard(&self, at: usize) -> bool {
        self.path.segments[..at].last().is_some_and(|previous| match previous.kind {
            SegmentKind::Match(_) => self.here.last_key().is_some(),
            ref other => matches!(other, SegmentKind::All),
        })
    }

    /// The place that a paired read follows, if the two paths have `needed` segments in common.
    pub fn paired(&self, needed: usize) -> Option<&'a Place> {
        match self.mode {
            Mode::Read(Some(Pairing { place, shared })) if shared >= needed => Some(place),
            _ => None,
        }
    }

    /// The one step that such a read may take here.
    pub fn pinned(&self, needed: usize) -> Option<&'a Step> {
        self.paired(needed)?.steps.get(self.here.steps.len())
    }
}
