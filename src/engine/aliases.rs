//! `followAliases`, and the note for an edit that does without it.

use std::collections::BTreeMap;

use super::state::State;
use super::task::Task;
use crate::diagnostic::Diagnostic;
use crate::krm::{Resource, secrets};
use crate::path::{Place, Step};
use crate::tree::Node;
use crate::yaml::{AliasUpdate, Extras};

/// The documents in which a task is about to edit an anchored node, as they are before that, by
/// the steps to their root.
pub struct AliasWatch(BTreeMap<Vec<Step>, Node>);

impl AliasWatch {
    pub fn new<'p>(
        state: &State<'_>,
        task: &Task<'_>,
        places: impl Iterator<Item = &'p Place>,
    ) -> Self {
        let (resource, mut documents) = (&state.resources[task.position], BTreeMap::new());
        for place in places.filter(|_| task.target.follows_aliases != Some(false)) {
            for (depth, root) in place.documents(&resource.root) {
                let way = &place.steps[..depth];
                if extras(resource, way)
                    .is_some_and(|it| is_anchored(it, &place.steps[depth..], root))
                {
                    documents.insert(way.to_vec(), root.clone());
                }
            }
        }
        Self(documents)
    }

    /// Has the aliases follow the edit, or else remembers to look at them when all rules have run.
    pub fn finish<'a>(self, state: &mut State<'a>, task: &Task<'a>) {
        // A string that is anchored has to be complete before its aliases take it.
        for (way, before) in self.0.into_iter().rev() {
            if task.target.follows_aliases == Some(true) {
                let way = Place::at(&way);
                for (position, root) in updated(state, task.position, &way, &before) {
                    replace(state, task, position, &way, root);
                }
            } else {
                state.edited_anchors.entry((task.position, way)).or_insert((task.origin, before));
            }
        }
    }
}

pub fn note_spelled_out(state: &mut State<'_>) {
    for ((position, way), (origin, before)) in std::mem::take(&mut state.edited_anchors) {
        let way = Place::at(&way);
        if updated(state, position, &way, &before).is_empty() {
            continue;
        }
        let help = match origin.is_command_line() {
            true => {
                "give --follow-aliases to change them too, or --follow-aliases=false if this is meant"
            }
            false => "set `followAliases: true` to change them too, or `false` if this is meant",
        };
        let resource = &state.resources[position];
        let note =
            Diagnostic::note("the aliases of an edited anchor are spelled out with the old value");
        state.report.add(note.help(help).context(resource), |note| {
            origin.blame(resource.blame(note, way.spell(&resource.root), &way))
        });
    }
}

/// The syntax of the document whose root `way` leads to, if that has aliases.
fn extras<'e>(resource: &Resource<'e>, way: &'e [Step]) -> Option<&'e Extras> {
    let extras = match way.last() {
        Some(Step::Document { index, embedded }) => embedded.extras(*index),
        _ => resource.provenance.extras,
    };
    extras.filter(|extras| extras.has_aliases())
}

/// Whether `steps` from the `root` of a document lead to an anchor, below one or above one.
fn is_anchored(extras: &Extras, steps: &[Step], root: &Node) -> bool {
    let mut node = root;
    for step in steps.iter().take_while(|step| !step.is_document()) {
        match step.follow(node) {
            _ if extras.is_aliased(node.span()) => return true,
            Some(child) => node = child,
            None => return false,
        }
    }
    extras.has_aliased_within(node.span())
}

/// The roots that change if aliases follow the edit. An alias may be in a later item of one list.
fn updated(state: &State<'_>, position: usize, way: &Place, before: &Node) -> Vec<(usize, Node)> {
    let Some(extras) = extras(&state.resources[position], &way.steps) else { return Vec::new() };
    let (mut update, mut roots) = (AliasUpdate::new(extras), Vec::new());
    for (at, resource) in state.resources.iter().enumerate().skip(position) {
        let shares_anchors = resource.provenance.extras.is_some_and(|it| std::ptr::eq(it, extras));
        let Some(now) = way.get(&resource.root).filter(|_| {
            at == position || (shares_anchors && update.reaches(resource.original.span()))
        }) else {
            break;
        };
        let mut root = now.clone();
        update.apply(if at == position { before } else { now }, &mut root);
        roots.extend((root != *now).then_some((at, root)));
    }
    roots
}

fn replace(state: &mut State<'_>, task: &Task<'_>, position: usize, way: &Place, root: Node) {
    let resource = &mut state.resources[position];
    way.make(&mut resource.root).into_iter().for_each(|old| *old = root.clone());
    let scope = resource.scope();
    secrets::mark(&mut resource.root, scope);
    state.resources.reindex(position);
    state.lists.forget(position, &way.steps);
    if state.with_open_strings.contains_key(&task.position) {
        state.with_open_strings.entry(position).or_default();
    }
}
