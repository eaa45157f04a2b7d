//! The JSON Schema of a config, and what it can tell about a key that is in the wrong place.

use std::sync::LazyLock;

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};

use super::syntax::ConfigSpec;

static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    // Validators know no formats for the integers of Rust, and nothing of flags.
    let portable = RecursiveTransform(|schema: &mut Schema| {
        schema.remove("format");
        schema.remove("x-flag");
    });
    let generator = SchemaSettings::draft07().with_transform(portable).into_generator();
    let mut schema = generator.into_root_schema_for::<ConfigSpec>().to_value();
    // A config may also be just its list of rules.
    schema["type"] = json!(["object", "array"]);
    schema["items"] = json!({"$ref": "#/definitions/Rule"});
    schema
});

pub fn json_schema() -> String {
    format!("{:#}\n", *SCHEMA)
}

/// Where in a config `key` is known.
pub(super) fn homes(key: &str) -> Vec<&'static str> {
    let homes = [
        ("/definitions/Target", "on a target, beside `select`"),
        ("/definitions/TargetOptions", "under a target's `options`"),
        ("/definitions/Selector", "under a target's `select`"),
        ("/definitions/Source", "under `source`"),
        ("/definitions/SourceOptions", "under a source's `options`"),
        ("/definitions/Rule", "on a rule, beside `targets`"),
        ("", "at the top, beside `replacements`"),
    ];
    let has_key =
        |pointer| SCHEMA.pointer(pointer).is_some_and(|it| it["properties"].get(key).is_some());
    homes.into_iter().filter_map(|(pointer, home)| has_key(pointer).then_some(home)).collect()
}
