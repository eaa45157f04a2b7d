//! Tools for plain text, and the limits on its size. They know no format.

pub mod base64;
mod comments;
mod compare;
mod decor;
mod go_pattern;
mod limits;
pub mod lines;
mod members;
mod patch;
mod pattern;
mod rope;
mod source;
mod splices;

pub use comments::Comments;
pub use compare::{common_end, common_start, ends_in_any_case, is_same_word};
pub use decor::{Decor, Decors};
pub use limits::{Budget, Lease, Limit};
pub use members::{Member, Members, foot};
pub use patch::{patched, spliced};
pub use pattern::{Pattern, PatternError, PatternSyntax, Patterns};
pub use rope::Rope;
pub use source::{Span, Text};
pub use splices::{SpliceError, Splices};
