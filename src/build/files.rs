//! The files that builds are made of: the inputs of the run, and what their kustomizations list.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ecow::EcoString;
use foldhash::HashMap;

use super::setter::{Document, Setters};
use crate::diagnostic::{Diagnostic, Result};
use crate::embedded::{Embedded, Format};
use crate::krm::{Manifest, kustomization};
use crate::text::{Budget, Span, Text};
use crate::tree::Codec;
use crate::tree::{Node, Style};

/// What lies outside the inputs. A function has none, and sees only its items.
pub trait Disk: Sync {
    /// The path with its links resolved, and whether it is a directory.
    fn resolve(&self, path: &Path) -> Option<(PathBuf, bool)>;
    fn read(&self, path: &Path) -> Option<Arc<Text>>;
    fn read_bytes(&self, path: &Path) -> Option<Vec<u8>>;
    fn list(&self, directory: &Path) -> Vec<PathBuf>;
    /// The top of the git work tree that holds `path`.
    fn work_tree(&self, path: &Path) -> Option<PathBuf>;
    fn working_directory(&self) -> &Path;
    fn is_file(&self, path: &Path) -> bool;
    /// Every file at or below `top` that is named as YAML or as a kustomization is.
    fn yaml_files(&self, top: &Path) -> Vec<PathBuf>;

    /// What messages call a path.
    fn name(&self, path: &Path) -> String;
}

pub struct File {
    pub path: Arc<Path>,
    pub name: EcoString,
    /// There is none for a binary file. A function is given the documents of a file, but not its text.
    pub text: Option<Arc<Text>>,
    documents: OnceLock<Result<Vec<Document>>>,
    stamped: OnceLock<Vec<Node>>,
    /// A generator takes its whole text, so that has to follow an edit.
    is_read_as_text: AtomicBool,
}

impl File {
    /// Whether a generator reads it.
    pub fn is_data(&self) -> bool {
        let is_env = |all: &[Document]| all.iter().any(|it| !it.format.is_yaml_or_json());
        self.is_read_as_text.load(Relaxed) || self.documents(Format::Yaml).is_ok_and(is_env)
    }

    /// A stamped node that stands for the whole text.
    pub fn start(&self, setters: &Setters) -> Node {
        self.is_read_as_text.store(true, Relaxed);
        let first = self.documents.get().and_then(|it| it.as_ref().ok()?.first());
        setters.stamp(&Document {
            root: Node::null().written(Span::new(0..0), Style::Plain),
            path: Arc::clone(&self.path),
            name: self.name.clone(),
            number: 0,
            text: self.text.clone().unwrap_or_else(|| Text::unnamed("")),
            offset: 0,
            format: first.map_or(Format::Yaml, |it| it.format),
            read_at: None,
            position: first.and_then(|it| it.position),
        })
    }

    /// A file of the run, whose documents are parsed already.
    pub fn given(documents: Vec<Document>, text: Option<Arc<Text>>) -> Option<Self> {
        let Document { path, name, .. } = documents.first()?.clone();
        Some(Self {
            path,
            name,
            text,
            documents: Ok(documents).into(),
            stamped: OnceLock::new(),
            is_read_as_text: AtomicBool::new(false),
        })
    }

    /// The same file with these `roots`, which are those of all documents of the run, unless it has them already.
    pub fn edited(&self, roots: &[Node]) -> Option<Self> {
        let old = self.documents(Format::Yaml).ok()?;
        let root = |it: &Document| it.position.map_or(&it.root, |at| &roots[at]).clone();
        if old.iter().all(|it| root(it) == it.root) {
            return None;
        }
        let documents =
            Vec::from_iter(old.iter().map(|it| Document { root: root(it), ..it.clone() }));
        let rewritten = || {
            let parsed = Embedded::parse_file(
                &self.text.as_ref()?.content,
                old[0].format,
                true,
                &Budget::default(),
            )
            .ok()?;
            let roots =
                documents.iter().map(|it| it.root.closed().ok()).collect::<Option<Vec<_>>>()?;
            (roots.len() == parsed.documents().len())
                .then(|| parsed.render(&roots).ok())?
                .map(Text::unnamed)
        };
        let text =
            self.is_read_as_text.load(Relaxed).then(rewritten).flatten().or(self.text.clone());
        Self::given(documents, text)
    }

