//! What went wrong and where, as data, and the ways to print it.
//!
//! A [`Diagnostic`] holds the values that it mentions apart from its words. They are joined only
//! when it is rendered, which is the one place where a [`Redactor`] decides what may be shown.

mod data;
mod message;
mod redactor;
mod render;
mod site;
mod suggest;

pub use data::{Diagnostic, Result, Severity, Subject};
pub(crate) use message::message;
pub use message::{Datum, Message, Notation, Phrase, quoted};
pub use redactor::{MASK, Redactor};
pub use site::Site;
pub use suggest::{distance, listed, nearest};
