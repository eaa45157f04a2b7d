//! Warnings about creating fields that a kind does not have.

use crate::diagnostic::{Diagnostic, nearest};
use crate::krm::{Field, Schema};
use crate::path::{Step, spell_key};
use crate::yaml::Node;

/// A warning, if `steps` create a field that the kind does not have.
pub fn on_the_way(steps: &[Step], root: &Node, schema: &Schema) -> Option<Diagnostic> {
    let (mut node, mut schema) = (Some(root), schema.clone());
    steps.iter().find_map(|step| {
        node = node.and_then(|node| step.follow(node));
        let warning = step.key().filter(|_| node.is_none()).and_then(|key| field(key, &schema));
        schema = schema.step(step);
        warning
    })
}

/// A warning, if `value` brings such a field.
pub fn in_value(value: &Node, schema: &Schema, existing: Option<&Node>) -> Option<Diagnostic> {
    match (schema.field(), value.as_map()) {
        (Field::List, None) => {
            value.children().find_map(|item| in_value(item, &schema.element(), None))
        }
        (Field::Map, Some(map)) if !value.is_secret() => {
            map.iter().filter(|(_, child)| !child.is_null()).find_map(|(key, child)| {
                let old = existing.and_then(|old| old.get(key));
                field(key, schema)
                    .filter(|_| old.is_none())
                    .or_else(|| in_value(child, &schema.key(key), old))
            })
        }
        _ => None,
    }
}

fn field(key: &str, parent: &Schema) -> Option<Diagnostic> {
    let meant = nearest(key, parent.keys_without(key)?).map(spell_key);
    let warning = Diagnostic::warning(format!(
        "the kind has no field {} there, and it was created",
        spell_key(key)
    ));
    Some(
        warning
            .help("this is fine if the field is newer than the schema that we know")
            .suggest(meant),
    )
}
