//! An image as a path sees it: a reference with five parts.

use std::fmt::Debug;
use std::sync::Arc;

use super::edit::edited;
use super::reference::{DOCKER_HUB, Image, PARTS, full_name, is_docker_hub, is_name};
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::path::{Change, Op, PartWrite, Place, Room, Step, View};
use crate::tree::Node;

/// One way in which documents spell an image.
pub trait Spelling: Debug + Send + Sync + 'static {
    /// Changes the fields that spell `old`, so that they spell `new`.
    fn write(&self, old: &Image, new: &Image, fields: &mut Fields) -> Result<()>;
}

/// Gathers the changes to the node that holds an image.
pub struct Fields {
    holder: Place,
    is_secret: bool,
    changes: Vec<Change>,
}

impl Fields {
    /// Writes the holder itself.
    pub fn set_own(&mut self, text: Node) {
        self.changes
            .push(Change::new(self.holder.clone(), Op::Set(text.secret_if(self.is_secret))));
    }
}

#[derive(Debug)]
pub struct ImageView {
    image: Image,
    spelling: Box<dyn Spelling>,
    whole: Node,
    parts: Node,
}

impl ImageView {
    /// The view is as secret as its `holder`.
    pub fn new(image: Image, spelling: impl Spelling, holder: &Node) -> Arc<Self> {
        let parts = PARTS
            .into_iter()
            .filter_map(|key| Some((key, holder.derive_string(&image.part(key)?))));
        let (parts, whole) = (Node::map(parts.collect()), holder.derive_string(&image.to_string()));
        Arc::new(Self { image, spelling: Box::new(spelling), whole, parts })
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

    /// A new tag would drop the digest.
    fn settles(&self, key: &str) -> bool {
        key == "tag" && self.image.digest.is_some()
    }

    fn is_also(&self, key: &str, text: &str) -> bool {
        match key {
            "name" => is_name(text) && full_name(text) == full_name(&self.image.name),
            "registry" => {
                is_docker_hub(text) && self.image.part(key).is_some_and(|it| is_docker_hub(&it))
            }
            _ => false,
        }
    }

    fn other_spellings(&self, key: &str) -> Vec<String> {
        match key {
            "name" => vec![full_name(&self.image.name).into()],
            _ => Vec::from_iter(self.is_also(key, DOCKER_HUB).then(|| DOCKER_HUB.into())),
        }
    }

    fn write(&self, holder: &[Step], writes: &[PartWrite<'_>]) -> Result<Vec<Change>> {
        if let Some(key) = writes.iter().filter_map(|it| it.key).find(|key| !PARTS.contains(key)) {
            return Err(Diagnostic::error(format!("an image has no part named {key}"))
                .help(format!("the parts are {}", PARTS.join(", ")))
                .suggest(nearest(key, PARTS)));
        }
        let values = writes.iter().filter_map(|it| it.value);
        let is_secret = values.chain([&self.whole]).any(Node::is_secret);
        let mut fields = Fields { holder: Place::at(holder), is_secret, changes: Vec::new() };
        self.spelling.write(&self.image, &edited(&self.image, writes)?, &mut fields)?;
        Ok(fields.changes)
    }
}
