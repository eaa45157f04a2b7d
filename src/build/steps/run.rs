//! Takes a kustomization's steps in kustomize's order.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::{affix, config, generate, images, metadata, namespace, patch, replacements, replicas};
use crate::build::built::{Build, Built};
use crate::build::draft::Draft;
use crate::build::field_specs::FieldSpecs;
use crate::build::files::Listed;
use crate::build::listing::is_inline;
use crate::embedded::Format;
use crate::krm::kustomization::{elements, field};
use crate::tree::Node;

/// The builds that have been made, and the kustomizations of the directories that may be included.
pub struct Bases<'b> {
    pub builds: &'b HashMap<Arc<Path>, Arc<Build>>,
    /// Whether the second directory leads back to the first.
    pub is_cycle: &'b (dyn Fn(&Path, &Path) -> bool + Sync),
}

/// Applies the stamped kustomization `root`, whose paths start at the draft's directory.
pub fn apply(draft: &mut Draft<'_>, root: &Node, bases: &Bases<'_>) {
    let list = |key| elements(root, key);
    for line in list("resources").iter().chain(list("bases")) {
        match included(draft, line, bases) {
            Some(resources) => resources.into_iter().for_each(|it| _ = draft.add(it)),
            None => draft.build.has_unseen = true,
        }
    }
    for line in list("configurations") {
        for added in draft.documents(line, Format::Yaml) {
            Arc::make_mut(&mut draft.build.specs).add(FieldSpecs::read(&added));
        }
    }
    note_unseen(draft, root);
    let options = field(root, "generatorOptions");
    list("configMapGenerator")
        .iter()
        .for_each(|it| generate::apply(draft, "ConfigMap", it, options));
    list("secretGenerator").iter().for_each(|it| generate::apply(draft, "Secret", it, options));
    for it in configs(draft, list("generators"), bases) {
        config::generate(draft, &it);
    }
    list("components").iter().for_each(|line| component(draft, line, bases));
    transform(draft, root);
    for it in configs(draft, list("transformers"), bases) {
        draft.complete_stages();
        config::transform(draft, &it);
    }
    draft.complete_stages();
}

fn transform(draft: &mut Draft<'_>, root: &Node) {
    let (list, specs) = (|key| elements(root, key), Arc::clone(&draft.build.specs));
    let text = |key| field(root, key).filter(|it| it.text().is_some_and(|text| !text.is_empty()));
    list("patchesStrategicMerge").iter().for_each(|it| patch::strategic_merge(draft, it));
    list("patches").iter().for_each(|it| patch::apply(draft, it));
    if let Some(line) = text("namespace") {
        namespace::apply(draft, line, &specs.of(|it| &it.namespace), &Node::null());
    }
    affix::apply(draft, text("namePrefix"), affix::Affix::Prefix, &specs.of(|it| &it.prefix));
    affix::apply(draft, text("nameSuffix"), affix::Affix::Suffix, &specs.of(|it| &it.suffix));
    list("labels").iter().for_each(|it| metadata::labels(draft, it, &specs));
    metadata::pairs(draft, field(root, "commonLabels"), &specs.of(|it| &it.common_labels));
    metadata::pairs(draft, field(root, "commonAnnotations"), &specs.of(|it| &it.annotations));
    list("patchesJson6902").iter().for_each(|it| patch::json_6902(draft, it));
    list("replicas").iter().for_each(|it| replicas::apply(draft, it, &specs.of(|it| &it.replicas)));
    images::apply(draft, &[list("images"), list("imageTags")].concat(), &specs.of(|it| &it.images));
    replacements::apply(draft, list("replacements"));
}

fn note_unseen(draft: &mut Draft<'_>, root: &Node) {
    for chart in ["helmCharts", "helmChartInflationGenerator"]
        .into_iter()
        .flat_map(|key| elements(root, key))
    {
        draft.build.has_unseen = true;
        draft.skip(chart, "a Helm chart");
    }
    if let Some(line) = field(root, "openapi").filter(|it| field(it, "path").is_some()) {
        draft.skip(line, "a schema of its own, by which lists may merge otherwise");
    }
}

/// The resources of the file or the kustomization that `line` names.
fn included(draft: &mut Draft<'_>, line: &Node, bases: &Bases<'_>) -> Option<Vec<Arc<Built>>> {
    let directory = match draft.find(line, line.text()?)? {
        Listed::Directory(directory) => directory,
        Listed::File(file) => {
            let roots = draft.roots(line, &file, Format::Yaml);
            let documents = file.documents(Format::Yaml).ok()?.iter().zip(roots);
            let with_content =
                documents.filter(|(_, root)| root.as_map().is_some_and(|it| !it.is_empty()));
            return Some(
                with_content
                    .map(|(it, root)| Arc::new(Built::of_document(root.clone(), it)))
                    .collect(),
            );
        }
    };
    let base =
        bases.builds.get(&directory).filter(|_| !(bases.is_cycle)(&draft.directory, &directory));
    let Some(base) = base else {
        cannot_include(draft, line, &directory);
        return None;
    };
    draft.build.gaps.extend_from_slice(&base.gaps);
    draft.build.has_unseen |= base.has_unseen;
    if *base.specs != FieldSpecs::default() {
        Arc::make_mut(&mut draft.build.specs).add(FieldSpecs::clone(&base.specs));
    }
    draft.build.unseen_entries.extend_from_slice(&base.unseen_entries);
    draft.build.bases.push(directory);
    Some(base.resources.clone())
}

fn cannot_include(draft: &mut Draft<'_>, line: &Node, directory: &Path) {
    let name = draft.files.name(directory);
    match draft.files.kustomization(directory) {
        Some(_) => draft
            .fail(line, format!("{name}, which is in a cycle or is a Component under `resources`")),
        None => draft.fail(line, format!("{name}, which has no kustomization")),
    }
}

fn component(draft: &mut Draft<'_>, line: &Node, bases: &Bases<'_>) {
    let Some(Listed::Directory(directory)) = line.text().and_then(|path| draft.find(line, path))
    else {
        draft.build.has_unseen = true;
        return;
    };
    let file = draft
        .files
        .kustomization(&directory)
        .filter(|_| !(bases.is_cycle)(&draft.directory, &directory));
    let Some(file) = file else { return cannot_include(draft, line, &directory) };
    draft.build.files.insert(Arc::clone(&file.path));
    let Some(root) = draft.roots(line, &file, Format::Yaml).first() else { return };
    let directory = std::mem::replace(&mut draft.directory, directory);
    let name = std::mem::replace(&mut draft.file, file.name.clone());
    let was_in_component = std::mem::replace(&mut draft.is_in_component, true);
    apply(draft, root, bases);
    (draft.directory, draft.file, draft.is_in_component) = (directory, name, was_in_component);
}

/// The configs that `generators` or `transformers` give, inline, in files or as what a directory builds.
fn configs(draft: &mut Draft<'_>, lines: &[Node], bases: &Bases<'_>) -> Vec<Node> {
    // kustomize takes those that are inline first.
    let (inline, paths): (Vec<_>, Vec<_>) = lines.iter().partition(|it| is_inline(it));
    let mut all = Vec::from_iter(inline.into_iter().flat_map(|line| draft.inline(line)));
    for line in paths {
        all.extend(included(draft, line, bases).iter().flatten().map(|it| it.root.clone()));
    }
    all
}
