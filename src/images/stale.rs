//! Applies the rule for stale digests to changes that write a tag by its own key.

use ecow::EcoString;

use super::digests::{Digests, NewTag, bare};
use super::map;
use super::reference::{DIGEST_KEYS, full_digest, has_digest_form, is_digest};
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::{Resource, Selectable};
use crate::path::{Change, Op, Place};
use crate::tree::Node;

impl Digests {
    /// What has to change along with `changes`, where those write a tag by its own key.
    pub fn stale(&self, root: &Node, changes: &[Change]) -> Result<Vec<Change>> {
        let written =
            || changes.iter().filter_map(|it| Some((it, it.place.last_key()?, it.node()?.text()?)));
        for (Change { place, .. }, key, text) in written() {
            let is_of_image = || {
                let holder = Place::at(place.parent());
                holder.get(root).is_some_and(|map| map::holds_a_tag(holder.last_key(), map))
            };
            if key == "digest" && has_digest_form(text) && !is_digest(text) && is_of_image() {
                return Err(Diagnostic::error("this is not a valid digest")
                    .help("a digest is `sha256:` and 64 lower-case hexadecimal digits"));
            }
            // A string that is rewritten for its name still has the digest of the old image.
            let is_new = |digest| {
                !place.get(root).and_then(Node::text).is_some_and(|it| it.ends_with(digest))
            };
            match text.split_once('@') {
                Some((_, digest)) if key == "image" && is_new(digest) => self.add(digest),
                _ if DIGEST_KEYS.contains(&key) => self.add(text),
                _ => {}
            }
        }
        let mut stale = Vec::new();
        for (change, key, text) in written().filter(|(it, ..)| map::is_tag_at(root, &it.place)) {
            if text.contains(['\n', '\r']) {
                return Err(Diagnostic::error("a tag cannot have a line break").help(
                    "give one tag; a source's `transforms: [trim]` drops a line break at its end",
                ));
            }
            let holder = Place::at(change.place.parent());
            let Some(map) = holder.get(root) else { continue };
            let old = map.text_of(key).unwrap_or_default();
            let tag = NewTag { old, new: text, keeps_text: change.keeps_text };
            // A digest after the old tag goes with that, and only has to be logged.
            if let Some((old, digest)) = old.split_once('@') {
                self.drops(digest, &NewTag { old, ..tag });
            }
            for digest_key in DIGEST_KEYS {
                let place = holder.child(digest_key);
                let is_replaced = || changes.iter().any(|it| it.place.steps == place.steps);
                if map.text_of(digest_key).is_some_and(|it| !is_replaced() && self.drops(it, &tag))
                {
                    let op = if key == "newTag" { Op::Remove } else { Op::Set(Node::string("")) };
                    stale.push(Change::new(place, op));
                }
            }
        }
        Ok(stale)
    }

    /// Logs the images that `changes` to the resource at `position` unpin, or pin again.
    pub fn follow(&self, position: usize, resource: &Resource<'_>, changes: &[Change]) {
        let digest_in = |node: Option<&Node>| {
            let digest = node?.text()?.rsplit('@').next()?;
            is_digest(&full_digest(digest)).then(|| EcoString::from(bare(digest)))
        };
        let image_of = |Change { place, .. }: &Change| {
            let is_part = place.last_key().is_some_and(|key| DIGEST_KEYS.contains(&key))
                || map::is_tag_at(&resource.root, place);
            (position, if is_part { place.parent() } else { &place.steps }.to_vec())
        };
        self.with(|log| {
            if log.stale.is_empty() || resource.is_template {
                return;
            }
            for it in changes {
                if digest_in(it.place.get(&resource.root)).is_some_and(|it| log.stale.contains(&it))
                {
                    let holder = resource.provenance.map_or(resource.file(), |it| it.build());
                    log.unpinned.insert(image_of(it), holder.to_owned());
                }
            }
            for it in changes.iter().filter(|it| digest_in(it.node()).is_some()) {
                log.unpinned.remove(&image_of(it));
            }
        });
    }
}
