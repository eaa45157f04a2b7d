//! `{op: replace, path: /spec/containers/0/image, value: ghcr.io/acme/api:1}`.

use super::spot::Spot;
use super::string;
use super::view::FoundImage;

pub(super) fn find(spot: &Spot<'_>) -> Option<FoundImage> {
    sets_an_image(spot).then(|| string::read(spot))?
}

pub(super) fn sets_an_image(spot: &Spot<'_>) -> bool {
    let operation = spot.key(0).filter(|key| *key == "value").and_then(|_| spot.parent());
    let path = operation.filter(|it| it.get("op").is_some()).and_then(|it| it.text_of("path"));
    path.is_some_and(|it| it.ends_with("/image"))
}
