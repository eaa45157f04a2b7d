//! Reaches the sources that change what the selected resources render as, and spares what a patch lacks.

use crate::config::plan::Target;
use crate::diagnostic::{Diagnostic, message};
use crate::engine::state::State;
use crate::engine::task::Reach;
use crate::krm::{Resource, Schema, Selector, kustomization};
use crate::path::{Change, Op, Place, Search, Step};

/// What a search for pods or images takes besides the resources that `select` does.
pub fn besides(state: &mut State<'_>, target: &Target, selected: &[usize]) -> Vec<(usize, Reach)> {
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
    let patches = store.layout.patches.iter().filter(|it| {
        select.is_empty() || select.matches(&Resource::new(&it.subject, store[it.position].input))
    });
    for patch in patches.clone().filter(|it| !has_images && it.has_containers()) {
        let note = message!(
            "a JSON patch in {} has a container, which is passed over",
            store[patch.position].file()
        );
        state
            .report
            .add(Diagnostic::note(note).help("reach it by its own path, or with @images"), |it| {
                target.origin.blame(it)
            });
    }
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

/// Whether an absence at `steps` is left alone, because it is in a patch that the user did not choose by file.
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

/// Whether `change` adds an element to a list whose order matters. kustomize puts the elements of a
/// patch first, so the same element in a patch would not stay last.
pub fn adds_in_order(resource: &Resource<'_>, Change { place, op, .. }: &Change) -> bool {
    let present = place.nodes(&resource.root).take_while(|node| !node.is_null()).count();
    let new_element =
        (present.max(2) - 1..place.steps.len()).find(|&at| place.steps[at].key().is_none());
    let (list, new) = match (op, new_element) {
        (Op::Set(new) | Op::Insert(_, new), Some(at)) => (place.steps[at - 1].key(), new),
        (Op::Set(new), None) if present <= place.steps.len() => (place.last_key(), new),
        (Op::Insert(_, new), None) if place.appends => (place.last_key(), new),
        _ => return false,
    };
    match list {
        Some("env") => new.holds(&|it| it.text().is_some_and(|text| text.contains("$("))),
        key => matches!(key, Some("containers" | "initContainers")),
    }
}
