//! Reads files and stdin.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, anyhow};

use super::encoding::Encoding;
use crate::text::{Limit, Text};

pub const STDIN: &str = "standard input";

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call a file.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { STDIN.to_owned() } else { path.display().to_string() }
}

/// The path from the working directory, with `/` between its names, which is what globs match.
pub fn relative(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let whole = normalized(&here.join(path));
    let names = whole.strip_prefix(here).map_or_else(|_| normalized(path), Path::to_owned);
    names.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn normalized(path: &Path) -> PathBuf {
    let mut names = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if names.file_name().is_some() => drop(names.pop()),
            other => names.push(other),
        }
    }
    names
}

/// Reads texts, up to the limits on each file and on all of them together.
#[derive(Default)]
pub struct FileReader {
    total: AtomicUsize,
}

impl FileReader {
    pub fn read(&self, path: &Path) -> Result<(Encoding, Arc<Text>)> {
        let read = self.read_bytes(path).and_then(Encoding::decode);
        let (encoding, content) = read.with_context(|| format!("cannot read {}", name(path)))?;
        Ok((encoding, Text::new((!is_stdin(path)).then(|| name(path)), content)))
    }

    pub fn read_bytes(&self, path: &Path) -> Result<Vec<u8>> {
        // Stdin may hold all the files of a repository, so only the total limits it.
        let limit = if is_stdin(path) { Limit::InputSize } else { Limit::FileSize };
        let room =
            limit.most().min(Limit::InputSize.most().saturating_sub(self.total.load(Relaxed)));
        let check = |size: usize| {
            let total = self.total.load(Relaxed).saturating_add(size);
            limit.check(size).and(Limit::InputSize.check(total)).map_err(|it| anyhow!("{it}"))
        };
        let mut bytes = Vec::new();
        if is_stdin(path) {
            io::stdin().lock().take(room as u64 + 1).read_to_end(&mut bytes)?;
        } else {
            let file = File::open(path)?;
            let size = file.metadata()?.len().try_into().unwrap_or(usize::MAX);
            check(size)?;
            bytes.reserve_exact(size);
            file.take(room as u64 + 1).read_to_end(&mut bytes)?;
        }
        check(bytes.len())?;
        self.total.fetch_add(bytes.len(), Relaxed);
        Ok(bytes)
    }
}
