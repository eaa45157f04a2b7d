//! Finds the files that the paths of a command line stand for.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ignore::gitignore::Gitignore;
use walkdir::{DirEntry, WalkDir};

use super::input::{self, is_stdin, name};
use super::kustomizations::listed_by;
use crate::diagnostic::Diagnostic;
use crate::embedded::Format;
use crate::krm::{Argument, FileGlob};

const IGNORE_FILE: &str = ".krmignore";

/// A file that an argument stands for.
pub struct FoundFile {
    pub path: PathBuf,
    /// It is the same for every path to one file.
    identity: PathBuf,
    /// How far below the argument it is.
    pub depth: usize,
    /// Only a generator has led to it, so it is edited through what that makes.
    pub is_data: bool,
}

impl FoundFile {
    fn new(path: PathBuf, depth: usize) -> Self {
        Self { identity: identity(&path), path, depth, is_data: false }
    }

    pub fn is_named(&self) -> bool {
        self.depth == 0
    }

    /// Where it really is. A path that leads nowhere has no such place.
    pub fn real_path(&self) -> Option<&Path> {
        Some(self.identity.as_path()).filter(|it| it.is_absolute())
    }

    pub fn directory(&self) -> Option<&Path> {
        self.real_path()?.parent()
    }

    pub fn argument(&self) -> Argument {
        let mut names: Vec<_> =
            self.path.iter().rev().take(self.depth.max(1)).map(|it| it.to_string_lossy()).collect();
        names.reverse();
        Argument {
            is_named: self.is_named() && !is_stdin(&self.path),
            path_below: names.join("/"),
            is_data: self.is_data,
            real_path: self.real_path().map(Path::to_owned),
        }
    }

    pub fn is_helper(&self) -> bool {
        is_helper(&self.path)
    }

    pub fn is_in_chart_templates(&self) -> bool {
        is_in_chart_templates(&self.identity)
    }
}

fn is_in_chart_templates(path: &Path) -> bool {
    let mut directories = path.ancestors().skip(1);
    directories.any(|it| it.ends_with("templates") && it.with_file_name("Chart.yaml").is_file())
}

/// A chart's helpers are read for the images that they spell out.
fn has_known_name(path: &Path) -> bool {
    Format::of_name(&path.to_string_lossy()).is_some_and(Format::is_yaml_or_json)
        || path.ends_with("Kptfile")
        || (is_helper(path) && is_in_chart_templates(path))
}

fn is_helper(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "tpl")
}

fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).ok().filter(|_| !is_stdin(path)).unwrap_or_else(|| path.to_owned())
}

/// The directory that `path` is, or else that it is in, with no links on the way.
pub fn holding(path: &Path) -> Option<PathBuf> {
    let real = fs::canonicalize(path).ok()?;
    if real.is_dir() { Some(real) } else { real.parent().map(Path::to_owned) }
}

pub struct FileFinder {
    excluded: Vec<FileGlob>,
    /// The files that hold rules.
    rules: HashSet<PathBuf>,
    /// A line of explanation for each entry that was passed over.
    pub passed_over: Vec<Diagnostic>,
    /// A directory also gives the files that its generators read. Those cannot be printed with the rest.
    pub takes_data: bool,
}

