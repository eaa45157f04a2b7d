//! Remembers who edited what, for the changes that are carried to other lines afterwards.

use foldhash::{HashMap, HashSet};

use crate::build;
use crate::engine::task::Task;
use crate::krm::Resource;
use crate::path::Change;

#[derive(Default)]
pub struct Edits<'a> {
    pub last: Option<Task<'a>>,
    /// The last task that edited each stage.
    pub by_position: HashMap<usize, Task<'a>>,
    /// The documents that were edited in a way that is meant, whatever it does to a build.
    pub meant: HashSet<usize>,
    with_kept_text: HashSet<usize>,
}

impl<'a> Edits<'a> {
    pub(super) fn record(&mut self, task: &Task<'a>, resource: &Resource<'_>, changes: &[Change]) {
        if changes.is_empty() {
            return;
        }
        self.last = Some(*task);
        if resource.provenance.is_some() {
            self.by_position.insert(task.position, *task);
            let keeps_text = |it: &Change| it.keeps_text || !it.place.is_direct();
            self.with_kept_text.extend(changes.iter().any(keeps_text).then_some(task.position));
            return;
        }
        // A search finds an entry or a patch as one more spelling of what is built.
        let steers = || {
            changes.iter().any(|it| build::steers(resource, &it.place))
                && task.path.named_search().is_none()
        };
        if task.target.select.chooses_files() || task.target.is_lenient || steers() {
            self.meant.insert(task.position);
        }
    }

    /// Whether some new text in the stage at `position` was made from the old.
    pub fn keeps_text(&self, position: usize) -> bool {
        self.with_kept_text.contains(&position)
    }
}
