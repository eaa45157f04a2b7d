//! The bounds that keep bad input from exhausting memory, time or the stack.
//!
//! `docs/limits.md` states them for users.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

const MIB: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    InputSize,
    Nodes,
    /// Everything that recurses over a tree relies on this one.
    Depth,
    AliasExpansion,
    Matches,
    ValueSize,
    OutputSize,
    RegexSize,
    TotalRegexSize,
}

impl Limit {
    pub const fn most(self) -> usize {
        match self {
            Self::InputSize | Self::AliasExpansion => 64 * MIB,
            Self::Nodes => 5_000_000,
            Self::Depth => 200,
            Self::Matches => 1_000_000,
            Self::ValueSize => 16 * MIB,
            Self::OutputSize | Self::TotalRegexSize => 128 * MIB,
            Self::RegexSize => 10 * MIB,
        }
    }

    pub fn check(self, amount: usize) -> Result<(), Self> {
        if amount <= self.most() { Ok(()) } else { Err(self) }
    }
}

impl std::fmt::Display for Limit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (name, unit, scale) = match self {
            Self::InputSize => ("input size", "MiB", MIB),
            Self::Nodes => ("input size", "nodes", 1),
            Self::Depth => ("nesting depth", "levels", 1),
            Self::AliasExpansion => ("alias expansion", "MiB", MIB),
            Self::Matches => ("matches of one path", "fields", 1),
            Self::ValueSize => ("the size of a value", "MiB", MIB),
            Self::OutputSize => ("output size", "MiB", MIB),
            Self::RegexSize => ("regex size", "MiB", MIB),
            Self::TotalRegexSize => ("total regex size", "MiB", MIB),
        };
        write!(f, "the limit on {name} ({} {unit}) is exceeded", self.most() / scale)
    }
}

/// What the trees of one run hold together, so that many documents cannot each use a whole limit.
#[derive(Clone, Debug, Default)]
pub struct Budget(Arc<Spent>);

#[derive(Debug, Default)]
struct Spent {
    nodes: AtomicUsize,
    aliased: AtomicUsize,
}

/// One text's part of a [`Budget`], given back when it is dropped.
#[derive(Debug)]
pub struct Lease {
    budget: Budget,
    own: Spent,
}

impl Budget {
    pub fn lease(&self) -> Lease {
        Lease { budget: self.clone(), own: Spent::default() }
    }
}

impl Lease {
    pub fn spend_nodes(&self, count: usize) -> Result<(), Limit> {
        add(&self.own.nodes, count);
        Limit::Nodes.check(add(&self.budget.0.nodes, count))
    }

    pub fn spend_aliased(&self, size: usize) -> Result<(), Limit> {
        add(&self.own.aliased, size);
        Limit::AliasExpansion.check(add(&self.budget.0.aliased, size))
    }
}

fn add(total: &AtomicUsize, amount: usize) -> usize {
    total.fetch_add(amount, Ordering::Relaxed) + amount
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.budget.0.nodes.fetch_sub(*self.own.nodes.get_mut(), Ordering::Relaxed);
        self.budget.0.aliased.fetch_sub(*self.own.aliased.get_mut(), Ordering::Relaxed);
    }
}
