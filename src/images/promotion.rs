//! Finds the tag and the digest that the sources give an image, by its name.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use ecow::EcoString;
use foldhash::HashSet;

use super::flow::{is_matched, is_of_a_container};
use super::reference::{Image, full_name, is_digest, is_tag};
use super::search;
use super::view::ImageView;
use crate::diagnostic::{Diagnostic, Result, listed, message};
use crate::krm::Resource;
use crate::krm::Selectable;
use crate::krm::kustomization::{Layout, is_in_patch};
use crate::path::{Place, View};
use crate::tree::Node;

pub struct Promotions {
    /// The images of the read-only resources, by their full names.
    offers: BTreeMap<EcoString, Vec<Offer>>,
    /// Those that some image has been given.
    taken: HashSet<Image>,
}

#[derive(Clone)]
struct Offer {
    position: usize,
    view: Arc<ImageView>,
    is_in_patch: bool,
    is_of_a_container: bool,
}

impl Promotions {
    pub fn of(resources: &[Resource<'_>], layout: &Layout) -> Self {
        let mut all: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (position, resource) in resources.iter().enumerate().filter(|(_, it)| it.is_read_only) {
            let is_resource =
                resource.is_patch || resource.is_kustomization() || !resource.kind().is_empty();
            for (place, view) in search::all(resource, &resource.root) {
                let Image { tag, digest, .. } = &view.image;
                let counts = view.image.has_version()
                    && tag.as_deref().is_none_or(is_tag)
                    && digest.as_deref().is_none_or(is_digest);
                let is_of_a_container = is_resource && is_of_a_container(&place.steps);
                let offer = Offer {
                    position,
                    is_in_patch: is_in_patch(resource, &place.steps),
                    is_of_a_container,
                    view,
                };
                for name in offer.view.names().filter(|_| counts) {
                    all.entry(full_name(name)).or_default().push(offer.clone());
                }
            }
        }
        // A Component that nothing includes renders nothing.
        let is_unused = |it: &Offer| {
            resources[it.position].kind() == "Component" && !layout.is_included(it.position)
        };
        for offers in all.values_mut() {
            if !offers.iter().all(is_unused) {
                offers.retain(|offer| !is_unused(offer));
            }
            let rivals =
                Vec::from_iter(offers.iter().filter(|it| it.is_entry() || it.is_in_patch).cloned());
            offers.retain(|offer| !offer.is_overridden(&rivals, layout));
            offers.dedup_by(|a, b| a.view.image == b.view.image);
        }
        Self { offers: all, taken: HashSet::default() }
    }

    /// A note, if the sources pin images that nothing among the inputs names, as with an overlay
    /// that takes them from its base.
    pub fn untaken(&self) -> Option<Diagnostic> {
        let entries = self
            .offers
            .values()
            .flatten()
            .filter(|it| it.is_entry() && !self.taken.contains(&it.view.image));
        let entries = BTreeMap::from_iter(entries.map(|it| (&it.view.image, it.view.whole())));
        let note = message!(
            "no input names these images, so their entries were not copied: {}",
            listed(entries.values())?
        );
        Some(
            Diagnostic::note(note)
                .help("give the kustomization an entry for each, or choose images with [name=...]"),
        )
    }

    /// Whether `place` is in an image that a search has found.
    pub fn covers(place: &Place) -> bool {
        view_at(place).is_some()
    }

    /// What belongs at `place`: the whole image with the tag and the digest of its namesake, or
    /// else that `part` of the namesake.
    pub fn value(
        &mut self,
        place: &Place,
        part: Option<&str>,
        resources: &[Resource<'_>],
    ) -> Result<Option<Node>> {
        // A tag would take the place of the suffix, which goes on applying to the containers' new tag.
        let Some(view) = view_at(place).filter(|it| !it.spelling.has_tag_suffix()) else {
            return Ok(None);
        };
        let offers = view
            .names()
            .find_map(|name| self.offers.get(&full_name(name)).filter(|it| !it.is_empty()));
        let Some((first, others)) = offers.and_then(|all| all.split_first()) else {
            return Ok(None);
        };
        self.taken.extend(others.iter().chain([first]).map(|it| it.view.image.clone()));
        let promoted = |offer: &Offer| match part {
            Some(key) => offer.view.image.part(key),
            None => Some(
                Image { name: view.image.name.clone(), ..offer.view.image.clone() }
                    .to_string()
                    .into(),
            ),
        };
        if let Some(other) = others.iter().find(|other| promoted(other) != promoted(first)) {
            let [a, b] = [first, other]
                .map(|it| message!("{} in {}", it.view.whole(), resources[it.position].file()));
            return Err(Diagnostic::error(message!("its counterparts disagree: {}, and {}", a, b))
                .help("make them agree, or copy from the one file that is right"));
        }
        Ok(promoted(first).map(|text| first.view.whole().derive_string(&text)))
    }
}

impl Offer {
    fn is_entry(&self) -> bool {
        self.view.spelling.overrides().is_some()
    }

    /// Whether entries and patches among `rivals` replace it wherever it is rendered.
    fn is_overridden(&self, rivals: &[Self], layout: &Layout) -> bool {
        let replaces = |rival: &&Self| match rival.is_entry() {
            true if self.is_entry() => {
                rival.position != self.position && is_matched(&rival.view, &self.view.image)
            }
            true => self.is_of_a_container && is_matched(&rival.view, &self.view.image),
            false => self.is_of_a_container && rival.position != self.position,
        };
        let rivals = Vec::from_iter(rivals.iter().filter(replaces));
        // An entry is taken to be for everything if nothing says what it is for.
        let is_for_all = |it: &&Self| {
            it.is_entry()
                && !self.is_entry()
                && !layout.is_included(it.position)
                && layout.includes(it.position).is_none_or(<[_]>::is_empty)
        };
        let positions = Vec::from_iter(rivals.iter().map(|it| it.position));
        rivals.iter().any(|it| it.position == self.position || is_for_all(it))
            || (!positions.is_empty() && layout.is_always_followed(self.position, &positions))
    }
}

fn view_at(place: &Place) -> Option<&ImageView> {
    let view: &dyn Any = &**place.view()?.0;
    view.downcast_ref()
}
