//! Makes a rule's value: reads its sources, takes each through its steps, and puts them together.

mod by_build;
mod compose;
mod counterpart;
mod filler;
mod no_value;
mod rule_value;
mod source;
mod steps;
mod transform;

pub use by_build::ValuesByBuild;
pub use compose::ValueProvider;
pub use filler::{Filled, Filler};
pub use rule_value::{Preparation, RuleValue, check_is_text, encoded};
pub use source::Lookup;
pub use steps::{idle_group, run_steps};
pub use transform::replace_all;
