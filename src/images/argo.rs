//! `kustomize: {images: [api=ghcr.io/acme/api:1]}`, as Argo CD has it.

use super::reference::Image;
use super::spot::Spot;
use super::string::not_a_reference;
use super::view::{FoundImage, ImageChanges, ImageView, Spelling};
use crate::diagnostic::{Result, Severity};

#[derive(Debug)]
struct Override {
    name: Image,
    /// Whether the name is written, before a `=`.
    has_name: bool,
}

pub(super) fn find(spot: &Spot<'_>) -> Option<FoundImage> {
    let is_listed = spot.is_element_of("images") && spot.key(2) == Some("kustomize");
    let text = spot.node.text().filter(|text| is_listed && !text.starts_with("{{"))?;
    let (name, reference) = text.split_once('=').map_or((None, text), |(a, b)| (Some(a), b));
    let Some(image) = Image::parse_leniently(reference) else {
        return Some(Err(not_a_reference(spot.node).with_severity(Severity::Warning)));
    };
    let bare = Image { name: name.unwrap_or(&image.name).into(), tag: None, digest: None };
    let spelling =
        Override { has_name: name.is_some(), name: name.and_then(Image::parse).unwrap_or(bare) };
    Some(Ok(ImageView::new(image, spelling, spot)))
}

impl Spelling for Override {
    fn write(&self, _: &Image, new: &Image, fields: &mut ImageChanges) -> Result<()> {
        fields.set_own(&if self.has_name {
            format!("{}={new}", self.name)
        } else {
            spelled(&self.name, new)
        });
        Ok(())
    }

    fn overrides(&self) -> Option<&Image> {
        Some(&self.name)
    }
}

fn spelled(name: &Image, image: &Image) -> String {
    if name.name == image.name && !name.has_version() {
        image.to_string()
    } else {
        format!("{name}={image}")
    }
}
