//! What a check is given.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::task::Task;
use crate::krm::kustomization::Layout;
use crate::krm::{Resource, Schema};
use crate::path::{Change, Place};
use crate::text::Patterns;
use crate::tree::Node;

/// A change that has not been made yet.
pub struct Proposal<'p, 'a> {
    pub task: &'p Task<'a>,
    pub resource: &'p Resource<'a>,
    pub layout: &'p Layout,
    /// The schema of the resource's root.
    pub schema: &'p Schema,
    pub change: &'p Change,
    /// What the change replaces or removes.
    pub old: Option<&'p Node>,
}

/// What the checks keep from one change to the next.
#[derive(Default)]
pub struct Memory<'a> {
    pub sops_patterns: Option<Patterns>,
    /// The resources whose SOPS checksum has had its warning.
    pub with_stale_checksum: BTreeSet<usize>,
    /// The resources whose env variables may have changed, each with the last task that did that.
    pub with_new_rivals: BTreeMap<usize, Task<'a>>,
    /// The same for those that have patches, and whose name, labels or annotations may have changed.
    pub with_edited_metadata: BTreeMap<usize, Task<'a>>,
    /// The tasks that have deleted a whole resource.
    pub deletions: Vec<Task<'a>>,
    pub overlaps: Vec<Overlap<'a>>,
}

/// An edited field, with the number of a patch that also sets it and the place in that patch.
pub struct Overlap<'a> {
    pub task: Task<'a>,
    pub field: Place,
    pub patch: (usize, Place),
}
