//! Go's regular expressions and the built-in's odd paths, in the built-in and in the compatible kinds.

use serde_json::{Value, json};

use super::{built_with, stream};
use crate::support::{Sandbox, values};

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

/// Gives the built-in's result, which both kinds have to give too.
fn agreed(rules: &[Value], resources: &str) -> Vec<serde_yaml::Value> {
    let theirs = built_with(json!({"replacements": rules}), resources);
    for kind in ["ReplacementTransformer", "ApplyReplacements"] {
        let config =
            json!({"apiVersion": "fn.kpt.dev/v1alpha1", "kind": kind, "replacements": rules});
        let files = Sandbox::with(&[("rules.yaml", &config.to_string())]);
        let ours = values(&files.run("krm-replace -c rules.yaml", resources).succeeded().out);
        assert_eq!(ours.len(), theirs.len());
        ours.iter().zip(&theirs).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "{kind}"));
    }
    theirs
}

#[track_caller]
fn assert_tells_apart(pattern: &str, hits: usize) {
    assert!((1..SUBJECTS.len()).contains(&hits), "{pattern} matches {hits} subjects");
}

#[test]
#[ignore = "needs kustomize"]
fn a_pattern_in_a_selector_is_read_as_go_reads_it() {
    let resources = stream(&SUBJECTS.map(|name| widget(name, json!({"k": "v"}))));
    let rule = |(k, pattern)| rule("hit", pattern, &format!("spec.p{k}"), true);
    let rules: Vec<_> = PATTERNS.into_iter().enumerate().map(rule).collect();
    let built = agreed(&rules, &resources);
    for (k, pattern) in PATTERNS.into_iter().enumerate() {
        let hits = built.iter().filter(|resource| resource["spec"][format!("p{k}")] == "hit");
        assert_tells_apart(pattern, hits.count());
    }
}

#[test]
#[ignore = "needs kustomize"]
fn a_pattern_in_a_path_is_read_as_go_reads_it() {
    let list = SUBJECTS.map(|name| json!({"name": name, "value": "old"}));
    let case = |(k, pattern)| {
        let (name, path) = (format!("p{k}"), format!("spec.list.[name={pattern}].value"));
        (widget(&name, json!({"list": list})), rule("hit", &name, &path, false))
    };
    let (resources, rules): (Vec<_>, Vec<_>) = PATTERNS.into_iter().enumerate().map(case).unzip();
    for (pattern, resource) in PATTERNS.into_iter().zip(agreed(&rules, &stream(&resources))) {
        let list = resource["spec"]["list"].as_sequence().unwrap();
        assert_tells_apart(pattern, list.iter().filter(|it| it["value"] == "hit").count());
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

#[test]
#[ignore = "needs kustomize"]
fn the_paths_that_the_built_in_accepts_give_its_result() {
    let case = |(k, (spec, path, value, create))| {
        let head = "---\napiVersion: example.com/v1\nkind: Widget";
        (
            format!("{head}\nmetadata:\n  name: p{k}\nspec: {spec}\n"),
            rule(value, &format!("p{k}"), &format!("spec.{path}"), create),
        )
    };
    let (resources, rules): (String, Vec<_>) = PATHS.into_iter().enumerate().map(case).unzip();
    for (before, after) in values(&resources).into_iter().zip(agreed(&rules, &resources)) {
        assert_ne!(before, after);
    }
}
