//! Carries what the rules made of built resources to the lines that set them.
//!
//! `claims` changes the lines that there are, and `ties` and `entries` have steps follow. Then the builds
//! are made again, and `deviations` says what is still amiss. `additions` and `overrides` write what
//! is missing, and `verdict` refuses the rest. Nothing here changes a document of the run.

mod additions;
mod claims;
mod deviations;
mod entries;
mod ledger;
mod lessons;
mod obstacles;
mod operations;
mod overlay;
mod override_entries;
mod override_patches;
mod overrides;
mod patches;
mod reach;
mod refusal;
mod request;
mod run;
mod side_effects;
mod strays;
mod ties;
mod trial;
mod unmet;
mod verdict;

pub use ledger::Carried;
pub use reach::{Aim, Reach};
pub use request::Wanted;

pub use refusal::Refusal;
