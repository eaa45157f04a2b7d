//! Deletes a whole resource.

use super::resources::Store;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::report::Report;
use crate::engine::task::Task;
use crate::path::{Change, Op, Place};

/// Only the path `.` deletes a resource, and never a search that happens to end at the root.
pub(super) fn is_asked(task: &Task<'_>, changes: &[Change]) -> bool {
    task.path.segments().is_empty() && changes.iter().any(|it| matches!(it.op, Op::Remove))
}

impl<'a> Store<'a> {
    pub fn delete(&mut self, task: &Task<'a>, report: &mut Report) -> Result<()> {
        let (resource, root) = (&self[task.position], Place::default());
        let blame = |fault| task.blame(fault, resource, None);
        // A value that is computed turns out to be null only now.
        task.target.select.check_may_delete().map_err(blame)?;
        if resource.input.embedded.is_some() {
            let fault = Diagnostic::error("only a document of YAML or JSON can be deleted");
            return Err(blame(fault.help("delete its keys with the path *, or remove the file")));
        }
        let old = self.field(task.position, &root).map_err(blame)?;
        report.explain_change(task, resource, &root, old.as_ref(), None);
        self.checks.delete(task);
        self.resources.delete(task.position);
        Ok(())
    }
}
