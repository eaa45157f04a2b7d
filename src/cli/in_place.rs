//! Rewrites files so that none is ever half written.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

/// The new contents of a file, complete on disk beside it. Dropping this removes them.
pub struct Staged {
    temporary: TempPath,
    destination: PathBuf,
    /// What the file held when it was read.
    original: Vec<u8>,
}

impl Staged {
    pub fn new(path: &Path, original: Vec<u8>, contents: &[u8]) -> Result<Self> {
        let stage = move || {
            // Replacing the file behind a symlink keeps the link.
            let destination = fs::canonicalize(path)?;
            let metadata = fs::metadata(&destination)?;
            ensure!(metadata.is_file(), "it is not a regular file");
            let directory = destination.parent().context("it has no directory")?;
            let mut file = tempfile::Builder::new()
                .prefix(".krm-replace-")
                .suffix(".tmp")
                .tempfile_in(directory)?;
            file.as_file_mut().write_all(contents)?;
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away. For anyone else it becomes their own, as in an editor.
                fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()))
                    .or_else(|_| fchown(file.as_file(), None, Some(metadata.gid())))
                    .ok();
            }
            file.as_file().set_permissions(metadata.permissions())?;
            // Some file systems report a full disk only now.
            file.as_file().sync_all()?;
            Ok(Self { temporary: file.into_temp_path(), destination, original })
        };
        stage().with_context(|| format!("cannot write {}, so no file was changed", path.display()))
    }
}

pub fn commit(files: Vec<Staged>) -> Result<()> {
    for Staged { destination, original, .. } in &files {
        ensure!(
            fs::read(destination).is_ok_and(|now| now == *original),
            "{} has changed since it was read, so no file was changed",
            destination.display()
        );
    }
    let total = files.len();
    files.into_iter().enumerate().try_for_each(|(done, Staged { temporary, destination, .. })| {
        let failure = || {
            format!(
                "cannot replace {}, after {done} of {total} files were rewritten",
                destination.display()
            )
        };
        temporary.persist(&destination).map_err(|error| error.error).with_context(failure)
    })
}
