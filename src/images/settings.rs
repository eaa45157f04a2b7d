//! Settings that override a part of a chart's images, and that are no image themselves.

use super::reference::PARTS;
use super::spot::Spot;
use super::view::FoundImage;
use crate::diagnostic::Diagnostic;
use crate::krm::Selectable;

pub(super) fn find(spot: &Spot<'_>) -> Option<FoundImage> {
    spot.node.text().filter(|text| !text.is_empty())?;
    let names_a_part =
        |path: &str| path.rsplit_once("image.").is_some_and(|(_, part)| PARTS.contains(&part));
    let overrides = match spot.key(0)? {
        // At the top of values whose images have a registry, it is part of what those build.
        "imageRegistry" => {
            spot.key(1) == Some("global")
                && (spot.steps.len() > 2
                    || !spot
                        .root
                        .holds(&|it| it.get("registry").and(it.get("repository")).is_some()))
        }
        "hub" => spot.key(1) == Some("global"),
        // Argo CD gives its `helm.parameters` to Helm after the values.
        "value" => {
            spot.key(2) == Some("parameters")
                && spot.resource.kind() != "Application"
                && spot.parent()?.text_of("name").is_some_and(names_a_part)
        }
        _ => false,
    };
    let note = || {
        Diagnostic::note("this overrides a part of a chart's images, and is passed over")
            .help("edit it by its own path")
    };
    overrides.then(|| Err(note()))
}
