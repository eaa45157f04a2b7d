//! Keeps a digest from pinning the old image once its tag has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use ecow::EcoString;
use foldhash::HashSet;

use super::map;
use super::reference::{DIGEST_KEYS, full_digest, has_digest_form, is_digest, is_tag};
use crate::diagnostic::{Diagnostic, Result, listed, message};
use crate::krm::{Resource, STDIN};
use crate::path::{Change, Op, Place, Step};
use crate::tree::Node;

/// What a run has done to digests.
#[derive(Clone, Debug, Default)]
pub struct Digests(Arc<Mutex<Log>>);

#[derive(Debug, Default)]
struct Log {
    /// These are meant for the run's new tags, and so are not stale.
    written: HashSet<EcoString>,
    stale: HashSet<EcoString>,
    /// The file of each image that has lost a stale digest and got no other, by its resource and place.
    unpinned: BTreeMap<(usize, Vec<Step>), String>,
}

/// A tag that is written.
pub(super) struct NewTag<'t> {
    pub old: &'t str,
    pub new: &'t str,
    /// The new text is the old one, edited in part.
    pub keeps_text: bool,
}

impl Digests {
    fn with<T: Default>(&self, job: impl FnOnce(&mut Log) -> T) -> T {
        self.0.lock().map(|mut log| job(&mut log)).unwrap_or_default()
    }

    pub(super) fn add(&self, digest: &str) {
        self.with(|log| log.written.insert(bare(digest).into()));
    }

    /// Whether `digest` has to go, because it would pin the old image beside `tag`. To fill in a
    /// variable only spells out the tag that was meant all along.
    pub(super) fn drops(&self, digest: &str, tag: &NewTag<'_>) -> bool {
        let fills_in = tag.keeps_text && !tag.old.is_empty() && !is_tag(tag.old);
        let is_other = !tag.new.is_empty() && tag.new != tag.old && !fills_in;
        is_other
            && is_digest(&full_digest(digest))
            && self.with(|log| {
                let is_stale = !log.written.contains(bare(digest));
                log.stale.extend(is_stale.then(|| bare(digest).into()));
                is_stale
            })
    }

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
                    log.unpinned.insert(image_of(it), resource.file().to_owned());
                }
            }
            for it in changes.iter().filter(|it| digest_in(it.node()).is_some()) {
                log.unpinned.remove(&image_of(it));
            }
        });
    }

    /// One note for all the images that the run has unpinned.
    pub fn note(&self) -> Option<Diagnostic> {
        let files = self.with(|log| Vec::from_iter(log.unpinned.values().cloned()));
        let images = match files.len() {
            0 => return None,
            1 => "an image".to_owned(),
            count => format!("{count} images"),
        };
        let files = listed(BTreeSet::from_iter(files.iter().filter(|it| *it != STDIN)));
        let place = files.map(|files| message!(" in {}", files)).unwrap_or_default();
        let note = message!("a new tag has dropped the digest of {}{}", images, place);
        Some(Diagnostic::note(note).help(
            "to keep an image pinned, give its tag as TAG@DIGEST; to unpin it, delete its digest first",
        ))
    }
}

fn bare(digest: &str) -> &str {
    digest.rsplit(':').next().unwrap_or(digest)
}
