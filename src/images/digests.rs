//! Keeps a digest from pinning the old image once its tag has changed.

use std::sync::{Arc, Mutex};

use ecow::EcoString;
use foldhash::HashSet;

use super::map;
use super::reference::{DIGEST_KEYS, full_digest, has_digest_form, is_digest};
use crate::diagnostic::{Diagnostic, Result};
use crate::path::{Change, Op, Place};
use crate::tree::Node;

/// The digests that a run has written. They are meant for its new tags, and so are not stale.
#[derive(Clone, Debug, Default)]
pub struct Digests(Arc<Mutex<HashSet<EcoString>>>);

impl Digests {
    pub(super) fn add(&self, digest: &str) {
        self.0.lock().map(|mut all| all.insert(bare(digest).into())).ok();
    }

    pub(super) fn has(&self, digest: &str) -> bool {
        self.0.lock().is_ok_and(|all| all.contains(bare(digest)))
    }

    /// What has to change along with `changes`, where those write a tag by its own key.
    pub fn stale(&self, root: &Node, changes: &[Change]) -> Result<Vec<Change>> {
        let written = || {
            changes
                .iter()
                .filter_map(|it| Some((&it.place, it.place.last_key()?, it.node()?.text()?)))
        };
        for (place, key, text) in written() {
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
        for (place, key, tag) in
            written().filter(|(_, key, _)| matches!(*key, "tag" | "imageTag" | "newTag"))
        {
            let holder = Place::at(place.parent());
            let map = holder
                .get(root)
                .filter(|map| key == "newTag" || map::holds_a_tag(holder.last_key(), map));
            let Some(map) = map else { continue };
            if tag.contains(['\n', '\r']) {
                return Err(Diagnostic::error("a tag cannot have a line break").help(
                    "give one tag; a source's `transforms: [trim]` drops a line break at its end",
                ));
            }
            let old = map.text_of(key).unwrap_or_default();
            for digest_key in DIGEST_KEYS
                .into_iter()
                .filter(|_| old != tag && !tag.is_empty() && !old.contains('$'))
            {
                let digest = map.text_of(digest_key).filter(|it| !self.has(it));
                let is_replaced = |it: &Change| it.place.steps == holder.child(digest_key).steps;
                if digest.is_some_and(|it| is_digest(&full_digest(it)))
                    && !changes.iter().any(is_replaced)
                {
                    let op = if key == "newTag" { Op::Remove } else { Op::Set(Node::string("")) };
                    stale.push(Change::new(holder.child(digest_key), op));
                }
            }
        }
        Ok(stale)
    }
}

fn bare(digest: &str) -> &str {
    digest.rsplit(':').next().unwrap_or(digest)
}
