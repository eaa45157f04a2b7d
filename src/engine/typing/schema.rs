//! Decides the type to write when no `coerce` does.

use super::coerce;
use crate::diagnostic::{Diagnostic, Message, Result, message};
use crate::krm::{FieldType, Schema};
use crate::path::spell_key;
use crate::text::Span;
use crate::tree::{Node, ScalarType, Style, Value, scalar};

/// `value` with the schema's types, or else that of the scalar that is there, or else its own.
pub fn by_schema(value: &Node, schema: &Schema, existing: Option<&Node>) -> Result<Node> {
    let schema = &schema.clone().seeing(Some(value).filter(|it| it.as_map().is_some()));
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
        (Value::Scalar(..), FieldType::Unknown)
            if schema.is_version && is_misread(value, existing) =>
        {
            return Ok(coerce::to_string(value));
        }
        (Value::Scalar(..), _) => {
            // A pod spec that is only guessed may be a pattern for one, as in `runAsUser: ">1000"`.
            let is_text_there = || {
                schema.without_guesses().field() == FieldType::Unknown
                    && existing.is_some_and(|it| it.kind() == Some(ScalarType::String))
            };
            let typed =
                leaf(value, field, existing).or_else(|| is_text_there().then(|| value.clone()));
            return typed.ok_or_else(|| {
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
                *item = by_schema(item, &schema.element().seeing(Some(item)), None)
                    .map_err(|fault| fault.context(format!("element {index}")))?;
            }
        }
        (Value::Map(_), FieldType::Map | FieldType::Unknown) => {
            for (key, child) in typed.map_mut().into_iter().flat_map(|map| map.iter_mut()) {
                let named = |fault: Diagnostic| {
                    if value.is_secret() { fault } else { fault.context(spell_key(key)) }
                };
                *child =
                    by_schema(child, &schema.key(key).seeing(Some(child)), None).map_err(named)?;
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
        FieldType::Boolean => coerce::to_bool(value)
            .or_else(|| Some(value.derive(ScalarType::Bool, &scalar::switch(text)?.to_string()))),
        FieldType::IntOrString => {
            let is_number = value.kind() != Some(ScalarType::String)
                || scalar::plainly_spelled(text) == ScalarType::Int;
            int_within(32).filter(|_| is_number).or_else(|| Some(coerce::to_string(value)))
        }
        FieldType::Quantity if !is_quantity(text) => None,
        _ => Some(like_existing(value, text, existing)),
    }
}

/// `value` in the type of the scalar that is there, if that loses nothing.
fn like_existing(value: &Node, text: &str, existing: Option<&Node>) -> Node {
    let is_switch_there = existing.is_some_and(is_bare_switch);
    let is_string = value.kind() == Some(ScalarType::String);
    let as_boolean = || {
        scalar::switch(text).map(|it| it.to_string()).or_else(|| {
            (scalar::resolve(text) == ScalarType::Bool).then(|| text.to_ascii_lowercase())
        })
    };
    let retyped = match existing.and_then(Node::kind) {
        // To kubectl and Helm, a bare `yes` is a boolean already, and a quoted `no` is true.
        _ if is_switch_there && scalar::switch(text).is_some() => {
            Some(value.derive_string(text).written(Span::NONE, Style::Plain))
        }
        Some(kind) if is_switch_there || kind == ScalarType::Bool => match as_boolean() {
            Some(text) => Some(value.derive(ScalarType::Bool, &text)),
            None => is_switch_there.then(|| coerce::to_string(value)),
        },
        Some(ScalarType::String) => {
            Some(coerce::to_string(value)).filter(|_| !is_string || is_bare_switch(value))
        }
        Some(ScalarType::Int | ScalarType::Float) if is_string => {
            number(text).map(|kind| value.derive(kind, text))
        }
        _ => None,
    };
    retyped.unwrap_or_else(|| value.clone())
}

/// The type of the number that `text` spells, unless that drops a digit, as in `012` and `0.10`.
fn number(text: &str) -> Option<ScalarType> {
    // Without a sign or a point, `12345e6` is more likely the start of a commit hash.
    let has_exponent = text.split_once(['e', 'E']).is_some_and(|(mantissa, exponent)| {
        scalar::is_json_number(text)
            && (mantissa.len() == 1 || mantissa.contains('.') || exponent.starts_with(['+', '-']))
    });
    let kind = if has_exponent { scalar::resolve(text) } else { scalar::plainly_spelled(text) };
    matches!(kind, ScalarType::Int | ScalarType::Float).then_some(kind)
}

/// Whether `value` would become a number that does not read back as it was typed.
fn is_misread(value: &Node, existing: Option<&Node>) -> bool {
    let text = value.text().unwrap_or_default();
    like_existing(value, text, existing)
        .kind()
        .is_some_and(|it| scalar::is_printed_otherwise(it, text))
}

fn is_bare_switch(node: &Node) -> bool {
    node.as_switch().is_some()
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
        (Value::Scalar(_, text), _) if text.starts_with(['{', '[']) => {
            "it is text and not YAML: drop its quotes, or on the command line give --yaml"
        }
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

/// A note, if text that was written over a number may not have become what was meant.
pub fn number_or_text(
    given: &Node,
    typed: &Node,
    existing: Option<&Node>,
    schema: &Schema,
) -> Option<Diagnostic> {
    let is_number = |kind| matches!(kind, ScalarType::Int | ScalarType::Float);
    let text = given.text().filter(|_| given.kind() == Some(ScalarType::String))?;
    if schema.field() != FieldType::Unknown
        || schema.is_version
        || !existing?.kind().is_some_and(is_number)
    {
        return None;
    }
    let note = match typed.kind()? {
        ScalarType::Float if text.ends_with(".0") => {
            message!("{} is written as a number like the old value, and readers drop its .0", given)
        }
        ScalarType::String if is_number(scalar::resolve(text)) => {
            message!(
                "{} is written as text over a number, because a number would not keep its digits",
                given
            )
        }
        _ => return None,
    };
    let help = "set `coerce: string` to keep the text, or `coerce: float` if a number is meant";
    Some(Diagnostic::note(note).help(help))
}
