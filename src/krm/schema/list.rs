//! What tells the elements of a list apart.

use ecow::EcoString;

use crate::tree::Node;

#[derive(Clone, Debug)]
pub enum ListType {
    /// The list is one value, which is replaced whole.
    Atomic,
    /// An element is known by its value.
    Set,
    /// An element is known by these fields together. There is at least one.
    Map(Vec<ListKey>),
}

#[derive(Clone, Debug)]
pub struct ListKey {
    pub name: EcoString,
    /// What an element that lacks the field is taken to have.
    pub default: Option<Node>,
}
