//! Asks the kustomizations on the disk which files they read, whatever the names of those say.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::input::{self, FileReader};
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::{kustomization, parse_stream};
use crate::text::{Budget, Text};
use crate::tree::Node;

/// Those of each directory that has been looked at.
#[derive(Default)]
pub struct Kustomizations(HashMap<PathBuf, Vec<Kustomization>>);

enum Kustomization {
    /// The env files that it lists, with links resolved.
    Parsed(HashSet<PathBuf>),
    Broken(Arc<Text>, Diagnostic),
}

impl Kustomizations {
    /// Whether one that is beside or above `file` lists it as an env file. A link counts from both of its ends.
    pub fn list(&mut self, file: &Path) -> Result<bool> {
        let Ok(real) = fs::canonicalize(file) else { return Ok(false) };
        let named_in = Path::new(".").join(file).parent().and_then(|it| fs::canonicalize(it).ok());
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let in_doubt = |fault: Diagnostic| {
            let context = format!("cannot tell whether kustomize reads {}", input::name(file));
            fault
                .context(context)
                .also_help("to name its format, give --as env or --as env-literal")
        };
        let mut doubt = None;
        for directory in named_in.iter().flat_map(|it| it.ancestors()).chain(real.ancestors()) {
            for kustomization in self.of(directory).map_err(in_doubt)? {
                match kustomization {
                    Kustomization::Parsed(files) if files.contains(&real) => return Ok(true),
                    Kustomization::Broken(text, fault) if text.content.contains(&*name) => {
                        doubt = Some(fault.clone());
                    }
                    _ => {}
                }
            }
        }
        doubt.map_or(Ok(false), |fault| Err(in_doubt(fault)))
    }

    fn of(&mut self, directory: &Path) -> Result<&[Kustomization]> {
        if !self.0.contains_key(directory) {
            let read = files_in(directory).map(|path| read(directory, &path));
            self.0.insert(directory.to_owned(), read.collect::<Result<_>>()?);
        }
        Ok(self.0.get(directory).map_or(&[], Vec::as_slice))
    }
}

/// The kustomization of `directory`, and the manifests that it lists. One that cannot be read lists
/// none here, and is reported when it is loaded.
pub fn manifests_of(directory: &Path) -> Vec<PathBuf> {
    let mut all = Vec::new();
    for path in files_in(directory) {
        let roots = text_of(&path).and_then(|text| roots_of(&text)).unwrap_or_default();
        let listed = roots.iter().flat_map(kustomization::manifests);
        all.extend(listed.map(|it| kustomization::join(&directory.to_string_lossy(), it).into()));
        all.push(path);
    }
    all
}

fn files_in(directory: &Path) -> impl Iterator<Item = PathBuf> {
    kustomization::FILE_NAMES.into_iter().map(|name| directory.join(name)).filter(|it| it.is_file())
}

fn text_of(path: &Path) -> Result<Arc<Text>> {
    Ok(FileReader::default().read(Path::new(&input::relative(path)))?.1)
}

fn roots_of(text: &Arc<Text>) -> Result<Vec<Node>> {
    Ok(parse_stream(text, "the kustomization", &Budget::default())?.roots())
}

fn read(directory: &Path, path: &Path) -> Result<Kustomization> {
    let text = text_of(path)?;
    let roots = match roots_of(&text) {
        Ok(roots) => roots,
        Err(fault) => return Ok(Kustomization::Broken(text, fault)),
    };
    let listed = roots.iter().flat_map(kustomization::env_files);
    let resolved = |path| fs::canonicalize(directory.join(kustomization::join("", path))).ok();
    Ok(Kustomization::Parsed(listed.filter_map(resolved).collect()))
}
