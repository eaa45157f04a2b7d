//! All that is special about container images. To the walker and the engine, one is a view.

mod edit;
mod piece;
mod reference;
mod string;
mod view;

pub use piece::mistaken_tag;
pub use reference::PARTS;
pub use string::{KEY, in_string, not_a_reference};
