//! Finds the resources and the fields that a rule means, and says what it missed.

mod fields;
mod find;
mod open;
mod patches;
mod select;
mod tally;

pub use fields::fields;
pub use find::Finder;
pub use patches::{besides, spares, starts_whole_list};
pub use select::{resources, resources_to_read, source, writes_secret};
pub use tally::{IfAbsent, Tally};
