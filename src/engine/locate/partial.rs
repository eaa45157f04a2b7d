//! What is not done to a patch whose resource we cannot see, since that may have what the patch lacks.

use crate::config::plan::Target;
use crate::krm::{Resource, Schema, Selector, kustomization};
use crate::path::{Place, Step};

/// Whether an absence at `steps` is left alone, because it is in a patch that the user did not choose by file.
pub fn spares(selector: Option<&Selector>, resource: &Resource<'_>, steps: &[Step]) -> bool {
    let is_chosen = selector.is_some_and(Selector::chooses_files);
    let is_named = resource.input.argument.is_some_and(|it| it.is_named);
    kustomization::is_in_patch(resource, steps) && !is_chosen && !is_named
}

/// How many nodes on the way to `place` are there and not null, counting the root.
fn nodes_present(resource: &Resource<'_>, place: &Place) -> usize {
    place.nodes(&resource.root).take_while(|node| !node.is_null()).count()
}

/// Whether the way to `place` starts a list that kustomize does not merge. In a patch, that would
/// take the place of the resource's list instead of adding to it.
fn starts_whole_list(resource: &Resource<'_>, place: &Place, schema: &Schema) -> bool {
    let present = nodes_present(resource, place);
    let is_element = |depth: usize| {
        place.steps.get(depth).map_or(place.appends, |it| it.key().is_none() && !it.is_document())
    };
    let is_merged = |depth| schema.at(&resource.root, &place.steps[..depth]).merges_elements();
    (present..=place.steps.len()).any(|depth| is_element(depth) && !is_merged(depth))
}

/// Whether the field at `place` is kept from a default, or from a list that would take the place of the resource's.
pub fn is_spared(target: &Target, resource: &Resource<'_>, place: &Place, schema: &Schema) -> bool {
    spares(Some(&target.select), resource, &place.steps)
        && (!target.overwrites || starts_whole_list(resource, place, schema))
}
