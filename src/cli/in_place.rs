//! Rewrites all of some files or none, so that none is ever half written.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use tempfile::{NamedTempFile, TempPath};

use super::attributes;
use super::load::InputFile;
use super::signals::Signals;
use super::waiters::Waiters;
use crate::diagnostic::Diagnostic;
use crate::run::Edited;

pub type Rewrite<'a> = (&'a InputFile, &'a Edited<'a>);

/// So many files wait for the disk together, which lets it serve them with one flush. Each takes a
/// thread and a descriptor meanwhile.
const FILES_AT_ONCE: usize = 32;

/// New contents for a file, written beside it. Dropping this removes them.
struct Unsynced {
    temporary: NamedTempFile,
    destination: PathBuf,
}

/// The same once they are complete on disk.
struct Staged {
    temporary: TempPath,
    destination: PathBuf,
}

impl Unsynced {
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
        Ok(Self { temporary: new, destination })
    }

    fn sync(self) -> Result<Staged> {
        // Some file systems report a full disk only now.
        self.temporary.as_file().sync_all()?;
        Ok(Staged { temporary: self.temporary.into_temp_path(), destination: self.destination })
    }
}

impl Staged {
    fn replace(self) -> Result<()> {
        Ok(self.temporary.persist(&self.destination).map_err(|it| it.error)?)
    }
}

/// It gives notes on what it did. A signal ends the process if no file has been replaced yet, and
/// is too late otherwise.
pub fn rewrite(changes: &[Rewrite<'_>]) -> Result<Vec<Diagnostic>> {
    let notes = changes.par_iter().filter_map(|(file, _)| note_hard_links(&file.path)).collect();
    let signals = Signals::hold()?;
    thread::scope(|scope| {
        let waiters = Waiters::start(scope, changes.len().min(FILES_AT_ONCE));
        match stage(changes, &signals, &waiters) {
            Ok(staged) => commit(changes, staged, &waiters).map(|()| notes),
            Err(error) => {
                signals.obey();
                Err(error)
            }
        }
    })
}

fn stage<'a>(
    changes: &'a [Rewrite<'_>],
    signals: &Signals,
    waiters: &Waiters<'a>,
) -> Result<Vec<Staged>> {
    let go_on = || signals.received().is_none().then_some(()).context("the run was interrupted");
    let write = |(file, edited): &Rewrite<'_>| Unsynced::new(file, &edited.text.joined());
    let mut staged = Vec::with_capacity(changes.len());
    for group in changes.chunks(FILES_AT_ONCE) {
        go_on()?;
        // Gathering every result first makes the error that of the earliest file.
        let written = waiters.map(group, write);
        for ((file, _), synced) in group.iter().zip(waiters.map(written, |it| it?.sync())) {
            staged.push(synced.with_context(|| nothing_written(file))?);
        }
    }
    // The lock keeps out only our own runs.
    let has_changed = |(file, edited): &&Rewrite<'_>| {
        let original = file.encoding.encode(&edited.manifest.text().content);
        !fs::read(&file.path).is_ok_and(|now| now == *original)
    };
    if let Some((file, _)) = changes.par_iter().find_first(has_changed) {
        bail!("{} has changed since it was read, so no file was changed", file.path.display());
    }
    go_on().map(|()| staged)
}

/// A rename can fail where all else went well: a file may be immutable, or a mount point.
fn commit(changes: &[Rewrite<'_>], staged: Vec<Staged>, waiters: &Waiters<'_>) -> Result<()> {
    let first_failure = Arc::new(AtomicUsize::new(usize::MAX));
    // The files before a failure are still tried, so that the error is that of the earliest.
    let outcomes = waiters.map(staged.into_iter().enumerate(), move |(position, staged)| {
        let is_due = position < first_failure.load(Ordering::Relaxed);
        let outcome = is_due.then(|| staged.replace())?;
        if outcome.is_err() {
            first_failure.fetch_min(position, Ordering::Relaxed);
        }
        Some(outcome)
    });
    let (mut replaced, mut failure) = (Vec::new(), None);
    for (change, outcome) in changes.iter().zip(outcomes) {
        match outcome {
            Some(Ok(())) => replaced.push(change),
            Some(Err(error)) => failure = failure.or(Some((change.0, error))),
            None => {}
        }
    }
    let Some((file, error)) = failure else { return Ok(()) };
    let restore = |(file, edited): &Rewrite<'_>| {
        let written = Unsynced::new(file, &edited.manifest.text().content);
        let restored = written.and_then(Unsynced::sync).and_then(Staged::replace);
        restored.err().map(|_| file.path.display().to_string())
    };
    let edited: Vec<_> = replaced.into_par_iter().filter_map(restore).collect();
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
