//! `labels`, `commonLabels` and `commonAnnotations`.

use super::twins;
use crate::build::draft::{self, Draft};
use crate::build::field_specs::{self, FieldSpec, FieldSpecs, places};
use crate::build::setter::Role;
use crate::krm::kustomization::field;
use crate::tree::Node;

/// One element of `labels`.
pub fn labels(draft: &mut Draft<'_>, entry: &Node, all: &FieldSpecs) {
    let is_on = |key| {
        field(entry, key).and_then(Node::text).is_some_and(|it| it.eq_ignore_ascii_case("true"))
    };
    let (own, of_resource) =
        (field_specs::listed(entry, "fieldSpecs"), field_specs::specs("", "metadata/labels+"));
    let mut implied = Vec::new();
    if is_on("includeSelectors") {
        implied = all.of(|it| &it.common_labels);
    } else {
        implied.extend(if is_on("includeTemplates") {
            all.of(|it| &it.template_labels)
        } else {
            Default::default()
        });
        implied.extend(if is_on("includeVolumeClaimTemplates") {
            all.of(|it| &it.claim_labels)
        } else {
            Default::default()
        });
        implied.extend(&of_resource);
    }
    let mut specs = Vec::from_iter(own.iter().chain(all.of(|it| &it.labels)));
    implied.retain(|it| !specs.iter().any(|own| own.stands_for(it)));
    specs.extend(implied);
    pairs(draft, field(entry, "pairs"), &specs);
}

/// Writes each entry of the map `pairs` into every map that `specs` lead to.
pub fn pairs(draft: &mut Draft<'_>, pairs: Option<&Node>, specs: &[&FieldSpec]) {
    let Some(pairs) = pairs.and_then(Node::as_map).filter(|it| !it.is_empty()) else { return };
    let setters = draft.setters;
    for position in draft.positions() {
        let maps = places(specs.iter().copied(), &draft.resources[position].root);
        draft.edit(position, |built| {
            let old = (!built.twins.is_empty()).then(|| built.root.clone());
            for (key, line) in pairs.iter() {
                let mut created = Vec::new();
                for place in maps.iter().map(|it| it.child(key)) {
                    let value = line.derive_string(line.text().unwrap_or_default());
                    let is_new = place.get(&built.root).is_none();
                    draft::write(setters, &mut built.root, &place, value, line, Role::Pair);
                    created.extend(is_new.then_some(place));
                }
                built.twins.extend((created.len() > 1).then(|| created.into()));
            }
            old.into_iter().for_each(|old| twins::follow(setters, built, &old));
        });
    }
}
