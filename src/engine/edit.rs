//! Carries out one task: finds its fields, pairs each with its value, and writes or deletes them.

use std::rc::Rc;

use super::aliases::AliasWatch;
use super::compose::ValueProvider;
use super::find::Finder;
use super::missing::Missing;
use super::state::State;
use super::tally::{self, Tally};
use super::task::Task;
use super::value::RuleValue;
use super::{closing, commit, part, undecoded};
use crate::config::plan::{Coerce, Edit, Optional, Part};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::krm::host_annotations::hides;
use crate::path::{self, Misses, Mode, Place, Walk};
use crate::tree::{Node, Shape};

type Field = (Place, Rc<RuleValue>);

pub fn run<'a>(
    state: &mut State<'a>,
    task: &Task<'a>,
    values: &mut ValueProvider<'a>,
    tally: &mut Tally<'_>,
) -> Result<()> {
    let Walk { places, misses, blocked, is_search, .. } = find(state, task, values.deletes())?;
    values.fixed().into_iter().for_each(|value| undecoded::note_variables(state, task, value));
    let may_lack = is_search || task.target.optional == Optional::Some;
    if let Some(miss) = blocked.first().filter(|_| !may_lack)
        && values.at(state, task, &miss.place)?.is_ok()
    {
        unreached(state, task, &blocked, false)?;
    }

    let (mut fields, mut missing) = (Vec::new(), None);
    for place in places {
        match values.at(state, task, &place)? {
            Ok(value) => fields.push((place, value)),
            Err(lack) => missing = missing.or(Some(lack)),
        }
    }
    if is_search {
        fields.retain(|field| has_right_shape(state, task, field, tally));
        path::keep_outermost(&mut fields, |(place, _)| place);
    }
    if fields.is_empty() {
        let misses = if may_lack && blocked.first().is_some() { blocked } else { misses };
        return nothing_to_write(state, task, values, tally, misses, missing, may_lack);
    }
    // What the walk has kept of the tree would have to be copied by the edits.
    drop((misses, blocked, missing));
    tally.record(task.number, task.position, true, Misses::default());

    let aliases = AliasWatch::new(state, task, fields.iter().map(|(place, _)| place));
    let has_part = write_all(state, task, &fields, values, tally)?;
    aliases.finish(state, task);
    match &task.target.edit {
        Edit::Part(part, _) if !may_lack && !has_part => lacks_part(state, task, part),
        Edit::Part(..) | Edit::Variables(_) => {
            tally.has_searched_text = true;
            tally.has_found_text |= has_part;
        }
        Edit::Replace | Edit::Merge | Edit::Join(..) => {}
    }
    Ok(())
}

fn find(state: &mut State<'_>, task: &Task<'_>, deletes: bool) -> Result<Walk> {
    let Task { target, origin, path, position, .. } = *task;
    // An empty field has no placeholder, pattern or variable to replace.
    let needs_text = matches!(
        target.edit,
        Edit::Part(Part::Placeholder(_) | Part::Pattern(_), _) | Edit::Variables(_)
    );
    let (creates, enters) = (target.creates && !needs_text, matches!(target.edit, Edit::Merge));
    let mode = if deletes { Mode::Delete } else { Mode::Write { creates, enters } };
    let is_lenient = target.optional == Optional::Some;
    let mut walk =
        Finder { position, path, mode, strings: target.strings, is_lenient, origin }.walk(state)?;
    for warning in walk.warnings.drain(..) {
        state.report.add(warning, |it| task.blame(it, &state.resources[position], None));
    }
    Ok(walk)
}

/// A search finds keys by their name alone, and passes over those that hold something else.
fn has_right_shape(
    state: &State<'_>,
    task: &Task<'_>,
    (place, value): &Field,
    tally: &mut Tally<'_>,
) -> bool {
    let resource = &state.resources[task.position];
    let Some(old) = place.get(&resource.root).filter(|old| !old.is_null()) else { return true };
    let is_serialised = task.target.coerce.or(value.coerce).is_some_and(Coerce::serialises);
    let is_right = match (&task.target.edit, value.node.shape()) {
        (Edit::Replace | Edit::Merge, Shape::Null) => true,
        _ if place.appends => true,
        _ if old.is_template() => false,
        // A string is merged as the document that it holds.
        (Edit::Merge, Shape::Scalar) => old.kind().is_none(),
        (Edit::Merge, shape) => old.shape() == shape,
        (Edit::Replace, shape) if !is_serialised => old.shape() == shape,
        _ => old.shape() == Shape::Scalar,
    };
    let misfit = &mut tally.paths[task.number].misfit;
    if !is_right && misfit.is_none() {
        *misfit = Some(message!("{} {} is {}", resource, place.spell(&resource.root), old.shape()));
    }
    is_right
}

