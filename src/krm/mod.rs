//! What Kubernetes and the function hosts mean by a document.

pub mod bookkeeping;
mod envelope;
mod index;
mod labels;
mod manifest;
mod resource;
mod schema;
pub mod secrets;
mod selector;

pub use envelope::ResourceList;
pub use index::Resources;
pub use labels::{Requirements, Vocabulary};
pub use manifest::{Manifest, parse_stream};
pub use resource::Resource;
pub use schema::{Field, Schema, Schemas};
pub use secrets::{Mask, Secrets};
pub use selector::{Id, Selector};
