//! Finds the tag and the digest that the sources give an image, by its name.

use std::any::Any;
use std::sync::Arc;

use ecow::EcoString;
use foldhash::HashMap;

use super::flow::{is_matched, is_of_a_container};
use super::reference::{Image, full_name};
use super::search;
use super::view::ImageView;
use crate::diagnostic::{Diagnostic, Result, message};
use crate::krm::Resource;
use crate::krm::kustomization::{Layout, is_in_patch};
use crate::path::{Place, View};
use crate::tree::Node;

/// The images of the read-only resources, by their full names.
pub struct Promotions(HashMap<EcoString, Vec<Offer>>);

#[derive(Clone)]
struct Offer {
    position: usize,
    view: Arc<ImageView>,
    is_in_patch: bool,
    is_of_a_container: bool,
}

impl Promotions {
    pub fn of(resources: &[Resource<'_>], layout: &Layout) -> Self {
        let mut all: HashMap<_, Vec<_>> = HashMap::default();
        for (position, resource) in resources.iter().enumerate().filter(|(_, it)| it.is_read_only) {
            for (place, view) in search::all(resource, &resource.root) {
                let is_of_a_container = is_of_a_container(&place.steps)
                    && (resource.is_patch || !resource.kind().is_empty());
                let offer = Offer {
                    position,
                    is_in_patch: is_in_patch(resource, &place.steps),
                    is_of_a_container,
                    view,
                };
                for name in offer.view.names().filter(|_| offer.view.image.has_version()) {
                    all.entry(full_name(name)).or_default().push(offer.clone());
                }
            }
        }
        for offers in all.values_mut() {
            let rivals =
                Vec::from_iter(offers.iter().filter(|it| it.is_entry() || it.is_in_patch).cloned());
            offers.retain(|offer| !rivals.iter().any(|rival| rival.overrides(offer, layout)));
            offers.dedup_by(|a, b| a.view.image == b.view.image);
        }
        Self(all)
    }

    /// Whether `place` is in an image that a search has found.
    pub fn covers(place: &Place) -> bool {
        view_at(place).is_some()
    }

    /// What belongs at `place`: the whole image with the tag and the digest of its namesake, or
    /// else that `part` of the namesake.
    pub fn value(
        &self,
        place: &Place,
        part: Option<&str>,
        resources: &[Resource<'_>],
    ) -> Result<Option<Node>> {
        let Some(view) = view_at(place) else { return Ok(None) };
        let offers =
            view.names().find_map(|name| self.0.get(&full_name(name)).filter(|it| !it.is_empty()));
        let Some((first, others)) = offers.and_then(|all| all.split_first()) else {
            return Ok(None);
        };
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

    fn overrides(&self, other: &Self, layout: &Layout) -> bool {
        let is_above = || layout.is_applied_after(self.position, other.position);
        match (self.is_entry(), other.is_entry()) {
            (true, true) => self.position != other.position && is_above(),
            (true, false) => other.is_of_a_container && is_matched(&self.view, &other.view.image),
            (false, true) => false,
            (false, false) => {
                other.is_of_a_container && self.position != other.position && is_above()
            }
        }
    }
}

fn view_at(place: &Place) -> Option<&ImageView> {
    let view: &dyn Any = &**place.view()?.0;
    view.downcast_ref()
}
