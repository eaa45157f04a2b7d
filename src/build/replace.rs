//! What a build is handed in order to carry out `replacements`, which is the engine's work.

use super::built::Built;
use crate::path::Place;
use crate::tree::Node;

/// Applies rules in the form of kustomize's built-in to resources.
pub type ApplyReplacements = fn(rules: &[Node], resources: &[Built]) -> Replaced;

#[derive(Default)]
pub struct Replaced {
    /// Those of the resources, in their order.
    pub roots: Vec<Node>,
    pub writes: Vec<Write>,
    /// The numbers of the rules that could not be carried out.
    pub failed: Vec<usize>,
}

/// One field that a rule wrote.
pub struct Write {
    pub rule: usize,
    pub target: usize,
    pub field: (usize, Place),
    pub source: Option<(usize, Place)>,
}
