//! The main flow: for each rule its value, for each target its resources, and for each path the edit.

use super::carry::carry;
use super::edit;
use super::fields::fields;
use super::locate::{self, Tally};
use super::state::State;
use super::task::Task;
use super::value::{ValueProvider, ValuesByBuild};
use crate::config::plan::Rule;
use crate::diagnostic::Result;
use crate::path::{Change, Place};

/// After an error the resources are half edited, and must not be used.
pub fn apply(state: &mut State<'_>) -> Result<()> {
    locate::check_scope(state)?;
    for rule in &state.plan.rules {
        apply_rule(state, rule, &mut |_, _, _| {})?;
    }
    state.store.close_strings()?;
    carry(state)?;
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
    let Some(mut all_values) = ValuesByBuild::new(state, rule)? else { return Ok(()) };
    for target in &rule.targets {
        let mut tally = Tally::new(target, all_values.deletes(target));
        for (position, is_selected) in
            locate::resources(state, target, rule.reads_self(), &mut tally)?
        {
            let Some(values) = all_values.of_resource(state, position)? else { continue };
            locate::speak_of(state, position);
            let mut has_changes = false;
            let mut watch = |task: &Task<'_>, values: &ValueProvider<'_>, changes: &[Change]| {
                has_changes |= !changes.is_empty();
                watch(task, values, changes);
            };
            let done = Task::all(target, position, is_selected)
                .try_for_each(|task| perform(state, &task, values, &mut tally, &mut watch));
            state.report.speak(true, true);
            done?;
            if has_changes {
                all_values.check_shared(state, position).map_err(|it| target.origin.blame(it))?;
            }
        }
        if all_values.has_any(state)? {
            tally.finish(state)?;
        }
    }
    Ok(())
}

fn perform<'a>(
    state: &mut State<'a>,
    task: &Task<'a>,
    values: &mut ValueProvider<'a>,
    tally: &mut Tally<'_>,
    watch: Watcher<'_>,
) -> Result<()> {
    if state.store[task.position].is_deleted {
        return Ok(());
    }
    let fields = fields(state, task, values, tally)?;
    let changes = edit::changes(state, task, fields, tally)?;
    watch(task, values, &changes);
    let changes_source = values.is_changed_by(task.position, &changes);
    state.store.apply(task, changes, &mut state.report)?;
    if changes_source { values.read_again(state) } else { Ok(()) }
}
