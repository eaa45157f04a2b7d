//! What Kubernetes, the function hosts and the tools around them mean by a document.

mod aliases;
mod comments;
mod counterparts;
mod decor;
mod envelope;
mod glob;
pub mod host_annotations;
mod index;
pub mod kustomization;
pub mod labels;
mod manifest;
mod mask;
mod pairing;
mod parse;
mod resource;
mod schema;
mod secret_log;
pub mod secrets;
mod selector;
pub mod sops;
mod sops_comments;

pub use aliases::Aliases;
pub use counterparts::Counterparts;
pub use envelope::ResourceList;
pub use glob::FileGlob;
pub use index::Resources;
pub use labels::{MetadataMap, Requirements};
pub use manifest::Manifest;
pub use pairing::pair;
pub use parse::{parse_stream, syntax_fault};
pub use resource::{Argument, Resource, ResourceName, STDIN, name_in};
pub use schema::{FieldType, ListType, Schema, Schemas};
pub use secret_log::SecretLog;
pub use selector::{IdTest, Selector};
