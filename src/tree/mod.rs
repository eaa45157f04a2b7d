//! Nodes, scalars and maps, and the marks that they carry. This knows no syntax.
//!
//! To edit a tree, clone it, which is free, and change the clone. A node remembers where it was
//! read from, so a writer can compare the two trees and change only the text that differs.

mod assign;
mod compare;
mod decor;
mod map;
mod marks;
mod meta;
mod node;
mod open;
pub mod scalar;
mod show;
mod successors;

pub use meta::{Encoded, Oddity, Respell, Secrecy, Style};
pub use node::{Codec, Entry, Map, Node, OpenString, Shape, Value};
pub use scalar::ScalarType;
pub use successors::{Successors, positions_in};
