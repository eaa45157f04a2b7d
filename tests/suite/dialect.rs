//! YAML is read as go-yaml reads it, where that is not as the specification says.

use serde_json::{Value, json};

use crate::support::replace;

/// Fields that end a document, with the value of the one named `a`.
pub fn samples() -> Vec<(&'static str, Value)> {
    vec![
        ("a: [\n  \"x\",\n  \"y\"\n]\n", json!(["x", "y"])),
        ("a: { # why\n  k: v # because\n}\n", json!({"k": "v"})),
        ("a:\n  b: [x,\nz]\n", json!({"b": ["x", "z"]})),
        ("a:\n  b: [x,\n\tz]\n", json!({"b": ["x", "z"]})),
        ("a:\n  b: \"x\n  z\"\n", json!({"b": "x z"})),
        ("a: 'x\n\n'\n", json!("x\n")),
        ("a: [cat, -]\n", json!(["cat", "-"])),
        ("a: [ls -, x]\n", json!(["ls -", "x"])),
        ("a: [k: [b, c], d]\n", json!([{"k": ["b", "c"]}, "d"])),
        ("a:\tb\n", json!("b")),
        ("a: :(x)\n", json!(":(x)")),
        ("a: \"x\"#c\n", json!("x")),
        ("a: [x]#c\n", json!(["x"])),
        ("a: |#c\n  x\n", json!("x\n")),
        ("k: &k name\na:\n  *k: v\n", json!({"name": "v"})),
        ("k: &k {b: 1}\na:\n  !!merge <<: *k\n  c: !!merge <<\n", json!({"b": 1, "c": "<<"})),
        ("a: \"x\u{85}  z\"\n", json!("x z")),
        ("a: 'x\u{2028}  z'\n", json!("x\u{2028}z")),
        ("a: |\n  x\u{2028}  z\n", json!("x\u{2028}z\n")),
        ("a: [0755, 0x1F, 1_000, +1, yes, 1:20]\n", json!([493, 31, 1000, 1, "yes", "1:20"])),
        ("a: !!binary aGk=\n", json!("hi")),
        ("a: |\n  x", json!("x")),
    ]
}

pub const HEAD: &str =
    "apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: s}\nread: here\n";

#[test]
fn each_sample_has_the_value_that_the_hosts_read_and_comes_out_unchanged() {
    let rule = "- source: {fieldPath: a}\n  targets: [{select: {}, fieldPaths: [read], options: {coerce: json}}]";
    for (fields, value) in samples() {
        let out = replace(rule, format!("{HEAD}{fields}")).succeeded().out;
        let head = out.strip_suffix(fields).unwrap_or_else(|| panic!("{fields:?} changed:\n{out}"));
        let read = crate::support::values(head)[0]["read"].as_str().unwrap().to_owned();
        assert_eq!(serde_json::from_str::<Value>(&read).unwrap(), value, "{fields:?}");
    }
}

#[test]
fn a_string_that_any_reader_would_retype_is_quoted() {
    let retyped = "true NULL ~ y N on OFF 1_000 1__0 1_ 0755 0789 08 0o7 0O7 0x1F 0x_1 -0x1 0B11 +1 -0 1e3 12345e67 1. .5 +.5 1_0.5 .inf \
                   .nan 2001-01-01 2001-1-1 2001-01-01t10:00:00Z 1:20 190:20:30 = << 123456789012345678901234567890";
    let left_alone = "yEs tRue nUll _1 1.2.3 1e999 inf NaN 0x1p3 100m 1Gi 10.0.0.1 80:8080";
    for (words, quote) in [(retyped, "\""), (left_alone, "")] {
        let map: serde_json::Map<_, _> =
            words.split(' ').map(|word| (word.to_owned(), json!(word))).collect();
        let out = replace(
            &format!(
                "- sourceValue: {}\n  targets: [{{select: {{}}, fieldPaths: [a]}}]",
                json!(map)
            ),
            "kind: A\na:\n",
        )
        .succeeded()
        .out;
        words.split(' ').for_each(|word| {
            assert!(
                out.contains(&format!("  {quote}{word}{quote}: {quote}{word}{quote}\n")),
                "{word} in\n{out}"
            )
        });
    }
}
