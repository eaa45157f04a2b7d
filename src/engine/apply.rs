//! The main flow: for each rule its value, for each target its resources, and for each path the edit.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::carry::carry;
use super::edit;
use super::fields::fields;
use super::locate::{self, Tally};
use super::state::State;
use super::task::Task;
use super::value::ValueProvider;
use crate::config::plan::Provider;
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
    // In a tree of builds, a source may be another resource for each.
    let reads_builds = state.model.is_some()
        && rule.sources.iter().any(|it| matches!(it.provider, Provider::Resource(..)));
    let mut by_build = HashMap::default();
    if !reads_builds {
        // A rule whose source is optional and missing has no value, and is skipped.
        let Some(values) = ValueProvider::read(state, rule, None)? else { return Ok(()) };
        by_build.insert(None, Some(values));
    }
    for target in &rule.targets {
        let mut tally = Tally::new(
            target,
            by_build.get(&None).is_some_and(|it| it.as_ref().is_some_and(|it| it.deletes(target))),
        );
        for (position, is_selected) in
            locate::resources(state, target, rule.reads_self(), &mut tally)?
        {
            let build =
                state.model.filter(|_| reads_builds).and_then(|it| Some(it.home(position)?.0));
            let values = match by_build.entry(build) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(free) => free.insert(ValueProvider::read(state, rule, build)?),
            };
            let Some(values) = values else { continue };
            locate::speak_of(state, position);
            let done = Task::all(target, position, is_selected)
                .try_for_each(|task| perform(state, &task, values, &mut tally, watch));
            state.report.speak(true, true);
            done?;
        }
        if by_build.is_empty() {
            by_build.insert(None, ValueProvider::read(state, rule, None)?);
        }
        if by_build.values().any(Option::is_some) {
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
