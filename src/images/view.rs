//! An image as a path sees it: a reference with five parts.

use std::fmt::Debug;
use std::sync::Arc;

use ecow::{EcoString, eco_format};

use super::digests::Digests;
use super::edit::edited;
use super::reference::{DOCKER_HUB, Image, PARTS, full_name, is_docker_hub, is_name};
use super::spot::Spot;
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::path::{Change, Op, PartWrite, Place, Room, Step, View};
use crate::tree::Node;

/// An image, or else a remark on what is meant to be one and cannot be read.
pub type FoundImage = Result<Arc<ImageView>>;

/// One way in which documents spell an image.
pub trait Spelling: Debug + Send + Sync + 'static {
    /// Changes the fields that spell `old`, so that they spell `new`, which differs.
    fn write(&self, old: &Image, new: &Image, fields: &mut ImageChanges) -> Result<()>;

    /// The name of the containers whose image this overrides, if it is an entry that does.
    fn overrides(&self) -> Option<&Image> {
        None
    }

    /// Whether it is an entry that adds to the tags of its containers.
    fn has_tag_suffix(&self) -> bool {
        false
    }
}

/// Gathers the changes to the node that holds an image, and to those around it.
pub struct ImageChanges {
    pub holder: Place,
    is_secret: bool,
    changes: Vec<Change>,
}

impl ImageChanges {
    pub fn set(&mut self, place: Place, text: &str) {
        self.changes
            .push(Change::new(place, Op::Set(Node::string(text).secret_if(self.is_secret))));
    }

    pub fn set_own(&mut self, text: &str) {
        self.set(self.holder.clone(), text);
    }

    pub fn remove(&mut self, place: Place) {
        self.changes.push(Change::new(place, Op::Remove));
    }
}

#[derive(Debug)]
pub struct ImageView {
    pub(super) image: Image,
    pub(super) spelling: Box<dyn Spelling>,
    /// The names that a built image had before entries changed it.
    earlier: Vec<EcoString>,
    whole: Node,
    parts: Node,
    digests: Digests,
}

impl ImageView {
    /// The view is as secret as the node that holds it.
    pub(super) fn new(image: Image, spelling: impl Spelling, spot: &Spot<'_>) -> Arc<Self> {
        let is_secret = spot.node.holds_secret();
        let text = |text: EcoString| Node::string(text).secret_if(is_secret);
        let parts = PARTS.into_iter().filter_map(|key| Some((key, text(image.part(key)?))));
        let (parts, whole) = (Node::map(parts.collect()), text(eco_format!("{image}")));
        let earlier =
            spot.resource.provenance.map(|it| it.earlier_images(spot.node)).unwrap_or_default();
        let earlier = earlier
            .iter()
            .filter_map(|it| Some(Image::parse_leniently(it.text()?)?.name))
            .collect();
        Arc::new(Self {
            image,
            earlier,
            spelling: Box::new(spelling),
            whole,
            parts,
            digests: spot.digests.clone(),
        })
    }

    /// An entry also goes by the name that it overrides.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        [&self.image]
            .into_iter()
            .chain(self.spelling.overrides())
            .map(|it| &it.name)
            .chain(&self.earlier)
            .map(EcoString::as_str)
    }
}

impl View for ImageView {
    fn parts(&self) -> &Node {
        &self.parts
    }

    fn whole(&self) -> &Node {
        &self.whole
    }

    fn room(&self, key: &str) -> Room {
        if PARTS.contains(&key) { Room::Always } else { Room::Never }
    }

    fn check_key(&self, key: &str) -> Result<()> {
        if self.room(key) == Room::Never {
            return Err(Diagnostic::error(format!("an image has no part named {key}"))
                .help(format!("the parts are {}", PARTS.join(", ")))
                .suggest(nearest(key, PARTS)));
        }
        Ok(())
    }

    /// A new tag would drop the digest, and one in an entry would override the container's.
    fn settles(&self, key: &str) -> bool {
        match key {
            "tag" => self.image.digest.is_some() || self.is_partial(),
            // The tag of an entry replaces the container's digest too.
            _ => self.is_partial() && self.image.tag.is_none(),
        }
    }

    fn is_partial(&self) -> bool {
        self.spelling.overrides().is_some()
    }

    fn is_also(&self, key: &str, text: &str) -> bool {
        match key {
            "name" => self
                .names()
                .any(|name| name == text || (is_name(text) && full_name(name) == full_name(text))),
            "registry" => {
                is_docker_hub(text) && self.image.part(key).is_some_and(|it| is_docker_hub(&it))
            }
            _ => false,
        }
    }

    fn other_spellings(&self, key: &str) -> Vec<String> {
        match key {
            "name" => self.names().flat_map(|name| [name.into(), full_name(name).into()]).collect(),
            _ => Vec::from_iter(self.is_also(key, DOCKER_HUB).then(|| DOCKER_HUB.into())),
        }
    }

    fn write(&self, holder: &[Step], writes: &[PartWrite<'_>]) -> Result<Vec<Change>> {
        writes.iter().filter_map(|it| it.key).try_for_each(|key| self.check_key(key))?;
        let values = writes.iter().filter_map(|it| it.value);
        let is_secret = values.chain([&self.whole]).any(Node::is_secret);
        let mut fields = ImageChanges { holder: Place::at(holder), is_secret, changes: Vec::new() };
        let new = edited(&self.image, writes, &self.digests)?;
        if new != self.image {
            self.spelling.write(&self.image, &new, &mut fields)?;
        }
        Ok(fields.changes)
    }
}
