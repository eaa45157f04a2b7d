//! The parsers of paths, selectors and formats.
#![no_main]

use krm_replace_fuzz::oracle::apply;
use serde_json::{Value, json};

fn run(rule: Value, resource: &Value) -> Option<Value> {
    match apply(&[rule], &resource.to_string()) {
        Ok(text) => Some(serde_json::from_str(&text).expect("JSON stays JSON")),
        Err(error) => {
            assert!(error.to_string().starts_with("error: replacements[0]"), "{error}");
            None
        }
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let resource = json!({"kind": "A", "metadata": {"name": "a", "labels": {"a": "1"}}, "a": [{"a": "b", "b": {"a": 1}}, "a"], "b": "{\"a\": [1]}", "containers": [{"name": "a", "image": "a:1"}]});
    let write = |value: Value, select: Value, path: &str| json!({"sourceValue": value, "targets": [{"select": select, "fieldPaths": [path], "options": {"create": !value.is_null()}}]});

    // As a path, alone and after each search: a write that succeeds leaves the value somewhere, and a
    // delete adds nothing.
    for search in ["", "**.", "@podSpec.", "@containers."] {
        let path = format!("{search}{text}");
        if let Some(edited) = run(write(json!("written"), json!({}), &path), &resource) {
            assert!(edited.to_string().contains("written"), "{path:?}");
        }
        if let Some(edited) = run(write(Value::Null, json!({}), &path), &resource) {
            assert!(edited.to_string().len() <= resource.to_string().len(), "{path:?}");
        }
    }

    // As a key: once escaped, any text names itself.
    if !text.is_empty() && !text.contains('\\') {
        let path =
            format!("c.[{}]", text.replace('[', "\\[").replace(']', "\\]").replace('=', "\\="));
        assert_eq!(
            run(write(json!(1), json!({}), &path), &resource).expect(&path)["c"],
            json!({text: 1})
        );
    }

    // As a selector: what it selects, it rejects.
    for key in ["labelSelector", "annotationSelector", "name"] {
        let mut rule = write(json!(1), json!({key: text}), "c");
        rule["targets"][0]["reject"] = json!([{key: text}]);
        assert!(
            run(rule, &resource).is_none_or(|edited| edited == resource || text.trim().is_empty()),
            "{text:?}"
        );
    }

    // As a format: it is an error or gives text, and once escaped it gives itself.
    let formatted = |format: &str| {
        let mut rule = write(json!("x"), json!({}), "c");
        rule["format"] = json!(format);
        run(rule, &resource).map(|edited| edited["c"].clone())
    };
    assert!(formatted(text).is_none_or(|value| value.is_string()));
    assert_eq!(formatted(&text.replace("${", "$${")), Some(json!(text)));
});
