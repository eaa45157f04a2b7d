//! What may not be written, and what is worth a warning. The store runs these on every change.

mod aliases;
mod identity;
mod keys;
mod labels;
mod proposal;
mod rivals;
mod sops;
mod tags;
mod template;

use self::proposal::Memory;
pub use self::proposal::Proposal;
use super::report::Report;
use super::task::Task;
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::Resource;

/// An error stops the change. Anything else that is returned is a warning or a note.
type Check = for<'a> fn(&Proposal<'_, 'a>, &mut Memory<'a>) -> Result<Option<Diagnostic>>;

const CHECKS: &[Check] = &[
    identity::check,
    keys::check,
    labels::check,
    aliases::check,
    sops::check,
    tags::check,
    template::check,
    rivals::watch,
];

#[derive(Default)]
pub struct Checks<'a>(Memory<'a>);

impl<'a> Checks<'a> {
    pub fn run(&mut self, proposal: &Proposal<'_, 'a>, report: &mut Report) -> Result<()> {
        let Proposal { task, resource, change, .. } = proposal;
        for check in CHECKS {
            report.add_all(check(proposal, &mut self.0)?, |it| {
                task.blame(it, resource, Some(&change.place))
            });
        }
        Ok(())
    }

    /// What earlier rules did to a resource no longer matters once `task` deletes it.
    pub fn delete(&mut self, task: &Task<'a>) {
        self.0.with_new_rivals.remove(&task.position);
        self.0.deletions.push(*task);
    }

    /// Checks what one rule may break and a later one mend.
    pub fn finish(&self, resources: &[Resource<'_>], report: &mut Report) -> Result<()> {
        sops::check_deletions(&self.0, resources, report)?;
        rivals::check(&self.0, resources, report)
    }
}
