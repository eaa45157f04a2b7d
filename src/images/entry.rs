//! `images: [{name: api, newName: ghcr.io/acme/api, newTag: "1"}]`, as kustomize and Flux have it.

use super::reference::Image;
use super::spot::Spot;
use super::view::{FoundImage, ImageChanges, ImageView, Spelling};
use crate::diagnostic::Result;
use crate::krm::Selectable;
use crate::krm::kustomization::{field, spelling};
use crate::tree::Node;

#[derive(Debug)]
struct EntrySpelling {
    map: Node,
    name: Image,
}

pub(super) fn find(spot: &Spot<'_>) -> Option<FoundImage> {
    let is_of_transformer =
        spot.key(0) == Some("imageTag") && spot.resource.kind() == "ImageTagTransformer";
    let map = Some(spot.node).filter(|_| is_of_transformer || spot.is_element_of("images"))?;
    let is_listed = is_of_transformer
        || spot.key(2) == Some("kustomize")
        || spot.resource.kind() == "Kustomization"
        || spot.resource.is_kustomization();
    let name = value(map, "name")
        .filter(|_| is_listed || field(map, "newName").or(field(map, "newTag")).is_some())?;
    // Even a name that is no image, such as `${REGISTRY}/api`, ties the entry to its containers.
    let read = |text: &str| {
        Image::parse_leniently(text).unwrap_or_else(|| Image {
            name: text.into(),
            tag: None,
            digest: None,
        })
    };
    let (mut image, name) = (read(value(map, "newName").unwrap_or(name)), read(name));
    let [tag, digest] = ["newTag", "digest"].map(|key| value(map, key).map(Into::into));
    if tag.is_some() || digest.is_some() {
        (image.tag, image.digest) = (tag, digest);
    }
    Some(Ok(ImageView::new(image, EntrySpelling { map: map.clone(), name }, spot)))
}

fn value<'n>(map: &'n Node, key: &'n str) -> Option<&'n str> {
    field(map, key)?.text().filter(|text| !text.is_empty())
}

impl Spelling for EntrySpelling {
    /// `name` stays here. The builds have it follow its containers when all rules have run.
    fn write(&self, old: &Image, new: &Image, fields: &mut ImageChanges) -> Result<()> {
        let keeps_name = old.name == new.name && field(&self.map, "newName").is_none();
        let name = Some(&new.name).filter(|_| !keeps_name);
        let is_only_named = (&old.tag, &old.digest) == (&new.tag, &new.digest)
            && (&old.tag, &old.digest) == (&self.name.tag, &self.name.digest);
        let parts =
            [("newName", name), ("newTag", new.tag.as_ref()), ("digest", new.digest.as_ref())];
        for (key, text) in parts.into_iter().take(if is_only_named { 1 } else { 3 }) {
            match (value(&self.map, key), text) {
                (was, Some(text)) if was != Some(text) => {
                    fields.set(fields.holder.child(spelling(&self.map, key)), text)
                }
                (Some(_), None) => fields.remove(fields.holder.child(spelling(&self.map, key))),
                _ => {}
            }
        }
        // kustomize ignores a suffix beside a tag.
        if old.tag != new.tag && self.has_tag_suffix() {
            fields.remove(fields.holder.child(spelling(&self.map, "tagSuffix")));
        }
        Ok(())
    }

    fn has_tag_suffix(&self) -> bool {
        field(&self.map, "tagSuffix").is_some()
    }

    fn overrides(&self) -> Option<&Image> {
        Some(&self.name)
    }
}