    /// Its documents, with the items of each list in the place of that.
    pub fn documents(&self, format: Format) -> Result<&[Document]> {
        let parse = || {
            let text = self.text.clone().ok_or_else(|| Diagnostic::error("it is not text"))?;
            let manifest =
                Manifest::parse(text, None, Some(format), &self.name, &Budget::default())?;
            let documents =
                manifest.resources().into_iter().enumerate().map(|(number, it)| Document {
                    root: it.root,
                    path: Arc::clone(&self.path),
                    name: self.name.clone(),
                    number,
                    text: Arc::clone(it.input.text),
                    offset: it.input.offset,
                    format,
                    read_at: None,
                    position: None,
                });
            Ok(documents.collect())
        };
        // Parsing runs on other threads too, and none of those may wait for this cell.
        if self.documents.get().is_none() {
            self.documents.set(parse()).ok();
        }
        self.documents.get().map_or(Ok(&[]), |it| it.as_deref().map_err(Diagnostic::clone))
    }

    /// The stamped trees of the same documents.
    pub fn roots(&self, format: Format, setters: &Setters) -> Result<&[Node]> {
        let documents = self.documents(format)?;
        Ok(self.stamped.get_or_init(|| documents.iter().map(|it| setters.stamp(it)).collect()))
    }
}

/// What a path in a kustomization leads to.
pub enum Listed {
    File(Arc<File>),
    Directory(Arc<Path>),
}

pub struct Files<'d> {
    pub disk: Option<&'d dyn Disk>,
    given: BTreeMap<Arc<Path>, Arc<File>>,
    outside: Arc<Mutex<HashMap<PathBuf, Arc<File>>>>,
}

impl<'d> Files<'d> {
    pub fn new(given: impl IntoIterator<Item = File>, disk: Option<&'d dyn Disk>) -> Self {
        Self { disk, given: BTreeMap::new(), outside: Arc::default() }.with(given)
    }

    /// The same files, with each of `edited` in the place of what was read.
    pub fn with(&self, edited: impl IntoIterator<Item = File>) -> Self {
        let mut given = self.given.clone();
        given.extend(edited.into_iter().map(|it| (Arc::clone(&it.path), Arc::new(it))));
        Self { disk: self.disk, given, outside: Arc::clone(&self.outside) }
    }

    pub fn given(&self) -> impl Iterator<Item = &Arc<File>> {
        self.given.values()
    }

    pub fn given_at(&self, path: &Path) -> Option<&Arc<File>> {
        self.given.get(path)
    }

    /// Whether the rules may edit the file.
    pub fn is_input(&self, path: &Path) -> bool {
        let documents = self.given.get(path).and_then(|it| it.documents(Format::Yaml).ok());
        documents.and_then(<[_]>::first).is_some_and(|it| it.position.is_some())
    }

    fn given_below<'s>(&'s self, directory: &'s Path) -> impl Iterator<Item = &'s Arc<Path>> {
        let from = (std::ops::Bound::Included(directory), std::ops::Bound::Unbounded);
        let paths = self.given.range::<Path, _>(from).map(|(path, _)| path);
        paths.take_while(move |path| path.starts_with(directory))
    }

    pub fn name(&self, path: &Path) -> String {
        let name = self.disk.map_or_else(|| path.display().to_string(), |disk| disk.name(path));
        if name.is_empty() { ".".to_owned() } else { name }
    }

