//! The files around the inputs, for the builds that read them.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use walkdir::{DirEntry, WalkDir};

use super::input::FileReader;
use crate::build::Disk;
use crate::krm::kustomization::FILE_NAMES;
use crate::text::Text;

pub struct FileSystem {
    here: PathBuf,
    reader: FileReader,
    work_trees: Mutex<HashMap<PathBuf, Option<PathBuf>>>,
}

impl FileSystem {
    pub fn new() -> Self {
        let here = fs::canonicalize(".").unwrap_or_default();
        Self { here, reader: FileReader::default(), work_trees: Mutex::default() }
    }
}

impl Disk for FileSystem {
    fn resolve(&self, path: &Path) -> Option<(PathBuf, bool)> {
        // Reading a pipe or a device might never end.
        let kind = fs::metadata(path).ok().filter(|it| it.is_file() || it.is_dir())?;
        Some((fs::canonicalize(path).ok()?, kind.is_dir()))
    }

    fn read(&self, path: &Path) -> Option<Arc<Text>> {
        Some(self.reader.read(Path::new(&self.name(path))).ok()?.1)
    }

    fn read_bytes(&self, path: &Path) -> Option<Vec<u8>> {
        self.reader.read_bytes(path).ok()
    }

    fn list(&self, directory: &Path) -> Vec<PathBuf> {
        fs::read_dir(directory).into_iter().flatten().flatten().map(|it| it.path()).collect()
    }

    fn work_tree(&self, path: &Path) -> Option<PathBuf> {
        let find = || path.ancestors().find(|it| it.join(".git").exists()).map(Path::to_owned);
        let mut known = self.work_trees.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(path.to_owned()).or_insert_with(find).clone()
    }

    fn working_directory(&self) -> &Path {
        &self.here
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn yaml_files(&self, top: &Path) -> Vec<PathBuf> {
        let is_entered =
            |it: &DirEntry| it.file_name() != ".git" && it.file_name() != "node_modules";
        let entries =
            WalkDir::new(top).same_file_system(true).into_iter().filter_entry(is_entered).flatten();
        let is_yaml = |it: &PathBuf| {
            it.extension().is_some_and(|it| it == "yaml" || it == "yml")
                || FILE_NAMES.iter().any(|name| it.ends_with(name))
        };
        entries
            .filter(|it| !it.file_type().is_dir())
            .map(DirEntry::into_path)
            .filter(is_yaml)
            .collect()
    }

    fn name(&self, path: &Path) -> String {
        let below = self
            .here
            .ancestors()
            .enumerate()
            .find_map(|(up, it)| Some((up, path.strip_prefix(it).ok()?)));
        let name = match below.filter(|(up, _)| *up + 1 < self.here.iter().count()) {
            Some((up, rest)) => {
                PathBuf::from_iter(std::iter::repeat_n("..".as_ref(), up).chain(rest))
            }
            None => path.to_owned(),
        };
        name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}
