//! Reads files and stdin.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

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

/// Reads texts, up to the limit on all of them together.
#[derive(Default)]
pub struct FileReader {
    total: Cell<usize>,
}

impl FileReader {
    pub fn read(&self, path: &Path) -> Result<(Encoding, Arc<Text>)> {
        let read = || {
            let room = (Limit::InputSize.most() + 1).saturating_sub(self.total.get()) as u64;
            let mut bytes = Vec::new();
            if is_stdin(path) {
                io::stdin().lock().take(room).read_to_end(&mut bytes)?;
            } else {
                let file = File::open(path)?;
                bytes.reserve_exact(file.metadata()?.len().min(room) as usize);
                file.take(room).read_to_end(&mut bytes)?;
            }
            self.total.set(self.total.get() + bytes.len());
            Limit::InputSize.check(self.total.get()).map_err(|limit| anyhow!("{limit}"))?;
            Encoding::decode(bytes)
        };
        let (encoding, content) = read().with_context(|| format!("cannot read {}", name(path)))?;
        Ok((encoding, Arc::new(Text { path: (!is_stdin(path)).then(|| name(path)), content })))
    }
}
