//! Decides the type to write when no `coerce` does.

use std::collections::HashMap;

use super::coerce::{self, retyped};
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::{Field, Schema};
use crate::path::spell_key;
use crate::yaml::{Encoded, Node, Type, Value, scalar};

/// `value` with the schema's types, or else that of the scalar that is there, or else its own.
/// If it `merges`, the scalars that are there count at every depth.
pub fn by_schema(
    value: &Node,
    schema: &Schema,
    existing: Option<&Node>,
    merges: bool,
) -> Result<Node> {
    let field = schema.field();
    let inner = existing.filter(|_| merges);
    match (value.value(), field) {
        (Value::Scalar(Type::Null, _), _)
            if !merges && schema.labels_only().field() == Field::String =>
        {
            Err(Diagnostic::error("a label or an annotation must be a string, not null")
                .help("with `merge: true`, null removes the key"))
        }
        (Value::Scalar(Type::Null, _), _) => Ok(value.clone()),
        (Value::Scalar(..), Field::List | Field::Map) => {
            Err(wrong_shape(value, &format!("must be {field}"), field == Field::List))
        }
        (Value::Scalar(..), _) => leaf(value, field, existing).ok_or_else(|| {
            Diagnostic::error(format!(
                "the field must be {field}, and {} cannot be one",
                value.describe()
            ))
            .help("correct the value, or set `coerce: keep` to write it as it is")
        }),
        (Value::List(items), Field::List | Field::Unknown) => {
            let named: HashMap<_, _> = inner
                .into_iter()
                .flat_map(Node::children)
                .filter_map(|old| Some((old.text_of("name")?, old)))
                .collect();
            let (element, namesake) =
                (schema.element(), |item: &Node| named.get(item.text_of("name")?).copied());
            let typed = items.iter().enumerate().map(|(index, item)| {
                by_schema(item, &element, namesake(item), merges)
                    .map_err(|fault| fault.context(format_args!("element {index}")))
            });
            typed.collect::<Result<Vec<_>>>().map(Node::list)
        }
        (Value::Map(map), Field::Map | Field::Unknown) => {
            let typed = map.iter().map(|(key, child)| {
                let typed =
                    by_schema(child, &schema.key(key), inner.and_then(|old| old.get(key)), merges);
                Ok((
                    key,
                    typed.map_err(|fault| {
                        if value.is_secret() { fault } else { fault.context(spell_key(key)) }
                    })?,
                ))
            });
            typed.collect::<Result<_>>().map(Node::map)
        }
        _ => Err(wrong_shape(value, &format!("must be {field}"), field == Field::List)),
    }
}

fn leaf(value: &Node, field: Field, existing: Option<&Node>) -> Option<Node> {
    let int_within = |bits: u32| {
        let fits = |int: &Node| {
            int.text()
                .and_then(scalar::integer)
                .is_some_and(|n| (-(1 << (bits - 1))..1 << (bits - 1)).contains(&n))
        };
        coerce::to_int(value).filter(fits)
    };
    let text = value.text()?;
    match field {
        Field::String | Field::Base64 => Some(coerce::to_string(value)),
        Field::Int32 => int_within(32),
        Field::Int64 => int_within(64),
        Field::Number => coerce::to_number(value),
        Field::Boolean => coerce::to_bool(value),
        Field::IntOrString => {
            let is_number =
                value.kind() != Some(Type::String) || scalar::plainly_spelled(text) == Type::Int;
            int_within(32).filter(|_| is_number).or_else(|| Some(coerce::to_string(value)))
        }
        Field::Quantity if !is_quantity(text) => None,
        _ => Some(match (existing.and_then(Node::kind), value.kind()) {
            // To kubectl and Helm, a bare `yes` is a boolean already.
            (_, Some(Type::Bool)) if existing.is_some_and(is_bare_switch) => value.clone(),
            (Some(Type::String), Some(kind)) if kind != Type::String => coerce::to_string(value),
            (Some(old), Some(Type::String)) => match scalar::plainly_spelled(text) {
                kind if kind != Type::String && takes(old, kind) => retyped(value, kind, text),
                _ => value.clone(),
            },
            _ => value.clone(),
        }),
    }
}

fn is_bare_switch(node: &Node) -> bool {
    node.is_ambiguous() && node.text().is_some_and(scalar::is_switch)
}

fn takes(field: Type, value: Type) -> bool {
    field == value || (field, value) == (Type::Float, Type::Int)
}

