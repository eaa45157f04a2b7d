//! What becomes of a tag when the value under it is replaced.

use super::writer::Writer;
use crate::diagnostic::{Diagnostic, MASK, Result, message};
use crate::tree::{Node, Respell, ScalarType, Style, Value, scalar};
use crate::yaml::read::Extras;
use crate::yaml::read::tags::{admits, standard_name, typed};

/// Gives the text that has replaced a placeholder such as `!!int ${A}` the type that its tag asks for.
pub fn type_placeholders(node: &mut Node, document: &str, extras: &Extras) -> Result<()> {
    let span = node.span();
    if !node.holds(&|it| extras.placeholders.get(&it.span()).is_some_and(|was| was != it)) {
        return Ok(());
    }
    let tag = extras.properties.get(&span).and_then(|it| it.tag).map(|tag| &document[tag.range()]);
    if let (Some(tag), Value::Scalar(ScalarType::String, text)) = (tag, node.value()) {
        let meta = *node.meta();
        *node = typed_by(tag, text, node)?;
        *node.meta_mut() = meta;
        node.meta_mut().hints.set_respell(Respell::No);
        return Ok(());
    }
    let names_keys = !node.is_secret();
    match node.map_mut().filter(|_| names_keys) {
        Some(map) => map.iter_mut().try_for_each(|(key, child)| {
            let is_field = child.is_scalar();
            let typed = type_placeholders(child, document, extras);
            typed.map_err(|fault| if is_field { fault.context(key) } else { fault })
        }),
        None => node.children_mut().try_for_each(|it| type_placeholders(it, document, extras)),
    }
}

fn typed_by(tag: &str, text: &str, node: &Node) -> Result<Node> {
    let name = standard_name(tag).unwrap_or_default();
    match (name, scalar::switch(text)) {
        _ if is_unfinished(text) => Ok(node.clone()),
        ("bool", Some(is_on)) => Ok(Node::scalar(ScalarType::Bool, is_on.to_string())),
        ("binary", _) => Err(Diagnostic::error("a value cannot be written under the tag !!binary")
            .help("remove the tag")),
        _ if admits(tag, text) && (name == "null" || !text.is_empty()) => {
            Ok(typed(text, Style::Plain, Some(tag)))
        }
        _ => Err(Diagnostic::error(message!("{} does not fit the field's tag !!{}", node, name))
            .help("correct the value, or remove the tag")),
    }
}

/// Whether the text has a variable left for a later run, or is a diff's mask.
fn is_unfinished(text: &str) -> bool {
    text.contains('$') || text.starts_with(MASK)
}

impl Writer<'_> {
    /// Whether `tag`, which `old` has, is true of `new` as well.
    pub(super) fn tag_holds(&self, tag: &str, old: &Node, new: &Node) -> bool {
        let is_alike = old.kind() == new.kind() && old.shape() == new.shape();
        let (Value::Scalar(_, text), Some(name)) = (new.value(), standard_name(tag)) else {
            return is_alike;
        };
        let fits = admits(tag, text) && name != "binary";
        let may_stay = match self.extras.is_some_and(|it| it.placeholders.contains_key(&old.span()))
        {
            true => fits || is_unfinished(text),
            false => fits && is_alike,
        };
        may_stay && typed(text, Style::Plain, Some(tag)) == *new
    }
}
