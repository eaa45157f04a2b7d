//! The builds of a run, beside the resources that were read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::builds::Builds;
use super::files::{Disk, File, Files, joined};
use super::replace::Replace;
use super::setter::Document;
use super::stages::Stage;
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::{Input, Resource, Selectable};
use crate::text::Text;

pub struct Model<'d> {
    pub builds: Builds<'d>,
    pub stages: Vec<Stage>,
    /// The builds that the command line names.
    named: Vec<usize>,
    /// For each resource that was read, whether stages stand for it.
    is_built: Vec<bool>,
    no_text: Arc<Text>,
}

fn path_of(resource: &Resource<'_>) -> PathBuf {
    let real = resource.input.argument.and_then(|it| it.real_path.clone());
    real.unwrap_or_else(|| joined(Path::new(""), resource.file()))
}

fn files<'d>(resources: &[Resource<'_>], disk: Option<&'d dyn Disk>) -> Files<'d> {
    let mut by_path: BTreeMap<Arc<Path>, (Vec<Document>, _)> = BTreeMap::new();
    for (position, resource) in resources.iter().enumerate().filter(|(_, it)| !it.is_template) {
        let (path, Input { text, offset, file, .. }) =
            (Arc::<Path>::from(path_of(resource)), resource.input);
        let (documents, _) = by_path
            .entry(Arc::clone(&path))
            .or_insert((Vec::new(), file.map(|_| Arc::clone(text))));
        documents.push(Document {
            root: resource.root.clone(),
            path,
            name: text
                .path
                .as_deref()
                .map_or(resource.file(), |it| it.strip_prefix("./").unwrap_or(it))
                .into(),
            number: documents.len(),
            text: Arc::clone(text),
            offset,
            position: Some(position).filter(|_| !resource.is_read_only),
        });
    }
    Files::new(
        by_path.into_values().filter_map(|(documents, text)| File::given(documents, text)),
        disk,
    )
}

impl<'d> Model<'d> {
    /// What the builds at `paths` deploy. A document that no build reads stands for itself.
    pub fn of_named(
        resources: &[Resource<'_>],
        disk: Option<&'d dyn Disk>,
        replace: Replace,
        paths: &[PathBuf],
    ) -> Result<Self> {
        let files = files(resources, disk);
        let roots = Builds::roots(&files);
        let builds = Builds::new(files, roots, replace)?;
        let (named, loose) = (builds.named(paths), builds.loose_files(paths));
        let is_built = |it: &Resource<'_>| {
            !it.is_read_only && !it.is_template && !loose.contains(&*path_of(it))
        };
        let is_built = resources.iter().map(is_built).collect();
        Ok(Self {
            stages: builds.outputs(&named),
            builds,
            named,
            is_built,
            no_text: Text::unnamed(""),
        })
    }

    /// Adds the stages to the resources that the model was made of.
    pub fn add_to<'a>(&'a self, resources: &mut Vec<Resource<'a>>) {
        resources
            .iter_mut()
            .zip(&self.is_built)
            .for_each(|(it, is_built)| it.is_in_builds = *is_built);
        resources.extend(self.stages.iter().map(|stage| {
            let input = Input { file: Some(&stage.built.file), ..Input::of(&self.no_text) };
            let mut resource = Resource::new(&stage.root, input).once_named(&stage.built.names);
            resource.provenance = Some(stage);
            resource.is_patch = stage.built.is_partial;
            resource
        }));
    }

    /// What the named builds went on without.
    pub fn unseen(&self, explains: bool) -> Vec<Diagnostic> {
        let explanation =
            if explains { self.builds.explain_unseen(&self.named) } else { Vec::new() };
        self.builds.unseen(&self.named).into_iter().chain(explanation).collect()
    }
}
