//! What properties, env and INI files share: lines that give a key a string, perhaps under a section.

mod decor;
mod edit;
mod file;
mod line;
mod pairs;
mod syntax;

pub use line::{Assignment, Dispute, FileLine, LineFormat, line_end, line_start, next_line};
pub use syntax::parse;
