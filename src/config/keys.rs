//! The keys of each part of a config, as its schema defines them.

use std::sync::LazyLock;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::syntax::{SelectorSpec, SourceOptions, TargetOptions};

pub static TARGET_OPTIONS: LazyLock<Vec<Key>> = LazyLock::new(keys_of::<TargetOptions>);
pub static SOURCE_OPTIONS: LazyLock<Vec<Key>> = LazyLock::new(keys_of::<SourceOptions>);
pub static SELECTOR_KEYS: LazyLock<Vec<Key>> = LazyLock::new(keys_of::<SelectorSpec>);

pub struct Key {
    pub name: String,
    pub description: String,
    /// Whether true and false are among its values.
    pub takes_boolean: bool,
    /// Whether leaving it out means false.
    pub is_off_by_default: bool,
    /// What its flag calls the value, if that needs one.
    pub value_name: Option<String>,
    /// The words that it may be, if it cannot be any text.
    pub choices: Vec<String>,
}

impl Key {
    /// `followAliases` is `follow-aliases`.
    pub fn flag(&self) -> String {
        let spell = |c: char| [c.is_ascii_uppercase().then_some('-'), Some(c.to_ascii_lowercase())];
        self.name.chars().flat_map(spell).flatten().collect()
    }
}

/// The flag that says the same as `key` or `key: value` does in a target's options.
pub fn as_flag(option: &str) -> Option<String> {
    let (name, value) = option.split_once(": ").map_or((option, None), |(a, b)| (a, Some(b)));
    let key = TARGET_OPTIONS.iter().find(|key| key.name == name)?;
    Some(match (value, &key.value_name) {
        (None, _) | (Some("true"), None) => format!("--{}", key.flag()),
        (Some(value), None) => format!("--{}={value}", key.flag()),
        (Some(value), Some(_)) => format!("--{} {}", key.flag(), value.replace('"', "'")),
    })
}

fn keys_of<T: JsonSchema>() -> Vec<Key> {
    let settings = SchemaSettings::draft07().with(|it| it.inline_subschemas = true);
    let schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    let key = |(name, property): (&String, &Value)| {
        let (mut types, mut choices) = (Vec::new(), Vec::new());
        gather(property, &mut types, &mut choices);
        Key {
            name: name.clone(),
            description: property["description"].as_str().unwrap_or_default().to_owned(),
            takes_boolean: types.contains(&"boolean"),
            is_off_by_default: property["default"] == false,
            value_name: property["x-flag"].as_str().map(str::to_owned),
            choices: if types.contains(&"integer") { Vec::new() } else { choices },
        }
    };
    schema["properties"].as_object().into_iter().flatten().map(key).collect()
}

/// Adds the types and the words of every alternative that a schema has.
fn gather<'s>(schema: &'s Value, types: &mut Vec<&'s str>, words: &mut Vec<String>) {
    let all = |key: &str| {
        schema[key].as_array().map_or(std::slice::from_ref(&schema[key]), Vec::as_slice)
    };
    types.extend(all("type").iter().filter_map(Value::as_str));
    words.extend(
        all("const").iter().chain(all("enum")).filter_map(Value::as_str).map(str::to_owned),
    );
    for alternative in all("anyOf").iter().chain(all("oneOf")).filter(|it| it.is_object()) {
        gather(alternative, types, words);
    }
}
