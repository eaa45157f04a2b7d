//! A string that is being edited as the documents it holds.
//!
//! It turns back into text only when the text is asked for, so a thousand edits to one inner
//! document parse it once and write it once.

use std::fmt::Debug;
use std::sync::{Arc, OnceLock};

use super::Node;
use crate::diagnostic::Result;

/// The parsed text of a string, in some format.
pub trait Codec: Debug + Send + Sync {
    /// The documents as they were read. There is at least one.
    fn documents(&self) -> &[Node];

    /// The text that holds `edited` instead.
    fn render(&self, edited: &[Node]) -> Result<String>;

    /// `value` as the format can hold it under the keys of `path`. If it `merges`, a null in a map
    /// is not written but removes its key.
    fn conform(&self, path: &[&str], value: Node, merges: bool) -> Result<Node>;

    /// Whether a document is one map, in which dots are part of a key.
    fn is_flat(&self) -> bool;

    fn is_base64(&self) -> bool;
}

#[derive(Clone, Debug)]
pub struct Nested {
    codec: Arc<dyn Codec>,
    documents: Vec<Node>,
    text: OnceLock<Result<String>>,
}

impl Nested {
    pub fn new(codec: Arc<dyn Codec>) -> Self {
        Self { documents: codec.documents().to_vec(), codec, text: OnceLock::new() }
    }

    pub fn codec(&self) -> &Arc<dyn Codec> {
        &self.codec
    }

    pub fn documents(&self) -> &[Node] {
        &self.documents
    }

    pub fn documents_mut(&mut self) -> &mut [Node] {
        self.text.take();
        &mut self.documents
    }

    pub fn text(&self) -> Result<&str> {
        let text = self.text.get_or_init(|| {
            self.documents.iter().try_for_each(Node::settle)?;
            self.codec.render(&self.documents)
        });
        text.as_deref().map_err(Clone::clone)
    }
}

impl Node {
    /// Turns every open string under this node into text. A string for which that fails reads as
    /// empty, so this comes before any text is copied or written out.
    pub fn settle(&self) -> Result<()> {
        match (self.as_nested(), self.as_map()) {
            (Some(nested), _) => nested.text().map(drop),
            (_, Some(map)) if !self.is_secret() => map
                .iter()
                .try_for_each(|(key, child)| child.settle().map_err(|fault| fault.context(key))),
            _ => self.children().try_for_each(Node::settle),
        }
    }
}
