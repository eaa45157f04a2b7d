//! Finds the resources and the fields that a rule means, and says what it missed.

mod find;
mod impossible;
mod in_comments;
mod open;
mod partial;
mod reach;
mod select;
mod sources;
mod tally;
mod unfilled;

pub use find::Finder;
pub use partial::is_spared;
pub use reach::{passing_stage, reach, speak_of};
pub use select::{check_scope, resources, resources_to_read, searched, writes_secret};
pub use sources::source;
pub use tally::{IfAbsent, Sought, Tally, remedies};
