//! Finds and reads the files of a run.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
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
fn identity(path: &Path) -> PathBuf {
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

/// A file that an argument stands for.
pub struct Found {
    pub path: PathBuf,
    identity: PathBuf,
    /// How far below the argument it is.
    depth: usize,
}

/// The files that `paths` stand for, each once. A directory gives its YAML and JSON files in order
/// of name, except hidden ones and those that hold `rules`.
pub fn expand<'a>(
    paths: &[PathBuf],
    rules: impl Iterator<Item = &'a PathBuf>,
) -> Result<Vec<Found>> {
    let rules: HashSet<_> = rules.map(|path| identity(path)).collect();
    let found = |path: PathBuf, depth| Found { identity: identity(&path), path, depth };
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    for path in paths {
        if is_stdin(path) || !path.is_dir() {
            files.push(found(path.clone(), 0));
            continue;
        }
        let before = files.len();
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown) {
            let entry = entry.with_context(|| format!("cannot read {}", name(path)))?;
            let file = is_manifest(entry.path()).then(|| found(entry.path().into(), entry.depth()));
            files.extend(file.filter(|file| !rules.contains(&file.identity)));
        }
        ensure!(
            files.len() > before,
            "{} has no .yaml, .yml or .json files with resources",
            name(path)
        );
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.identity.clone()));
    Ok(files)
}

fn is_manifest(path: &Path) -> bool {
    let is_known = |ending: &OsStr| {
        ["yaml", "yml", "json"].iter().any(|known| ending.eq_ignore_ascii_case(known))
    };
    path.extension().is_some_and(is_known) && !path.is_dir()
}

/// Leaves a file that is among both to the side that names it more closely, or else to `inputs`.
pub fn part(inputs: &mut Vec<Found>, sources: &mut Vec<Found>) {
    let depths: HashMap<_, _> = inputs.iter().map(|file| (&file.identity, file.depth)).collect();
    sources.retain(|file| depths.get(&file.identity).is_none_or(|&depth| file.depth < depth));
    let taken: HashSet<_> = sources.iter().map(|file| &file.identity).collect();
    inputs.retain(|file| !taken.contains(&file.identity));
}
