//! Finds the tag and the digest that the sources give an image, by its name.

use std::any::Any;
use std::sync::Arc;

use ecow::{EcoString, eco_format};
use foldhash::HashMap;

use super::reference::{Image, full_name, is_digest, is_tag};
use super::search;
use super::view::ImageView;
use crate::diagnostic::{Diagnostic, Result, message};
use crate::krm::{Resource, Selectable};
use crate::path::{Place, Step, View};
use crate::tree::Node;

/// The images of the sources, by their full names and by where they stand.
pub struct Promotions(HashMap<(EcoString, Whereabouts), Vec<Offer>>);

/// The path of a build below its argument, and the resource with its container. Either may be left open.
type Whereabouts = (Option<EcoString>, Option<[EcoString; 3]>);

struct Offer {
    position: usize,
    place: Place,
    view: Arc<ImageView>,
}

/// Those of the image at `steps`, the most telling first.
fn whereabouts(resource: &Resource<'_>, steps: &[Step]) -> [Whereabouts; 6] {
    let (id, holder) = (resource.current(), Place::at(&steps[..steps.len().saturating_sub(1)]));
    let keys = || Vec::from_iter(steps.iter().filter_map(Step::key)).join(".").into();
    let container = holder
        .get(&resource.root)
        .and_then(|it| it.text_of("name"))
        .map_or_else(keys, EcoString::from);
    let path = resource.provenance.and_then(|it| it.path_below()).map(EcoString::from);
    // Two instances of one base differ by their namespaces or their prefixes.
    let built = resource.other_names().last().unwrap_or(id);
    let [exact, own] = [eco_format!("{}/{}", built.namespace, built.name), id.name.into()]
        .map(|name| Some([id.kind.into(), name, container.clone()]));
    [
        (path.clone(), exact.clone()),
        (path.clone(), own.clone()),
        (path, None),
        (None, exact),
        (None, own),
        (None, None),
    ]
}

impl Promotions {
    pub fn of(resources: &[Resource<'_>]) -> Self {
        let mut all: HashMap<_, Vec<Offer>> = HashMap::default();
        for (position, resource) in
            resources.iter().enumerate().filter(|(_, it)| it.is_read_only && !it.is_in_builds)
        {
            for (place, view) in search::all(resource, &resource.root) {
                let Image { tag, digest, .. } = &view.image;
                let counts = view.image.has_version()
                    && tag.as_deref().is_none_or(is_tag)
                    && digest.as_deref().is_none_or(is_digest);
                for name in view.names().filter(|_| counts) {
                    for whereabouts in whereabouts(resource, &place.steps) {
                        let offers = all.entry((full_name(name), whereabouts)).or_default();
                        // One that differs in each part is enough to tell that they disagree.
                        let is_news = |part| {
                            offers.iter().all(|it| {
                                it.view.image.part(part) == offers[0].view.image.part(part)
                                    && it.view.image.part(part) != view.image.part(part)
                            })
                        };
                        if ["name", "tag", "digest"].into_iter().any(is_news) {
                            offers.push(Offer {
                                position,
                                place: place.clone(),
                                view: Arc::clone(&view),
                            });
                        }
                    }
                }
            }
        }
        Self(all)
    }

    /// Whether `place` is in an image that a search has found.
    pub fn covers(place: &Place) -> bool {
        view_at(place).is_some()
    }

    /// What belongs at `place` of `resource`: the whole image with the tag and the digest of its namesake, or else
    /// that `part` of the namesake.
    pub fn value(
        &self,
        resource: &Resource<'_>,
        place: &Place,
        part: Option<&str>,
        resources: &[Resource<'_>],
    ) -> Result<Option<Node>> {
        // A tag would take the place of the suffix, which goes on applying to the containers' new tag.
        let Some(view) = view_at(place).filter(|it| !it.spelling.has_tag_suffix()) else {
            return Ok(None);
        };
        let holder = &place.steps[..place.view().map_or(0, |it| it.1)];
        let mut keys = whereabouts(resource, holder)
            .into_iter()
            .flat_map(|at| view.names().map(move |it| (full_name(it), at.clone())));
        let Some((first, others)) = keys.find_map(|key| self.0.get(&key)?.split_first()) else {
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
            let [a, b] = [first, other].map(|it| {
                message!("{} in {}", it.view.whole(), resources[it.position].file_of(&it.place))
            });
            return Err(Diagnostic::error(message!("its counterparts disagree: {}, and {}", a, b))
                .help("make them agree, or copy from the one file or overlay that is right"));
        }
        Ok(promoted(first).map(|text| first.view.whole().derive_string(&text)))
    }
}

fn view_at(place: &Place) -> Option<&ImageView> {
    let view: &dyn Any = &**place.view()?.0;
    view.downcast_ref()
}
