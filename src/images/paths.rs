//! What a path with `@images` asks for.

use crate::path::{Path, Search, Segment, SegmentKind, Test};

/// The segments that follow `@images` and its choice among them.
pub fn within(path: &Path) -> Option<&[Segment]> {
    let is_search = |it: &Segment| matches!(it.kind, SegmentKind::Search(Search::Images));
    let at = path.segments().iter().position(is_search)?;
    Some(path.segments().get(at + 2..).unwrap_or_default())
}

/// The name in `@images.[name=...]`.
pub fn chosen_name(path: &Path) -> Option<&str> {
    let choice = path.segments().get(1).filter(|_| path.first_search() == Some(Search::Images))?;
    let SegmentKind::Match(tests) = &choice.kind else { return None };
    tests.iter().filter_map(Test::equality).find_map(|(key, it)| (key == "name").then_some(it))
}

pub fn takes_all(path: &Path) -> bool {
    path.first_search() == Some(Search::Images)
        && path.segments().get(1).is_none_or(|it| matches!(it.kind, SegmentKind::All))
}

/// Ends the path at the image if it ends at its tag or its digest, which are promoted together.
pub fn widen(path: &mut Path) {
    if matches!(within(path), Some([part]) if matches!(part.key(), Some("tag" | "digest"))) {
        path.pop();
    }
}
