//! Finds the fields of one task, and pairs each with its value.

use std::rc::Rc;

use super::locate::Finder;
use super::locate::{IfAbsent, Tally, remedies};
use super::locate::{passing_stage, reach};
use super::undecoded::undecoded_variables;
use crate::build::Aim;
use crate::build::Reach;
use crate::config::plan::{Optional, Written};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::engine::edit;
use crate::engine::state::State;
use crate::engine::task::Task;
use crate::engine::value::{RuleValue, ValueProvider};
use crate::krm::host_annotations::hides;
use crate::path::{self, Misses, Mode, Place, Walk};
use crate::tree::Node;

pub fn fields(
    state: &mut State<'_>,
    task: &Task<'_>,
    values: &ValueProvider<'_>,
    tally: &mut Tally<'_>,
) -> Result<Vec<(Place, Rc<RuleValue>)>> {
    let Task { target, origin, path, position, number, .. } = *task;
    let mode = if values.deletes(target) { Mode::Delete } else { edit::mode(task) };
    // A stage need not have a field, since it is not the only one of its resource.
    let stage = passing_stage(state, position);
    let if_absent = IfAbsent::of(target, path.searches() || stage.is_some());
    let finder = Finder {
        position,
        path,
        mode,
        strings: target.strings,
        if_absent,
        origin,
        selector: Some(&target.select),
        task: Some(task),
    };
    let Walk { mut places, misses, blocked, warnings, unsearched, is_search } =
        finder.walk(state)?;
    undecoded_variables(state, task, values.fixed(), &unsearched, tally);
    state.report.add_all(warnings, |it| task.blame(it, &state.store[position], None));
    let if_absent = IfAbsent::of(target, is_search || stage.is_some());
    if let Some(stage) = stage.filter(|_| !places.is_empty()) {
        tally.paths[number].unfound.remove(&stage.built.position.unwrap_or(position));
        places.retain(|place| is_inside(state, task, place, values, tally));
    }
    if let Some(miss) = blocked.first().filter(|_| if_absent != IfAbsent::Count)
        && values.at(state, task, &miss.place)?.is_ok()
    {
        judge(state, task, &blocked, if_absent, false)?;
    }

    let (mut fields, mut no_value) = (Vec::with_capacity(places.len()), None);
    for place in places {
        match values.at(state, task, &place)? {
            Ok(value) => fields.push((place, value)),
            Err(it) if it.lacks_counterpart() => {
                let resource = &state.store[position];
                let field = || place.spell(&resource.root);
                state.report.explain(origin, || {
                    message!("{} {}: skipped, because it has no counterpart", resource, field())
                });
                tally.paths[number].lacks_counterpart = true;
            }
            Err(it) => no_value = no_value.or(Some(it)),
        }
    }
    if task.is_for_keys && target.written == Written::Both {
        return Ok(fields);
    } else if is_search && !task.is_for_keys {
        fields.retain(|(place, value)| has_right_shape(state, task, place, value, tally));
        path::keep_outermost(&mut fields, |(place, _)| place);
    }
    if !fields.is_empty() {
        tally.record(number, position, true, Misses::default());
        return Ok(fields);
    }

    // Where a source is missing too, that is what is reported.
    let misses =
        if if_absent == IfAbsent::Count && blocked.first().is_some() { blocked } else { misses };
    let miss = misses.first().filter(|_| if_absent != IfAbsent::Count);
    match (miss.map(|miss| values.at(state, task, &miss.place)).transpose()?, no_value) {
        (Some(Ok(value)), _) => {
            match judge(state, task, &misses, if_absent, value.node.is_null() && !target.keeps_null)
            {
                // A patch may yet bring the field.
                Err(fault) if state.model.is_some_and(|it| it.has_stages(position)) => {
                    _ = tally.paths[number].unfound.insert(position, fault)
                }
                judged => judged?,
            }
            if values.deletes(target) {
                tally.record(number, position, false, misses);
            }
        }
        (Some(Err(it)), None) if it.lacks_counterpart() => {
            tally.record(number, position, false, misses)
        }
        (_, Some(no_value)) | (Some(Err(no_value)), None) => {
            no_value.report(state)?;
            tally.record(number, position, true, Misses::default());
        }
        (None, None) if if_absent == IfAbsent::Count => {
            judge(state, task, &misses, if_absent, values.deletes(target))?;
            tally.record(number, position, false, misses);
        }
        (None, None) => {}
    }
    Ok(fields)
}

/// Whether a line among the inputs sets a field of a stage. The tally is told if only an override could change it.
fn is_inside(
    state: &State<'_>,
    task: &Task<'_>,
    place: &Place,
    values: &ValueProvider<'_>,
    tally: &mut Tally<'_>,
) -> bool {
    let aim = match task.is_for_keys || values.deletes(task.target) {
        _ if task.path.descends() => Aim::Search,
        true => Aim::Key,
        false => Aim::Value,
    };
    let (reach, resource) =
        (reach(state, task.target, task.position, place, aim), &state.store[task.position]);
    let old = place.get(&resource.root);
    let would_change = || {
        old.is_none()
            || (task.target.overwrites
                && old
                    .and_then(Node::text)
                    .is_none_or(|it| values.fixed().and_then(Node::text) != Some(it)))
    };
    if aim != Aim::Search && would_change() {
        tally.paths[task.number].record_outside(reach, resource, place);
    }
    reach == Reach::Inside
}

/// A search finds keys by their name alone, and passes over those that hold something else.
fn has_right_shape(
    state: &State<'_>,
    task: &Task<'_>,
    place: &Place,
    value: &RuleValue,
    tally: &mut Tally<'_>,
) -> bool {
    let resource = &state.store[task.position];
    let old = place.get(&resource.root).filter(|old| !old.is_null() && !place.appends);
    let Some(old) = old.filter(|old| !edit::fits(task, old, value)) else { return true };
    let misfit = || message!("{} {} is {}", resource, place.spell(&resource.root), old.shape());
    tally.paths[task.number].misfit.get_or_insert_with(misfit);
    false
}

/// Fails, or passes over the resource. That there is nothing to delete is no fault.
fn judge(
    state: &mut State<'_>,
    task: &Task<'_>,
    misses: &Misses,
    if_absent: IfAbsent,
    deletes: bool,
) -> Result<()> {
    let Task { target, origin, path, position, .. } = *task;
    let resource = &state.store[position];
    let is_fault = !deletes || misses.first().is_some_and(|miss| miss.is_wrong_shape(path));
    if let Some(miss) =
        (if_absent == IfAbsent::Fail && is_fault).then(|| misses.best(path, hides)).flatten()
    {
        let fault = Diagnostic::error(message!("{} has no {}", resource, path));
        let fault = miss.explain(fault, path, &remedies(target), hides);
        return Err(origin.blame(resource.blame(fault, path.to_string(), &miss.place)));
    }
    state.report.explain(origin, || message!("{}: skipped, because it has no {}", resource, path));
    if deletes
        && target.optional == Optional::No
        && let Some(meant) = misses.iter().find_map(|miss| miss.misspelling(path))
    {
        let warning = Diagnostic::warning("there is nothing to delete").suggest(Some(meant));
        state.report.add(warning, |it| task.blame(it, resource, None));
    }
    Ok(())
}
