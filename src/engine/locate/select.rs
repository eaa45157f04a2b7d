//! Finds the resources that a source or a target means.

use super::besides::besides;
use super::find::Finder;
use super::patches::spares;
use super::tally::{IfAbsent, Tally};
use crate::config::Origin;
use crate::config::plan::{StringOptions, Target};
use crate::diagnostic::{Diagnostic, Message, Result, listed, message};
use crate::engine::state::State;
use crate::engine::task::Reach;
use crate::krm::Selectable;
use crate::krm::{Resource, Selector};
use crate::path::{Mode, Path, Place};
use crate::secrets::VALUE_FIELDS;

/// The one resource that a source names, if there is one.
pub fn source(
    state: &mut State<'_>,
    selector: &Selector,
    origin: &Origin,
) -> Result<Option<usize>> {
    let mut matches = matching(state, selector, origin)?;
    if let Some(hashed) = matches.is_empty().then(|| selector.with_hash_suffix()).flatten() {
        matches = matching(state, &hashed, origin)?;
    }
    // A Kptfile often has its application's name, so a deployed resource wins over a tool's config.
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

fn matching(state: &mut State<'_>, selector: &Selector, origin: &Origin) -> Result<Vec<usize>> {
    let candidates = state.store.select(selector).into_iter();
    let tests = selector.tests.as_deref();
    let passing =
        candidates.map(|it| Ok(passes(state, tests, selector, it, origin)?.then_some(it)));
    passing.filter_map(Result::transpose).collect()
}

/// Whether the `tests` of a `where` hold for a resource that `selector` has chosen.
fn passes(
    state: &mut State<'_>,
    tests: Option<&Path>,
    selector: &Selector,
    position: usize,
    origin: &Origin,
) -> Result<bool> {
    let Some(path) = tests else { return Ok(true) };
    let (mode, strings, if_absent) = (Mode::ReadAll, StringOptions::default(), IfAbsent::Count);
    let finder = Finder {
        position,
        path,
        mode,
        strings,
        if_absent,
        origin,
        selector: Some(selector),
        task: None,
    };
    Ok(!finder.walk(state)?.places.is_empty())
}

/// The resources that a target edits, and how far into each it reaches. A rule that `reads_self`
/// stays in those that it selects, since a kustomization does not have their fields.
pub fn resources(
    state: &mut State<'_>,
    target: &Target,
    reads_self: bool,
    tally: &mut Tally<'_>,
) -> Result<Vec<(usize, Reach)>> {
    let all = selected(state, target, &target.select, tally)?;
    let is_meant = |it: &usize| !lacks_only_labels(state, target, *it, &all);
    let selected = Vec::from_iter(all.iter().copied().filter(is_meant));
    let besides = if reads_self { Vec::new() } else { besides(state, target, &selected) };
    tally.selected += besides.len();
    Ok(selected.into_iter().map(|position| (position, Reach::Whole)).chain(besides).collect())
}

/// Whether a patch is among the `selected` only because it lacks the labels that keep its resources out.
fn lacks_only_labels(
    state: &State<'_>,
    target: &Target,
    position: usize,
    selected: &[usize],
) -> bool {
    let resource = &state.store[position];
    let mut selectors = target.reject.iter().map(|(_, it)| it).chain([&target.select]);
    if !selectors.any(|it| it.labels.is_some()) || !spares(Some(&target.select), resource, &[]) {
        return false;
    }
    let patched = state.store.layout.patched_by(position, resource, &Place::default());
    resource.metadata_map("labels").is_none()
        && !patched.is_empty()
        && patched.iter().all(|it| selected.binary_search(it).is_err())
}

fn selected(
    state: &mut State<'_>,
    target: &Target,
    select: &Selector,
    tally: &mut Tally<'_>,
) -> Result<Vec<usize>> {
    let (mut matched, mut selected) = (matching(state, select, &target.origin)?, Vec::new());
    matched.retain(|&it| !state.store[it].is_in_builds);
    tally.matched = matched.len();
    for position in matched {
        let Some(reason) = reason_to_leave_out(state, target, position)? else {
            selected.push(position);
            continue;
        };
        state.report.explain(&target.origin, || message!("{}: {}", state.store[position], reason));
    }
    tally.selected = selected.len();
    Ok(selected)
}

fn reason_to_leave_out(
    state: &mut State<'_>,
    target: &Target,
    position: usize,
) -> Result<Option<Message>> {
    if state.store[position].is_read_only {
        return Ok(Some(message!("skipped, because it is only a source")));
    }
    for (index, entry) in &target.reject {
        if entry.matches(&state.store[position]) && is_rejected(state, target, entry, position)? {
            return Ok(Some(message!("rejected by reject[{}] {}", index, entry)));
        }
    }
    let (select, resource) = (&target.select, &state.store[position]);
    let is_named = || {
        let is_by_file = select.is_only_a_file() || select.spells_file_of(resource);
        select.spells_kind_of(resource)
            || (is_by_file && !state.plan.is_own_config(resource))
            // To kustomize's built-in, a pattern takes all that it matches.
            || (target.is_lenient && select.kind.is_some())
    };
    Ok((state.plan.is_tooling(resource) && !is_named()).then(|| {
        message!("skipped, because it configures a tool and `select` does not name its kind")
    }))
}

/// A patch escapes a `reject` only by what it has, since its resource may have what it lacks.
fn is_rejected(
    state: &mut State<'_>,
    target: &Target,
    entry: &Selector,
    position: usize,
) -> Result<bool> {
    let is_patch = state.store[position].is_patch;
    let mut holds =
        |tests: Option<&Path>| passes(state, tests, &target.select, position, &target.origin);
    if !is_patch {
        return holds(entry.tests.as_deref());
    }
    for negation in entry.tests.iter().flat_map(|it| it.negations()) {
        if holds(Some(&negation))? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The resources that `get` reads. Like a source, it also finds a name that has a hash suffix.
pub fn resources_to_read(
    state: &mut State<'_>,
    target: &Target,
    tally: &mut Tally<'_>,
) -> Result<Vec<usize>> {
    let found = selected(state, target, &target.select, tally)?;
    let hashed = target.select.with_hash_suffix().filter(|_| tally.matched == 0);
    hashed.map_or(Ok(found), |hashed| selected(state, target, &hashed, tally))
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
