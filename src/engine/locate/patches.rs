//! The edits that would mean something else in a patch than in its resource.

use crate::krm::{Resource, Schema, Selector, kustomization};
use crate::path::{CONTAINER_LISTS, Change, Op, Path, Place, SegmentKind, Step};
use crate::tree::Node;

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
pub fn starts_whole_list(resource: &Resource<'_>, place: &Place, schema: &Schema) -> bool {
    let present = nodes_present(resource, place);
    let is_element = |depth: usize| {
        place.steps.get(depth).map_or(place.appends, |it| it.key().is_none() && !it.is_document())
    };
    let is_merged = |depth| schema.at(&resource.root, &place.steps[..depth]).merges_elements();
    (present..=place.steps.len()).any(|depth| is_element(depth) && !is_merged(depth))
}

/// Whether `change` adds an element to a list whose order matters. kustomize puts the elements of a
/// patch first, so the same element in a patch would not stay last.
pub fn adds_in_order(resource: &Resource<'_>, Change { place, op, .. }: &Change) -> bool {
    let present = nodes_present(resource, place);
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
        key => key.is_some_and(|it| CONTAINER_LISTS.contains(&it)),
    }
}

/// Whether an index in `path` has led to an element that has another index in all of `patched`.
pub fn is_other_element(
    resource: &Resource<'_>,
    place: &Place,
    path: &Path,
    patched: &[&Resource<'_>],
) -> bool {
    let elements = place.nodes(&resource.root).skip(2).zip(place.steps.windows(2));
    let mut named = elements
        .filter_map(|(it, steps)| Some((steps[0].key()?, steps[1].index()?, it.get("name")?)));
    named.any(|(key, index, name)| {
        let is_asked = path.segments().windows(2).any(|it| {
            it[0].key() == Some(key)
                && matches!(it[1].kind, SegmentKind::Index(asked) if asked == index)
        });
        let has_it = |map: &Node| {
            map.get(key).and_then(Node::as_list).and_then(|it| it.get(index)?.get("name"))
                == Some(name)
        };
        is_asked && !patched.iter().any(|it| it.original.holds(&has_it) || it.root.holds(&has_it))
    })
}
