//! What each format provides.

use std::fmt::Debug;

use crate::diagnostic::{Diagnostic, Result};
use crate::text::{Decors, Splices, lines};
use crate::tree::{Node, ScalarType};
use crate::yaml::Extras;

/// A parsed text, and the documents that it holds.
pub type ParsedText = (Box<dyn Syntax>, Vec<Node>);

/// A parsed text that can be written again with edits.
pub trait Syntax: Debug + Send + Sync {
    fn write(&self, original: &[Node], edited: &[Node]) -> Result<String>;

    /// `value` as the format can hold it under `keys`.
    fn conform(&self, keys: &[&str], value: Node) -> Result<Node>;

    /// A note, if other readers may not see under `keys` what we read or have `written` there.
    fn caution(&self, _keys: &[&str], _written: Option<&Node>) -> Option<Diagnostic> {
        None
    }

    /// The comments and quotes of each of the documents.
    fn decors(&self, original: &[Node]) -> Vec<Decors>;

    /// The aliases and repeated keys of a document, in a format that has those.
    fn extras(&self, _document: usize) -> Option<&Extras> {
        None
    }
}

/// Lets `edit` work on whole lines, and leaves the final line break as present or absent as it was.
pub fn edit_lines(
    text: &str,
    edit: impl FnOnce(&str, &mut Splices) -> Result<()>,
) -> Result<String> {
    let is_open_ended =
        !text.trim_start_matches(lines::BOM).is_empty() && !text.ends_with(['\n', '\r']);
    let whole_lines = [text, if is_open_ended { lines::newline(text) } else { "" }].concat();
    let mut splices = Splices::default();
    edit(&whole_lines, &mut splices)?;
    let edited = splices.apply(&whole_lines)?;
    Ok(if is_open_ended { lines::chomp(&edited).to_owned() } else { edited })
}

/// `value` with a boolean for each bare `yes` or `off`, for a format in which they cannot be bare.
pub fn with_switches_as_booleans(value: &Node) -> Result<Node> {
    value.map_scalars(&mut |scalar, _| {
        let boolean = |is_on: bool| scalar.derive(ScalarType::Bool, &is_on.to_string());
        Ok(scalar.as_switch().map_or_else(|| scalar.clone(), boolean))
    })
}
