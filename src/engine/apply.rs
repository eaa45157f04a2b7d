//! The main flow: for each rule its value, for each target its resources, and for each path the edit.

use super::edit;
use super::fields::fields;
use super::locate::{self, Tally};
use super::state::State;
use super::task::Task;
use super::value::{self, ValueProvider};
use crate::config::plan::Rule;
use crate::diagnostic::Result;
use crate::path::{Change, Place};

/// After an error the resources are half edited, and must not be used.
pub fn apply(state: &mut State<'_>) -> Result<()> {
    for rule in &state.plan.rules {
        apply_rule(state, rule, &mut |_, _, _| {})?;
    }
    value::note_unpromoted(state);
    state.store.finish(&mut state.report)
}

/// A field that a rule has written, and the one that it read. Each is in the resource at some position.
pub struct Copy {
    /// Which of the rule's targets led to it.
    pub target: usize,
    pub field: (usize, Place),
    pub source: Option<(usize, Place)>,
}

/// Applies one rule, and says what it wrote.
pub fn copy<'a>(state: &mut State<'a>, rule: &'a Rule) -> Result<Vec<Copy>> {
    let mut copies = Vec::new();
    apply_rule(state, rule, &mut |task, values, changes| {
        let target = rule.targets.iter().position(|it| std::ptr::eq(it, task.target)).unwrap_or(0);
        let copy = |it: &Change| Copy {
            target,
            field: (task.position, it.place.clone()),
            source: values.source(),
        };
        copies.extend(changes.iter().map(copy));
    })?;
    Ok(copies)
}

/// Is shown the changes of each task before they are made.
type Watcher<'w> = &'w mut dyn FnMut(&Task<'_>, &ValueProvider<'_>, &[Change]);

fn apply_rule<'a>(state: &mut State<'a>, rule: &'a Rule, watch: Watcher<'_>) -> Result<()> {
    // A rule whose source is optional and missing has no value, and is skipped.
    let Some(mut values) = ValueProvider::read(state, rule)? else { return Ok(()) };
    for target in &rule.targets {
        let mut tally = Tally::new(target, values.deletes(target));
        for (position, reach) in locate::resources(state, target, rule.reads_self(), &mut tally)? {
            for task in Task::all(target, position, reach) {
                let fields = fields(state, &task, &values, &mut tally)?;
                let changes = edit::changes(state, &task, fields, &mut tally)?;
                watch(&task, &values, &changes);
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
