//! Reaches the sources that change what the selected resources render as, and spares what a patch lacks.

use crate::config::plan::Target;
use crate::engine::state::State;
use crate::engine::task::Reach;
use crate::krm::{Resource, Schema, Selector, kustomization};
use crate::path::{Place, Search, Step};

/// What a search for pods or images takes besides the resources that `select` does.
pub fn besides(state: &State<'_>, target: &Target, selected: &[usize]) -> Vec<(usize, Reach)> {
    let searches = || target.paths.iter().filter_map(|(_, path)| path.first_search());
    let (select, store) = (&target.select, &state.store);
    // A patch tells too little of its resource for `where` to decide about that.
    if searches().next().is_none() || select.tests.is_some() {
        return Vec::new();
    }
    let has_images = searches().any(|it| it == Search::Images);
    let is_of_file = |it: &Resource<'_>| {
        select.is_only_a_file() && select.file.as_ref().is_some_and(|glob| glob.matches(it.file()))
    };
    let is_source = |it: &Resource<'_>| match it.is_template {
        true => has_images && (select.is_empty() || is_of_file(it)),
        false => select.is_empty(),
    };
    let sources = store
        .layout
        .shaping
        .iter()
        .copied()
        .filter(|&it| is_source(&store[it]))
        .map(|it| (it, Reach::Sources));
    let subjects = store.layout.patches.iter();
    let patches =
        subjects.filter(|it| select.matches(&Resource::new(&it.subject, store[it.position].input)));
    let mut all: Vec<_> = sources.chain(patches.map(|it| (it.position, Reach::Patches))).collect();
    all.sort_by_key(|(position, _)| *position);
    all.dedup_by_key(|(position, _)| *position);
    all.retain(|(position, _)| {
        selected.binary_search(position).is_err()
            && !store[*position].is_read_only
            && !target.rejects(&store[*position])
    });
    all
}

/// Whether what is absent at `steps` is left alone. A patch that the user has chosen by its file is meant.
pub fn spares(selector: Option<&Selector>, resource: &Resource<'_>, steps: &[Step]) -> bool {
    let is_chosen = selector.is_some_and(Selector::chooses_files);
    let is_named = resource.input.argument.is_some_and(|it| it.is_named);
    kustomization::is_in_patch(resource, steps) && !is_chosen && !is_named
}

/// Whether the way to `place` starts a list that kustomize does not merge. In a patch, that would
/// take the place of the resource's list instead of adding to it.
pub fn starts_whole_list(resource: &Resource<'_>, place: &Place, schema: &Schema) -> bool {
    let present = place.nodes(&resource.root).take_while(|node| !node.is_null()).count();
    let is_element = |depth: usize| {
        place.steps.get(depth).map_or(place.appends, |it| it.key().is_none() && !it.is_document())
    };
    let is_merged = |depth| schema.at(&resource.root, &place.steps[..depth]).merges_elements();
    (present..=place.steps.len()).any(|depth| is_element(depth) && !is_merged(depth))
}
