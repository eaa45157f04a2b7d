//! Overrides images by entries of `images`.

use super::overlay::{Goal, Overlay};
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::entries::{give, spelled};
use super::ledger::Ledger;

use crate::build::root::Root;
use crate::build::steps::images::{self, ImageEntry, Reference};
use crate::krm::Selectable;
use crate::path::{Place, Step};
use crate::text::{PatternSyntax, Patterns};
use crate::tree::{Map, Node};

impl Overlay<'_> {
    /// An entry serves an image if it makes of every image that it finds what is wanted of that.
    pub fn add_entries(&self, ledger: &mut Ledger, goals: &mut [Goal]) {
        let specs = self.made.build.specs.of(|it| &it.images);
        let by_built = HashMap::from_iter(
            goals.iter().enumerate().map(|(at, it)| (Arc::as_ptr(&it.built), at)),
        );
        let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for built in self.made.build.resources.iter().filter(|it| !it.kind().is_empty()) {
            let goal = by_built.get(&Arc::as_ptr(built)).copied();
            let wanted = goal.map_or(&built.root, |it| &goals[it].root);
            for (place, _) in images::fields(wanted, &specs) {
                // A container that is new has no image now, but an entry would find it all the same.
                let now = image_now(&place, wanted, &built.root);
                let text = |node: Option<&Node>| {
                    Reference::parse(node.and_then(Node::text).unwrap_or_default())
                };
                let (was, new) = (
                    text(now.as_ref().and_then(|it| it.get(&built.root)).or(place.get(wanted))),
                    text(place.get(wanted)),
                );
                by_name.entry(was.name.clone()).or_default().push((goal.zip(now), was, new));
            }
        }
        let mut patterns = Patterns::new(PatternSyntax::Go);
        for (name, all) in by_name {
            let Some((Some((first, _)), was, new)) = all.iter().find(|(_, was, new)| was != new)
            else {
                continue;
            };
            let (mut entry, stage) =
                (ImageEntry { name, ..ImageEntry::default() }, goals[*first].stage);
            give(&mut entry, &was.spell(), was, new);
            let is_right = |(_, was, new): &(_, Reference, Reference)| {
                entry.matches(&was.spell(), &mut patterns) && entry.applied_to(&was.spell()) == *new
            };
            if all.iter().all(is_right) && !ledger.lessons.need_new_patch.contains(&stage) {
                let like = if matches!(self.made.root, Root::Argo(..)) {
                    Node::string("")
                } else {
                    Node::map(Map::default())
                };
                ledger.append(self.position, stage, &self.list("images"), spelled(&entry, &like));
                for ((goal, place), new) in
                    all.iter().filter_map(|(it, _, new)| Some((it.as_ref()?, new)))
                {
                    place
                        .make(&mut goals[*goal].now)
                        .into_iter()
                        .for_each(|it| *it = Node::string(new.spell()));
                }
            }
        }
    }
}

/// Where the image at `place` of `wanted` is in `now`. A container is known by its stamp.
fn image_now(place: &Place, wanted: &Node, now: &Node) -> Option<Place> {
    let (mut found, mut node) = (Place::default(), now);
    for (step, child) in place.steps.iter().zip(place.nodes(wanted).skip(1)) {
        let (step, next) = Step::to_children(node).find(|(own, it)| {
            if step.key().is_some() { own == step } else { it.span() == child.span() }
        })?;
        found.steps.push(step);
        node = next;
    }
    Some(found)
}
