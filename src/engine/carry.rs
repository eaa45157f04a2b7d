//! Once all rules have run, has the builds say which lines must change too, and changes them.

use super::state::State;
use super::task::Task;
use crate::build::{Carried, Refusal, Wanted};
use crate::diagnostic::Result;
use crate::krm::Resource;
use crate::path::Change;
use crate::tree::Node;

pub fn carry(state: &mut State<'_>) -> Result<()> {
    let Some((model, edits)) = state.model.zip(state.store.edits.take()) else { return Ok(()) };
    let Some(last) = edits.last else { return Ok(()) };
    let (store, first_stage) = (&mut state.store, model.first_stage());
    let root = |it: &Resource<'_>| if it.is_deleted { Node::null() } else { it.root.clone() };
    let stages = (first_stage..store.len()).take_while(|&it| !store[it].is_read_only);
    let wanted =
        stages.map(|it| Wanted { root: root(&store[it]), keeps_text: edits.keeps_text(it) });
    let request = model.request(wanted.collect(), edits.meant.iter().map(|&it| &store[it]));

    let task_of = |stage: Option<usize>| {
        stage
            .and_then(|it| edits.by_position.get(&first_stage.checked_add(it)?))
            .copied()
            .unwrap_or(last)
    };
    let blame = |refusal: Refusal| task_of(refusal.stage).origin.blame(refusal.fault);

    let mut mended =
        request.mend(store[..first_stage].iter().map(root).collect()).map_err(blame)?;
    // What is worth saying of a change was said of the resource that it is for.
    state.report.speak(false, true);
    for Carried { position, changes, stage } in mended.take_changes() {
        let task = Task { position, is_for_keys: false, ..task_of(Some(stage)) };
        match changes.iter().any(Change::removes_root) {
            true => store.delete(&task, &mut state.report)?,
            false => store.change(&task, changes, &mut state.report)?,
        }
    }
    state.report.speak(true, true);
    request.confirm(mended, store[..first_stage].iter().map(root).collect()).map_err(blame)
}
