//! Tries every spelling of an image.

use std::sync::Arc;

use ecow::EcoString;

use super::digests::Digests;
use super::reference::is_name;
use super::spot::Spot;
use super::view::{FoundImage, ImageView};
use super::{argo, entry, json_patch, map, settings, string};
use crate::diagnostic::{Diagnostic, message};
use crate::embedded::{Embedded, Format};
use crate::krm::Input;
use crate::krm::{Resource, kustomization};
use crate::path::{Place, Step, View};
use crate::text::Budget;
use crate::text::Text;
use crate::tree::{Codec, Node};

/// The image at `spot`, if a rule can edit it.
pub fn find(spot: &Spot<'_>) -> Option<FoundImage> {
    Some(in_any_spelling(spot)?.and_then(|view| match is_name(&view.image.name) {
        true => Ok(view),
        false => Err(Diagnostic::warning(message!("{} is not an image reference, so the entry is passed over", view.whole()))
            .help("fill in its variables with an earlier rule, or edit it by its own keys, such as newTag")),
    }))
}

fn in_any_spelling(spot: &Spot<'_>) -> Option<FoundImage> {
    match spot.node.is_scalar() {
        true => string::find(spot)
            .or_else(|| json_patch::find(spot))
            .or_else(|| argo::find(spot))
            .or_else(|| settings::find(spot)),
        false => entry::find(spot).or_else(|| map::find(spot)),
    }
}

/// Whether the string at `steps` holds a document that may have images.
pub fn is_in_string(steps: &[Step], string: &Node) -> bool {
    matches!(steps, [.., helm, values] if (helm.key(), values.key()) == (Some("helm"), Some("values")))
        || kustomization::is_inline_patch(steps, string)
}

/// Whether what stands under `key` only describes or labels images, or reports those that run.
pub fn passes_over(key: &str) -> bool {
    matches!(key, "status" | "openAPIV3Schema" | "labels" | "matchLabels" | "nodeSelector")
}

/// Every image of `root`, a closed tree that `resource` has or had, with the place that holds it.
pub(super) fn all(resource: &Resource<'_>, root: &Node) -> Vec<(Place, Arc<ImageView>)> {
    attempts(resource, root)
        .into_iter()
        .filter_map(|(place, found)| Some((place, found.ok()?)))
        .collect()
}

/// The same, with what is meant to be an image and cannot be read.
pub(super) fn attempts(resource: &Resource<'_>, root: &Node) -> Vec<(Place, FoundImage)> {
    fn gather(spot: Spot<'_>, steps: &mut Vec<Step>, all: &mut Vec<(Place, FoundImage)>) {
        let found = find(&Spot { steps, ..spot });
        all.extend(found.map(|view| (Place::at(steps), view)));
        let parse = || Embedded::parse(spot.node, Format::Yaml, false, &Budget::default()).ok()?;
        let inner = (spot.node.is_scalar() && is_in_string(steps, spot.node))
            .then(parse)
            .flatten()
            .map(Arc::new);
        let documents = inner.iter().flat_map(|embedded| {
            let step = |index| Step::Document { index, embedded: Arc::clone(embedded) };
            (0..).map(step).zip(embedded.documents())
        });
        for (step, node) in Step::to_children(spot.node).chain(documents) {
            if !step.key().is_some_and(passes_over) {
                steps.push(step);
                gather(Spot { node, ..spot }, steps, all);
                steps.pop();
            }
        }
    }
    let (mut all, digests) = (Vec::new(), &Digests::default());
    gather(Spot { resource, root, steps: &[], node: root, digests }, &mut Vec::new(), &mut all);
    all
}

/// The images in a tree that is no resource of the run.
fn in_tree(root: &Node) -> Vec<(Place, Arc<ImageView>)> {
    all(&Resource::new(root, Input::of(&Text::unnamed(""))), root)
}

/// Where `root` has entries, outside its strings.
pub fn entries(root: &Node) -> Vec<Place> {
    let found = in_tree(root)
        .into_iter()
        .filter(|(place, view)| view.spelling.overrides().is_some() && place.is_direct());
    found.map(|it| it.0).collect()
}

/// The old and the new name of each image that has another in `new`, other than those of entries.
pub fn renamed(old: &Node, new: &Node) -> impl Iterator<Item = (EcoString, EcoString)> {
    let [old, new] = [old, new].map(|it| if old == new { Vec::new() } else { in_tree(it) });
    let pairs = old
        .into_iter()
        .zip(new)
        .filter(|(a, b)| a.0.steps == b.0.steps && a.1.spelling.overrides().is_none());
    pairs
        .map(|(a, b)| (a.1.image.name.clone(), b.1.image.name.clone()))
        .filter(|(old, new)| old != new)
}
