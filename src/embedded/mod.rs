//! Documents inside strings, with a file or a folder for each format.

mod assignments;
mod env;
mod env_literal;
mod env_unnamed;
mod filled;
mod format;
mod ini;
mod parsed;
mod properties;
mod syntax;
mod toml;
mod yaml;

pub use filled::with_whole_values;
pub use format::{Format, is_script_or_prose};
pub use parsed::{Embedded, decode_base64, looks_like_json};
pub use syntax::with_switches_as_booleans;
