//! `image: ghcr.io/acme/api:1`.

use std::sync::Arc;

use super::beside;
use super::picture::is_picture;
use super::reference::{Image, KEY};
use super::spot::Spot;
use super::view::{FoundImage, ImageChanges, ImageView, Spelling};
use crate::diagnostic::{Diagnostic, Result, Severity, message};
use crate::embedded::decode_base64;
use crate::krm::Selectable;
use crate::text::base64;
use crate::tree::{Node, ScalarType};

#[derive(Debug)]
enum Whole {
    Text,
    Base64,
    /// Flux's ImageRepository names the image whose tags it lists, and can have none.
    NameOnly,
}

pub(super) fn find(spot: &Spot<'_>) -> Option<FoundImage> {
    let key = spot.key(0)?;
    // A volume has its image under `image.reference`.
    if key == KEY || (key == "reference" && spot.key(1) == Some(KEY)) {
        return read(spot);
    }
    let text = spot.node.text().filter(|_| names_one(key))?;
    let is_plainly_one = |view: &Arc<ImageView>| {
        text.contains('/') || view.image.has_version() || view.image.name != text
    };
    in_string(spot, false).filter(is_plainly_one).map(Ok)
}

pub(super) fn names_one(key: &str) -> bool {
    let key = key.strip_suffix("Name").or(key.strip_suffix("_name")).unwrap_or(key);
    key == KEY || key.ends_with("Image") || key.ends_with("_image")
}

/// A string that is known to be meant as an image.
pub(super) fn read(spot: &Spot<'_>) -> Option<FoundImage> {
    let text = spot.node.text().filter(|_| spot.node.kind() == Some(ScalarType::String))?;
    // A chart makes its images of its values, which are edited where they stand.
    let is_something_else =
        text.is_empty() || text.contains("://") || text.starts_with("{{") || is_picture(text);
    let unreadable = || not_a_reference(spot.node).with_severity(Severity::Warning);
    let whole = |view: Arc<ImageView>| match beside::lacks_hub(spot, &view.image) {
        true => Err(Diagnostic::note(
            "this is only the end of a name that starts with a `hub`, and is passed over",
        )
        .help("edit the `hub` or the `tag` by its own path")),
        false => Ok(view),
    };
    in_string(spot, false).map(whole).or_else(|| (!is_something_else).then(|| Err(unreadable())))
}

/// The image that a closed string is the reference to, with the parts that stand beside it.
pub fn in_string(spot: &Spot<'_>, is_base64: bool) -> Option<Arc<ImageView>> {
    if is_base64 {
        let image = Image::parse_leniently(&decode_base64(spot.node).ok()?)?;
        return Some(ImageView::new(image, Whole::Base64, spot));
    }
    let image = Image::parse_leniently(spot.node.text().filter(|it| !is_picture(it))?)?;
    let is_scanned = spot.resource.kind() == "ImageRepository" && spot.steps.len() == 2;
    let spelling = if is_scanned { Whole::NameOnly } else { Whole::Text };
    beside::find(spot, &image).or_else(|| Some(ImageView::new(image, spelling, spot)))
}

pub fn not_a_reference(string: &Node) -> Diagnostic {
    Diagnostic::error(message!("{} is not an image reference", string))
        .help("write the whole `image`, or fill in its variables with an earlier rule")
}

impl Spelling for Whole {
    fn write(&self, _: &Image, new: &Image, fields: &mut ImageChanges) -> Result<()> {
        fields.set_own(&match self {
            Self::Text => new.to_string(),
            Self::Base64 => base64::encode(new.to_string()),
            Self::NameOnly => new.name.to_string(),
        });
        Ok(())
    }
}
