//! Searches through any YAML, with its aliases and merge keys, against libyaml.
#![no_main]

use krm_replace_fuzz::oracle::{apply, read_yaml};
use serde_json::{Value, json};

/// Removes the entries and elements that `is_match` picks, given the key if there is one.
fn remove(value: &mut Value, is_match: fn(Option<&str>, &Value) -> bool) {
    match value {
        Value::Array(items) => {
            items.retain(|item| !is_match(None, item));
            items.iter_mut().for_each(|item| remove(item, is_match));
        }
        Value::Object(map) => {
            map.retain(|key, child| !is_match(Some(key), child));
            map.values_mut().for_each(|child| remove(child, is_match));
        }
        _ => {}
    }
}

fn is_a(key: Option<&str>, _: &Value) -> bool {
    key == Some("a")
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A map that has the key `**` gives that key, and an escape could spell it or `items`.
    let text = format!("kind: A\n{text}");
    let is_special = ["**", "\\", "items"].iter().any(|word| text.contains(word));
    if is_special || !krm_replace_fuzz::libyaml_can_judge(&text) {
        return;
    }
    let Some(before) = read_yaml(&text).filter(|root| root["kind"] == "A") else { return };
    let run = |value: Value, path: &str| {
        let target = json!({"select": {}, "fieldPaths": [path], "options": {"optional": true}});
        match apply(&[json!({"sourceValue": value, "targets": [target]})], &text) {
            Ok(edited) => Some(read_yaml(&edited).expect(&edited)),
            Err(error) => {
                assert!(error.to_string().contains("the limit on"), "{error}\n{path} in {text:?}");
                None
            }
        }
    };

    let mut expected = before.clone();
    remove(&mut expected, is_a);
    assert!(run(Value::Null, "**.a").is_none_or(|it| it == expected), "{text:?}");

    let mut expected = before.clone();
    remove(&mut expected, |key, it| key.is_none() && it["a"] == "x" && it["b"] != "y");
    assert!(run(Value::Null, "**.[a=x][b!=y]").is_none_or(|it| it == expected), "{text:?}");

    // A write to containers changes no key but its own.
    for path in ["@containers.*.a", "@podSpec.a"] {
        let (Some(mut edited), mut rest) = (run(json!("new"), path), before.clone()) else {
            continue;
        };
        remove(&mut edited, is_a);
        remove(&mut rest, is_a);
        assert_eq!(edited, rest, "{path} in {text:?}");
    }
});
