//! What a path with `@images` asks for.

use crate::path::{Path, Search, Segment, SegmentKind};

/// The segments that follow `@images` and its choice among them.
pub fn within(path: &Path) -> Option<&[Segment]> {
    let is_search = |it: &Segment| matches!(it.kind, SegmentKind::Search(Search::Images));
    let at = path.segments().iter().position(is_search)?;
    Some(path.segments().get(at + 2..).unwrap_or_default())
}

/// Ends the path at the image if it ends at its tag or its digest, which are promoted together.
pub fn widen(path: &mut Path) {
    if matches!(within(path), Some([part]) if matches!(part.key(), Some("tag" | "digest"))) {
        path.pop();
    }
}
