//! Decides the type in which a value is written.

pub mod coerce;
mod encoding;
mod kustomize;
mod schema;

pub use encoding::{check_encoding, check_rename, encoded_twice, for_alias, undecoded};
pub use kustomize::{OldField, by_text, doubt};
pub use schema::{by_schema, check_shape, number_or_text};
