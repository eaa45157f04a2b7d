//! The items of a long list are read and written apart, which must never show.

use crate::support::{Ran, Sandbox, as_items, config, indent, run, values};

/// Enough for several batches of the reader and several parts of the writer.
const COUNT: usize = 1500;
const HEAD: &str = "apiVersion: v1\nkind: List\nitems:\n";
const RULES: &str = "- sourceValue: \"new\\nlines\"
  targets:
  - select: {kind: ConfigMap}
    fieldPaths: [data.a, data.added]
    options: {create: true}";

/// Each kind of syntax that the tree has no room for comes up, and lines that only look like items.
fn stream() -> String {
    let bodies = [
        "data:\n  a: old # why\n  # below\n",
        "data: {a: old, b: [x, {c: d}]}\n",
        "data:\n  b: |\n    - not: an item\n  a: 'old'\n",
        "data:\n  a: !!str old\n  b: !!str 1\n",
        "data:\n  <<: {b: c}\n  ? a\n  : old\n",
        "data:\n  a: first\n  a: old\n",
    ];
    let document = |number: usize| {
        let body = bodies[number % bodies.len()];
        format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: n{number}\n{body}")
    };
    Vec::from_iter((0..COUNT).map(document)).join("---\n")
}

/// The run, which is the same with any number of threads.
fn edit(input: &str) -> Ran {
    let files = Sandbox::with(&[("rules.yaml", &config(RULES))]);
    let [one, many] = ["1", "5"].map(|threads| {
        let mut command = files.command("krm-replace");
        run(command.args(["-c", "rules.yaml"]).env("RAYON_NUM_THREADS", threads), input)
    });
    assert!(one.out == many.out && one.err == many.err, "{}\n{}", one.err, many.err);
    one
}

#[test]
fn an_item_is_edited_as_the_same_document_is() {
    let (before, after) = (as_items(&stream()), as_items(&edit(&stream()).succeeded().out));
    assert_eq!(after.matches("added:").count(), COUNT);
    assert!(edit(&format!("{HEAD}{before}")).succeeded().out == format!("{HEAD}{after}"));
    let windows = |items: &str| format!("{HEAD}{items}").replace('\n', "\r\n");
    assert!(edit(&windows(&before)).succeeded().out == windows(&after));
    let indented = edit(&format!("{HEAD}{}", indent(&before))).succeeded().out;
    assert!(indented == format!("{HEAD}{}", indent(&after)));
}

#[test]
fn so_is_an_item_between_brackets() {
    let list = |data: &str| {
        let item = |number| {
            format!(r#"{{"kind":"ConfigMap","metadata":{{"name":"n{number}"}},"data":{{{data}}}}}"#)
        };
        Vec::from_iter((0..COUNT).map(item)).join(",")
    };
    let (before, after) = (list(r#""a":"old""#), list(r#""a":"new\nlines","added":"new\nlines""#));
    for form in [r#"{"kind":"List","items":[ITEMS]}"#, "kind: List\nitems: [ITEMS]\n"] {
        let edited = edit(&form.replace("ITEMS", &before)).succeeded().out;
        assert!(edited == form.replace("ITEMS", &after), "{form}");
    }
}

#[test]
fn an_alias_finds_its_anchor_across_other_items() {
    let other = |body: &str| format!("- kind: Other\n  metadata: {{name: x}}\n  data: {body}\n");
    let (first, last) = (other("&shared {a: old}"), other("*shared"));
    let list =
        format!("{HEAD}{first}{}{last}{last}", as_items(&stream().replace("  a: first\n", "")));
    let edited = edit(&list).succeeded().out;
    assert!(edited.starts_with(&format!("{HEAD}{first}")) && edited.ends_with(&last.repeat(2)));
    assert_eq!(values(&edited)[0]["items"][COUNT]["data"]["added"], "new\nlines");
}

#[test]
fn a_line_in_quotes_starts_no_item() {
    let item = "- kind: Other\n  metadata: {name: x}\n  text: \"one\n- two: three\"\n";
    let list = format!("{HEAD}{}{}", item.repeat(3), as_items(&stream()));
    assert!(edit(&list).succeeded().out.starts_with(&format!("{HEAD}{}", item.repeat(3))));
}

#[test]
fn the_earliest_fault_of_grammar_is_the_one_reported() {
    let (items, good) = (as_items(&stream()), "- a: 1\n  b: 2\n");
    let (cut_out, staying) = ("- a: 1\n  b: 2\n c: 3\n", "- a: &x 1\n  b: 2\n c: 3\n");
    let line = format!("line {}, column 3", HEAD.lines().count() + items.lines().count() + 3);
    for (first, second) in [(cut_out, cut_out), (cut_out, staying), (staying, cut_out)] {
        edit(&format!("{HEAD}{items}{first}{items}{second}{good}")).refused(&[&line]);
    }
}
