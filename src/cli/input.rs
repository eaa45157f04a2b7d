//! Finds and reads the files of a run.

use std::cell::Cell;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use super::args::is_stdin;
use super::encoding::Encoding;
use crate::diagnostic::Source;
use crate::limits::Limit;

pub const STDIN: &str = "standard input";

pub fn name(path: &Path) -> String {
    if is_stdin(path) { STDIN.to_owned() } else { path.display().to_string() }
}

/// The same for every path to one file.
pub fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).ok().filter(|_| !is_stdin(path)).unwrap_or_else(|| path.to_owned())
}

/// Reads texts, up to the limit on all of them together.
#[derive(Default)]
pub struct Reader {
    total: Cell<usize>,
}

impl Reader {
    pub fn read(&self, path: &Path) -> Result<(Encoding, Arc<Source>)> {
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
            Limit::InputSize.check(self.total.get()).map_err(|limit| anyhow::anyhow!("{limit}"))?;
            Encoding::decode(bytes)
        };
        let (encoding, text) = read().with_context(|| format!("cannot read {}", name(path)))?;
        Ok((encoding, Source::new((!is_stdin(path)).then(|| name(path)), text)))
    }
}

/// The files that `paths` stand for, each once. A directory gives its YAML and JSON files in order
/// of name, except hidden ones and `others`, which have another part in the run.
pub fn expand<'a>(
    paths: &[PathBuf],
    others: impl Iterator<Item = &'a PathBuf>,
) -> Result<Vec<PathBuf>> {
    let others: HashSet<_> = others.map(|path| identity(path)).collect();
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        if is_stdin(path) || !path.is_dir() {
            files.extend(seen.insert(identity(path)).then(|| path.clone()));
            continue;
        }
        let is_shown = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let mut is_empty = true;
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown) {
            let file = entry.with_context(|| format!("cannot read {}", name(path)))?.into_path();
            let is_manifest = file.extension().is_some_and(|ending| {
                ["yaml", "yml", "json"].iter().any(|known| ending.eq_ignore_ascii_case(known))
            });
            if let Some(identity) = (is_manifest && !file.is_dir())
                .then(|| identity(&file))
                .filter(|identity| !others.contains(identity))
            {
                is_empty = false;
                files.extend(seen.insert(identity).then_some(file));
            }
        }
        ensure!(!is_empty, "{} has no .yaml, .yml or .json files with resources", name(path));
    }
    Ok(files)
}
