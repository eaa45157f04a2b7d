//! Fields that a path sees in a node although the node does not have them, such as an image's tag.

use std::any::Any;
use std::fmt::Debug;

use super::change::Change;
use super::place::Step;
use crate::diagnostic::{Diagnostic, Result};
use crate::tree::Node;

/// What is to become of one part of a view, or without a key of its whole. No value removes it.
pub struct PartWrite<'a> {
    pub key: Option<&'a str>,
    pub value: Option<&'a Node>,
    /// The value is the old text, edited in part.
    pub keeps_text: bool,
}

/// Whether a part that is missing can be written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Room {
    Always,
    WithCreate,
    Never,
}

/// A snapshot of the node that holds it. Nothing is stored in a view: a write becomes changes to
/// the real fields.
pub trait View: Any + Debug + Send + Sync {
    /// A map of strings.
    fn parts(&self) -> &Node;

    /// What a path gives that ends at the view.
    fn whole(&self) -> &Node {
        self.parts()
    }

    fn room(&self, key: &str) -> Room;

    /// Whether a part that is missing is settled by another, so that no default belongs there.
    fn settles(&self, _key: &str) -> bool {
        false
    }

    /// Whether a part that it lacks may still come from elsewhere, as with a patch.
    fn is_partial(&self) -> bool {
        false
    }

    /// Whether `text` is another way to write what the part holds.
    fn is_also(&self, _key: &str, _text: &str) -> bool {
        false
    }

    /// The other spellings of a part that a pattern is tried on.
    fn other_spellings(&self, _key: &str) -> Vec<String> {
        Vec::new()
    }

    /// Whether a part may be text that holds a view of its own.
    fn has_inner_views(&self) -> bool {
        false
    }

    /// The changes that give the part `old` the key `new`.
    fn rename(&self, _holder: &[Step], _old: &str, _new: &str) -> Result<Vec<Change>> {
        Err(Diagnostic::error("this part cannot be renamed")
            .help("rename a key of the document by its own path"))
    }

    /// The changes that carry out `writes`. `holder` leads to the node that holds the view.
    fn write(&self, holder: &[Step], writes: &[PartWrite<'_>]) -> Result<Vec<Change>>;
}
