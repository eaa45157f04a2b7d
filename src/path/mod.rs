//! Field paths: their syntax, and the one walker that reads, searches, creates and deletes.
//!
//! Walking changes nothing. It turns a [`Path`], which may match many fields, into [`Place`]s,
//! each of which leads to one. A [`Change`] says what is to become of one.

mod change;
mod condition;
mod context;
mod exact;
mod flags;
mod miss;
mod parse;
mod parse_condition;
mod place;
mod respell;
mod shell;
mod syntax;
mod terms;
mod walk;
mod words;

pub use change::make_all;
pub use context::{Entrance, Inside, Mode, Pairing, WalkContext};
pub use miss::{Miss, Misses, Remedies};
pub use place::keep_outermost;
pub use syntax::{Path, PathSyntax, Search, Segment, SegmentKind, Test, spell_key};
pub use terms::{Change, Op, PartWrite, Place, Room, Step, View};
pub use walk::{CONTAINER_LISTS, Walk, is_pod_spec};
pub use words::{Form, Words, is_flag, is_lone_flag, literal, unquoted_literal};
