//! What Kubernetes, the function hosts and the tools around them mean by a document.

mod aliases;
mod comments;
mod counterparts;
mod decor;
mod envelope;
mod glob;
pub mod host_annotations;
mod identity;
mod index;
pub mod kustomization;
pub mod labels;
mod manifest;
mod pairing;
mod parse;
mod provenance;
mod resource;
mod resources;
pub mod rivals;
mod schema;
mod selector;

pub use aliases::Aliases;
pub use counterparts::Counterparts;
pub use envelope::ResourceList;
pub use glob::FileGlob;
pub use identity::{OwnedName, ResourceName, Selectable, name_in};
pub use index::SelectorIndex;
pub use labels::{MetadataMap, Requirements};
pub use manifest::Manifest;
pub use pairing::pair;
pub use parse::{parse_stream, syntax_fault};
pub use provenance::Provenance;
pub use resource::{Argument, Input, Resource, STDIN, site_in};
pub use resources::Resources;
pub use schema::{FieldType, ListType, Schema, Schemas};
pub use selector::{IdTest, Selector};
