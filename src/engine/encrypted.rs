//! Checks each change against the SOPS settings of the documents that it is in.

use super::state::State;
use super::task::Task;
use crate::diagnostic::Result;
use crate::krm::sops::{self, SopsSettings};
use crate::path::{Place, Step};
use crate::tree::Node;

pub fn check_sops(
    state: &mut State<'_>,
    task: &Task<'_>,
    place: &Place,
    old: Option<&Node>,
    new: Option<&Node>,
) -> Result<()> {
    let resource = &state.resources[task.position];
    for (depth, settings) in sops_settings(&resource.root, place).filter(|_| old != new) {
        let steps = place.steps[depth..].iter().take_while(|step| !step.is_document());
        let mut keys = steps.filter_map(Step::key).collect();
        new.map_or(Ok(()), |new| {
            settings.check_write(&mut keys, old, new, &mut state.sops_patterns)
        })?;
        let warning =
            settings.checksum_warning(old.is_some_and(|it| it.holds(&sops::is_encrypted)));
        if let Some(warning) = warning.filter(|_| state.with_stale_checksum.insert(task.position)) {
            state.report.add(warning, |it| task.blame(it, resource, None));
        }
    }
    Ok(())
}

/// The encrypted documents that `place` is in, each with how many steps lead to its root.
pub fn sops_settings<'n>(
    root: &'n Node,
    place: &'n Place,
) -> impl Iterator<Item = (usize, SopsSettings<'n>)> {
    place.documents(root).filter_map(|(depth, root)| Some((depth, SopsSettings::of(root)?)))
}
