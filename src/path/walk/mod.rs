//! Finds the places that a path leads to.
//!
//! `segments` takes one step at a time, `search` takes as many as it needs, `strings` goes on
//! inside a string, and `probe` decides a test. All keep track of where they are in one `walker`.

mod probe;
mod search;
mod segments;
mod strings;
mod walker;

pub use self::search::{CONTAINER_LISTS, is_pod_spec};
pub use self::walker::Walk;
use self::walker::Walker;
use super::context::{Mode, WalkContext};
use super::syntax::{Path, Segment};
use super::terms::Place;
use crate::diagnostic::Result;
use crate::tree::Node;

impl Path {
    pub fn walk(&self, root: &Node, mode: Mode<'_>, context: &mut dyn WalkContext) -> Result<Walk> {
        let here = Place { steps: Vec::with_capacity(self.segments.len()), ..Place::default() };
        let mut walker = Walker::new(self, root, mode, here, context);
        walker.document(root, walker.context.is_flat(), 0)?;
        let mut walk = walker.walk;
        // A search finds a shallow match before a deeper one that stands above it.
        if walk.places.len() > 1 && self.segments.iter().rev().skip(1).any(Segment::is_search) {
            walk.places.sort_by_cached_key(|place| place.order(root));
        }
        Ok(walk)
    }
}