impl FileFinder {
    pub fn new<'a>(excluded: Vec<FileGlob>, rules: impl Iterator<Item = &'a PathBuf>) -> Self {
        Self {
            excluded,
            rules: rules.map(|path| identity(path)).collect(),
            passed_over: Vec::new(),
            takes_data: false,
        }
    }

    /// The files that `paths` stand for, each once. A directory gives its YAML and JSON files, and
    /// those that its kustomizations list, in order of name.
    pub fn expand(&mut self, paths: &[PathBuf]) -> Result<Vec<FoundFile>> {
        let mut files = Vec::new();
        for path in paths {
            if is_stdin(path) || !path.is_dir() {
                files.push(FoundFile::new(path.clone(), 0));
                continue;
            }
            let found = self.walk(path).with_context(|| format!("cannot read {}", name(path)))?;
            ensure!(
                !found.is_empty(),
                "{} has no .yaml, .yml or .json files with resources",
                name(path)
            );
            files.extend(found);
        }
        // A file that is also named is meant itself.
        let named = HashSet::<_>::from_iter(
            files.iter().filter(|it| !it.is_data).map(|it| it.identity.clone()),
        );
        files.retain(|it| !it.is_data || !named.contains(&it.identity));
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(file.identity.clone()));
        Ok(files)
    }

    fn walk(&mut self, directory: &Path) -> Result<Vec<FoundFile>> {
        let (root, here) = (fs::canonicalize(directory)?, fs::canonicalize(".")?);
        // The ignore files from the working directory down count too, as they would for git.
        let mut ignores = Vec::new();
        for above in root.ancestors().skip(1).take_while(|above| above.starts_with(&here)) {
            ignores.splice(0..0, ignore_file(above)?);
        }
        let (mut files, mut entries) =
            (Vec::new(), WalkDir::new(directory).sort_by_file_name().into_iter());
        // What kustomizations list, and the directories on the way there.
        let (mut listed, mut data) = (HashSet::new(), HashSet::new());
        while let Some(entry) = entries.next().transpose()? {
            let below = entry.path().strip_prefix(directory)?;
            let (absolute, is_directory) =
                (root.join(below), entry.depth() == 0 || entry.file_type().is_dir());
            let is_listed = listed.contains(&absolute);
            if !(is_directory || is_listed || has_known_name(&absolute) || entry.path().is_dir()) {
                continue;
            }
            while ignores.pop_if(|it: &mut Gitignore| !absolute.starts_with(it.path())).is_some() {}
            let verdict = ignores
                .iter()
                .rev()
                .map(|it| it.matched(&absolute, is_directory))
                .find(|it| !it.is_none());
            let is_ignored = verdict.is_some_and(|it| it.is_ignore());
            let is_hidden =
                !is_listed && below.iter().any(|it| it.as_encoded_bytes().starts_with(b"."));
            let reason = is_hidden
                .then_some("it is hidden")
                .or_else(|| self.reason_to_pass_over(&entry, below, is_ignored));
            match reason.filter(|_| entry.depth() > 0) {
                Some(reason) => {
                    self.pass_over(entry.path(), reason);
                    is_directory.then(|| entries.skip_current_dir());
                }
                None if is_directory => {
                    ignores.extend(ignore_file(&absolute)?);
                    for (path, is_data) in
                        listed_by(&absolute).into_iter().filter(|it| self.takes_data || !it.1)
                    {
                        listed.extend(path.ancestors().map(Path::to_owned));
                        data.extend(is_data.then_some(path));
                    }
                }
                None => match FoundFile::new(entry.path().into(), entry.depth()) {
                    file if self.rules.contains(&file.identity) => {
                        self.pass_over(&file.path, "it holds rules")
                    }
                    file => files.push(FoundFile {
                        is_data: data.contains(&absolute) && !has_known_name(&absolute),
                        ..file
                    }),
                },
            }
        }
        Ok(files)
    }

    fn reason_to_pass_over(
        &self,
        entry: &DirEntry,
        below: &Path,
        is_ignored: bool,
    ) -> Option<&'static str> {
        let is_directory = entry.file_type().is_dir();
        // A glob with a slash may start at the working directory, or at the one that is walked.
        let is_excluded = |glob: &FileGlob| {
            [entry.path(), below].iter().any(|it| {
                glob.matches_entry(input::relative(it).trim_start_matches('/'), is_directory)
            })
        };
        // A link that leads nowhere is kept, so that reading it fails.
        let is_special = !is_directory
            && !entry.file_type().is_file()
            && fs::metadata(entry.path()).is_ok_and(|it| !it.is_file());
        let reasons = [
            (entry.file_name() == "node_modules", "it holds packages"),
            (self.excluded.iter().any(is_excluded), "--exclude matches it"),
            (is_ignored, "a .krmignore file lists it"),
            (is_special && entry.path().is_dir(), "it is a link to a directory"),
            (is_special, "it is not a regular file"),
        ];
        reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
    }

    pub fn pass_over(&mut self, path: &Path, reason: &str) {
        self.passed_over
            .push(Diagnostic::info(format!("{} is passed over, because {reason}", name(path))));
    }
}

fn ignore_file(directory: &Path) -> Result<Option<Gitignore>> {
    let path = directory.join(IGNORE_FILE);
    match path.is_file().then(|| Gitignore::new(&path)) {
        Some((_, Some(error))) => Err(error.into()),
        read => Ok(read.map(|(ignore, _)| ignore)),
    }
}

/// Leaves a file that is among both to the side that names it more closely, or else to `inputs`.
pub fn divide(inputs: &mut Vec<FoundFile>, sources: &mut Vec<FoundFile>) {
    let depths: HashMap<_, _> = inputs.iter().map(|file| (&file.identity, file.depth)).collect();
    sources.retain(|file| depths.get(&file.identity).is_none_or(|&depth| file.depth < depth));
    let taken: HashSet<_> = sources.iter().map(|file| &file.identity).collect();
    inputs.retain(|file| !taken.contains(&file.identity));
}
