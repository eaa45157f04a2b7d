//! Field paths: their syntax, and the one walker that reads, searches, creates and deletes.
//!
//! Walking changes nothing. It turns a [`Path`], which may match many fields, into [`Place`]s,
//! each of which leads to one.

mod context;
mod matcher;
mod miss;
mod parse;
mod place;
mod respell;
mod syntax;
mod walk;

pub use context::{Entrance, Mode, Pairing, WalkContext};
pub use matcher::Matcher;
pub use miss::{Miss, Misses, Remedies};
pub use place::{Place, Step, keep_outermost, remove_all};
pub use syntax::{Path, PathSyntax, SegmentKind, spell_key};
pub use walk::Walk;
