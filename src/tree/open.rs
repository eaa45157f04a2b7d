//! A string that is being edited as the documents it holds.
//!
//! An open string has no text until it is closed, which can fail. So a thousand edits to one inner
//! document parse it once and write it once.

use std::sync::{Arc, OnceLock};

use super::meta::Secrecy;
use super::node::{Codec, Node, OpenString};
use crate::diagnostic::Result;

impl OpenString {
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

    fn to_node(&self) -> Result<Node> {
        let render = || {
            let closed = self.documents.iter().map(Node::closed).collect::<Result<Vec<_>>>()?;
            self.codec.render(&closed).map(Node::string)
        };
        // Rendering runs on other threads too, and none of those may wait for this cell.
        self.text.get().cloned().unwrap_or_else(|| {
            let text = render();
            self.text.get_or_init(|| text).clone()
        })
    }
}

impl Node {
    /// A copy in which every open string is text again.
    pub fn closed(&self) -> Result<Node> {
        let mut copy = self.clone();
        copy.close().map(|()| copy)
    }

    pub fn close(&mut self) -> Result<()> {
        if let Some(open) = self.as_open() {
            let (mut closed, mut meta) = (open.to_node()?, *self.meta());
            if self.is_secret() {
                meta.secrecy = meta.secrecy.max(Secrecy::Partial);
            }
            *closed.meta_mut() = meta;
            *self = closed.with_decor_of(self);
            return Ok(());
        }
        // Looking first keeps what has no open string shared with the tree that was read.
        if !self.holds(&|node| node.as_open().is_some()) {
            return Ok(());
        }
        let names_keys = !self.is_secret();
        match self.map_mut().filter(|_| names_keys) {
            Some(map) => map.iter_mut().try_for_each(|(key, child)| {
                let is_string = child.as_open().is_some();
                child.close().map_err(|fault| if is_string { fault.context(key) } else { fault })
            }),
            None => self.children_mut().try_for_each(Node::close),
        }
    }
}
