//! All that is special about container images. To the walker and the engine, one is a view.
//!
//! `search` tries the spellings, which have a file each: `string`, `beside`, `map`, `entry`, `argo`
//! and `json_patch`. `edit` says what a write makes of an image in any of them. `digests` and `ties`
//! work out what else has to change for the sources to render as that edit.

mod argo;
mod beside;
mod chart;
mod digests;
mod edit;
mod entry;
mod flow;
mod json_patch;
mod map;
mod namesakes;
mod passing;
pub mod paths;
mod picture;
mod piece;
mod promotion;
mod reference;
mod search;
mod settings;
mod split;
mod spot;
mod stale;
mod string;
mod template;
mod ties;
mod view;

pub use chart::fit;
pub use digests::Digests;
pub use map::{is_part, passed_over, starts};
pub use namesakes::Namesakes;
pub use piece::mistaken_tag;
pub use promotion::Promotions;
pub use reference::{KEY, PARTS};
pub use search::{find, is_in_string, passes_over};
pub use spot::Spot;
pub use string::{in_string, not_a_reference};
pub use template::spelled_in;
pub use ties::{consequences, is_touched_by};