/// Either the source or the target is not there.
fn nothing_to_write<'a>(
    state: &mut State<'_>,
    task: &Task<'_>,
    values: &ValueProvider<'a>,
    tally: &mut Tally<'_>,
    misses: Misses,
    missing: Option<Missing<'a>>,
    may_lack: bool,
) -> Result<()> {
    let value =
        misses.first().filter(|_| !may_lack).map(|miss| values.at(state, task, &miss.place));
    match (value.transpose()?, missing) {
        (Some(Ok(value)), _) => {
            unreached(state, task, &misses, value.node.is_null())?;
            if values.deletes() {
                tally.record(task.number, task.position, false, misses);
            }
        }
        (_, Some(missing)) | (Some(Err(missing)), None) => {
            missing.report(state)?;
            tally.record(task.number, task.position, true, Misses::default());
        }
        (None, None) if may_lack => {
            pass_over(state, task, &misses, values.deletes());
            tally.record(task.number, task.position, false, misses);
        }
        (None, None) => {}
    }
    Ok(())
}

/// Gives an error, unless the target is optional or there was just nothing to delete.
fn unreached(state: &mut State<'_>, task: &Task<'_>, misses: &Misses, deletes: bool) -> Result<()> {
    let Task { target, origin, path, position, .. } = *task;
    let is_absent = misses.first().is_none_or(|miss| !miss.is_wrong_shape(path));
    if target.optional == Optional::Yes || (deletes && is_absent) {
        pass_over(state, task, misses, deletes);
        return Ok(());
    }
    let (resource, Some(miss)) = (&state.resources[position], misses.best(path, hides)) else {
        return Ok(());
    };
    let fault = Diagnostic::error(message!("{} has no {}", resource, path));
    let fault = miss.explain(fault, path, &tally::remedies(target), hides);
    Err(origin.blame(resource.blame(fault, path.to_string(), &miss.place)))
}

fn pass_over(state: &mut State<'_>, task: &Task<'_>, misses: &Misses, deletes: bool) {
    let resource = &state.resources[task.position];
    state.report.explain(task.origin, || {
        message!("{}: skipped, because it has no {}", resource, task.path)
    });
    if deletes
        && task.target.optional == Optional::No
        && let Some(meant) = misses.iter().find_map(|miss| miss.misspelling(task.path))
    {
        let warning = Diagnostic::warning("there is nothing to delete").suggest(Some(meant));
        state.report.add(warning, |it| task.blame(it, resource, None));
    }
}

/// Returns whether some field had the part that was to be edited.
fn write_all<'a>(
    state: &mut State<'a>,
    task: &Task<'a>,
    fields: &[Field],
    values: &mut ValueProvider<'a>,
    tally: &mut Tally<'_>,
) -> Result<bool> {
    let (mut removals, mut has_part) = (Vec::new(), false);
    for (place, value) in fields {
        let is_null = value.node.is_null();
        if is_null && matches!(task.target.edit, Edit::Replace | Edit::Merge) {
            // To append nothing is to do nothing.
            removals.extend((!place.appends && task.target.overwrites).then(|| place.clone()));
            continue;
        }
        let written = commit::write(state, task, place, value, tally);
        let blame = |fault| task.blame(fault, &state.resources[task.position], Some(place));
        has_part |= written.map_err(blame)? || is_null;
        values.follow_write(state, task.position, place)?;
    }
    let written =
        fields.iter().filter(|(_, value)| !Node::is_null(&value.node) || removals.is_empty());
    closing::close_what_is_read_as_text(state, task, written.map(|(place, _)| place))?;
    commit::remove(state, task, removals)?;
    Ok(has_part)
}

fn lacks_part(state: &mut State<'_>, task: &Task<'_>, part: &Part) {
    let resource = &state.resources[task.position];
    let lacks = format!("the field has no {}", part::describe(part));
    if task.target.optional == Optional::Yes {
        state.report.explain(task.origin, || {
            message!("{} {}: skipped, because {}", resource, task.path, lacks)
        });
    } else {
        state
            .report
            .add(tally::nothing_replaced(&lacks, task.origin), |it| task.blame(it, resource, None));
    }
}
