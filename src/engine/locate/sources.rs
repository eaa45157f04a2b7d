//! Finds the one resource that a source names.

use super::select::matching;
use crate::config::Origin;
use crate::diagnostic::{Diagnostic, Result, listed, message};
use crate::engine::state::State;
use crate::krm::{Selectable, Selector};

/// For a target that is in a `build`, what that gives comes first, as it would if the rule ran on its output.
pub fn source(
    state: &mut State<'_>,
    selector: &Selector,
    origin: &Origin,
    build: Option<usize>,
) -> Result<Option<usize>> {
    let members = state.model.zip(build).map_or(&[][..], |(model, build)| model.members(build));
    let mut matches = matching(
        state,
        selector,
        origin,
        Some(members).filter(|_| !selector.chooses_files()).or(Some(&[])),
    )?;
    if matches.is_empty() {
        matches = matching(state, selector, origin, None)?;
        prefer(&mut matches, |it| state.store[it].provenance.is_none());
        prefer(&mut matches, |it| !state.store[it].is_partial || selector.chooses_files());
        // Of the stages of a generated resource, the first that a build gives will do.
        let origin = |it: &mut usize| {
            state
                .model
                .and_then(|model| model.stage(*it))
                .map_or(Err(*it), |it| Ok(it.built.origin.clone()))
        };
        prefer(&mut matches, |it| {
            state.model.and_then(|model| model.home(it)).is_some_and(|home| home.1 == it)
                && state.store[it].provenance.is_some()
        });
        matches.dedup_by_key(origin);
    }
    if let Some(hashed) = matches.is_empty().then(|| selector.with_hash_suffix()).flatten() {
        matches = matching(state, &hashed, origin, None)?;
    }
    // A Kptfile often has its application's name, so a deployed resource wins over a tool's config.
    prefer(&mut matches, |it| selector.kind.is_some() || !state.plan.is_tooling(&state.store[it]));
    if matches.len() <= 1 {
        return Ok(matches.pop());
    }
    let all = matches.iter().map(|&position| &state.store[position]);
    let is_one_file = all.clone().all(|it| it.file() == state.store[matches[0]].file());
    let names = all.map(|resource| {
        match is_one_file || resource.kind().is_empty() || resource.provenance.is_some() {
            true => message!("{}", resource),
            false => message!("{} in {}", resource, resource.file()),
        }
    });
    let fault =
        message!("{} resources match {}, and a source must match one", matches.len(), selector);
    let help = "narrow it with `kind`, `name`, `namespace`, `labelSelector` or `file`; \
        to read from each target, use `self: true`";
    Err(Diagnostic::error(fault).found(listed(names)).help(help))
}

/// Keeps those that pass `test`, unless none does.
fn prefer(positions: &mut Vec<usize>, test: impl Fn(usize) -> bool) {
    if positions.iter().any(|&it| test(it)) {
        positions.retain(|&it| test(it));
    }
}
