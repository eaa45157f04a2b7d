//! An image whose parts stand under several keys of one map, as charts have them.

use std::sync::Arc;

use ecow::{EcoString, eco_format};

use super::reference::{self, DIGEST_KEYS, DOCKER_HUB, Image, full_digest};
use super::spot::Spot;
use super::view::{ImageChanges, ImageView, Spelling};
use crate::diagnostic::{Diagnostic, Result};
use crate::path::Place;
use crate::tree::Node;

#[derive(Debug)]
pub struct Split {
    pub map: Node,
    /// The map is the parent of the node that holds the view.
    pub is_around: bool,
    /// The keys whose values, with slashes between them, are the name. There is at least one.
    pub name_keys: Vec<EcoString>,
    /// Without one, the tag follows the name.
    pub tag_key: Option<EcoString>,
}

impl Split {
    pub fn into_view(self, spot: &Spot<'_>) -> Option<Arc<ImageView>> {
        let mut image = Image::parse_leniently(&self.name_pieces().join("/"))?;
        if self.tag_key.is_some() {
            if image.has_version() {
                return None;
            }
            let (tag, digest) = self.tag_and_digest();
            (image.tag, image.digest) = (tag.map(Into::into), digest.map(Into::into));
        }
        let digest = self.digest_key().and_then(|key| value(&self.map, key));
        image.digest = digest.map(full_digest).or(image.digest);
        Some(ImageView::new(image, self, spot))
    }

    fn name_pieces(&self) -> Vec<&str> {
        self.name_keys.iter().filter_map(|key| value(&self.map, key)).collect()
    }

    fn digest_key(&self) -> Option<&'static str> {
        let with_value = DIGEST_KEYS.into_iter().find(|key| value(&self.map, key).is_some());
        with_value
            .or(DIGEST_KEYS.into_iter().find(|key| self.map.get(key).is_some_and(Node::is_scalar)))
    }

    /// The two halves of `tag: v1@sha256:...`.
    fn tag_and_digest(&self) -> (Option<&str>, Option<&str>) {
        let text = self.tag_key.as_ref().and_then(|key| value(&self.map, key)).unwrap_or_default();
        let (tag, digest) = text.split_once('@').map_or((text, None), |(a, b)| (a, Some(b)));
        (Some(tag).filter(|tag| !tag.is_empty()), digest)
    }

    /// Shares `name` out among the keys, so that as few of them change as may.
    fn shared_out(&self, name: &str) -> Vec<String> {
        let (old, mut pieces, mut rest) = (self.name_pieces(), Vec::new(), name);
        for at in 1..old.len() {
            let tail = old[at..].join("/");
            let same_head = rest.strip_prefix(old[at - 1]).and_then(|it| it.strip_prefix('/'));
            let head_of_same_tail = rest.strip_suffix(&tail).and_then(|it| it.strip_suffix('/'));
            let (head, after) = match (same_head, head_of_same_tail, reference::split(rest)) {
                (Some(after), ..) => (old[at - 1], after),
                (_, Some(head), (registry, _))
                    if registry.is_none()
                        || self.name_keys[at - 1] != "registry"
                        || !head.ends_with("/library") =>
                {
                    (head, &rest[head.len() + 1..])
                }
                (.., (Some(registry), path)) => (registry, path),
                _ if at == 1 => (DOCKER_HUB, rest),
                _ => rest.split_once('/').unwrap_or(("library", rest)),
            };
            pieces.push(head.to_owned());
            rest = after;
        }
        pieces.push(rest.to_owned());
        pieces
    }
}

impl Spelling for Split {
    fn write(&self, old: &Image, new: &Image, fields: &mut ImageChanges) -> Result<()> {
        let map =
            if self.is_around { Place::at(fields.holder.parent()) } else { fields.holder.clone() };
        let mut texts: Vec<(&str, String)> =
            self.name_keys.iter().map(EcoString::as_str).zip(self.shared_out(&new.name)).collect();
        let has_own_key = self.digest_key().is_some_and(|key| value(&self.map, key).is_some());
        let stays_in_tag = (old.digest == new.digest || !has_own_key)
            && new.tag.is_some()
            && self.tag_and_digest().1.is_some();
        let digest_key = self.digest_key().filter(|_| !stays_in_tag);
        let in_tag = new.digest.as_ref().filter(|_| digest_key.is_none());
        if let Some(key) =
            digest_key.filter(|key| value(&self.map, key).map(full_digest) != new.digest)
        {
            let digest = new.digest.as_deref().unwrap_or_default();
            // For an empty key, `chart` chooses the form.
            let is_bare = value(&self.map, key).is_some_and(|it| !it.contains(':'));
            texts.push((
                key,
                digest.strip_prefix("sha256:").filter(|_| is_bare).unwrap_or(digest).into(),
            ));
        }
        let pinned = in_tag.map(|digest| eco_format!("@{digest}")).unwrap_or_default();
        match (&self.tag_key, &new.tag, texts.get_mut(self.name_keys.len() - 1)) {
            (Some(_), None, _) if in_tag.is_some() => {
                return Err(Diagnostic::error(
                    "the image would have a digest but no tag to put it after, and this map has no key for one",
                )
                .help("give it a tag too, or add an empty `digest` key if the chart reads one"));
            }
            (Some(key), tag, _) => {
                texts.push((key, format!("{}{pinned}", tag.as_deref().unwrap_or_default())))
            }
            (None, Some(tag), Some((_, name))) => *name += &format!(":{tag}{pinned}"),
            (None, _, name) => name.into_iter().for_each(|(_, name)| *name += &pinned),
        }
        for (key, text) in texts {
            if self.map.text_of(key).unwrap_or_default() != text {
                fields.set(map.child(key), &text);
            }
        }
        Ok(())
    }
}

/// An empty or null part is missing.
pub fn value<'n>(map: &'n Node, key: &str) -> Option<&'n str> {
    map.text_of(key).filter(|text| !text.is_empty())
}
