//! Reaches the sources that change what the selected resources render as.

use crate::config::plan::Target;
use crate::diagnostic::{Diagnostic, message};
use crate::engine::state::State;
use crate::engine::task::Reach;
use crate::krm::Resource;
use crate::krm::Selectable;
use crate::krm::kustomization::Patch;
use crate::path::{Path, Search};

/// What a search for pods or images takes besides the `selected` resources, which are in order.
pub fn besides(state: &mut State<'_>, target: &Target, selected: &[usize]) -> Vec<(usize, Reach)> {
    let searches = || target.paths.iter().filter_map(|(_, path)| path.first_search());
    let (select, store) = (&target.select, &state.store);
    state.meant_patches.clear();
    if searches().next().is_none() {
        return Vec::new();
    }
    let has_images = searches().any(|it| it == Search::Images);
    let is_of_file = |it: &Resource<'_>| {
        select.is_only_a_file()
            && select.tests.is_none()
            && select.file.as_ref().is_some_and(|glob| glob.matches(it.file()))
    };
    let is_source = |it: &Resource<'_>| match it.is_template {
        true => has_images && (select.is_empty() || is_of_file(it)),
        false => select.is_empty(),
    };
    let sources = store.layout.shaping.iter().filter(|&&it| is_source(&store[it]));
    let mut all = Vec::from_iter(sources.map(|&it| (it, Reach::Sources)));
    let is_selected = |position: &usize| selected.binary_search(position).is_ok();
    for patch in &store.layout.patches {
        let holder = &store[patch.position];
        // Without its resources, a patch tells too little for `where` to decide.
        let is_meant = match patch.inputs.is_empty() {
            true => {
                let subject = Resource::new(&patch.subject, holder.input);
                (select.is_empty() || (select.tests.is_none() && select.matches(&subject)))
                    && !target.rejects(&subject)
            }
            false => patch.inputs.iter().all(is_selected),
        };
        state.meant_patches.insert(patch.id, is_meant);
        all.extend(is_meant.then_some((patch.position, Reach::Patches)));
        for (origin, _) in
            target.paths.iter().filter(|(_, path)| is_meant && misses_a_container(path, patch))
        {
            let note =
                message!("a JSON patch in {} has a container, which is passed over", holder.file());
            let note = Diagnostic::note(note).help("reach it by its own path, or with @images");
            state.report.add(note, |it| origin.blame(it));
        }
    }
    all.sort_by_key(|(position, _)| *position);
    all.dedup_by_key(|(position, _)| *position);
    all.retain(|(position, _)| {
        !is_selected(position)
            && !store[*position].is_read_only
            && !store[*position].is_deleted
            && !target.rejects(&store[*position])
    });
    all
}

fn misses_a_container(path: &Path, patch: &Patch) -> bool {
    path.first_search() == Some(Search::Containers) && patch.has_container(path.chosen_name())
}
