//! Finds the resources of a patch, and applies it as the kind of patch that it is.

use super::{json_patch, merge, target};
use crate::build::built::Applied;
use crate::build::draft::Draft;
use crate::build::listing::is_inline;
use crate::build::output::spell_as_strings;

use crate::embedded::Format;
use crate::krm::kustomization::field;
use crate::tree::Node;

/// An element of `patchesStrategicMerge`, which is a path or the patch itself.
pub fn strategic_merge(draft: &mut Draft<'_>, line: &Node) {
    let patches =
        if is_inline(line) { draft.inline(line) } else { draft.documents(line, Format::Yaml) };
    patches.iter().filter(|it| !it.is_null()).for_each(|patch| apply_one(draft, patch, line));
}

/// An element of `patchesJson6902`, which unlike one of `patches` does not remember a name that it changes.
pub fn json_6902(draft: &mut Draft<'_>, entry: &Node) {
    let positions =
        field(entry, "target").and_then(|it| target::chosen(draft, it)).unwrap_or_default();
    let counts = Vec::from_iter(positions.iter().map(|&it| draft.resources[it].names.len()));
    let applied = draft.build.patches.len();
    apply(draft, entry);
    if draft.build.patches[applied..].iter().any(|it| it.patch.children().next().is_none()) {
        draft.fail(entry, "a JSON patch without an operation");
    }
    for (position, count) in positions.into_iter().zip(counts) {
        if draft.resources[position].names.len() > count {
            draft.edit(position, |built| built.forget_name_before(count));
        }
    }
}

/// An element of `patches`, or the config of such a transformer.
pub fn apply(draft: &mut Draft<'_>, entry: &Node) {
    let given = |key| field(entry, key).filter(|it| !it.is_null() && it.text() != Some(""));
    let patches = match (given("patch").or(given("jsonOp")), given("path")) {
        (Some(inline), None) => draft.inline(inline),
        (None, Some(path)) => draft.documents(path, Format::Yaml),
        _ => return draft.fail(entry, "a patch that has not just one of `path` and `patch`"),
    };
    patches.iter().filter(|it| !it.is_null()).for_each(|patch| apply_one(draft, patch, entry));
}

fn apply_one(draft: &mut Draft<'_>, patch: &Node, entry: &Node) {
    let target = field(entry, "target").filter(|it| !it.is_null());
    let Some(mut positions) =
        target.map_or_else(|| Some(Vec::new()), |it| target::chosen(draft, it))
    else {
        return draft.fail(entry, "a patch whose target is not valid");
    };
    if target.is_none() {
        positions = target::namesakes(draft, patch);
        if positions.len() > 1 || (positions.is_empty() && !draft.build.has_unseen) {
            draft.fail(patch, "a patch that does not name exactly one resource");
            positions.clear();
        }
    }
    let naming = target.or(patch.get("metadata"));
    if positions.is_empty() && draft.build.has_unseen {
        let outline = target::outline(naming.unwrap_or(entry), patch);
        positions.extend(draft.begin(outline, patch, true));
    }
    let mut changes = patch.clone();
    // Only a patch of `patches` that names its own resource can delete a label or an annotation by null.
    if target.is_some() || entry.is_scalar() {
        ["labels", "annotations"].into_iter().for_each(|key| spell_as_strings(&mut changes, key));
    }
    let file = draft.setters.of(patch).map(|it| it.document().name.clone()).unwrap_or_default();
    let kustomization = std::mem::replace(&mut draft.file, file);
    for &position in &positions {
        draft.complete(position);
        draft.edit(position, |built| {
            for key in ["name", "namespace"] {
                built.tie(naming.and_then(|it| field(it, key)), key);
            }
        });
        match patch.as_list() {
            Some(operations) => json_patch::apply(draft, position, operations),
            None => merge::apply(draft, position, &changes, field(entry, "options")),
        }
        draft.complete(position);
    }
    draft.file = kustomization;
    let origins = positions.iter().map(|&it| draft.resources[it].origin.clone()).collect();
    draft.build.patches.push(Applied {
        patch: patch.clone(),
        entry: entry.clone(),
        origins,
        is_own: !draft.is_in_component,
    });
}
