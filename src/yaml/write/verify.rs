//! Writes edited documents, and reads each back to check that it holds what was meant.

use std::borrow::Cow;

use super::emit::Dialect;
use super::tags::type_placeholders;
use super::writer::{Nesting, Slot, Writer};
use crate::diagnostic::{Diagnostic, Result};
use crate::text::{Splices, lines};
use crate::tree::{Node, Respell, ScalarType};
use crate::yaml::read::{Cause, Parsed, Reader};

#[derive(Clone, Copy, Default)]
pub struct WriteOptions {
    /// The text is to end with a line break.
    pub terminates: bool,
}

/// `text`, which was read as `document`, changed to hold `edited`.
pub fn rewrite<'t>(
    text: &'t str,
    document: &Parsed,
    edited: &Node,
    WriteOptions { terminates }: WriteOptions,
    reader: &mut Reader<'_>,
) -> Result<Cow<'t, str>> {
    let is_open_ended =
        !text.is_empty() && !text.ends_with(lines::BREAKS) && (terminates || !document.is_json);
    let has_own_reason = terminates && is_open_ended;
    if edited.shares_contents(&document.root) && !has_own_reason {
        return Ok(text.into());
    }
    // Whole lines are simpler to edit.
    let whole_lines =
        if is_open_ended { [text, lines::newline(text)].concat().into() } else { Cow::from(text) };
    let mut intended = edited.clone();
    if let Some(extras) = document.extras.as_deref().filter(|it| !it.placeholders.is_empty()) {
        type_placeholders(&mut intended, text, extras)?;
    }
    // A block scalar takes in what follows it, such as a line break or an indented comment. If
    // an edit brings the two together, the scalar is spelled again, at worst in quotes.
    for respell in [Respell::Afresh, Respell::Quoted, Respell::No] {
        let mut written = edit(&whole_lines, document, &intended)?;
        if is_open_ended && !terminates {
            written.truncate(lines::chomp(&written).len());
        }
        let written = without_new_stray_tabs(written, text, reader)?;
        if written == text && intended == document.root {
            return Ok(text.into());
        }
        match reader.read_back(&written, &intended).as_deref() {
            Ok([read]) if read.is_json >= document.is_json && read.root == intended => {
                return Ok(written.into());
            }
            Ok([read]) => respell_differences(&mut intended, Some(&read.root), respell),
            failed => match failed.err().map(|error| &*error.cause) {
                Some(&Cause::Past(limit)) => return Err(limit.into()),
                _ => respell_differences(&mut intended, None, respell),
            },
        }
    }
    Err(Diagnostic::bug("an edited document did not read back as intended, so nothing was written"))
}

fn edit(text: &str, document: &Parsed, edited: &Node) -> Result<String> {
    let mut writer = Writer::new(text, document.extras.as_deref());
    let dialect = if document.is_json { Dialect::Json } else { Dialect::Yaml };
    writer.node(&document.root, edited, Slot { nesting: Nesting::Root, dialect })?;
    Ok(writer.splices.apply(text)?)
}

/// An edit can take away the plain scalar after which the hosts accepted a tab.
fn without_new_stray_tabs(
    written: String,
    original: &str,
    reader: &mut Reader<'_>,
) -> Result<String> {
    let tabs = reader.stray_tabs(&written);
    if tabs.is_empty() || !reader.stray_tabs(original).is_empty() {
        return Ok(written);
    }
    let mut splices = Splices::default();
    tabs.into_iter().for_each(|range| splices.remove(range));
    Ok(splices.apply(&written)?)
}

fn respell_differences(intended: &mut Node, read: Option<&Node>, respell: Respell) {
    if read == Some(intended) {
        return;
    }
    if intended.kind() == Some(ScalarType::String) {
        if read.is_some()
            || intended.style().is_block_scalar()
            || intended.text().is_some_and(|text| text.contains('\n'))
        {
            intended.meta_mut().hints.set_respell(respell);
        }
        return;
    }
    let counterparts: Vec<_> = match intended.as_map() {
        Some(map) => map.keys().map(|key| read?.get(key)).collect(),
        None => read.into_iter().flat_map(Node::children).map(Some).collect(),
    };
    for (child, read) in
        intended.children_mut().zip(counterparts.into_iter().chain(std::iter::repeat(None)))
    {
        respell_differences(child, read, respell);
    }
}
