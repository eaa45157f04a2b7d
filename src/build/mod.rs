//! What a repository builds, and which line each value came from.
//!
//! This is all that we know of kustomize, Flux, Argo CD and Helm. It runs no program. A `root` says
//! what a build starts from, `graph` puts the builds in order, and `steps` make each in a `draft`.
//! Every node of the result has a `setter`, to which `mend` carries an edit.

mod builds;
mod built;
mod draft;
mod field_specs;
mod files;
mod graph;
mod includers;
pub mod listing;
mod mend;
mod model;
mod output;
mod recipe;
mod replace;
mod root;
mod scope;
mod setter;
mod stages;
mod steps;
mod tools;

pub use built::Built;
pub use files::{Disk, joined};
pub use mend::{Aim, Carried, Reach, Refusal, Wanted};
pub use model::{Model, Wishes};
pub use replace::{Replaced, Write};
pub use root::steers;
pub use stages::Stage;
