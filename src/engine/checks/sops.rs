//! Holds each change to the SOPS settings of the documents that it is in.

use super::proposal::{Memory, Proposal};
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::sops::{self, SopsSettings};
use crate::text::{PatternSyntax, Patterns};

pub fn check<'a>(
    proposal: &Proposal<'_, 'a>,
    memory: &mut Memory<'a>,
) -> Result<Option<Diagnostic>> {
    let &Proposal { task, resource, change, old, .. } = proposal;
    let (place, new, mut warning) = (&change.place, change.node(), None);
    if old == new {
        return Ok(None);
    }
    old.filter(|_| new.is_some())
        .map_or(Ok(()), |old| sops::refuse_encrypted(old, "overwritten"))?;
    for (depth, root) in place.documents(&resource.root) {
        let Some(settings) = SopsSettings::of(root) else { continue };
        let patterns = memory.sops_patterns.get_or_insert_with(|| Patterns::new(PatternSyntax::Go));
        match new {
            Some(new) => settings.check_write(resource, (place, depth), (old, new), patterns)?,
            None if task.is_for_keys => {}
            None => settings.check_removal(resource, (place, depth), patterns)?,
        }
        let removes_encrypted = old.is_some_and(|it| it.holds(&sops::is_encrypted));
        warning = warning.or(settings.checksum_warning(removes_encrypted));
    }
    Ok(warning.filter(|_| memory.with_stale_checksum.insert(task.position)))
}
