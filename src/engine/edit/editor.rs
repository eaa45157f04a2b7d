//! What each kind of edit has to say.

use super::field::Field;
use crate::config::plan::Coerce;
use crate::diagnostic::Result;
use crate::engine::locate::Sought;
use crate::path::{Change, Mode, Place};
use crate::tree::{Node, Shape};

/// The defaults are those of an edit to the text of a scalar.
pub trait Editor {
    /// There are none if the field lacks what the edit looks for.
    fn changes(&self, field: &mut Field<'_>) -> Result<Vec<Change>>;

    /// What the edit starts from, given what the `field` holds.
    fn subject(&self, _place: &Place, field: Option<Node>) -> Option<Node> {
        field
    }

    fn mode(&self, creates: bool) -> Mode<'static> {
        Mode::Write { creates, enters: false }
    }

    /// Whether `old`, which is not null, has the shape that the edit needs for `value`.
    fn fits(&self, old: &Node, _value: &Node, _coerce: Option<Coerce>) -> bool {
        old.shape() == Shape::Scalar
    }

    fn deletes_for_null(&self) -> bool {
        false
    }

    /// Whether `overwrite: false` leaves the field alone.
    fn is_taken(&self, place: &Place, root: &Node) -> bool {
        (!place.appends && place.get(root).is_some_and(|old| !old.is_null()))
            || has_rival(place, root)
    }

    fn sought(&self) -> Option<Sought> {
        None
    }

    /// Whether the placeholder or variable that it looks for is in `text`, which is no field's.
    fn is_sought_in(&self, _text: &str, _value: &Node) -> bool {
        false
    }
}

/// Whether another field gives the value already, as an env variable's `valueFrom` does for its `value`.
pub fn has_rival(place: &Place, root: &Node) -> bool {
    let is_settled = |(parent, key): (&Node, &str)| {
        let rival = match key {
            "value" => "valueFrom",
            "valueFrom" => "value",
            _ => return false,
        };
        parent.get("name").is_some() && parent.get(rival).is_some_and(|it| !it.is_null())
    };
    place
        .nodes(root)
        .zip(&place.steps)
        .filter_map(|(it, step)| Some((it, step.key()?)))
        .any(is_settled)
        || place.view().zip(place.last_key()).is_some_and(|((view, _), key)| view.settles(key))
}
