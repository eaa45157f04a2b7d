//! `{image: acme/api, tag: "1"}`.

use std::sync::Arc;

use ecow::eco_format;

use super::reference::{Image, KEY, is_name, is_registry, split};
use super::split::{Split, value};
use super::spot::Spot;
use super::view::ImageView;
use crate::tree::Node;

/// `own` is what the string at `spot` gives alone.
pub(super) fn find(spot: &Spot<'_>, own: &Image) -> Option<Arc<ImageView>> {
    let (key, map) = (spot.key(0)?, spot.parent()?);
    let is_plain = key == KEY;
    let starts_name = |key: &&str| value(map, key).is_some_and(|it| is_registry(it) || is_name(it));
    let before =
        ["registry", "repository"].into_iter().filter(|_| is_plain && split(&own.name).0.is_none());
    let name_keys: Vec<_> = before.filter(starts_name).chain([key]).map(Into::into).collect();
    let shared = [("tag", is_plain), ("version", name_keys.len() > 1)];
    let shared = shared.into_iter().filter(|(_, applies)| *applies).map(|(key, _)| key.into());
    let mut tag_keys = shared.chain(["Tag", "_tag"].map(|ending| eco_format!("{key}{ending}")));
    let tag_key =
        tag_keys.find(|key| !own.has_version() && map.get(key).is_some_and(Node::is_scalar));
    if tag_key.is_none() && name_keys.len() == 1 {
        return None;
    }
    Split { map: map.clone(), is_around: true, name_keys, tag_key }.into_view(spot)
}
