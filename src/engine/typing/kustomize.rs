//! Decides the type to write as kustomize's built-in does, which the compatible kinds ask for.

use super::coerce;
use super::schema::{by_schema, wrong_shape};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::krm::{FieldType, Schema};
use crate::tree::{Node, ScalarType, scalar};

pub struct OldField<'a> {
    /// What the field holds, unless that is null.
    pub existing: Option<&'a Node>,
    pub is_in_flow: bool,
}

/// What kustomize writes: a scalar keeps its type, and a new one gets the type that its text suggests.
/// Text is all that a value has if it `is_untyped`, as an inline one is there.
pub fn by_text(
    value: &Node,
    schema: &Schema,
    OldField { existing, is_in_flow }: OldField<'_>,
    is_untyped: bool,
) -> Result<Node> {
    let labels = schema.labels_only();
    let (text, old) = (value.text(), existing.and_then(|old| Some((old, old.kind()?))));
    match (text, old) {
        _ if labels.field() == FieldType::String => by_schema(value, &labels, None),
        (None, Some((old, _))) => Err(wrong_shape(value, &message!("is {}", old.shape()), false)),
        (None, None) => by_schema(value, &labels, None),
        (Some(_), Some((_, ScalarType::String))) => Ok(coerce::to_string(value)),
        // Between braces an empty scalar has to be quoted, and so is not read as null.
        (Some(""), None) if is_in_flow => Ok(value.clone()),
        // A field that an earlier rule created has only a guess for a type.
        (Some(text), Some((old, kind)))
            if !takes(kind, scalar::resolve(text)) && !old.span().is_none() =>
        {
            let wanted = if kind == ScalarType::Bool {
                FieldType::Boolean
            } else if kind == ScalarType::Int {
                FieldType::Int64
            } else {
                FieldType::Number
            };
            Err(Diagnostic::error(message!(
                "the field is {}, {}, and {} cannot be one",
                wanted,
                old,
                value
            ))
            .help("set `coerce: keep` to change the field's type"))
        }
        (Some(text), _)
            if value.kind() == Some(ScalarType::String)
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
        ScalarType::Float if !scalar::float(text).is_some_and(f64::is_finite) => {
            return value.clone();
        }
        ScalarType::Float => scalar::float(text).map(|number| match number.abs() {
            0.0 | 1e-6..1e19 => number.to_string(),
            _ => coerce::unmistakable_float(&format!("{number:e}")),
        }),
        ScalarType::String => None,
        kind => scalar::portable(kind, text).map(Into::into),
    };
    spelling.map_or_else(
        || coerce::to_string(value),
        |spelling| value.derive(scalar::resolve(&spelling), &spelling),
    )
}

/// A warning, if following kustomize has changed the text or goes against the schema.
pub fn doubt(given: &Node, typed: &Node, schema: &Schema) -> Option<Diagnostic> {
    if given.kind() == Some(ScalarType::String) && given.text() != typed.text() {
        let warning = message!("{} is written as {}, as kustomize would", given, typed);
        return Some(Diagnostic::warning(warning).help("set `coerce: string` to keep the text"));
    } else if by_schema(typed, &schema.without_guesses(), None)
        .is_ok_and(|required| required == *typed)
    {
        return None;
    }
    let wanted =
        if typed.is_scalar() { message!("{}", schema.field()) } else { message!("other types") };
    let warning = message!("Kubernetes requires {} here, and {} is written", wanted, typed);
    Some(
        Diagnostic::warning(warning)
            .help("set `coerce`, or use kind Replacements, which follows the schema"),
    )
}

/// Whether a field of one type can hold a value of another as it is.
fn takes(field: ScalarType, value: ScalarType) -> bool {
    field == value || (field, value) == (ScalarType::Float, ScalarType::Int)
}
