//! What earlier attempts at the overrides of an overlay have shown not to work.

use foldhash::HashSet;

use super::refusal::Refusal;
use crate::build::setter::Line;

#[derive(Clone, Default)]
pub struct Lessons {
    /// These lines serve more than was chosen.
    pub shared: HashSet<Line>,
    /// For these stages, neither an entry nor the patch that the overlay has will do. A JSON patch is tried, which
    /// leaves all else in a resource as it is.
    pub need_new_patch: HashSet<usize>,
}

impl Lessons {
    /// Says whether there is anything new. A shared line may explain all else, so it is learned first.
    pub fn learn_from(&mut self, refusals: &[Refusal]) -> bool {
        let (lines, stages) = (self.shared.len(), self.need_new_patch.len());
        self.shared.extend(refusals.iter().filter_map(|it| it.shared.clone()));
        if self.shared.len() == lines {
            self.need_new_patch.extend(refusals.iter().filter_map(|it| it.stage));
        }
        self.shared.len() > lines || self.need_new_patch.len() > stages
    }
}
