//! Says which fields of a stage the rules may have, which are those that a line among the inputs sets.

use crate::build::Aim;
use crate::build::{Reach, Stage};
use crate::config::plan::Target;
use crate::engine::state::State;
use crate::krm::Selector;
use crate::path::Place;

/// The stage at `position`, if it is one on the way to a build and not the output of a named one.
pub fn passing_stage<'a>(state: &State<'a>, position: usize) -> Option<&'a Stage> {
    state.model.filter(|it| !it.is_named())?.stage(position)
}

/// A `reject` with a `file` keeps an edit out of that file, whatever is built of it.
pub fn reach(
    state: &State<'_>,
    target: &Target,
    position: usize,
    place: &Place,
    aim: Aim,
) -> Reach {
    let (Some(stage), resource) = (passing_stage(state, position), &state.store[position]) else {
        return Reach::Inside;
    };
    let is_rejected = |file: &str| {
        let for_file = target
            .reject
            .iter()
            .filter(|(_, it)| it.file.as_ref().is_some_and(|glob| glob.matches(file)));
        for_file
            .into_iter()
            .any(|(_, it)| Selector { file: None, ..it.clone() }.is_empty_or_matches(resource))
    };
    stage.reach(&resource.root, place, aim, &is_rejected)
}

/// What is said of a document is not said again of its stages, and only the lines that change are explained.
pub fn speak_of(state: &mut State<'_>, position: usize) {
    if let Some(stage) = passing_stage(state, position) {
        state.report.speak(stage.built.position.is_none(), false);
    }
}
