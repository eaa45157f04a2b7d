//! Places, changes and views. Each is defined by the others: a place may lead into a view, a write to
//! that becomes changes, and each of those has a place. What is done with them is in other files.

use crate::diagnostic::{Diagnostic, Result};
use crate::embedded::Embedded;
use crate::tree::Node;
use ecow::EcoString;
use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Step {
    Key(EcoString),
    Index(usize),
    /// An element to add at `index`, which starts out as `seed` so that its matcher finds it.
    Seeded {
        index: usize,
        seed: Box<Node>,
    },
    /// Into a string, to one of the documents that it holds.
    Document {
        index: usize,
        embedded: Arc<Embedded>,
    },
    /// To the whole of a view, or else to the map of its parts.
    View {
        view: Arc<dyn View>,
        is_whole: bool,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Place {
    pub steps: Vec<Step>,
    /// The field is a list, and the value goes at its end.
    pub appends: bool,
    /// How many of the steps had been taken when each search of the path found its node.
    pub(super) search_ends: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Change {
    pub place: Place,
    pub op: Op,
    /// The new text is made from the old, and so is as secret as that turns out to be.
    pub keeps_text: bool,
}

#[derive(Clone, Debug)]
pub enum Op {
    /// Gives the field a detached value, and creates it if need be.
    Set(Node),
    /// Puts the elements of a detached list before this index of the list that is the field.
    Insert(usize, Node),
    Remove,
    /// Gives the entry this key. If another has it and an equal value, the entry is removed instead.
    Rename(EcoString),
}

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

/// Fields that a path sees in a node although the node does not have them, such as an image's tag.
///
/// It is a snapshot of the node that holds it. Nothing is stored in a view: a write becomes changes to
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

    /// Fails if no view of this sort has such a part.
    fn check_key(&self, _key: &str) -> Result<()> {
        Ok(())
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
