//! `{registry: ghcr.io, repository: acme/api, tag: "1", digest: ""}`.

use super::json_patch;
use super::picture::is_picture;
use super::reference::{DIGEST_KEYS, Image, KEY, PARTS, TAG_KEYS, is_registry};
use super::split::{Split, value};
use super::spot::Spot;
use super::view::FoundImage;
use crate::diagnostic::Diagnostic;
use crate::path::Place;
use crate::text::ends_in_any_case;
use crate::tree::Node;

pub(super) fn find(spot: &Spot<'_>) -> Option<FoundImage> {
    let map = spot.node;
    let is_under_image = map
        .as_map()
        .and(spot.key(0))
        .is_some_and(|key| names_an_image(key) || json_patch::sets_an_image(spot));
    let keys: &[&str] = match is_under_image {
        true => &["repository", "repo", "name"],
        false => map.get("tag").or(map.get("imageTag")).map(|_| &["repository"])?,
    };
    // Beside an `image` of its own, `repository` is only the start of the name.
    if own_name(map).is_some() {
        return None;
    }
    let Some((key, name)) = keys.iter().find_map(|key| Some((*key, value(map, key)?))) else {
        let has_part = ["registry", "tag", "digest"].iter().any(|key| value(map, key).is_some());
        let note = Diagnostic::note(
            "this part of an image has no `repository` to know it by, and is passed over",
        );
        return (is_under_image && has_part)
            .then(|| Err(note.help("edit it by its own path, such as image.tag")));
    };
    if is_picture(name) {
        return None;
    }
    // `{repository: ghcr.io/acme, name: api}` has only the owner in its repository.
    let (host, owner) = name.split_once('/').unwrap_or((name, ""));
    let is_only_start =
        is_registry(host) && !owner.contains(['/', ':']) && value(map, "name") != Some(owner);
    let last = (is_under_image && is_only_start && key != "name").then_some("name");
    let name_keys =
        ["registry", "hub", key].into_iter().chain(last).filter(|key| value(map, key).is_some());
    let has_own_tag = map.get("tag").is_none()
        && name.rsplit('/').next().is_some_and(|it| it.contains([':', '@']));
    let tag_key = (!has_own_tag).then(|| tag_key(map).into());
    let split = Split {
        map: map.clone(),
        is_around: false,
        name_keys: name_keys.map(Into::into).collect(),
        tag_key,
    };
    let unreadable = || {
        Diagnostic::warning("the parts of this image do not make a name")
            .help("fill in its variables with an earlier rule, or edit it by its own keys")
    };
    split
        .into_view(spot)
        .map(Ok)
        .or_else(|| (is_under_image && !name.contains("://")).then(|| Err(unreadable())))
}

/// A warning, if a search for a part of an image string finds the map at `spot` without that `key`.
pub fn passed_over(spot: &Spot<'_>, key: &str) -> Option<Diagnostic> {
    let is_in_name = spot.key(0) == Some(KEY) && PARTS[..3].contains(&key);
    is_in_name.then(|| find(spot)?.ok())??;
    let warning =
        Diagnostic::warning(format!("this image is a map without `{key}`, and is passed over"));
    Some(warning.help(format!("write @images.*.{key} to reach every spelling")))
}

/// A note, if a chart may make the image of this `name` from the map at `spot` and a last piece.
pub fn starts(spot: &Spot<'_>, name: &str) -> Option<Diagnostic> {
    let view = find(spot)?.ok()?;
    name.strip_prefix(view.image.name.as_str())?.strip_prefix('/')?;
    let note = Diagnostic::note("this is only the start of the name, and is passed over");
    Some(note.help("if a template adds the rest, edit it by its own path"))
}

/// Whether the field at `place` is an image, or a part of one.
pub fn is_part(root: &Node, place: &Place) -> bool {
    let holder = Place::at(place.parent());
    match place.last_key().unwrap_or_default() {
        "name" | "repo" => holder.last_key().is_some_and(names_an_image),
        "newName" | "imageName" | "imageTag" => true,
        _ if is_tag_at(root, place) => true,
        key if key == "hub" || PARTS.contains(&key) || DIGEST_KEYS.contains(&key) => {
            holder.get(root).is_some_and(|map| holds_a_tag(holder.last_key(), map))
        }
        key => names_an_image(key),
    }
}

/// Whether the `tag` of this map, which stands under `key`, is that of an image.
pub(super) fn holds_a_tag(key: Option<&str>, map: &Node) -> bool {
    key.is_some_and(names_an_image) || value(map, "repository").or(own_name(map)).is_some()
}

/// Whether the field at `place` is the tag of an image, which need not have a name.
pub(super) fn is_tag_at(root: &Node, place: &Place) -> bool {
    let Some(key) = place.last_key().filter(|key| TAG_KEYS.contains(key) || *key == "newTag")
    else {
        return false;
    };
    let holder = Place::at(place.parent());
    let lacks_tag = |name: &str| Image::parse(name).is_some_and(|it| !it.has_version());
    holder.get(root).is_some_and(|map| match key {
        "newTag" => true,
        // Beside a `repository` alone, it may be the version of a chart.
        "version" => {
            tag_key(map) == key
                && (holder.last_key().is_some_and(names_an_image)
                    || own_name(map).is_some_and(lacks_tag))
        }
        _ => holds_a_tag(holder.last_key(), map),
    })
}

/// The key that holds the tag of this map, or is to.
fn tag_key(map: &Node) -> &'static str {
    TAG_KEYS.into_iter().find(|key| map.get(key).is_some_and(Node::is_scalar)).unwrap_or("tag")
}

fn own_name(map: &Node) -> Option<&str> {
    value(map, KEY).or(value(map, "imageName"))
}

fn names_an_image(key: &str) -> bool {
    ends_in_any_case(key, KEY)
}
