//! What a check is given.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::task::Task;
use crate::krm::{Resource, Schema};
use crate::path::Change;
use crate::text::Patterns;
use crate::tree::Node;

/// A change that has not been made yet.
pub struct Proposal<'p, 'a> {
    pub task: &'p Task<'a>,
    pub resource: &'p Resource<'a>,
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
    /// The resources that may have come to have two of what is allowed once, each with the last task that edited it.
    pub with_new_rivals: BTreeMap<usize, Task<'a>>,
    /// The tasks that have deleted a whole resource.
    pub deletions: Vec<Task<'a>>,
}
