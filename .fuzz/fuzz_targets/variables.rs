//! Any text as a variable's entry, as a field with variables, and as their spelling.
#![no_main]

use krm_replace_fuzz::oracle::{apply, read_yaml};
use serde_json::{Value, json};

const STYLES: &str = "kind: A
plain: x${A} # note
single: '${A}'
double: [\"${A}\", y]
literal: |
  ${A}
  y
folded: >-
  x
  ${A}
${A}: key
";

fn filled(resource: &str, entries: Value, options: Value) -> Option<Value> {
    let target = json!({"select": {}, "fieldPaths": ["**"], "options": options});
    match apply(&[json!({"sourceValue": entries, "targets": [target]})], resource) {
        // JSON may hold control characters that libyaml refuses.
        Ok(text) => {
            Some(serde_json::from_str(&text).ok().or_else(|| read_yaml(&text)).expect(&text))
        }
        Err(error) => {
            assert!(!error.to_string().contains("bug in"), "{error}\n{resource:?}");
            None
        }
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let plain = json!({"variables": "${NAME}"});

    // As an entry: it arrives whole in every style, and is not searched again.
    let expected = json!({
        "kind": "A",
        "plain": format!("x{text}"),
        "single": text,
        "double": [text, "y"],
        "literal": format!("{text}\ny\n"),
        "folded": format!("x {text}"),
        "${A}": "key",
    });
    assert_eq!(filled(STYLES, json!({"A": text}), plain.clone()), Some(expected));

    // As a field: it stays a string, and changes only if it has a name that is known.
    let resource = json!({"kind": "A", "field": text, "other": "y"}).to_string();
    for options in [
        plain,
        json!({"variables": "${NAME}", "exhaustive": true}),
        json!({"variables": "$NAME"}),
        json!({"variables": text.lines().next()}),
    ] {
        let may_change = text.contains(['A', 'E']) || options["exhaustive"] == true;
        let Some(edited) = filled(&resource, json!({"A": "1", "E": ""}), options) else { continue };
        assert!(edited["field"].is_string() && edited["other"] == "y", "{text:?} gave {edited}");
        assert!(may_change || edited["field"] == text, "{text:?} gave {edited}");
    }

    // Where each `${` starts a name and has its `$` doubled, `exhaustive` only takes that `$` away.
    if !text.contains("$$") {
        let escaped = text.replace("${", "$${A");
        let resource = json!({"kind": "A", "field": escaped}).to_string();
        let options = json!({"variables": "${NAME}", "exhaustive": true});
        let edited = filled(&resource, json!({"A": "1"}), options).expect(text);
        assert_eq!(edited["field"], escaped.replace("$${", "${"));
    }
});
