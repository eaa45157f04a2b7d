//! Text to trees and back, losslessly, for YAML and JSON. This knows no Kubernetes.
//!
//! Reading gives each document of a [`Stream`] a tree whose nodes remember where they lie in the
//! text. Writing compares an edited tree with that one, splices what differs into the text, and
//! reads the result back to check that it holds the edited tree.

mod aliases;
mod join;
mod read;
mod remove;
mod stream;
mod write;

pub use aliases::Borrower;
pub use join::join;
pub use read::{Cause, DecorReader, Extras, SyntaxError, decors};
pub use remove::{cut, without};
pub use stream::{Stream, StreamDocument, earlier_entries};
pub use write::{double_quoted, to_json, to_yaml};
