//! Decides the type to write when no `coerce` does.

use super::coerce;
use crate::diagnostic::{Diagnostic, Message, Result, message};
use crate::krm::{FieldType, Schema};
use crate::path::spell_key;
use crate::tree::{Node, ScalarType, Value, scalar};

/// `value` with the schema's types, or else that of the scalar that is there, or else its own.
pub fn by_schema(value: &Node, schema: &Schema, existing: Option<&Node>) -> Result<Node> {
    let field = schema.field();
    let misshapen = || wrong_shape(value, &message!("must be {}", field), field == FieldType::List);
    let mut typed = value.clone();
    match (value.value(), field) {
        (Value::Scalar(ScalarType::Null, _), _)
            if schema.labels_only().field() == FieldType::String =>
        {
            return Err(Diagnostic::error("a label or an annotation must be a string, not null")
                .help("with `merge: true`, null removes the key"));
        }
        (Value::Scalar(ScalarType::Null, _), _) => {}
        (Value::Scalar(..), FieldType::List | FieldType::Map) => return Err(misshapen()),
        (Value::Scalar(..), _) => {
            return leaf(value, field, existing).ok_or_else(|| {
                Diagnostic::error(message!(
                    "the field must be {}, and {} cannot be one",
                    field,
                    value
                ))
                .help("correct the value, or set `coerce: keep` to write it as it is")
            });
        }
        (Value::List(_), FieldType::List | FieldType::Unknown) => {
            for (index, item) in typed.children_mut().enumerate() {
                *item = by_schema(item, &schema.element(), None)
                    .map_err(|fault| fault.context(format!("element {index}")))?;
            }
        }
        (Value::Map(_), FieldType::Map | FieldType::Unknown) => {
            for (key, child) in typed.map_mut().into_iter().flat_map(|map| map.iter_mut()) {
                let named = |fault: Diagnostic| {
                    if value.is_secret() { fault } else { fault.context(spell_key(key)) }
                };
                *child = by_schema(child, &schema.key(key), None).map_err(named)?;
            }
        }
        _ => return Err(misshapen()),
    }
    Ok(typed)
}

fn leaf(value: &Node, field: FieldType, existing: Option<&Node>) -> Option<Node> {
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
        FieldType::String | FieldType::Base64 => Some(coerce::to_string(value)),
        FieldType::Int32 => int_within(32),
        FieldType::Int64 => int_within(64),
        FieldType::Number => coerce::to_number(value),
        FieldType::Boolean => coerce::to_bool(value),
        FieldType::IntOrString => {
            let is_number = value.kind() != Some(ScalarType::String)
                || scalar::plainly_spelled(text) == ScalarType::Int;
            int_within(32).filter(|_| is_number).or_else(|| Some(coerce::to_string(value)))
        }
        FieldType::Quantity if !is_quantity(text) => None,
        _ => Some(match (existing.and_then(Node::kind), value.kind()) {
            // To kubectl and Helm, a bare `yes` is a boolean already.
            (_, Some(ScalarType::Bool)) if existing.is_some_and(is_bare_switch) => value.clone(),
            (Some(ScalarType::String), _)
                if is_bare_switch(value) && !existing.is_some_and(is_bare_switch) =>
            {
                coerce::to_string(value)
            }
            (Some(ScalarType::String), Some(kind)) if kind != ScalarType::String => {
                coerce::to_string(value)
            }
            (Some(old), Some(ScalarType::String)) => match scalar::plainly_spelled(text) {
                kind if kind != ScalarType::String && takes(old, kind) => value.derive(kind, text),
                _ => value.clone(),
            },
            _ => value.clone(),
        }),
    }
}

fn is_bare_switch(node: &Node) -> bool {
    node.as_switch().is_some()
}

/// Whether a field of one type can hold a value of another as it is.
pub fn takes(field: ScalarType, value: ScalarType) -> bool {
    field == value || (field, value) == (ScalarType::Float, ScalarType::Int)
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
    match existing
        .filter(|old| old.shape() != value.shape() && schema.field() == FieldType::Unknown)
    {
        Some(old) => {
            Err(wrong_shape(value, &message!("is {}", old.shape()), old.as_list().is_some()))
        }
        None => Ok(()),
    }
}

pub fn wrong_shape(value: &Node, field: &Message, field_is_list: bool) -> Diagnostic {
    let help = match (value.value(), field_is_list) {
        (Value::Scalar(..) | Value::Open(_), true) => {
            "end the path with `-` to append or an index to replace, \
             or split the value with a source `delimiter`"
        }
        (Value::Scalar(..) | Value::Open(_), false) => "end the path with one of the map's keys",
        (Value::Map(_), true) => "end the path with `-` to append it",
        (Value::Map(_), false) => "serialise it with `coerce: json` or `coerce: yaml`",
        (Value::List(_), _) => {
            "join it with a target `delimiter`, take one piece with a source `index`, \
             or serialise it with `coerce: json`"
        }
    };
    Diagnostic::error(message!("the field {}, but the value is {}", field, value))
        .help(format!("{help}; `coerce: keep` changes the field's shape"))
}

/// A note, if the scalar that was there has made a number of text such as "2.0".
pub fn shortened_number(given: &Node, typed: &Node, schema: &Schema) -> Option<Diagnostic> {
    let is_shortened = (given.kind(), typed.kind())
        == (Some(ScalarType::String), Some(ScalarType::Float))
        && typed.text()?.ends_with(".0")
        && schema.field() == FieldType::Unknown;
    is_shortened.then(|| {
        Diagnostic::note(message!(
            "{} is written as a number like the old value, and readers drop its .0",
            given
        ))
        .help("set `coerce: string` to keep the text, or `coerce: float` if a number is meant")
    })
}
