//! The main flow: for each rule its value, for each target its resources, and for each path the edit.

use super::compose::ValueProvider;
use super::state::State;
use super::tally::Tally;
use super::task::Task;
use super::{aliases, edit, env, select};
use crate::config::plan::Rule;
use crate::diagnostic::Result;

/// After an error the resources are half edited, and must not be used.
pub fn apply(state: &mut State<'_>) -> Result<()> {
    for rule in &state.plan.rules {
        apply_rule(state, rule)?;
    }
    aliases::note_spelled_out(state);
    state.close_strings()?;
    env::warn_of_two_values(state);
    Ok(())
}

fn apply_rule<'a>(state: &mut State<'a>, rule: &'a Rule) -> Result<()> {
    // A rule whose source is optional and missing has no value, and is skipped.
    let Some(mut values) = ValueProvider::read(state, rule)? else { return Ok(()) };
    for target in &rule.targets {
        let mut tally = Tally::new(target, values.deletes());
        for position in select::for_target(state, target, &mut tally) {
            for (number, (origin, path)) in target.paths.iter().enumerate() {
                let task = Task { target, origin, path, number, position };
                edit::run(state, &task, &mut values, &mut tally)?;
            }
        }
        tally.finish(state)?;
    }
    Ok(())
}
