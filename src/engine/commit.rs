//! Changes a resource, and keeps true what the run knows about it.

use super::closing::{close_field, is_in_identity, text_reader};
use super::encrypted::{check_sops, sops_settings};
use super::field::{Change, FieldWrite};
use super::state::State;
use super::tally::Tally;
use super::task::Task;
use super::value::RuleValue;
use super::{env, merge, new_keys};
use crate::config::plan::Edit;
use crate::diagnostic::{Diagnostic, Result, message};
use crate::krm::secrets::{self, Scope};
use crate::krm::sops;
use crate::krm::{Schemas, host_annotations};
use crate::path::{self, Place};
use crate::text::Limit;
use crate::tree::{Node, Secrecy};

/// Writes one field. It returns false if the field lacks the part that was to be edited.
pub fn write<'a>(
    state: &mut State<'a>,
    task: &Task<'a>,
    place: &Place,
    value: &RuleValue,
    tally: &mut Tally<'_>,
) -> Result<bool> {
    close_field(state, task.position, place)?;
    let schema = state.schema(task.position);
    let (resource, report) = (&state.resources[task.position], &mut state.report);
    if !task.target.overwrites && is_taken(task, place, &resource.root) {
        let field = || place.spell(&resource.root);
        report.explain(task.origin, || {
            message!("{} {}: skipped, because it has a value", resource, field())
        });
        return Ok(true);
    }

    let old = place.get(&resource.root);
    let mut write = FieldWrite::new(task, resource, place, old, &schema, &mut report.secrets);
    let change = write.change(value);
    let FieldWrite { scope, mut remarks, unfilled, .. } = write;
    unfilled.iter().for_each(|(name, remark)| tally.leave_behind(name, remark, resource, place));
    let mut seeded = None;
    // A scalar in a field that exists brings no new keys or elements.
    if let Ok(Some(change)) = &change
        && (old.is_none() || change.node().kind().is_none())
    {
        remarks.extend(new_keys::check(place, &resource.root, &schema, change.node())?);
        seeded = FieldWrite::typed_seeds(task, place, &schema, &mut remarks)?;
    }
    for remark in remarks {
        report.add(remark, |remark| task.blame(remark, resource, Some(place)));
    }
    let Some(change) = change? else { return Ok(false) };

    report.secrets.touch(change.node());
    if let (Change::Set(new), Some(old)) = (&change, old) {
        report.secrets.touch(old);
        if matches!(task.target.edit, Edit::Part(..) | Edit::Variables(_)) {
            let field = state.part_edits.entry((task.position, place.steps.clone()));
            field.or_insert_with(|| [old.clone(), Node::null()])[1] = new.clone();
        }
        if old != new {
            sops::refuse_encrypted(old, "overwritten")?;
        }
    }
    // Holding on to the old value makes the edit copy it, so that is done only when it is needed.
    let is_compared = report.explains() || sops_settings(&resource.root, place).next().is_some();
    let old = old.filter(|_| is_compared).cloned();
    let place = seeded.as_ref().unwrap_or(place);
    make_change(state, task, place, change, value, scope)?;
    if is_compared {
        let new = place.get(&state.resources[task.position].root).cloned();
        check_sops(state, task, place, old.as_ref(), new.as_ref())?;
        explain(state, task, place, old, new);
    }
    Ok(true)
}

/// Changes the tree, and marks what that has made secret.
fn make_change<'a>(
    state: &mut State<'a>,
    task: &Task<'a>,
    place: &Place,
    change: Change,
    value: &RuleValue,
    scope: Scope,
) -> Result<()> {
    let makes_secret =
        scope == Scope::Secret || change.node().holds(&|it| it.text() == Some("Secret"));
    env::watch(state, task, place, change.node());
    let growth = change_resource(state, task, std::slice::from_ref(place), |root| {
        let field =
            place.make(root).ok_or_else(|| Diagnostic::bug("the field cannot be reached"))?;
        Ok(match change {
            Change::Set(node) => merge::set(field, node),
            Change::Merge(node) => {
                // The keys of a document in a secret string are part of the secret.
                if value.node.text().is_some() && value.node.is_wholly_secret() {
                    field.meta_mut().secrecy = Secrecy::Secret;
                }
                merge::merge(field, &node, task.target.overwrites)
            }
            Change::Append(run) => merge::append(field, run.as_list().unwrap_or_default()),
        })
    })?;
    if makes_secret {
        let resource = &mut state.resources[task.position];
        let scope = resource.scope();
        secrets::mark(&mut resource.root, scope);
    }
    state.growth += growth;
    Ok(Limit::OutputSize.check(state.growth.try_into().unwrap_or(0))?)
}

