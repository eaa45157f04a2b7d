//! Rewrites all of some files or none, so that none is ever half written.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use tempfile::TempPath;

use super::attributes;
use super::load::InputFile;
use super::signals::Signals;
use crate::diagnostic::Diagnostic;
use crate::run::Edited;

pub type Change<'a> = (&'a InputFile, &'a Edited<'a>);

/// New contents for a file, complete on disk beside it. Dropping this removes them.
struct Staged {
    temporary: TempPath,
    destination: PathBuf,
}

impl Staged {
    fn new(file: &InputFile, text: &str) -> Result<Self> {
        // Replacing the file behind a symlink keeps the link.
        let destination = fs::canonicalize(&file.path)?;
        ensure!(destination.is_file(), "it is not a regular file");
        let directory = destination.parent().context("it has no directory")?;
        let new = tempfile::Builder::new()
            .prefix(".krm-replace-")
            .suffix(".tmp")
            .tempfile_in(directory)?;
        let write = || new.as_file().write_all(&file.encoding.encode(text));
        attributes::imitate(&destination, &new, write)?;
        // Some file systems report a full disk only now.
        new.as_file().sync_all()?;
        Ok(Self { temporary: new.into_temp_path(), destination })
    }

    fn replace(self) -> Result<()> {
        Ok(self.temporary.persist(&self.destination).map_err(|it| it.error)?)
    }
}

/// It gives notes on what it did. A signal ends the process if no file has been replaced yet, and
/// is too late otherwise.
pub fn rewrite(changes: &[Change<'_>]) -> Result<Vec<Diagnostic>> {
    let notes = changes.iter().filter_map(|(file, _)| note_hard_links(&file.path)).collect();
    let signals = Signals::hold()?;
    match stage(changes, &signals) {
        Ok(staged) => commit(changes, staged).map(|()| notes),
        Err(error) => {
            signals.obey();
            Err(error)
        }
    }
}

fn stage(changes: &[Change<'_>], signals: &Signals) -> Result<Vec<Staged>> {
    let go_on = || signals.received().is_none().then_some(()).context("the run was interrupted");
    let write = |(file, edited): &Change<'_>| {
        go_on()?;
        Staged::new(file, &edited.text.joined()).with_context(|| nothing_written(file))
    };
    // Gathering every result first makes the error that of the earliest file.
    let staged: Vec<_> = changes.par_iter().map(write).collect();
    let staged = staged.into_iter().collect::<Result<_>>()?;
    // The lock keeps out only our own runs.
    for (file, edited) in changes {
        let original = file.encoding.encode(&edited.manifest.text().content);
        ensure!(
            fs::read(&file.path).is_ok_and(|now| now == *original),
            "{} has changed since it was read, so no file was changed",
            file.path.display()
        );
    }
    go_on().map(|()| staged)
}

/// A rename can fail where all else went well: a file may be immutable, or a mount point.
fn commit(changes: &[Change<'_>], staged: Vec<Staged>) -> Result<()> {
    let failure = (0..).zip(staged).find_map(|(done, it)| Some((done, it.replace().err()?)));
    let Some((done, error)) = failure else { return Ok(()) };
    let restore = |(file, edited): &Change<'_>| {
        let restored = Staged::new(file, &edited.manifest.text().content).and_then(Staged::replace);
        restored.err().map(|_| file.path.display().to_string())
    };
    let edited: Vec<_> = changes[..done].par_iter().filter_map(restore).collect();
    let (file, _) = changes[done];
    Err(error.context(match edited.as_slice() {
        [] => nothing_written(file),
        _ => format!(
            "cannot write {}, nor undo the edits to {}",
            file.path.display(),
            edited.join(", ")
        ),
    }))
}

fn nothing_written(file: &InputFile) -> String {
    format!("cannot write {}, so no file was changed", file.path.display())
}

/// Writing through the link would be no safer: the other name is often a backup or a cache.
#[cfg(unix)]
fn note_hard_links(path: &Path) -> Option<Diagnostic> {
    use std::os::unix::fs::MetadataExt;
    (fs::metadata(path).ok()?.nlink() > 1).then(|| {
        Diagnostic::note(format!("{} is no longer the same file as its hard links", path.display()))
            .help("for names that share every edit, use a symbolic link")
    })
}

#[cfg(not(unix))]
fn note_hard_links(_: &Path) -> Option<Diagnostic> {
    None
}
