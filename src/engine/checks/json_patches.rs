//! No change may move a list element that a kustomization's JSON patch knows by its index.

use super::proposal::{Memory, Proposal};
use crate::diagnostic::{Diagnostic, Result};
use crate::path::{Op, Step};

pub fn check<'a>(proposal: &Proposal<'_, 'a>, _: &mut Memory<'a>) -> Result<Option<Diagnostic>> {
    let Proposal { task, resource, layout, change, .. } = proposal;
    let (list, first) = match (&change.op, change.place.steps.last()) {
        (Op::Insert(index, _), _) if !change.place.appends => (&change.place.steps[..], *index),
        (Op::Remove, Some(Step::Index(index))) => (change.place.parent(), *index),
        _ => return Ok(None),
    };
    let mut patches = layout.patches_for(task.position, resource).into_iter();
    let fault = patches.find_map(|(_, patch)| patch.counts_on(list, first)).map(|path| {
        Diagnostic::error(format!("this would move the element that a JSON patch edits at {path}")).help(
            "name this file alone and then correct that index, or make the patch a strategic merge, which goes by name",
        )
    });
    fault.map(|it| task.refuse(it)).transpose()
}
