//! A chart's values, with files of values over them.

use std::path::Path;
use std::sync::Arc;

use crate::build::built::{Applied, Built};
use crate::build::draft::Draft;
use crate::build::files::{File, Files};
use crate::build::scope::ListScope;
use crate::build::setter::{Document, Role};
use crate::build::steps::merge;
use crate::embedded::Format;
use crate::path::{Place, Step};
use crate::tree::{Map, Node};

pub const DEFAULTS: &str = "values.yaml";

pub fn is_chart(files: &Files<'_>, directory: &Path) -> bool {
    files.locate(directory, "Chart.yaml").is_some()
}

/// The `values.yaml` of the chart that `document` overrides. Other files lie beside a chart too, so
/// one counts if its name says so or if it has a key of the chart's.
pub fn overridden(files: &Files<'_>, document: &Document) -> Option<Arc<File>> {
    let (name, directory) = (document.path.file_name()?.to_str()?, document.path.parent()?);
    let root = &document.root;
    let is_values =
        root.is_null() || root.as_map().is_some_and(|it| it.get("apiVersion").is_none());
    let is_yaml = name.ends_with(".yaml") || name.ends_with(".yml");
    if !is_values
        || !is_yaml
        || name == DEFAULTS
        || document.number > 0
        || !is_chart(files, directory)
    {
        return None;
    }
    let file = files.file(directory, DEFAULTS).ok()?;
    let defaults = &file.documents(Format::Yaml).ok()?.first()?.root;
    (name.contains("values")
        || root.as_map().into_iter().flat_map(Map::keys).any(|key| defaults.get(key).is_some()))
    .then(|| Arc::clone(&file))
}

/// The registry that stands over that of each image.
pub fn global_registry(values: &Node) -> Option<&Node> {
    let global = values.get("global").filter(|_| values.get("apiVersion").is_none())?;
    let both = [global.get("imageRegistry"), global.get("image").and_then(|it| it.get("registry"))];
    both.into_iter().flatten().find(|it| it.text().is_some_and(|text| !text.is_empty()))
}

/// Builds what Helm makes of a file of values.
pub fn values(draft: &mut Draft<'_>, file: &File) -> Option<()> {
    let own = file.documents(Format::Yaml).ok()?.first()?;
    let chart = overridden(draft.files, own);
    let position = start(draft, chart.as_deref().unwrap_or(file))?;
    if chart.is_some() {
        layer_file(draft, position, &Node::null(), file);
    }
    finish(draft, position);
    Some(())
}

/// Adds the defaults of the chart in `directory`.
pub fn defaults(draft: &mut Draft<'_>, directory: &Path) -> Option<usize> {
    let file = draft.files.file(directory, DEFAULTS).ok()?;
    start(draft, &file)
}

fn start(draft: &mut Draft<'_>, file: &File) -> Option<usize> {
    draft.build.files.insert(Arc::clone(&file.path));
    let root =
        file.roots(Format::Yaml, draft.setters).ok()?.first().filter(|it| it.as_map().is_some())?;
    Some(draft.add(Arc::new(Built::of_document(
        root.clone(),
        file.documents(Format::Yaml).ok()?.first()?,
    ))))
}

pub fn layer_file(draft: &mut Draft<'_>, position: usize, line: &Node, file: &File) {
    draft.build.files.insert(Arc::clone(&file.path));
    let outer = std::mem::replace(&mut draft.file, file.name.clone());
    draft.roots(line, file, Format::Yaml).iter().for_each(|values| layer(draft, position, values));
    draft.file = outer;
}

/// Helm merges maps, replaces lists and drops what is null, as kustomize does in a kind that it does not know.
pub fn layer(draft: &mut Draft<'_>, position: usize, values: &Node) {
    let setters = draft.setters;
    // A file that is still empty overrides nothing.
    let empty = || setters.set(Node::map(Map::default()), values, Role::Plain, None);
    let values = &if values.is_null() { empty() } else { values.clone() };
    draft.edit(position, |built| {
        let merged = merge::merged(setters, Some(&built.root), values, ListScope::root("", ""));
        built.root =
            merged.filter(|it| it.as_map().is_some()).unwrap_or_else(|| Node::map(Map::default()));
    });
    draft.complete(position);
    let origins = vec![draft.resources[position].origin.clone()];
    draft.build.patches.push(Applied {
        patch: values.clone(),
        entry: Node::null(),
        origins,
        is_own: true,
    });
}

pub fn finish(draft: &mut Draft<'_>, position: usize) {
    fn gather(node: &Node, way: &mut Vec<Step>, found: &mut Vec<Place>) {
        let is_image = node.text_of("repository").is_some()
            && node.get("registry").is_some_and(Node::is_scalar);
        found.extend(is_image.then(|| Place::at(way).child("registry")));
        for (step, child) in
            Step::to_children(node).filter(|(step, _)| step.key() != Some("global"))
        {
            way.push(step);
            gather(child, way, found);
            way.pop();
        }
    }
    let (root, mut found) = (draft.resources[position].root.clone(), Vec::new());
    if let Some(line) = global_registry(&root) {
        gather(&root, &mut Vec::new(), &mut found);
        found
            .iter()
            .for_each(|place| draft.write(position, place, line.clone(), line, Role::Global));
    }
}
