//! Makes runs that rewrite the same files take turns.
//!
//! A lock on a file would stay with the inode that a rename replaces, and would take a descriptor
//! for each file. So a run locks the one directory that holds all its files, and shares the locks
//! on those above it. Two runs with a file in common then meet at the higher of their directories.
//! Each goes down from the root, so no two can wait for each other.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::output::Messages;
use crate::diagnostic::Diagnostic;

/// A shorter wait is not worth a message.
const PATIENCE: Duration = Duration::from_secs(2);

/// It is given up when it is dropped, or when the process ends in any way.
pub struct Lock {
    directory: PathBuf,
    _held: Vec<File>,
}

impl Lock {
    /// Waits for all that is in or below `directories`, which are canonical.
    pub fn over(directories: &[PathBuf], messages: &Messages) -> Self {
        let holds_all = |above: &&Path| directories.iter().all(|it| it.starts_with(above));
        let directory = directories.first().and_then(|first| first.ancestors().find(holds_all));
        let directory = directory.map(Path::to_owned).unwrap_or_default();
        let mut held = Vec::new();
        for (height, (path, file)) in lockable(&directory).into_iter().enumerate().rev() {
            let is_shared = height > 0;
            // Where the file system has no locks, a file that changed is still refused.
            if let Err(TryLockError::WouldBlock) =
                if is_shared { file.try_lock_shared() } else { file.try_lock() }
            {
                let wait = || if is_shared { file.lock_shared() } else { file.lock() };
                announced(wait, &path, messages).ok();
            }
            held.push(file);
        }
        Self { directory, _held: held }
    }

    pub fn covers(&self, directory: &Path) -> bool {
        directory.starts_with(&self.directory)
    }
}

/// What stands for `directory` and for those above it, from the bottom up.
fn lockable(directory: &Path) -> Vec<(PathBuf, File)> {
    if cfg!(windows) {
        // Windows locks no directories, so all of a user's runs take turns.
        let path = std::env::temp_dir().join("krm-replace.lock");
        let file = File::options().create(true).truncate(false).write(true).open(&path);
        return file.map(|file| (path, file)).into_iter().collect();
    }
    directory.ancestors().filter_map(|it| Some((it.to_owned(), File::open(it).ok()?))).collect()
}

fn announced<T>(wait: impl FnOnce() -> T, path: &Path, messages: &Messages) -> T {
    thread::scope(|scope| {
        let (_waiting, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            if ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                let text = format!("waiting for another process to unlock {}", path.display());
                messages.report(&[Diagnostic::info(text)]);
            }
        });
        wait()
    })
}
