//! A node that may spell an image, with what stands around it.

use super::digests::Digests;
use crate::krm::Resource;
use crate::path::Step;
use crate::tree::Node;

#[derive(Clone, Copy)]
pub struct Spot<'s> {
    pub resource: &'s Resource<'s>,
    /// The resource's tree, as it is or as it was.
    pub root: &'s Node,
    pub steps: &'s [Step],
    pub node: &'s Node,
    pub digests: &'s Digests,
}

impl<'s> Spot<'s> {
    /// The key of the node, or of the one `up` steps above it.
    pub(super) fn key(&self, up: usize) -> Option<&'s str> {
        self.steps.iter().rev().nth(up)?.key()
    }

    pub(super) fn parent(&self) -> Option<&'s Node> {
        self.steps.split_last()?.1.iter().try_fold(self.root, |node, step| step.follow(node))
    }

    pub(super) fn is_element_of(&self, key: &str) -> bool {
        self.key(0).is_none() && self.key(1).is_some_and(|it| it.eq_ignore_ascii_case(key))
    }
}
