//! What a build starts from.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::built::Build;
use super::draft::Draft;
use super::files::{File, Files};
use super::recipe::Recipe;
use super::setter::{Document, Setters};
use super::steps::{self, Bases};
use super::tools::{argo, flux, helm, rewrite};
use crate::embedded::Format;
use crate::krm::kustomization::is_kustomization_file;
use crate::krm::{Resource, Selectable, name_in};
use crate::path::{Place, Step};
use crate::tree::Node;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Root {
    /// The kustomization or the Component of a directory.
    Directory(Arc<Path>),
    Values(Arc<Path>),
    Flux(Holder),
    /// An Application, and which of its sources.
    Argo(Holder, usize),
}

/// The kinds that may have entries of `images`, or other settings for a build.
pub const HOLDERS: [&str; 5] =
    ["Application", "ApplicationSet", "HelmRelease", "ImageTagTransformer", "Kustomization"];

/// The resource that has the settings for Flux or Argo CD.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Holder {
    pub path: Arc<Path>,
    /// Which of the file's documents it is.
    pub number: usize,
    /// If it is meant as an overlay patches it, the directory of that.
    pub overlay: Option<Arc<Path>>,
}

/// The stamped resources of the holders that have an `overlay`.
pub type Patched = HashMap<Holder, Node>;

impl Root {
    /// The builds that start from a document.
    pub fn all_in(files: &Files<'_>, document: &Document) -> Vec<Self> {
        let (path, root) = (|| Arc::clone(&document.path), &document.root);
        if document.path.file_name().and_then(|it| it.to_str()).is_some_and(is_kustomization_file)
            && !flux::is_root(root)
        {
            Vec::from_iter(document.path.parent().map(|it| Self::Directory(it.into())))
        } else if document.number == 0
            && (helm::global_registry(root).is_some()
                || helm::overridden(files, document).is_some())
        {
            vec![Self::Values(path())]
        } else {
            Self::held_by(&Holder { path: path(), number: document.number, overlay: None }, root)
        }
    }

    /// The builds of Flux or Argo CD that the resource `root` asks for.
    pub fn held_by(holder: &Holder, root: &Node) -> Vec<Self> {
        let sources =
            (0..argo::sources(root).len()).map(|source| Self::Argo(holder.clone(), source));
        sources.chain(flux::is_root(root).then(|| Self::Flux(holder.clone()))).collect()
    }

    pub fn holder(&self) -> Option<&Holder> {
        if let Self::Flux(holder) | Self::Argo(holder, _) = self { Some(holder) } else { None }
    }

    pub fn path(&self) -> &Arc<Path> {
        let (Self::Directory(path)
        | Self::Values(path)
        | Self::Flux(Holder { path, .. })
        | Self::Argo(Holder { path, .. }, _)) = self;
        path
    }

    /// The file that has its settings, and which of its documents.
    pub fn file(&self, files: &Files<'_>) -> Option<(Arc<File>, usize)> {
        match self {
            Self::Directory(directory) => Some((files.kustomization(directory)?, 0)),
            Self::Values(path) => Some((Arc::clone(files.given_at(path)?), 0)),
            Self::Flux(it) | Self::Argo(it, _) => Some((files.at(&it.path)?, it.number)),
        }
    }

    pub fn document(&self, files: &Files<'_>) -> Option<Document> {
        let (file, number) = self.file(files)?;
        file.documents(Format::Yaml).ok()?.get(number).cloned()
    }

    /// The directory that Flux or Argo CD builds.
    pub fn deployed_directory(&self, files: &Files<'_>) -> Option<Arc<Path>> {
        let root = self.document(files)?.root;
        let settings = match self {
            Self::Flux(..) => root.get("spec")?,
            Self::Argo(.., source) => argo::sources(&root).get(*source)?,
            Self::Directory(_) | Self::Values(_) => return None,
        };
        rewrite::directory(files, self.path(), settings.text_of("path").unwrap_or("."))
    }

