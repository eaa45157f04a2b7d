//! What earlier attempts at the overrides of an overlay have shown not to work.

use foldhash::HashSet;

use crate::build::setter::Line;

#[derive(Clone, Default)]
pub struct Lessons {
    /// These lines serve more than was chosen.
    pub shared: HashSet<Line>,
    /// For these stages, neither an entry nor the patch that the overlay has will do. A JSON patch is tried, which
    /// leaves all else in a resource as it is.
    pub need_new_patch: HashSet<usize>,
}