    /// Where `path` leads from `directory`, and whether that is a directory.
    pub fn locate(&self, directory: &Path, path: &str) -> Option<(PathBuf, bool)> {
        let joined = joined(directory, path);
        let given = self.given_below(&joined).next().map(|first| **first != *joined);
        given
            .map(|is_directory| (joined.clone(), is_directory))
            .or_else(|| self.disk?.resolve(&joined))
    }

    /// What `path` leads to from `directory`, or else why it is not read. It must stay below that, or in its git work tree.
    pub fn find(&self, directory: &Path, path: &str) -> Result<Listed, &'static str> {
        let missing = if is_remote(path) { "which is remote" } else { "which is missing" };
        let (real, is_directory) = self.locate(directory, path).ok_or(missing)?;
        if let Some(file) = self.given.get(&*real) {
            return Ok(Listed::File(Arc::clone(file)));
        } else if self.given_below(&real).next().is_some() {
            return Ok(Listed::Directory(real.into()));
        }
        let disk = self.disk.ok_or(missing)?;
        // Without git nothing tells how far a repository goes, and a base may be anywhere, as it may for kustomize.
        let is_within = real.starts_with(directory)
            || disk.work_tree(directory).map_or(is_directory, |top| real.starts_with(top));
        if !is_within || real.iter().any(|it| it.eq_ignore_ascii_case(".git")) {
            return Err("which is outside the work tree");
        } else if is_directory {
            return Ok(Listed::Directory(real.into()));
        }
        let outside = || self.outside.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(file) = outside().get(&real) {
            return Ok(Listed::File(Arc::clone(file)));
        }
        let file = File {
            path: real.as_path().into(),
            name: disk.name(&real).into(),
            text: disk.read(&real),
            documents: OnceLock::new(),
            stamped: OnceLock::new(),
            is_read_as_text: AtomicBool::new(false),
        };
        Ok(Listed::File(Arc::clone(outside().entry(real).or_insert(Arc::new(file)))))
    }

    pub fn file(&self, directory: &Path, path: &str) -> Result<Arc<File>, &'static str> {
        match self.find(directory, path)? {
            Listed::File(file) => Ok(file),
            Listed::Directory(_) => Err("which is a directory"),
        }
    }

    /// The file with this path, among the inputs or not.
    pub fn at(&self, path: &Path) -> Option<Arc<File>> {
        let outside = || self.file(path.parent()?, path.file_name()?.to_str()?).ok();
        self.given.get(path).cloned().or_else(outside)
    }

    pub fn kustomization(&self, directory: &Path) -> Option<Arc<File>> {
        kustomization::FILE_NAMES.into_iter().find_map(|name| self.file(directory, name).ok())
    }

    /// The names of the files and directories in a directory, in order.
    pub fn names_in(&self, directory: &Path) -> Vec<String> {
        let on_disk = self.disk.map(|disk| disk.list(directory)).unwrap_or_default();
        let all =
            self.given_below(directory).map(|it| &**it).chain(on_disk.iter().map(PathBuf::as_path));
        let name = |path: &Path| {
            Some(path.strip_prefix(directory).ok()?.iter().next()?.to_str()?.to_owned())
        };
        let mut names = Vec::from_iter(all.filter_map(name));
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Where the `path` of a Flux or an Argo CD resource in `file` starts.
    pub fn repository(&self, file: &Path) -> PathBuf {
        let top = |disk: &dyn Disk| {
            disk.work_tree(file).unwrap_or_else(|| disk.working_directory().to_owned())
        };
        self.disk.map(top).unwrap_or_default()
    }
}

/// Where `path` leads from `directory`, without a look at the disk. That is how kustomize takes a `..`.
pub fn joined(directory: &Path, path: &str) -> PathBuf {
    let mut joined = directory.to_owned();
    for component in Path::new(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if joined.file_name().is_some() => _ = joined.pop(),
            other => joined.push(other),
        }
    }
    joined
}

pub fn is_remote(path: &str) -> bool {
    path.contains("://")
        || path.contains("?ref=")
        || path.starts_with("git@")
        || path.starts_with("github.com/")
}
