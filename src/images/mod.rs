//! All that is special about container images. To the walker and the engine, one is a view.
//!
//! `search` tries the spellings, which have a file each: `string`, `beside`, `map`, `entry`, `argo`
//! and `json_patch`. `edit` says what a write makes of an image in any of them. `digests` says when one is stale.

mod argo;
mod beside;
mod chart;
mod digests;
mod edit;
mod entry;
mod index;
mod json_patch;
mod map;
mod namesakes;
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
mod view;

pub use chart::fit;
pub use digests::Digests;
pub use index::ImageIndex;
pub use map::{is_part, passed_over, starts};
pub use namesakes::Namesakes;
pub use piece::mistaken_tag;
pub use promotion::Promotions;
pub use reference::{Image, KEY, PARTS};
pub use search::{entries, find, is_in_string, passes_over, renamed};
pub use spot::Spot;
pub use string::{in_string, not_a_reference};
pub use template::spelled_in;
