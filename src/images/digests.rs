//! Keeps a digest from pinning the old image once its tag has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use ecow::EcoString;
use foldhash::HashSet;

use super::reference::{full_digest, is_digest, is_tag};
use crate::diagnostic::{Diagnostic, listed, message};
use crate::krm::STDIN;
use crate::path::Step;

/// What a run has done to digests.
#[derive(Clone, Debug, Default)]
pub struct Digests(Arc<Mutex<Log>>);

#[derive(Debug, Default)]
pub(super) struct Log {
    /// These are meant for the run's new tags, and so are not stale.
    written: HashSet<EcoString>,
    pub stale: HashSet<EcoString>,
    /// The file or build of each image that has lost a stale digest and got no other, by its resource and place.
    pub unpinned: BTreeMap<(usize, Vec<Step>), String>,
}

/// A tag that is written.
pub(super) struct NewTag<'t> {
    pub old: &'t str,
    pub new: &'t str,
    /// The new text is the old one, edited in part.
    pub keeps_text: bool,
}

impl Digests {
    pub(super) fn with<T: Default>(&self, job: impl FnOnce(&mut Log) -> T) -> T {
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

pub(super) fn bare(digest: &str) -> &str {
    digest.rsplit(':').next().unwrap_or(digest)
}
