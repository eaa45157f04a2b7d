//! Points out a new value that stays under a YAML tag such as `!secret`, and so is read as the old one was.

use super::proposal::{Memory, Proposal};
use crate::diagnostic::{Diagnostic, Result};
use crate::tree::Oddity;

pub fn check<'a>(proposal: &Proposal<'_, 'a>, _: &mut Memory<'a>) -> Result<Option<Diagnostic>> {
    let Proposal { task, change, old, .. } = proposal;
    let is_replaced = old
        .zip(change.node())
        .is_some_and(|(old, new)| old.meta().oddity == Oddity::Tag && old != new);
    Ok((is_replaced && !change.keeps_text && task.target.coerce.is_none()).then(|| {
        Diagnostic::note("the new value keeps the YAML tag of the old one")
            .help("delete the field and create it to drop the tag, or set `coerce: keep` if that is meant")
    }))
}