/// Whether `overwrite: false` leaves the field alone. A merge decides that key by key.
fn is_taken(task: &Task<'_>, place: &Place, root: &Node) -> bool {
    let is_whole = !place.appends && !matches!(task.target.edit, Edit::Merge);
    let mut on_the_way = place.nodes(root).zip(&place.steps);
    // A new tag would drop the digest.
    let has_rival = |parent: &Node, key| {
        merge::has_rival(parent, key)
            || (place.is_in_image() && key == "tag" && parent.get("digest").is_some())
    };
    (is_whole && place.get(root).is_some_and(|old| !old.is_null()))
        || on_the_way.any(|(parent, step)| step.key().is_some_and(|key| has_rival(parent, key)))
}

pub fn remove<'a>(state: &mut State<'a>, task: &Task<'a>, mut places: Vec<Place>) -> Result<()> {
    places.retain(|place| place.get(&state.resources[task.position].root).is_some());
    let Some(first) = places.first() else { return Ok(()) };
    let blame = |state: &State<'_>, place, fault| {
        task.blame(fault, &state.resources[task.position], Some(place))
    };
    for place in &places {
        let old =
            place.get(&state.resources[task.position].root).map_or(Ok(Node::null()), Node::closed);
        let old = old.map_err(|fault| blame(state, place, fault))?;
        state.report.secrets.touch(&old);
        state.growth -= old.size() as isize;
        check_sops(state, task, place, Some(&old), None).map_err(|it| blame(state, place, it))?;
        explain(state, task, place, Some(old), None);
    }
    let removal = change_resource(state, task, &places, |root| {
        path::remove_all(root, &places);
        // Closing comes with the removal, after which the places lead elsewhere.
        match places.iter().any(|place| text_reader(place).is_some()) {
            true => root.close(),
            false => Ok(()),
        }
    });
    // After several removals, building a list's index again costs less than moving it for each.
    for (last, list) in places.iter().filter_map(|place| place.steps.split_last()) {
        match last.index() {
            Some(index) if places.len() == 1 => state.lists.remove(task.position, list, index),
            Some(_) => state.lists.forget(task.position, list),
            None => {}
        }
    }
    removal.map_err(|fault| blame(state, first, fault))
}

/// Has `change` edit the root at `places`, and keeps what the resource is known by.
fn change_resource<'a, T>(
    state: &mut State<'a>,
    task: &Task<'a>,
    places: &[Place],
    change: impl FnOnce(&mut Node) -> Result<T>,
) -> Result<T> {
    let resource = &mut state.resources[task.position];
    let is_identity = |place: &&Place| place.steps.is_empty() || is_in_identity(place);
    // Deeper down, an edit can neither remove a name nor replace the annotations.
    let is_at_risk = places.iter().filter(is_identity).any(|place| place.steps.len() <= 2);
    let (before, was_crd) =
        (is_at_risk.then(|| resource.root.clone()), Schemas::depend_on(resource));
    let mut result = change(&mut resource.root);
    if let Some(before) = before {
        let kept = resource
            .check_identity(&before)
            .and_then(|()| host_annotations::restore(&before, &mut resource.root));
        result = result.and_then(|it| kept.map(|()| it));
        // The error has to name the resource.
        if result.is_err() {
            resource.root = before;
        }
    }
    let is_crd = was_crd || Schemas::depend_on(resource);
    if is_crd {
        state.schemas = Schemas::default();
    }
    if is_crd || places.iter().any(|place| is_identity(&place)) {
        state.resources.reindex(task.position);
    }
    for place in places.iter().filter(|place| !place.appends) {
        state.lists.forget(task.position, &place.steps);
    }
    if places.iter().any(|place| place.inner().is_some()) {
        let origin = state.with_open_strings.entry(task.position).or_insert(Some(task.origin));
        origin.take_if(|earlier| !std::ptr::eq(*earlier, task.origin));
    }
    result
}

fn explain(
    state: &mut State<'_>,
    task: &Task<'_>,
    place: &Place,
    old: Option<Node>,
    new: Option<Node>,
) {
    let resource = &state.resources[task.position];
    state.report.explain(task.origin, || {
        let [old, new] = [old, new].map(|node| host_annotations::strip(&place.steps, node?));
        let show = |node: &Option<Node>| {
            node.as_ref().map_or_else(|| message!("(none)"), Node::show_whole)
        };
        let field = message!("{} {}", resource, place.spell(&resource.root));
        if old == new {
            return message!("{} is unchanged: {}", field, show(&new));
        }
        // A field that is given a secret probably held an older one.
        let old = old.map(|old| old.secret_if(new.as_ref().is_some_and(Node::holds_secret)));
        message!("{}: {} -> {}", field, show(&old), show(&new))
    });
}
