//! Conversions between types. None of them loses anything.

use crate::config::plan::Coerce;
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Limit;
use crate::yaml::{self, Node, Type, Value, scalar};

/// Up to here, every integer is a float too.
const LARGEST_EXACT: i128 = 1 << 53;

pub fn apply(to: Coerce, node: &Node) -> Result<Node> {
    let text = match to {
        Coerce::Keep => return Ok(node.clone()),
        Coerce::Int => return each(to, node, "an integer", to_int),
        Coerce::Float => return each(to, node, "a float", to_float),
        Coerce::Bool => return each(to, node, "a boolean", to_bool),
        Coerce::String if node.text().is_some() => return Ok(to_string(node)),
        Coerce::String | Coerce::Json => yaml::to_json(node)?,
        Coerce::Yaml => yaml::to_yaml(node)?,
    };
    Limit::ValueSize.check(text.len())?;
    Ok(Node::string(text).secret_if(node.holds_secret()))
}

fn each(to: Coerce, node: &Node, wanted: &str, convert: fn(&Node) -> Option<Node>) -> Result<Node> {
    let one = |node: &Node| {
        convert(node).ok_or_else(|| {
            Diagnostic::error(format!(
                "{} cannot be {wanted} without losing something",
                node.describe()
            ))
            .help(format!("correct the value, or remove `{to}`"))
        })
    };
    node.as_list().map_or_else(
        || one(node),
        |items| items.iter().map(one).collect::<Result<Vec<_>>>().map(Node::list),
    )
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
            let shape = item.shape();
            Diagnostic::error(format!(
                "element {position} is {shape}, so the list cannot be joined"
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

/// A scalar of another type, as secret as the one that it is made from.
pub fn retyped(node: &Node, kind: Type, text: &str) -> Node {
    Node::scalar(kind, text).secret_if(node.is_secret())
}

pub fn to_string(node: &Node) -> Node {
    match node.value() {
        Value::Scalar(kind, text) if kind != Type::String || node.is_ambiguous() => {
            retyped(node, Type::String, text)
        }
        _ => node.clone(),
    }
}

/// The type of a number, or of a string that spells one in a way that no reader mistakes.
fn numeric(node: &Node) -> Option<(Type, &str)> {
    match node.value() {
        Value::Scalar(kind @ (Type::Int | Type::Float), text) => Some((kind, text)),
        Value::Scalar(Type::String, text) if scalar::is_json_number(text) => {
            Some((scalar::resolve(text), text))
        }
        _ => None,
    }
}

pub fn to_int(node: &Node) -> Option<Node> {
    match numeric(node)? {
        (Type::Int, text) => Some(retyped(node, Type::Int, text)),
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
                .then(|| retyped(node, Type::Int, &digits))
        }
    }
}

fn to_float(node: &Node) -> Option<Node> {
    let text = match numeric(node)? {
        (Type::Int, text) => {
            format!("{}.0", scalar::integer(text).filter(|whole| whole.abs() <= LARGEST_EXACT)?)
        }
        (Type::Float, text) if text.contains(['.', 'e', 'E']) => unmistakable_float(text),
        _ => return None,
    };
    Some(retyped(node, Type::Float, &text))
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
    if numeric(node)?.0 == Type::Int { to_int(node) } else { to_float(node) }
}

pub fn to_bool(node: &Node) -> Option<Node> {
    let text = node.text().filter(|text| scalar::resolve(text) == Type::Bool)?;
    Some(retyped(node, Type::Bool, &text.to_ascii_lowercase()))
}
