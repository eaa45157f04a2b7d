//! Finds the resources that a source or a target means.

use super::patches;
use super::tally::Tally;
use crate::config::plan::Target;
use crate::diagnostic::{Diagnostic, Result, listed, message};
use crate::engine::state::State;
use crate::engine::task::Reach;
use crate::krm::secrets::VALUE_FIELDS;
use crate::krm::{Resource, Selector};
use crate::path::Path;

/// The one resource that a source names, if there is one.
pub fn source(state: &mut State<'_>, selector: &Selector) -> Result<Option<usize>> {
    let mut matches = state.store.select(selector);
    if let Some(hashed) = matches.is_empty().then(|| selector.with_hash_suffix()).flatten() {
        matches = state.store.select(&hashed);
    }
    // A package is often named after its application.
    let is_deployed = |&position: &usize| !state.plan.is_tooling(&state.store[position]);
    if selector.kind.is_none() && matches.iter().any(is_deployed) {
        matches.retain(is_deployed);
    }
    if matches.len() <= 1 {
        return Ok(matches.pop());
    }
    let all = matches.iter().map(|&position| &state.store[position]);
    let is_one_file = all.clone().all(|it| it.file() == state.store[matches[0]].file());
    let names = all.map(|resource| match is_one_file || resource.kind().is_empty() {
        true => message!("{}", resource),
        false => message!("{} in {}", resource, resource.file()),
    });
    let fault =
        message!("{} resources match {}, and a source must match one", matches.len(), selector);
    let help = "narrow it with `kind`, `name`, `namespace`, `labelSelector` or `file`; \
                to read from each target, use `self: true`";
    Err(Diagnostic::error(fault).found(listed(names)).help(help))
}

/// The resources that a target edits, and how far into each it reaches.
pub fn resources(
    state: &mut State<'_>,
    target: &Target,
    tally: &mut Tally<'_>,
) -> Vec<(usize, Reach)> {
    let selected = selected(state, target, tally);
    let besides = patches::besides(state, target, &selected);
    tally.selected += besides.len();
    selected.into_iter().map(|position| (position, Reach::Whole)).chain(besides).collect()
}

fn selected(state: &mut State<'_>, target: &Target, tally: &mut Tally<'_>) -> Vec<usize> {
    let mut selected = state.store.select(&target.select);
    tally.matched = selected.len();
    selected.retain(|&position| {
        let resource = &state.store[position];
        let rejection = target.reject.iter().find(|(_, entry)| entry.matches(resource));
        let is_tooling = match target.select.is_only_a_file() {
            true => state.plan.is_own_config(resource),
            false => target.select.kind.is_none() && state.plan.is_tooling(resource),
        };
        let is_kept = !resource.is_read_only && rejection.is_none() && !is_tooling;
        if !is_kept {
            state.report.explain(&target.origin, || match rejection {
                _ if resource.is_read_only => {
                    message!("{}: skipped, because it is only a source", resource)
                }
                Some((index, entry)) => {
                    message!("{}: rejected by reject[{}] {}", resource, index, entry)
                }
                None => message!(
                    "{}: skipped, because it configures a tool and `select` gives no kind",
                    resource
                ),
            });
        }
        is_kept
    });
    tally.selected = selected.len();
    selected
}

/// The same for `get`, which like a source also finds a name that has a hash suffix.
pub fn resources_to_read(
    state: &mut State<'_>,
    target: &Target,
    tally: &mut Tally<'_>,
) -> Vec<usize> {
    let mut selected = selected(state, target, tally);
    if let Some(hashed) = target.select.with_hash_suffix().filter(|_| tally.matched == 0) {
        selected = state.store.select(&hashed);
        selected.retain(|&position| !state.store[position].is_read_only);
        tally.selected = selected.len();
    }
    selected
}

/// Whether the target's value is plainly bound for a Secret. That is known before the value is
/// read, so that not even an error in reading it shows it.
pub fn writes_secret(state: &mut State<'_>, target: &Target) -> bool {
    let paths = || target.paths.iter().map(|(_, path)| path);
    let starts_at_values = |path: &Path| VALUE_FIELDS.iter().any(|key| path.may_start_with(key));
    let names_values = |path: &Path| VALUE_FIELDS.iter().any(|key| path.names(key));
    let (is_direct, is_nested) = (paths().any(starts_at_values), paths().any(names_values));
    // Of a map of variables, only the entries that a Secret uses are secret.
    if !(is_direct || is_nested) || target.edit.variables().is_some() {
        return false;
    }
    let is_reached = |resource: &Resource<'_>| match resource.kind() {
        "Secret" => is_direct,
        _ => is_nested && resource.embeds_secret(),
    };
    target.select.kind.as_ref().is_some_and(|kind| kind.spelling() == "Secret")
        || state.store.select(&target.select).into_iter().any(|it| is_reached(&state.store[it]))
}
