//! Turns the changes to a view into changes to the fields that it shows.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::report::Report;
use crate::engine::task::Task;
use crate::krm::Resource;
use crate::path::{Change, Op, PartWrite};

/// The changes to one view are made together, since its parts may depend on each other.
pub fn resolve(
    task: &Task<'_>,
    resource: &Resource<'_>,
    changes: Vec<Change>,
    report: &mut Report,
) -> Result<Vec<Change>> {
    let share_a_view = |a: &Change, b: &Change| {
        a.place.view().zip(b.place.view()).is_some_and(|((a, _), (b, _))| Arc::ptr_eq(a, b))
    };
    if changes.iter().all(|change| change.place.view().is_none()) {
        return Ok(changes);
    }
    let mut resolved = Vec::with_capacity(changes.len());
    for run in changes.chunk_by(share_a_view) {
        let place = &run[0].place;
        let Some((view, depth)) = place.view() else {
            resolved.extend_from_slice(run);
            continue;
        };
        run.iter().filter_map(Change::node).for_each(|new| report.secrets.touch(new));
        let written = run.iter().map(|it| part_write(it, depth)).collect::<Result<Vec<_>>>();
        let written = written.and_then(|writes| match (&run[0].op, place.last_key()) {
            (Op::Rename(new), Some(old)) => view.rename(&place.steps[..depth], old, new),
            _ => view.write(&place.steps[..depth], &writes),
        });
        let written = written.map_err(|fault| task.blame(fault, resource, Some(place)))?;
        if written.is_empty() {
            let old = place.get(&resource.root);
            report.explain_change(task, resource, place, old, old);
        }
        resolved.extend(written.into_iter().map(|change| Change { keeps_text: true, ..change }));
    }
    // What holds a view may itself be a part of one.
    resolve(task, resource, resolved, report)
}

fn part_write(change: &Change, depth: usize) -> Result<PartWrite<'_>> {
    match &change.place.steps[depth + 1..] {
        [] | [_] => Ok(PartWrite {
            key: change.place.last_key(),
            value: change.node(),
            keeps_text: change.keeps_text,
        }),
        _ => Err(Diagnostic::error("a part has no keys of its own").help("end the path there")),
    }
}
