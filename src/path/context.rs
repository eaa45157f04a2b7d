//! What a walk is for, and what the walker has to be told about the tree that it walks.

use std::sync::Arc;

use super::syntax::{Search, Test};
use super::terms::View;
use super::terms::{Place, Step};
use crate::diagnostic::Result;
use crate::embedded::Embedded;
use crate::tree::{Node, Shape};

#[derive(Clone, Copy)]
pub enum Mode<'a> {
    /// `[k=v]` gives only its first match.
    Read(Option<Pairing<'a>>),
    ReadAll,
    /// With `enters`, a path that ends at a string leads to the documents in it.
    Write {
        creates: bool,
        enters: bool,
    },
    Delete,
    /// A final `**` gives every entry below it, and not just the scalars.
    Rename,
}

impl Mode<'_> {
    pub fn reads(self) -> bool {
        matches!(self, Self::Read(_) | Self::ReadAll)
    }
}

/// Has the first `shared` segments of a path choose only what they chose on the way to `place`.
#[derive(Clone, Copy)]
pub struct Pairing<'a> {
    pub place: &'a Place,
    pub shared: usize,
}

/// How a path has come to a string, and how it goes on.
#[derive(Clone, Copy)]
pub struct Entrance<'a> {
    /// A wildcard or a pattern chose the string, and no segment named it.
    pub is_by_wildcard: bool,
    /// The path does not need a document there, and is as well served by the string itself.
    pub is_optional: bool,
    /// Only a test is looking, so nothing in the string will be written.
    pub is_test: bool,
    pub next_key: Option<&'a str>,
}

/// What a path goes on in when it comes to a string.
pub enum Inside {
    Documents(Arc<Embedded>),
    View(Arc<dyn View>),
}

pub trait WalkContext {
    /// What the string at `steps` holds, or nothing if it is only text. Without a `string`,
    /// it gives an empty document to create there, if that field is known to hold one.
    fn open(
        &mut self,
        steps: &[Step],
        string: Option<&Node>,
        entrance: Entrance<'_>,
    ) -> Result<Option<Inside>>;

    /// The documents in the string at `steps` that `search` goes on in.
    fn open_for_search(
        &mut self,
        steps: &[Step],
        string: &Node,
        search: Search,
    ) -> Option<Arc<Embedded>>;

    /// The image that the node at `steps` spells, if it does.
    fn image(&mut self, steps: &[Step], node: &Node) -> Option<Arc<dyn View>>;

    /// Whether `search` leaves out what a map has under `key`.
    fn is_left_out(&self, search: Search, key: &str) -> bool;

    /// Hears that a search has come to the map at `steps`, which lacks `key`.
    fn pass_over(&mut self, steps: &[Step], map: &Node, key: &str);

    /// Whether what is missing at `steps` may still come from elsewhere, so that no test may count on that.
    fn is_partial(&mut self, steps: &[Step]) -> bool;

    /// Whether a patch has added to this list, so that of two flags the later one is meant to override.
    fn is_layered(&self, list: &Node) -> bool;

    /// Whether the root is one map in which dots are part of a key.
    fn is_flat(&self) -> bool;

    /// What belongs in the field at `steps`, if that is known.
    fn shape(&self, steps: &[Step]) -> Option<Shape>;

    /// Whether wildcards, patterns and searches pass over `key` of the map at `steps`.
    fn hides(&self, steps: &[Step], key: &str) -> bool;

    /// Whether a final `**` takes the scalar at `steps`.
    fn is_searched(&self, steps: &[Step]) -> bool;

    /// The positions in the list at `steps` that may match, in order, if fewer than all are known.
    fn candidates(&mut self, steps: &[Step], items: &[Node], tests: &[Test]) -> Option<Vec<usize>>;
}
