//! Finds the resources that a source or a target means.

use std::collections::BTreeSet;

use super::find::Finder;
use super::reach::passing_stage;
use super::tally::{IfAbsent, Tally};
use crate::config::Origin;
use crate::config::plan::{StringOptions, Target};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::{Message, Result, message};
use crate::engine::state::State;
use crate::krm::Selectable;
use crate::krm::{Resource, Selector};
use crate::path::Search;
use crate::path::{Mode, Path};
use crate::secrets::VALUE_FIELDS;

/// Those that match, of all resources or `among` some.
pub(super) fn matching(
    state: &mut State<'_>,
    selector: &Selector,
    origin: &Origin,
    among: Option<&[usize]>,
) -> Result<Vec<usize>> {
    let candidates = match among {
        Some(among) => {
            among.iter().copied().filter(|&it| state.store.matches(it, selector)).collect()
        }
        None => state.store.select(selector),
    }
    .into_iter();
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

/// The resources that a target edits, each with whether it is selected. The others are only searched, unless
/// the rule `reads_self`, since a kustomization does not have the fields of its resources.
pub fn resources(
    state: &mut State<'_>,
    target: &Target,
    reads_self: bool,
    tally: &mut Tally<'_>,
) -> Result<Vec<(usize, bool)>> {
    let among = with_images(state, target);
    let selected = selected(state, target, &target.select, among.as_deref(), tally)?;
    let searched =
        if reads_self { Vec::new() } else { searched(state, target, among.as_deref(), &selected) };
    tally.selected += searched.len();
    let mut all = Vec::from_iter(
        selected.into_iter().map(|it| (it, true)).chain(searched.into_iter().map(|it| (it, false))),
    );
    // A document comes before its stages, so that what is wrong with an edit is said of its own line.
    all.sort_by_key(|(position, is_selected)| {
        (state.store[*position].provenance.is_some(), !is_selected)
    });
    Ok(all)
}

/// Whether a resource may be chosen at one stage and not at the next.
fn asks_content(Target { select, reject, .. }: &Target) -> bool {
    select.labels.is_some()
        || select.annotations.is_some()
        || select.tests.is_some()
        || !reject.is_empty()
}

/// The resources in which the target's paths can find anything, if each asks for an image by its name.
fn with_images(state: &mut State<'_>, target: &Target) -> Option<Vec<usize>> {
    if asks_content(target) {
        return None;
    }
    let mut all = BTreeSet::new();
    for (_, path) in &target.paths {
        // The explanation lists every resource that is passed over.
        let name = path
            .chosen_name()
            .filter(|_| path.named_search() == Some(Search::Images) && !state.report.explains())?;
        all.extend(state.store.with_image(name)?);
    }
    // If none is selected, it takes all the others to say what was missed.
    all.iter().any(|&it| state.store.matches(it, &target.select)).then(|| all.into_iter().collect())
}

/// What a search for pods or images takes besides the `selected` resources, if the selector names nothing: the
/// kustomizations, patches and templates, which have no kind to be selected by.
pub fn searched(
    state: &State<'_>,
    target: &Target,
    among: Option<&[usize]>,
    selected: &[usize],
) -> Vec<usize> {
    let searches = Vec::from_iter(target.paths.iter().filter_map(|(_, path)| path.named_search()));
    let (select, store) = (&target.select, &state.store);
    if searches.is_empty()
        || !(select.is_empty() || (select.is_only_a_file() && select.tests.is_none()))
    {
        return Vec::new();
    }
    let is_searched = |&position: &usize| {
        let it = &store[position];
        let shapes = match it.is_template {
            true => {
                searches.contains(&Search::Images)
                    && select.file.as_ref().is_none_or(|glob| glob.matches(it.file()))
            }
            false => {
                select.is_empty()
                    && (it.is_partial || it.is_kustomization())
                    && is_offered(state, target, it)
            }
        };
        shapes
            && !it.is_read_only
            && !it.is_deleted
            && !target.rejects(it)
            && selected.binary_search(&position).is_err()
    };
    match among {
        Some(among) => among.iter().copied().filter(is_searched).collect(),
        None => (0..store.len()).filter(is_searched).collect(),
    }
}

/// A target takes a document or what is built of it, and not both. It means the document if it chooses that by
/// its file, or has to do as kustomize's built-in does.
fn is_offered(state: &State<'_>, target: &Target, resource: &Resource<'_>) -> bool {
    let means_documents = target.select.chooses_files() || target.is_lenient;
    // `copy` also takes a kustomization's own keys, which no build has.
    let is_copied = || {
        resource.is_kustomization()
            && state.plan.has_counterparts()
            && target.paths.iter().all(|(_, it)| !it.searches())
    };
    // The pods in a file that a generator takes are only text to the cluster. Its images are still pulled.
    let is_only_text = || {
        let seeks_pods = |path: &Path| path.named_search().is_some_and(|it| it != Search::Images);
        target.paths.iter().all(|(_, it)| seeks_pods(it))
            && state.model.is_some_and(|it| it.is_data(resource))
    };
    match resource.provenance {
        Some(_) => {
            !means_documents
                && !resource.is_read_only
                && (state.plan.needs_one_document.is_none()
                    || state.model.is_some_and(|it| it.is_named()))
        }
        None => !(resource.is_in_builds || is_only_text()) || means_documents || is_copied(),
    }
}

fn selected(
    state: &mut State<'_>,
    target: &Target,
    select: &Selector,
    among: Option<&[usize]>,
    tally: &mut Tally<'_>,
) -> Result<Vec<usize>> {
    let (mut matched, mut selected) = (matching(state, select, &target.origin, among)?, Vec::new());
    matched.retain(|&it| is_offered(state, target, &state.store[it]));
    tally.matched = matched.len();
    for position in matched {
        let Some(reason) = reason_to_leave_out(state, target, position)? else {
            selected.push(position);
            continue;
        };
        if passing_stage(state, position).is_none() {
            state
                .report
                .explain(&target.origin, || message!("{}: {}", state.store[position], reason));
        }
    }
    // A resource is chosen as its kustomization builds it, whatever it was like on the way there.

    if let Some(model) = state
        .model
        .filter(|_| asks_content(target) && !select.chooses_files() && !target.is_lenient)
    {
        let all = selected.clone();
        selected.retain(|&it| {
            model.home(it).is_none_or(|(_, output)| all.binary_search(&output).is_ok())
        });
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
    let is_passing = passing_stage(state, position).is_some();
    for (index, entry) in target.reject.iter().filter(|(_, it)| !(is_passing && it.file.is_some()))
    {
        if entry.matches(&state.store[position]) && is_rejected(state, target, entry, position)? {
            return Ok(Some(message!("rejected by reject[{}] {}", index, entry)));
        }
    }
    let (select, resource) = (&target.select, &state.store[position]);
    if select.labels.is_some()
        && resource.is_partial
        && resource.metadata_map("labels").is_none()
        && !select.chooses_files()
    {
        return Ok(Some(message!("skipped, because it is a patch and does not tell its labels")));
    }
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
    let is_partial = state.store[position].is_partial;
    let mut holds =
        |tests: Option<&Path>| passes(state, tests, &target.select, position, &target.origin);
    if !is_partial {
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
    let found = selected(state, target, &target.select, None, tally)?;
    let hashed = target.select.with_hash_suffix().filter(|_| tally.matched == 0);
    hashed.map_or(Ok(found), |hashed| selected(state, target, &hashed, None, tally))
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

pub fn check_scope(state: &State<'_>) -> Result<()> {
    let Some(flag) = state.plan.needs_one_document else { return Ok(()) };
    let is_named = state.model.is_some_and(|it| it.is_named());
    let is_data = |it: &Resource<'_>| it.input.argument.is_some_and(|it| it.is_data);
    let counts = |it: &&Resource<'_>| {
        if is_named { !it.is_in_builds } else { it.provenance.is_none() && !is_data(it) }
    };
    let documents =
        state.store.iter().filter(|it| !it.is_read_only && !it.is_template).filter(counts).count();
    if documents <= 1 {
        return Ok(());
    }
    Err(Diagnostic::error(format!("{flag} would add the field to each of {documents} documents"))
.help("choose among them with --kind, --name, -n, -l or --where; --kind '.*' takes every resource"))
}
