//! `replacements`. The engine carries them out, and this records who set what.

use super::twins;
use crate::build::built::Built;
use crate::build::draft::Draft;
use crate::build::replace::Write;
use crate::build::setter::Role;
use crate::embedded::Format;
use crate::krm::kustomization::{elements, field};
use crate::path::{Place, Step};
use crate::tree::Node;

pub fn apply(draft: &mut Draft<'_>, lines: &[Node]) {
    let mut rules = Vec::new();
    for line in lines {
        let found = field(line, "path")
            .map_or_else(|| vec![line.clone()], |it| draft.documents(it, Format::Yaml));
        rules.extend(
            found.iter().flat_map(|it| it.as_list().unwrap_or(std::slice::from_ref(it))).cloned(),
        );
    }
    if rules.is_empty() {
        return;
    }
    draft.complete_stages();
    let positions = draft.positions();
    let resources =
        Vec::from_iter(positions.iter().map(|&it| with_full_name(&draft.resources[it])));
    let replaced = (draft.replace)(&rules, &resources);
    replaced.failed.iter().for_each(|&it| draft.fail(&rules[it], "a replacement that fails"));
    for write in &replaced.writes {
        let (at, place) = &write.field;
        // A field that a rule created comes with all that was made on the way to it.
        let there = place
            .nodes(&draft.resources[positions[*at]].root)
            .take_while(|it| !it.is_null())
            .count();
        let place = outside_strings(place, there);
        let Some(value) = place.get(&replaced.roots[*at]) else { continue };
        record(draft, &positions, (write, &rules[write.rule]), &place, value);
    }
}

fn name_place() -> Place {
    Place::default().child("metadata").child("name")
}

/// A replacement reads the name with its prefix and its suffix.
fn with_full_name(built: &Built) -> Built {
    let mut copy = built.clone();
    if built.affixes.iter().any(|it| !it.is_empty()) {
        name_place()
            .make(&mut copy.root)
            .into_iter()
            .for_each(|it| it.assign(Node::string(built.full_name())));
    }
    copy
}

fn outside_strings(place: &Place, most: usize) -> Place {
    let is_direct = |step: &&Step| !step.is_document() && step.view().is_none();
    let plain = |step: &Step| step.index().map_or_else(|| step.clone(), Step::Index);
    Place::at(&Vec::from_iter(place.steps.iter().take_while(is_direct).take(most).map(plain)))
}

fn record(
    draft: &mut Draft<'_>,
    positions: &[usize],
    (write, rule): (&Write, &Node),
    place: &Place,
    value: &Node,
) {
    let (setters, position) = (draft.setters, positions[write.field.0]);
    let target = elements(rule, "targets").get(write.target);
    let option = |of: Option<&Node>, key| {
        field(field(of?, "options")?, key)?.shared_text().filter(|it| !it.is_empty())
    };
    let index = option(target, "index").map_or(Some(0), |it| it.parse().ok());
    let piece =
        option(target, "delimiter").map(|delimiter| (delimiter, index.unwrap_or(usize::MAX)));
    let mut source = Node::null();
    if let Some((at, place)) = &write.source {
        source = outside_strings(place, usize::MAX)
            .get(&draft.resources[positions[*at]].root)
            .cloned()
            .unwrap_or_default();
        draft.edit(positions[*at], |built| {
            built.tie(field(rule, "source").and_then(|it| field(it, "name")), "name")
        });
    }
    let role = Role::Replacement { source, piece };
    let mut value = value.clone();
    restamp(&mut value, &|node| setters.set(node, rule, role.clone(), None));
    draft.edit(position, |built| {
        built.tie(target.and_then(|it| field(field(it, "select")?, "name")), "name");
        if place.steps == name_place().steps {
            built.affixes = Default::default();
        }
        let old = built.root.clone();
        if let Some(slot) = place.make(&mut built.root) {
            *slot = setters.set(
                value,
                rule,
                role.clone(),
                Some(&*slot).filter(|old| !old.span().is_none()),
            );
        }
        twins::follow(setters, built, &old);
        let count = built.names.len();
        built.record_name();
        built.forget_name_before(count);
    });
}

/// A copied map or list has the replacement for the setter of all that is in it.
fn restamp(node: &mut Node, stamp: &impl Fn(Node) -> Node) {
    for child in node.children_mut() {
        restamp(child, stamp);
        *child = stamp(std::mem::take(child));
    }
}
