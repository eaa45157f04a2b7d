//! One source of an Argo CD Application.

use std::path::Path;

use super::{helm, rewrite};
use crate::build::draft::{self, Draft};
use crate::build::files::Files;
use crate::build::recipe::Recipe;
use crate::build::setter::Line;
use crate::build::setter::{Role, Setters};
use crate::build::steps::images::ImageEntry;
use crate::krm::kustomization::elements;
use crate::path::Place;
use crate::path::Step;
use crate::text::Limit;
use crate::tree::{Map, Node, ScalarType, scalar};

pub const GROUP: &str = "argoproj.io/";
/// A parameter with a larger index is not followed.
const LONGEST_LIST: usize = 100;

/// The sources of `root`, if it is an Application. `sources` wins over `source`.
pub fn sources(root: &Node) -> &[Node] {
    let is_application = root.text_of("kind") == Some("Application")
        && root.text_of("apiVersion").is_none_or(|it| it.starts_with(GROUP));
    let Some(spec) = root.get("spec").filter(|_| is_application) else { return &[] };
    match elements(spec, "sources") {
        [] => spec.get("source").map_or(&[], std::slice::from_ref),
        several => several,
    }
}

/// Whether Helm renders the source, which is in `file`.
pub fn is_chart(files: &Files<'_>, file: &Path, source: &Node) -> bool {
    let directory = || rewrite::directory(files, file, source.text_of("path")?);
    source.get("chart").or(source.get("helm")).is_some()
        || directory().is_some_and(|it| helm::is_chart(files, &it))
}

pub fn recipe(files: &Files<'_>, setters: &Setters, source: &Node) -> Option<Recipe> {
    let descends = source.get("directory").and_then(|it| it.text_of("recurse")) == Some("true");
    let settings = source.get("kustomize");
    let mut recipe =
        rewrite::recipe(files, setters, source.get("path")?, descends, settings.is_some())?;
    let (Some(settings), root) = (settings, &mut recipe.root) else { return Some(recipe) };
    ["namePrefix", "nameSuffix", "namespace"]
        .into_iter()
        .for_each(|key| rewrite::set(root, key, settings.get(key)));
    ["patches", "components"]
        .into_iter()
        .for_each(|key| rewrite::append(root, key, elements(settings, key)));
    let (images, replicas) = (elements(settings, "images"), elements(settings, "replicas"));
    rewrite::merge_by_name(
        root,
        "images",
        images,
        |it| ImageEntry::read(it).name.into(),
        |_, new| new.clone(),
    );
    rewrite::merge_by_name(
        root,
        "replicas",
        replicas,
        |it| it.text_of("name").unwrap_or_default().into(),
        |_, new| new.clone(),
    );
    rewrite::add_pairs(root, "commonAnnotations", settings.get("commonAnnotations"));
    if settings.text_of("labelWithoutSelector") == Some("true") {
        let keys = [("pairs", "commonLabels"), ("includeTemplates", "labelIncludeTemplates")];
        let entry =
            keys.into_iter().filter_map(|(key, own)| Some((key, settings.get(own)?.clone())));
        rewrite::append(root, "labels", &[Node::map(entry.collect())]);
    } else {
        rewrite::add_pairs(root, "commonLabels", settings.get("commonLabels"));
    }
    Some(recipe)
}

/// The values that Helm is given for the source, which is in `file`.
pub fn values(draft: &mut Draft<'_>, file: &Path, source: &Node) -> Option<()> {
    let chart = source.text_of("path").and_then(|path| rewrite::directory(draft.files, file, path));
    let position = match chart.as_ref().and_then(|it| helm::defaults(draft, it)) {
        Some(position) => position,
        None => {
            draft.build.has_unseen = true;
            draft.skip(source, "a Helm chart");
            draft.begin(Node::map(Map::default()), source, true)?
        }
    };
    let settings = source.get("helm").cloned().unwrap_or_default();
    for (line, path) in
        elements(&settings, "valueFiles").iter().filter_map(|it| Some((it, it.text()?)))
    {
        // `$values/` stands for the top of another source, which is this repository if the file is there.
        let from_top = path
            .strip_prefix('$')
            .and_then(|it| Some(it.split_once('/')?.1))
            .or(path.strip_prefix('/'));
        let start = from_top.map(|_| draft.files.repository(file).into()).or(chart.clone());
        let found = start.and_then(|it| draft.files.file(&it, from_top.unwrap_or(path)).ok());
        match found
            .filter(|it| chart.as_ref().is_none_or(|chart| *it.path != chart.join(helm::DEFAULTS)))
        {
            Some(found) if chart.is_some() => helm::layer_file(draft, position, line, &found),
            _ if path == helm::DEFAULTS => {}
            _ => draft.skip(line, format!("the values in {path}")),
        }
    }
    if let Some(line) =
        settings.get("valuesObject").or(settings.get("values")).filter(|_| chart.is_some())
    {
        draft.inline(line).iter().for_each(|values| helm::layer(draft, position, values));
    }
    elements(&settings, "parameters").iter().for_each(|it| _ = parameter(draft, position, it));
    helm::finish(draft, position);
    Some(())
}

fn parameter(draft: &mut Draft<'_>, position: usize, parameter: &Node) -> Option<()> {
    let (name, line) = (parameter.text_of("name")?, parameter.get("value")?);
    let Some(place) = place_of(name) else {
        draft.skip(parameter, format!("the parameter {name}"));
        return None;
    };
    let kind = match scalar::plainly_spelled(line.text()?) {
        kind @ (ScalarType::Int | ScalarType::Bool)
            if parameter.text_of("forceString") != Some("true") =>
        {
            kind
        }
        _ => ScalarType::String,
    };
    let (value, setters) = (line.derive(kind, line.text()?), draft.setters);
    draft.edit(position, |built| {
        make_lists(setters, &mut built.root, &place, line);
        draft::write(setters, &mut built.root, &place, value, line, Role::Setting)
    });
    Some(())
}

/// The field that a name such as `env[0].value` stands for.
fn place_of(name: &str) -> Option<Place> {
    let mut place = Place::default();
    for part in name.replace("\\.", "\0").split('.') {
        let mut pieces = part.split('[');
        place.steps.push(Step::Key(pieces.next()?.replace('\0', ".").into()));
        for index in pieces {
            let index = index.strip_suffix(']')?.parse().ok().filter(|it| *it < LONGEST_LIST)?;
            place.steps.push(Step::Index(index));
        }
    }
    Limit::Depth.check(place.steps.len()).ok().map(|()| place)
}

/// Gives the lists on the way to `place` room for their indexes. Helm sets an element in the list
/// of a values file, but starts afresh where only the chart's defaults have one.
fn make_lists(setters: &Setters, root: &mut Node, place: &Place, line: &Node) {
    let defaults = setters.all(root).last().map(|it| it.line());
    for (depth, index) in
        place.steps.iter().enumerate().filter_map(|(at, it)| Some((at, it.index()?)))
    {
        let way = Place::at(&place.steps[..depth]);
        let is_given = |list: &&Node| {
            setters.of(list).is_some_and(|it| {
                Some(Line::of_document(it.document())) != defaults
                    || matches!(it.role, Role::Implied)
            })
        };
        if way.get(root).filter(is_given).and_then(Node::as_list).is_none() {
            draft::write(setters, root, &way, Node::list([]), line, Role::Implied);
        }
        if let Some(items) = way.make(root).and_then(Node::list_mut) {
            items.extend((items.len()..=index).map(|_| Node::null()));
        }
    }
}
