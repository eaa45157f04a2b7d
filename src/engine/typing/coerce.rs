//! Conversions between types. None of them loses anything.

use crate::config::plan::Coerce;
use crate::diagnostic::{Diagnostic, Result, message};
use crate::text::Limit;
use crate::tree::{Node, ScalarType, Value, scalar};
use crate::yaml;

/// Up to here, every integer is a float too.
const LARGEST_EXACT: i128 = 1 << 53;

pub fn apply(to: Coerce, node: &Node) -> Result<Node> {
    let text = match to {
        Coerce::Keep => return Ok(node.clone()),
        Coerce::Int => return convert(to, node, "an integer", to_int),
        Coerce::Float => return convert(to, node, "a float", to_float),
        Coerce::Bool => return convert(to, node, "a boolean", to_bool),
        Coerce::String if node.text().is_some() => return Ok(to_string(node)),
        Coerce::String | Coerce::Json => yaml::to_json(node)?,
        Coerce::Yaml => yaml::to_yaml(node)?,
    };
    Limit::ValueSize.check(text.len())?;
    Ok(node.derive_string(&text))
}

/// The same for a scalar that is, or has become, text, and so is not serialised again.
pub fn apply_to_text(to: Coerce, node: &Node) -> Result<Node> {
    apply(if node.is_scalar() { to.for_text() } else { to }, node)
}

fn convert(to: Coerce, node: &Node, wanted: &str, step: fn(&Node) -> Option<Node>) -> Result<Node> {
    each(node, |node| {
        step(node).ok_or_else(|| {
            Diagnostic::error(message!("{} cannot be {} without losing something", node, wanted))
                .help(format!("correct the value, or remove `{to}`"))
        })
    })
}

/// Changes each element of a list, or else the value itself.
pub fn each(node: &Node, mut change: impl FnMut(&Node) -> Result<Node>) -> Result<Node> {
    match node.as_list() {
        Some(items) => items.iter().map(change).collect::<Result<Vec<_>>>().map(Node::list),
        None => change(node),
    }
}

/// The text of a value that `option` works on.
pub fn text_for<'a>(node: &'a Node, option: &str) -> Result<&'a str> {
    node.text().ok_or_else(|| {
        Diagnostic::error(message!("`{}` needs text, but the value is {}", option, node.shape()))
            .help("end `fieldPath` at a string")
    })
}

/// Scalars give their text, and `coerce` serialises the other elements.
pub fn join(items: &[Node], delimiter: &str, coerce: Option<Coerce>) -> Result<Node> {
    let mut joined = String::new();
    for (position, item) in items.iter().enumerate() {
        let element = match coerce {
            Some(to) if to.serialises() == item.text().is_none() && to != Coerce::Keep => {
                apply(to, item)?
            }
            _ => item.clone(),
        };
        let text = element.text().ok_or_else(|| {
            Diagnostic::error(message!(
                "element {} is {}, so the list cannot be joined",
                position,
                item.shape()
            ))
            .help("set `coerce: json` or `coerce: yaml` beside `delimiter` to serialise it")
        })?;
        joined.extend((position > 0).then_some(delimiter));
        joined.push_str(if item.text().is_none() {
            text.strip_suffix('\n').unwrap_or(text)
        } else {
            text
        });
        Limit::ValueSize.check(joined.len())?;
    }
    Ok(Node::string(joined).secret_if(items.iter().any(Node::holds_secret)))
}

pub fn to_string(node: &Node) -> Node {
    match node.value() {
        Value::Scalar(kind, text) if kind != ScalarType::String || node.is_ambiguous() => {
            node.derive(ScalarType::String, text)
        }
        _ => node.clone(),
    }
}

/// The type of a number, or of a string that spells one in a way that no reader mistakes.
fn numeric(node: &Node) -> Option<(ScalarType, &str)> {
    match node.value() {
        Value::Scalar(kind @ (ScalarType::Int | ScalarType::Float), text) => Some((kind, text)),
        Value::Scalar(ScalarType::String, text) if scalar::is_json_number(text) => {
            Some((scalar::resolve(text), text))
        }
        _ => None,
    }
}

pub fn to_int(node: &Node) -> Option<Node> {
    match numeric(node)? {
        (ScalarType::Int, text) => Some(node.derive(ScalarType::Int, text)),
        (_, text) => {
            let digits = scalar::float(text)?.to_string();
            let is_whole =
                scalar::integer(&digits).is_some_and(|whole| whole.abs() < LARGEST_EXACT);
            // A fraction may be too small for a float to see.
            let is_exact = text
                .split_once('.')
                .is_none_or(|(_, fraction)| fraction.bytes().all(|b| b == b'0'))
                || text.len() < 17;
            (is_whole && is_exact && (digits != "0" || !text.contains(['e', 'E'])))
                .then(|| node.derive(ScalarType::Int, &digits))
        }
    }
}

fn to_float(node: &Node) -> Option<Node> {
    let text = match numeric(node)? {
        (ScalarType::Int, text) => {
            format!("{}.0", scalar::integer(text).filter(|whole| whole.abs() <= LARGEST_EXACT)?)
        }
        (ScalarType::Float, text) if text.contains(['.', 'e', 'E']) => unmistakable_float(text),
        _ => return None,
    };
    Some(node.derive(ScalarType::Float, &text))
}

/// YAML 1.1 takes `1e3` for a string, and `1.0e+3` for a number.
pub fn unmistakable_float(text: &str) -> String {
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else { return text.to_owned() };
    let point = if mantissa.contains('.') { "" } else { ".0" };
    format!(
        "{mantissa}{point}e{}{exponent}",
        if exponent.starts_with(['+', '-']) { "" } else { "+" }
    )
}

pub fn to_number(node: &Node) -> Option<Node> {
    if numeric(node)?.0 == ScalarType::Int { to_int(node) } else { to_float(node) }
}

pub fn to_bool(node: &Node) -> Option<Node> {
    if let Some(is_on) = node.as_switch() {
        return Some(node.derive(ScalarType::Bool, &is_on.to_string()));
    }
    let text = node.text().filter(|text| scalar::resolve(text) == ScalarType::Bool)?;
    Some(node.derive(ScalarType::Bool, &text.to_ascii_lowercase()))
}
