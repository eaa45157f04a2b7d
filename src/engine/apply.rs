//! The main flow: for each rule its value, for each target its resources, and for each path the edit.

use super::edit;
use super::locate::{self, Tally};
use super::state::State;
use super::task::Task;
use super::value::{self, ValueProvider};
use crate::config::plan::Rule;
use crate::diagnostic::Result;

/// After an error the resources are half edited, and must not be used.
pub fn apply(state: &mut State<'_>) -> Result<()> {
    for rule in &state.plan.rules {
        apply_rule(state, rule)?;
    }
    value::note_unpromoted(state);
    state.store.finish(&mut state.report)
}

fn apply_rule<'a>(state: &mut State<'a>, rule: &'a Rule) -> Result<()> {
    // A rule whose source is optional and missing has no value, and is skipped.
    let Some(mut values) = ValueProvider::read(state, rule)? else { return Ok(()) };
    for target in &rule.targets {
        let mut tally = Tally::new(target, values.deletes(target));
        for (position, reach) in locate::resources(state, target, rule.reads_self(), &mut tally)? {
            for task in Task::all(target, position, reach) {
                let fields = locate::fields(state, &task, &values, &mut tally)?;
                let changes = edit::changes(state, &task, fields, &mut tally)?;
                let changes_source = values.is_changed_by(position, &changes);
                state.store.apply(&task, changes, &mut state.report)?;
                if changes_source {
                    values.read_again(state)?;
                }
                if state.store[position].is_deleted {
                    break;
                }
            }
        }
        tally.finish(state)?;
    }
    Ok(())
}
