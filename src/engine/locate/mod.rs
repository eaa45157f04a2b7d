//! Finds the resources and the fields that a rule means, and says what it missed.

mod besides;
mod find;
mod impossible;
mod in_comments;
mod open;
mod patches;
mod select;
mod tally;
mod unfilled;

pub use besides::besides;
pub use find::Finder;
pub use patches::{adds_in_order, is_other_element, spares, starts_whole_list};
pub use select::{resources, resources_to_read, source, writes_secret};
pub use tally::{IfAbsent, Sought, Tally, remedies};
