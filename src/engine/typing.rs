//! Decides the type to write when no `coerce` does.

use std::collections::HashMap;

use super::coerce;
use crate::diagnostic::{Diagnostic, Message, Result, message};
use crate::krm::{FieldType, Schema};
use crate::path::spell_key;
use crate::tree::{Encoded, Node, ScalarType, Value, scalar};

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
        (Value::Scalar(ScalarType::Null, _), _)
            if !merges && schema.labels_only().field() == FieldType::String =>
        {
            Err(Diagnostic::error("a label or an annotation must be a string, not null")
                .help("with `merge: true`, null removes the key"))
        }
        (Value::Scalar(ScalarType::Null, _), _) => Ok(value.clone()),
        (Value::Scalar(..), FieldType::List | FieldType::Map) => {
            Err(wrong_shape(value, &message!("must be {}", field), field == FieldType::List))
        }
        (Value::Scalar(..), _) => leaf(value, field, existing).ok_or_else(|| {
            Diagnostic::error(message!("the field must be {}, and {} cannot be one", field, value))
                .help("correct the value, or set `coerce: keep` to write it as it is")
        }),
        (Value::List(items), FieldType::List | FieldType::Unknown) => {
            let named: HashMap<_, _> = inner
                .into_iter()
                .flat_map(Node::children)
                .filter_map(|old| Some((old.text_of("name")?, old)))
                .collect();
            let (element, namesake) =
                (schema.element(), |item: &Node| named.get(item.text_of("name")?).copied());
            let typed = items.iter().enumerate().map(|(index, item)| {
                by_schema(item, &element, namesake(item), merges)
                    .map_err(|fault| fault.context(format!("element {index}")))
            });
            typed.collect::<Result<Vec<_>>>().map(Node::list)
        }
        (Value::Map(map), FieldType::Map | FieldType::Unknown) => {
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
        _ => Err(wrong_shape(value, &message!("must be {}", field), field == FieldType::List)),
    }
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

/// Fails if merging `value` would add keys to a template, which only reads as a map.
pub fn check_no_template_is_entered(old: &Node, value: &Node) -> Result<()> {
    if old.is_template() && value.as_map().is_some() {
        return Err(Diagnostic::error("`merge` would go inside an unquoted template, {{ ... }}")
            .help("render the template first, or replace it without `merge`"));
    }
    if old.as_list().is_some() && old.holds(&Node::is_template) {
        let is_namesake =
            |a: &Node, b: &Node| a.text_of("name").is_some_and(|it| b.text_of("name") == Some(it));
        let with_template = old.children().filter(|it| it.holds(&Node::is_template));
        let pairs = with_template.flat_map(|old| value.children().map(move |item| (old, item)));
        return pairs
            .filter(|(old, item)| is_namesake(old, item))
            .try_for_each(|(old, item)| check_no_template_is_entered(old, item));
    }
    let mut entries = value
        .as_map()
        .into_iter()
        .flat_map(|map| map.iter())
        .filter(|(_, it)| it.as_map().is_some());
    entries.try_for_each(|(key, it)| {
        old.get(key).map_or(Ok(()), |old| check_no_template_is_entered(old, it))
    })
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

/// Whether text that nobody encoded would land in a field that holds base64. Looking at the text
/// cannot tell: `password` is valid base64.
pub fn lacks_encoding(value: &Node, schema: &Schema) -> bool {
    match (schema.field(), value.value()) {
        (FieldType::Base64, _) => {
            matches!(value.encoded(), Encoded::No | Encoded::InPart)
                && value.text().is_some_and(|text| !text.is_empty())
        }
        (FieldType::List, Value::List(items)) => {
            items.iter().any(|item| lacks_encoding(item, &schema.element()))
        }
        (FieldType::Map, Value::Map(map)) => {
            map.iter().any(|(key, child)| lacks_encoding(child, &schema.key(key)))
        }
        _ => false,
    }
}
