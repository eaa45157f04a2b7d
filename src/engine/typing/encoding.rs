//! Keeps plain text out of the fields that hold base64, and base64 out of the others.

use super::schema::by_schema;
use crate::config::plan::{Coerce, Target};
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::{FieldType, Schema};
use crate::tree::{Encoded, Node, Value};

pub fn check_encoding(value: &Node, schema: &Schema) -> Result<()> {
    if lacks_encoding(value, schema) {
        return Err(Diagnostic::error("the field holds base64, and the value is not encoded")
            .help(
                "set `encoding: base64` to encode it, or `coerce: keep` if it is base64 already",
            ));
    }
    Ok(())
}

/// What an alias takes of its anchor's new value, since its own field may need another type.
pub fn for_alias(value: &Node, schema: &Schema, target: &Target) -> Result<Node> {
    if target.coerce == Some(Coerce::Keep) {
        return Ok(value.clone());
    }
    check_encoding(value, schema).and_then(|()| by_schema(value, schema, None))
}

/// Whether text that nobody encoded would land in a field that holds base64. Looking at the text
/// cannot tell: `password` is valid base64.
fn lacks_encoding(value: &Node, schema: &Schema) -> bool {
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

pub fn encoded_twice(value: &Node) -> Option<Diagnostic> {
    value.holds(&|it| it.encoded().is_copied() || it.encoded() == Encoded::Made).then(|| {
        Diagnostic::error("the value is base64 already, and would be encoded again").help(
            "remove the target's `encoding`, or give the source `encoding: base64` too; \
             set `coerce: keep` if twice is meant",
        )
    })
}

/// `key` is that of the field which takes plain text.
pub fn undecoded(value: &Node, key: &str) -> Option<Diagnostic> {
    value.holds(&|it| it.encoded().is_copied()).then(|| {
        Diagnostic::error(format!(
            "base64 would be copied undecoded into `{key}`, which takes plain text"
        ))
        .help("give the source `encoding: base64`, or set `coerce: keep` if base64 is meant")
    })
}

/// Fails if `value` would get another meaning with its new key, as from `data` to `stringData`.
pub fn check_rename(value: &Node, old: &Schema, new: &Schema) -> Result<()> {
    let are_maps = [old, new].iter().all(|it| it.field() == FieldType::Map);
    if are_maps && lacks_encoding(value, old) != lacks_encoding(value, new) {
        return Err(Diagnostic::error("only one of the two keys holds base64")
            .help("copy the map with one rule, which can encode or decode it, and delete the old key with another"));
    }
    Ok(())
}
