//! From what the user wrote to a checked [`Plan`].
//!
//! A file, a ConfigMap and a command line all become one tree. `decode` reads that into the types of
//! `syntax`, and `rule`, `source` and `target` check them and report every fault together. How
//! kustomize's and kpt's kinds differ is chosen in `compatible`, so the engine knows only plans.

mod choices;
mod compatible;
mod compile;
mod cursor;
mod decode;
mod flat;
mod format;
mod inline_secrets;
mod json_schema;
mod keys;
mod node;
mod options;
mod origin;
mod params;
pub mod plan;
mod rule;
mod source;
mod syntax;
mod target;
mod transform;
mod whole_files;

pub use compile::{Compiler, Include};
pub use json_schema::json_schema;
pub use keys::{Key, SOURCE_OPTIONS, TARGET_OPTIONS};
pub use origin::Origin;
pub use params::Params;
pub use plan::Plan;
pub use syntax::{API_VERSION, OWN_KIND};
pub use whole_files::Unparsed;
