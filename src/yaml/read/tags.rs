//! What the standard tags, such as `!!int`, make of a scalar.

use crate::text::base64;
use crate::tree::{Node, ScalarType, Style, scalar};

/// The `str` of `!!str`.
pub fn standard_name(tag: &str) -> Option<&str> {
    tag.strip_prefix("!!").or_else(|| tag.strip_prefix("!<tag:yaml.org,2002:")?.strip_suffix('>'))
}

/// The value of a scalar.
pub fn typed(text: &str, style: Style, tag: Option<&str>) -> Node {
    let Some(tag) = tag else {
        let kind = if style == Style::Plain { scalar::resolve(text) } else { ScalarType::String };
        return Node::scalar(kind, text);
    };
    match (standard_name(tag), scalar::resolve(text)) {
        (Some("binary"), _) => match base64::decode(text).map(String::from_utf8) {
            Some(Ok(decoded)) => Node::string(decoded),
            _ => Node::string(text),
        },
        (Some("null" | "bool" | "int" | "float"), kind) => Node::scalar(kind, text),
        _ => Node::string(text),
    }
}

/// Whether the hosts accept `tag` on a scalar with this text. We also read what they do not, since
/// `!!int ${A}` is a usual way to give a variable a type.
pub fn admits(tag: &str, text: &str) -> bool {
    let kind = scalar::resolve(text);
    match standard_name(tag) {
        Some("null") => kind == ScalarType::Null,
        Some("bool") => kind == ScalarType::Bool || scalar::switch(text).is_some(),
        Some("int") => kind == ScalarType::Int,
        Some("float") => matches!(kind, ScalarType::Int | ScalarType::Float),
        Some("timestamp") => scalar::is_timestamp(text),
        Some("binary") => base64::decode(text).is_some(),
        Some("map" | "seq" | "set" | "omap" | "pairs") => text.is_empty(),
        _ => true,
    }
}
