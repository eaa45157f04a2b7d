//! Go's regular expressions and the built-in's odd paths, as inputs.

use serde_json::{Value, json};

use super::{Input, Outcome, records};
use crate::hosts::stream;

/// Rust's own syntax rejects each of these, or reads it otherwise.
const PATTERNS: [&str; 19] = [
    r"^[\w-.]+$",
    r"^\Qa.b\E$",
    r"^\Qa+\Eb?$",
    r"^\p{Greek}+$",
    r"^\p{^Greek}+$",
    r"^\w+$",
    r"^\W+$",
    r"^x\d$",
    r"^x\D$",
    r"^a\sb$",
    r"^a\Sb$",
    r"^.*\bx.*$",
    r"^.*\Bx.*$",
    r"^\<a\>$",
    r"^a[a&&b]b$",
    r"^a[+~~]b$",
    r"^a[[.]b$",
    r"^\141b$",
    r"^a{x}$",
];
/// None needs quotes, which the built-in would take for part of the text.
const SUBJECTS: [&str; 18] = [
    "a",
    "ab",
    "a.b",
    "axb",
    "a-b.c",
    "a+b",
    "a&b",
    "a~b",
    "a[b",
    "<a>",
    "αβγ",
    "é",
    "éx",
    "x1",
    "x١",
    "a b",
    "a\u{2003}b",
    "a{x}",
];

fn widget(name: &str, spec: Value) -> Value {
    json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": name}, "spec": spec})
}

fn rule(value: &str, name: &str, path: &str, create: bool) -> Value {
    let target =
        json!({"select": {"name": name}, "fieldPaths": [path], "options": {"create": create}});
    json!({"sourceValue": value, "targets": [target]})
}

pub fn inputs() -> impl Iterator<Item = Input> {
    let patterns = PATTERNS.into_iter().flat_map(|it| [in_a_selector(it), in_a_path(it)]);
    patterns.chain(PATHS.into_iter().map(path_input))
}

fn in_a_selector(pattern: &str) -> Input {
    Input {
        name: format!("the pattern {pattern} in a selector"),
        resources: stream(&SUBJECTS.map(|name| widget(name, json!({"k": "old"})))),
        rules: vec![rule("hit", pattern, "spec.k", false)],
        ..Input::default()
    }
}

fn in_a_path(pattern: &str) -> Input {
    let list = SUBJECTS.map(|name| json!({"name": name, "k": "old"}));
    Input {
        name: format!("the pattern {pattern} in a path"),
        resources: stream(&[widget("w", json!({"l": list}))]),
        rules: vec![rule("hit", "w", &format!("spec.l.[name={pattern}].k"), false)],
        ..Input::default()
    }
}

/// A resource's `spec`, a path below it, the value, and whether to create.
const PATHS: [(&str, &str, &str, bool); 17] = [
    (r#"{l: [{value: "1", k: a}, {value: 1, k: b}]}"#, r#"l.[value="1"].k"#, "new", false),
    ("{l: [{value: '1', k: a}, {value: 1, k: b}]}", "l.[value='1'].k", "new", false),
    (r#"{l: ["1", 1]}"#, r#"l.[="1"]"#, "new", false),
    ("{m: {'-': old}}", "m.-", "new", false),
    ("{m: {'-': {k: old}}}", "m.-.k", "new", false),
    ("{m: {k: old}}", "m.-", "new", true),
    ("{m: {k: old}}", "m.made", "", true),
    ("{m: {}}", "m.made", "", true),
    ("{m: {k: old}}", "m.made.deeper", "", true),
    ("\n  m:\n    k: old", "m.made", "", true),
    ("{l: [{name: a, k: old}, {k: old}]}", "l.[name=].k", "new", false),
    ("{l: [{name: a=b, k: old}]}", "l.[name=a=b].k", "new", false),
    ("{m: {a.b/c: old}}", r"m.a\.b/c", "new", false),
    ("{m: {'l[name=x]': old}}", "m.l[name=x]", "new", false),
    ("{l: [old]}", "l.+0", "new", false),
    ("{m: {a b: old}}", "m.a b", "new", false),
    ("{m: {$ref: old}}", "m.$ref", "new", false),
];

fn path_input((spec, path, value, create): (&str, &str, &str, bool)) -> Input {
    let head = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: w";
    Input {
        name: format!("the path {path} in {}", spec.trim().replace('\n', "")),
        resources: format!("{head}\nspec: {spec}\n"),
        rules: vec![rule(value, "w", &format!("spec.{path}"), create)],
        ..Input::default()
    }
}

#[test]
fn each_spelling_reaches_some_fields_but_not_all() {
    let records = records();
    for Input { name, .. } in inputs() {
        let Outcome::Changed(changes) = &records[&name] else { panic!("{name} fails") };
        assert!((1..SUBJECTS.len()).contains(&changes.len()), "{name} gives {changes:?}");
    }
}
