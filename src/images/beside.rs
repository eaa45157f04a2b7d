//! `{image: acme/api, tag: "1"}`.

use std::sync::Arc;

use ecow::eco_format;

use super::reference::{Image, KEY, TAG_KEYS, is_name, is_registry, split};
use super::split::{Split, value};
use super::spot::Spot;
use super::view::ImageView;
use crate::path::Place;
use crate::tree::Node;

/// The keys that may hold the start of the name, in the order of their pieces.
const STARTS: [&str; 5] = ["registry", "imageRegistry", "hub", "repository", "imageRepository"];

/// Whether the bare word at `spot` follows a `hub` that stands elsewhere, as in Istio's charts.
pub(super) fn lacks_hub(spot: &Spot<'_>, image: &Image) -> bool {
    let has_hub = |map: &Node| map.get("hub").is_some_and(Node::is_scalar);
    let has_global_hub = |map: &Node| map.get("global").is_some_and(has_hub);
    let is_in_list = || spot.steps.iter().any(|it| it.key().is_none() && !it.is_document());
    !image.name.contains('/')
        && spot.node.text() == Some(&image.name)
        && (spot.parent().is_some_and(has_hub)
            || (!is_in_list()
                && Place::at(spot.steps)
                    .nodes(spot.root)
                    .any(|it| has_hub(it) || has_global_hub(it))))
}

/// `own` is what the string at `spot` gives alone.
pub(super) fn find(spot: &Spot<'_>, own: &Image) -> Option<Arc<ImageView>> {
    let (key, map) = (spot.key(0)?, spot.parent()?);
    let is_plain = matches!(key, KEY | "imageName");
    let starts_name = |key: &&str| value(map, key).is_some_and(|it| is_registry(it) || is_name(it));
    let before = STARTS.into_iter().filter(|_| is_plain && split(&own.name).0.is_none());
    let name_keys: Vec<_> = before.filter(starts_name).chain([key]).map(Into::into).collect();
    let shared = TAG_KEYS.into_iter().filter(|_| is_plain).map(Into::into);
    let stem = key.strip_suffix("Name").or(key.strip_suffix("_name")).unwrap_or(key);
    let endings = ["Tag", "_tag", "Version", "_version"];
    let mut tag_keys = shared.chain(endings.map(|ending| eco_format!("{stem}{ending}")));
    let tag_key =
        tag_keys.find(|key| !own.has_version() && map.get(key).is_some_and(Node::is_scalar));
    if tag_key.is_none() && name_keys.len() == 1 {
        return None;
    }
    Split { map: map.clone(), is_around: true, name_keys, tag_key }.into_view(spot)
}
