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
    for search in ["", "**.", "@podSpec.", "@containers.", "@images."] {
        let path = format!("{search}{text}");
        if let Some(edited) = run(write(json!("written"), json!({}), &path), &resource) {
            assert!(edited.to_string().contains("written"), "{path:?}");
        }
        if let Some(edited) = run(write(Value::Null, json!({}), &path), &resource) {
            assert!(edited.to_string().len() <= resource.to_string().len(), "{path:?}");
        }
    }

    // As a test: in `where` it holds exactly if it does in `[if]`, unless it closes that bracket.
    let by_where = run(write(json!(1), json!({"where": text}), "c"), &resource);
    let mut by_if = write(json!(1), json!({}), &format!("[if {text}].c"));
    by_if["targets"][0]["options"]["optional"] = json!(true);
    let is_plain = text == text.trim() && !text.contains(['[', ']', '\\']);
    if let (Some(by_where), Some(by_if), true) = (by_where, run(by_if, &resource), is_plain) {
        assert_eq!(by_where, by_if, "{text:?}");
    }

    // As a new key, an element and the value of a flag: each is refused or reads back.
    let resource = json!({"kind": "A", "map": {"old": 1}, "args": ["--flag=old"], "metadata": {"name": "a", "labels": {"a": "1"}}});
    for (path, options, key, expected) in [
        ("map.old", json!({"key": true}), "map", json!({text: 1})),
        ("args.0", json!({"insert": "before"}), "args", json!([text, "--flag=old"])),
        ("args.--flag", json!({}), "args", json!([format!("--flag={text}")])),
    ] {
        let mut rule = write(json!(text), json!({}), path);
        rule["targets"][0]["options"] = options;
        let is_right = |edited: Value| edited[key] == expected || text == "--flag=old";
        assert!(run(rule, &resource).is_none_or(is_right), "{path} {text:?}");
    }

    // As a key: once escaped, any text names itself.
    let spells_a_test = ["has ", "no ", "if "].iter().any(|word| text.starts_with(word));
    if !text.is_empty() && !text.contains('\\') && !spells_a_test {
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
