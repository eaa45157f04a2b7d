//! `{op: replace, path: /spec/containers/0/image, value: ghcr.io/acme/api:1}`.

use super::spot::{Found, Spot};
use super::string;

pub(super) fn find(spot: &Spot<'_>) -> Option<Found> {
    let operation = spot.key(0).filter(|key| *key == "value").and_then(|_| spot.parent())?;
    operation
        .text_of("path")
        .filter(|path| path.ends_with("/image") && operation.get("op").is_some())?;
    string::read(spot)
}