fn is_quantity(text: &str) -> bool {
    const SUFFIXES: [&str; 16] =
        ["", "n", "u", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
    let unsigned = text.trim().strip_prefix(['+', '-']).unwrap_or(text.trim());
    let (number, suffix) = unsigned.split_at(
        unsigned.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(unsigned.len()),
    );
    let is_exponent =
        suffix.strip_prefix(['e', 'E']).is_some_and(|exponent| exponent.parse::<i32>().is_ok());
    number.parse::<f64>().is_ok() && (SUFFIXES.contains(&suffix) || is_exponent)
}

/// A field keeps its shape unless it is null or the schema asks for another.
pub fn check_shape(value: &Node, schema: &Schema, existing: Option<&Node>) -> Result<()> {
    match existing.filter(|old| old.shape() != value.shape() && schema.field() == Field::Unknown) {
        Some(old) => {
            Err(wrong_shape(value, &format!("is {}", old.shape()), old.as_list().is_some()))
        }
        None => Ok(()),
    }
}

pub fn wrong_shape(value: &Node, field: &str, field_is_list: bool) -> Diagnostic {
    let help = match (value.value(), field_is_list) {
        (Value::Scalar(..), true) => {
            "end the path with `-` to append or an index to replace, \
             or split the value with a source `delimiter`"
        }
        (Value::Scalar(..), false) => "end the path with one of the map's keys",
        (Value::Map(_), true) => "end the path with `-` to append it",
        (Value::Map(_), false) => "serialise it with `coerce: json` or `coerce: yaml`",
        (Value::List(_), _) => {
            "join it with a target `delimiter`, take one piece with a source `index`, \
             or serialise it with `coerce: json`"
        }
    };
    Diagnostic::error(format!("the field {field}, but the value is {}", value.describe()))
        .help(format!("{help}; `coerce: keep` changes the field's shape"))
}

/// What kustomize writes: a scalar keeps its type, and a new one gets the type that its text suggests.
/// Text is all that a value has if it `is_untyped`, as an inline one is there.
pub fn by_text(
    value: &Node,
    schema: &Schema,
    existing: Option<&Node>,
    is_untyped: bool,
) -> Result<Node> {
    let labels = schema.labels_only();
    let (text, old) = (value.text(), existing.and_then(|old| Some((old, old.kind()?))));
    match (text, old) {
        _ if labels.field() == Field::String => by_schema(value, &labels, None, false),
        (None, Some((old, _))) => Err(wrong_shape(value, &format!("is {}", old.shape()), false)),
        (None, None) => by_schema(value, &labels, None, false),
        (Some(_), Some((_, Type::String))) => Ok(if value.kind() == Some(Type::String) {
            value.clone()
        } else {
            coerce::to_string(value)
        }),
        // A field that an earlier rule created has only a guess for a type.
        (Some(text), Some((old, kind)))
            if !takes(kind, scalar::resolve(text)) && !old.span().is_none() =>
        {
            let wanted = if kind == Type::Bool {
                Field::Boolean
            } else if kind == Type::Int {
                Field::Int64
            } else {
                Field::Number
            };
            Err(Diagnostic::error(format!(
                "the field is {wanted}, {}, and {} cannot be one",
                old.describe(),
                value.describe()
            ))
            .help("set `coerce: keep` to change the field's type"))
        }
        (Some(text), _)
            if value.kind() == Some(Type::String)
                && (old.is_some() || existing.is_none() || is_untyped) =>
        {
            Ok(inferred(value, text))
        }
        _ => Ok(value.clone()),
    }
}

/// The value of `text` as a plain scalar, spelled as kustomize would print it.
fn inferred(value: &Node, text: &str) -> Node {
    let spelling = match scalar::resolve(text) {
        Type::Float => scalar::float(text).filter(|number| number.is_finite()).map(|number| {
            match number.abs() {
                0.0 | 1e-6..1e19 => number.to_string(),
                _ => coerce::unmistakable_float(&format!("{number:e}")),
            }
        }),
        Type::String => None,
        kind => scalar::portable(kind, text).map(Into::into),
    };
    spelling.map_or_else(
        || value.clone(),
        |spelling| retyped(value, scalar::resolve(&spelling), &spelling),
    )
}

/// Whether text that nobody encoded would land in a field that holds base64. Looking at the text
/// cannot tell: `password` is valid base64.
pub fn lacks_encoding(value: &Node, schema: &Schema) -> bool {
    match (schema.field(), value.value()) {
        (Field::Base64, _) => {
            value.encoded() == Encoded::No && value.text().is_some_and(|text| !text.is_empty())
        }
        (Field::List, Value::List(items)) => {
            items.iter().any(|item| lacks_encoding(item, &schema.element()))
        }
        (Field::Map, Value::Map(map)) => {
            map.iter().any(|(key, child)| lacks_encoding(child, &schema.key(key)))
        }
        _ => false,
    }
}
