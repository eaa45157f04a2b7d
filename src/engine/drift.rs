//! The fields that the rules change, for a run that only checks.

use std::collections::HashMap;
use std::sync::Arc;

use super::task::Task;
use crate::diagnostic::{Diagnostic, message};
use crate::krm::Resource;
use crate::path::{Place, Step};
use crate::text::Text;
use crate::tree::Node;

/// A field that the rules leave otherwise than they found it.
pub struct Drift {
    /// The text that it is in.
    pub text: Arc<Text>,
    pub message: Diagnostic,
}

/// What the rules did to each field, in the order in which they first did so.
#[derive(Default)]
pub struct Changes {
    all: Vec<FieldChange>,
    /// Which of them is the latest at some steps in the resource at some position.
    latest: HashMap<(usize, Vec<Step>), usize>,
}

struct FieldChange {
    position: usize,
    place: Place,
    old: Option<Node>,
    new: Option<Node>,
    message: Diagnostic,
}

impl Changes {
    /// Those that no later rule took back.
    pub fn drift<'r, 'a: 'r>(self, resource: impl Fn(usize) -> &'r Resource<'a>) -> Vec<Drift> {
        let lasting = |FieldChange { position, place, old, new, message }| {
            let resource = resource(position);
            let lasts = if resource.is_deleted {
                place.steps.is_empty()
            } else {
                differs_at(&place, resource)
            };
            (old != new && lasts).then(|| Drift { text: Arc::clone(resource.input.text), message })
        };
        self.all.into_iter().filter_map(lasting).collect()
    }

    /// A change that goes on from an earlier one becomes one with it, and the later rule is named.
    pub fn record(
        &mut self,
        task: &Task<'_>,
        resource: &Resource<'_>,
        place: &Place,
        old: Option<&Node>,
        new: Option<&Node>,
    ) {
        let (position, key) = (task.position, (task.position, place.steps.clone()));
        let earlier = self.latest.get(&key).copied().filter(|&it| self.all[it].new.as_ref() == old);
        let inserts = old.is_none() && place.get(&resource.root).and_then(Node::as_list).is_some();
        let old = earlier.map_or_else(|| old.cloned(), |it| self.all[it].old.clone());
        let outcome = match (&old, new) {
            (None, _) if inserts => "get more elements",
            (None, _) => "be added",
            (_, None) => "be removed",
            _ => "change",
        };
        let field = place.spell(&resource.root);
        let space = if field.is_empty() { "" } else { " " };
        let line = Diagnostic::info(message!("{}{}{} would {}", resource, space, field, outcome));
        let message = task.origin.blame(resource.mention(line, field).at(resource.site_of(place)));
        let change =
            FieldChange { position, place: place.clone(), old, new: new.cloned(), message };
        match earlier {
            Some(earlier) => self.all[earlier] = change,
            None => {
                self.latest.insert(key, self.all.len());
                self.all.push(change);
            }
        }
    }
}

/// Whether the resource differs at `place` from how it was read. Where a list has another length,
/// an index may mean another element, so the list is what counts.
fn differs_at(place: &Place, resource: &Resource<'_>) -> bool {
    let mut sides = [Some(resource.original), Some(&resource.root)];
    for step in &place.steps {
        let [before, after] = sides.map(|it| Some(it?.as_list()?.len()));
        if before != after || matches!(step, Step::Document { .. } | Step::View { .. }) {
            break;
        }
        sides = sides.map(|it| step.follow(it?));
    }
    sides[0] != sides[1]
}