    fn stamped(&self, files: &Files<'_>, setters: &Setters, patched: &Patched) -> Option<Node> {
        if let Some(root) = self.holder().and_then(|it| patched.get(it)) {
            return Some(root.clone());
        }
        let (file, number) = self.file(files)?;
        file.roots(Format::Yaml, setters).ok()?.get(number).cloned()
    }

    /// What messages and `get` call it.
    pub fn name(&self, files: &Files<'_>) -> String {
        let path = files.name(self.path());
        let own = self.document(files).filter(|_| matches!(self, Self::Flux(..) | Self::Argo(..)));
        let name =
            own.and_then(|it| Some(format!("{path}#{}", name_in(&it.root)?))).unwrap_or(path);
        match self.holder().and_then(|it| it.overlay.as_ref()) {
            Some(overlay) => format!("{name} of {}", files.name(overlay)),
            None => name,
        }
    }

    /// There is none for a build of Helm's, or for a kustomization that cannot be read.
    pub fn recipe(
        &self,
        files: &Files<'_>,
        setters: &Setters,
        patched: &Patched,
    ) -> Option<Recipe> {
        let root = self.stamped(files, setters, patched)?;
        match self {
            Self::Directory(directory) => {
                let file = self.file(files)?.0.name.clone();
                Some(Recipe {
                    root,
                    directory: Arc::clone(directory),
                    file,
                    stands_for: None,
                    unseen: None,
                })
            }
            Self::Values(_) => None,
            Self::Flux(..) => flux::recipe(files, setters, &root),
            Self::Argo(Holder { path, .. }, source) => {
                let source = argo::sources(&root)
                    .get(*source)
                    .filter(|it| !argo::is_chart(files, path, it))?;
                argo::recipe(files, setters, source)
            }
        }
    }

    pub fn build(
        &self,
        mut draft: Draft<'_>,
        recipe: Option<&Recipe>,
        bases: &Bases<'_>,
        patched: &Patched,
    ) -> Build {
        let file = self.file(draft.files).map(|it| it.0);
        draft.file = file.as_ref().map(|it| it.name.clone()).unwrap_or_default();
        draft.build.files.extend(file.iter().map(|it| Arc::clone(&it.path)));
        match (self, recipe, file) {
            (_, Some(recipe), _) => {
                draft.build.has_unseen |= recipe.unseen.is_some();
                if let Some(line) = &recipe.unseen {
                    draft.skip(
                        line,
                        format!(
                            "{}, which is not in this repository",
                            line.text().unwrap_or("its path")
                        ),
                    );
                }
                let own = recipe.stands_for.iter().filter_map(|it| draft.files.kustomization(it));
                draft.build.files.extend(Vec::from_iter(own.map(|it| Arc::clone(&it.path))));
                (draft.directory, draft.file) =
                    (Arc::clone(&recipe.directory), recipe.file.clone());
                steps::apply(&mut draft, &recipe.root, bases);
            }
            (Self::Values(_), _, Some(file)) => _ = helm::values(&mut draft, &file),
            (Self::Argo(Holder { path, .. }, source), ..) => {
                let root = self.stamped(draft.files, draft.setters, patched).unwrap_or_default();
                let source = argo::sources(&root)
                    .get(*source)
                    .filter(|it| argo::is_chart(draft.files, path, it));
                source.and_then(|it| argo::values(&mut draft, path, it));
            }
            _ => {
                draft.fail(&Node::null(), "a kustomization that is empty or not valid YAML");
                draft.build.has_unseen = true;
            }
        }
        draft.finish()
    }
}

/// Whether the field at `place` says how something is built, and is not itself what is.
pub fn steers(resource: &Resource<'_>, place: &Place) -> bool {
    let root = &resource.root;
    let has_settings = resource.api_version() == "builtin"
        || flux::is_root(root)
        || !argo::sources(root).is_empty();
    resource.is_kustomization()
        || resource.is_partial
        || (has_settings && place.steps.first().and_then(Step::key) != Some("metadata"))
}
