//! The bounds that keep bad input from exhausting memory, time or the stack.
//!
//! `docs/limits.md` states them for users.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

const MIB: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// It keeps every offset within 32 bits, also those of the output.
    InputSize,
    FileSize,
    Nodes,
    /// Everything that recurses over a tree relies on this one.
    Depth,
    AliasExpansion,
    Matches,
    ValueSize,
    OutputSize,
    RegexSize,
    TotalRegexSize,
    /// How many kustomizations may lie between a build and the deepest of its bases.
    InclusionDepth,
    /// The resources and the inclusions of all builds together.
    BuildSize,
}

impl Limit {
    /// What is allowed however small the input is.
    pub const fn most(self) -> usize {
        match self {
            Self::InputSize => 1024 * MIB,
            Self::FileSize | Self::AliasExpansion => 64 * MIB,
            Self::Nodes => 5_000_000,
            Self::Depth => 200,
            Self::Matches | Self::BuildSize => 1_000_000,
            Self::InclusionDepth => 100,
            Self::ValueSize => 16 * MIB,
            Self::OutputSize | Self::TotalRegexSize => 128 * MIB,
            Self::RegexSize => 10 * MIB,
        }
    }

    /// What is allowed for so many bytes of input. A fixed limit that suited the largest input
    /// would let a few lines take gigabytes.
    fn most_for(self, input: usize) -> usize {
        let input = input.min(Self::InputSize.most());
        self.most().max(match self {
            Self::Nodes => input / 4,
            Self::AliasExpansion | Self::OutputSize => input * 2,
            _ => 0,
        })
    }

    pub fn check(self, amount: usize) -> Result<(), Self> {
        self.check_for(0, amount)
    }

    pub fn check_for(self, input: usize, amount: usize) -> Result<(), Self> {
        if amount <= self.most_for(input) { Ok(()) } else { Err(self) }
    }
}

impl std::fmt::Display for Limit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (name, unit, scale) = match self {
            Self::InputSize => ("input size", "GiB", 1024 * MIB),
            Self::FileSize => ("the size of a file", "MiB", MIB),
            Self::Nodes => ("input size", "nodes", 1),
            Self::Depth => ("nesting depth", "levels", 1),
            Self::AliasExpansion => ("alias expansion", "MiB", MIB),
            Self::InclusionDepth => ("the depth of inclusion", "kustomizations", 1),
            Self::BuildSize => ("the size of all builds", "resources and inclusions", 1),
            Self::Matches => ("matches of one path", "fields", 1),
            Self::ValueSize => ("the size of a value", "MiB", MIB),
            Self::OutputSize => ("output size", "MiB", MIB),
            Self::RegexSize => ("regex size", "MiB", MIB),
            Self::TotalRegexSize => ("total regex size", "MiB", MIB),
        };
        let growth = match self {
            Self::Nodes => ", or one for every four bytes",
            Self::AliasExpansion | Self::OutputSize => ", or twice the input",
            _ => "",
        };
        write!(f, "the limit on {name} ({} {unit}{growth}) is exceeded", self.most() / scale)
    }
}

/// What the trees of one run hold together, so that many documents cannot each use a whole limit.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    /// The bytes of input, with which some limits grow.
    input: usize,
    spent: Arc<Spent>,
}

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
    pub fn for_input(size: usize) -> Self {
        Self { input: size, spent: Arc::default() }
    }

    /// The same limits, with nothing spent.
    pub fn afresh(&self) -> Self {
        Self::for_input(self.input)
    }

    pub fn check(&self, limit: Limit, amount: usize) -> Result<(), Limit> {
        limit.check_for(self.input, amount)
    }

    pub fn lease(&self) -> Lease {
        Lease { budget: self.clone(), own: Spent::default() }
    }
}

impl Lease {
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub fn spend_nodes(&self, count: usize) -> Result<(), Limit> {
        add(&self.own.nodes, count);
        self.budget.check(Limit::Nodes, add(&self.budget.spent.nodes, count))
    }

    pub fn spend_aliased(&self, size: usize) -> Result<(), Limit> {
        add(&self.own.aliased, size);
        self.budget.check(Limit::AliasExpansion, add(&self.budget.spent.aliased, size))
    }
}

fn add(total: &AtomicUsize, amount: usize) -> usize {
    total.fetch_add(amount, Ordering::Relaxed) + amount
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.budget.spent.nodes.fetch_sub(*self.own.nodes.get_mut(), Ordering::Relaxed);
        self.budget.spent.aliased.fetch_sub(*self.own.aliased.get_mut(), Ordering::Relaxed);
    }
}
