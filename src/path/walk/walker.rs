//! Where a walk is, and what it has found so far.

use foldhash::HashSet;

use crate::diagnostic::{Diagnostic, Result};
use crate::path::context::{Mode, Pairing, WalkContext};
use crate::path::miss::{Miss, Misses, Obstacle};
use crate::path::place::{Place, Step};
use crate::path::syntax::{Path, SegmentKind};
use crate::text::Limit;
use crate::tree::Node;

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

/// In each method, `node` is what the steps so far lead to, and `at` is the next segment.
pub struct Walker<'a> {
    pub path: &'a Path,
    pub mode: Mode<'a>,
    pub creates: bool,
    /// The segment that follows a search, and so creates nothing.
    pub must_exist: Option<usize>,
    pub here: Place,
    /// Where the searches within a search have been, so that none covers a node twice.
    pub searched: HashSet<(usize, Vec<Step>)>,
    pub walk: Walk,
    pub context: &'a mut dyn WalkContext,
}

impl<'a> Walker<'a> {
    /// Does `go_on` one step further down.
    pub fn below(&mut self, step: Step, go_on: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.here.steps.push(step);
        let result = go_on(self);
        self.here.steps.pop();
        result
    }

    pub fn arrive(&mut self, appends: bool) -> Result<()> {
        Limit::Matches.check(self.walk.places.len() + 1)?;
        self.walk.places.push(Place { appends, ..self.here.clone() });
        Ok(())
    }

    pub fn miss(&mut self, node: Option<&Node>, at: usize, obstacle: Obstacle) -> Result<()> {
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

    pub fn creates_at(&self, at: usize) -> bool {
        self.creates && self.must_exist != Some(at)
    }

    pub fn follows_wildcard(&self, at: usize) -> bool {
        self.path.segments[..at].last().is_some_and(|previous| match previous.kind {
            SegmentKind::Match(_) => self.here.last_key().is_some(),
            ref kind => matches!(kind, SegmentKind::All),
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
