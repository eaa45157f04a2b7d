//! Holds each change to the SOPS settings of the documents that it is in.

use foldhash::HashSet;

use super::proposal::{Memory, Proposal};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::report::Report;
use crate::engine::task::Task;
use crate::krm::Resource;
use crate::krm::Selectable;
use crate::secrets::SopsComments;
use crate::secrets::sops::{self, SopsSettings};
use crate::text::{PatternSyntax, Patterns};
use crate::tree::Node;

pub fn check<'a>(
    proposal: &Proposal<'_, 'a>,
    memory: &mut Memory<'a>,
) -> Result<Option<Diagnostic>> {
    let &Proposal { task, resource, change, old, .. } = proposal;
    let (place, new, mut warning) = (&change.place, change.node(), None);
    // A stage is held to this when its changes reach a document.
    if old == new || resource.provenance.is_some() {
        return Ok(None);
    }
    old.filter(|_| new.is_some())
        .map_or(Ok(()), |old| sops::refuse_encrypted(old, "overwritten"))?;
    for (depth, root) in place.documents(&resource.root) {
        let Some(settings) = SopsSettings::of(root) else { continue };
        let input = &resource.input;
        let comments = || {
            SopsComments::of(
                &input.text.content[input.offset..],
                input.format(),
                &change.place.steps[..depth],
            )
        };
        let patterns = memory.sops_patterns.get_or_insert_with(|| Patterns::new(PatternSyntax::Go));
        match new {
            Some(new) => settings.check_write(comments, (place, depth), (old, new), patterns)?,
            None if task.is_for_keys => {}
            None => settings.check_removal(comments, (place, depth), patterns)?,
        }
        let steps = &place.steps[depth..];
        let is_about_keys = settings.is_about_keys(steps);
        let touches_encrypted = old.is_some_and(|it| it.holds(&sops::is_encrypted))
            || (settings.is_own(steps) && !is_about_keys);
        warning = match settings.checksum_warning(touches_encrypted) {
            Some(stale) if !is_about_keys => Some(graded(stale, task, resource)?),
            stale => warning.or(stale),
        };
    }
    Ok(warning.filter(|_| memory.with_stale_checksum.insert(task.position)))
}

/// A file's checksum breaks if only some of its documents are deleted.
pub fn check_deletions(
    memory: &Memory<'_>,
    resources: &[Resource<'_>],
    report: &mut Report,
) -> Result<()> {
    fn checksum(root: &Node) -> Option<&str> {
        SopsSettings::of(root)?.checksum()
    }
    if memory.deletions.is_empty() {
        return Ok(());
    }
    let kept = resources.iter().filter(|it| !it.is_deleted);
    let kept: HashSet<_> = kept.filter_map(|it| Some((it.file(), checksum(&it.root)?))).collect();
    for task in &memory.deletions {
        let resource = &resources[task.position];
        let is_shared =
            checksum(&resource.root).is_some_and(|it| kept.contains(&(resource.file(), it)));
        let settings = SopsSettings::of(&resource.root).filter(|_| is_shared);
        if let Some(stale) = settings.and_then(|it| it.checksum_warning(true)) {
            let blame = |fault| task.blame(fault, resource, None);
            report.add(graded(stale, task, resource).map_err(blame)?, blame);
        }
    }
    Ok(())
}

/// A file that we opened would be lost. What a host or a pipe sends may never be decrypted again.
fn graded(warning: Diagnostic, task: &Task<'_>, resource: &Resource<'_>) -> Result<Diagnostic> {
    let Some(file) = resource.input.file else { return Ok(warning) };
    let way_out = match resource.input.argument.is_some_and(|it| it.is_named) {
        true => format!("do not name {file}, or name its directory and give --exclude {file}"),
        false => format!("give --exclude {file} or list it in .krmignore"),
    };
    let fault =
        Diagnostic::error("this would break the checksum of a file that SOPS has encrypted");
    task.refuse(
        fault.help(format!(
            "to leave the file out, {way_out}; to edit it, decrypt it with sops first"
        )),
    )
}
