//! Turns a string that is open as a document back into text, where something needs that text early.

use super::state::State;
use super::task::Task;
use crate::diagnostic::Result;
use crate::embedded::Format;
use crate::path::{Place, Step};
use crate::tree::Node;

pub fn is_in_identity(place: &Place) -> bool {
    matches!(place.steps.first().and_then(Step::key), Some("apiVersion" | "kind" | "metadata"))
}

/// How many steps lead to a string on the way to `place` that cannot stay open: selectors read the
/// metadata as text, and the parts of an image depend on each other.
pub fn text_reader(place: &Place) -> Option<usize> {
    match place.inner()? {
        _ if is_in_identity(place) => place.steps.iter().position(Step::is_document),
        (inner, depth) => (inner.format == Format::Image).then_some(depth),
    }
}

pub fn close_what_is_read_as_text<'p>(
    state: &mut State<'_>,
    task: &Task<'_>,
    places: impl Iterator<Item = &'p Place>,
) -> Result<()> {
    for (place, depth) in places.filter_map(|place| Some((place, text_reader(place)?))) {
        close_field(state, task.position, &Place::at(&place.steps[..depth]))
            .map_err(|fault| task.blame(fault, &state.resources[task.position], Some(place)))?;
        if is_in_identity(place) {
            state.resources.reindex(task.position);
        }
    }
    Ok(())
}

/// Gives the open strings at and below a field their text back, so that the field can be read.
pub fn close_field(state: &mut State<'_>, position: usize, place: &Place) -> Result<()> {
    let root = &mut state.resources[position].root;
    let is_open = |node: &Node| node.as_open().is_some();
    if state.with_open_strings.contains_key(&position)
        && place.get(root).is_some_and(|it| it.holds(&is_open))
    {
        place.make(root).map_or(Ok(()), Node::close)?;
    }
    Ok(())
}
