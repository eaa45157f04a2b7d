//! kustomize gives all the fields that one label or annotation creates in a resource the same node. A later step
//! that sets one of them so sets them all, until a JSON patch has the resource read anew.

use crate::build::built::Built;
use crate::build::draft;
use crate::build::setter::Setters;
use crate::path::Place;
use crate::tree::Node;

/// Has the twins of each field follow that a step has changed. `old` is the resource before the step.
pub fn follow(setters: &Setters, built: &mut Built, old: &Node) {
    for twins in built.twins.clone() {
        let is_changed = |(place, new): &(&Place, Node)| place.get(old).is_some_and(|it| it != new);
        let mut now = twins.iter().filter_map(|it| Some((it, it.get(&built.root)?.clone())));
        let Some((_, new)) = now.find(is_changed) else { continue };
        let Some(setter) = setters.of(&new) else { continue };
        for place in twins.iter() {
            if place.get(&built.root).is_some_and(|it| *it != new && place.get(old) == Some(it)) {
                draft::write(
                    setters,
                    &mut built.root,
                    place,
                    new.clone(),
                    &new,
                    setter.role.clone(),
                );
            }
        }
    }
}
