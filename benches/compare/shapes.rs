//! Inputs that are large in one direction, by `n`.

use crate::workload::repeat;

pub struct Shape {
    pub name: &'static str,
    pub files: Vec<String>,
    pub rules: String,
    /// A text, and how often the output has it if the rules did their work.
    pub written: (&'static str, usize),
    /// The same for stderr, of a shape that runs with `--explain`.
    pub explained: Option<(&'static str, usize)>,
}

/// The obvious algorithm takes quadratic time on each of these.
pub const WITH_A_TARGET: [fn(usize) -> Shape; 4] =
    [many_crds, missing_sources, repeated_run, named_elements];

pub const OTHERS: [fn(usize) -> Shape; 10] = [
    deleted_by_name,
    anchored_items,
    wide_map,
    half_deleted,
    long_string,
    one_line,
    wide_crd,
    renamed,
    patterns,
    many_files,
];

fn shape(name: &'static str, file: String, rules: String, edits: usize) -> Shape {
    Shape { name, files: vec![file], rules, written: ("edited", edits), explained: None }
}

fn rule(value: &str, select: &str, path: &str) -> String {
    format!(
        "- {{sourceValue: {value}, targets: [{{select: {{{select}}}, fieldPaths: ['{path}']}}]}}\n"
    )
}

fn edit(path: &str) -> String {
    rule("edited", "kind: A", path)
}

fn keys(n: usize) -> String {
    repeat(n, |k| format!("  k{k}: v\n"))
}

fn resource(kind: &str, k: usize) -> String {
    format!(
        "apiVersion: a.b/v1\nkind: {kind}\nmetadata: {{name: n{k}, labels: {{id: i{k}}}}}\nspec: {{field0: a}}\n"
    )
}

fn resources(count: usize) -> String {
    repeat(count, |k| format!("---\n{}", resource("A", k)))
}

fn crd(kind: &str, fields: usize) -> String {
    format!(
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  group: a.b\n  \
         names: {{kind: {kind}}}\n  versions:\n  - name: v1\n    schema:\n      openAPIV3Schema:\n        \
         properties:\n          spec:\n            properties:\n{}",
        repeat(fields, |k| format!("              field{k}: {{type: string}}\n"))
    )
}

/// Only a schema makes a string of the number, so the quotes show that each CRD was found.
fn typed_by_crds(name: &'static str, file: String, resources: usize) -> Shape {
    let file = file.replace("field0: a", "field0: 0");
    let rules = rule("7", "group: a.b", "spec.field0");
    Shape { written: ("field0: \"7\"", resources), ..shape(name, file, rules, 0) }
}

fn many_crds(n: usize) -> Shape {
    let pair = |k| {
        let kind = format!("A{k}");
        format!("---\n{}---\n{}", crd(&kind, 1), resource(&kind, k))
    };
    typed_by_crds("N/10 CRDs with a resource each", repeat(n / 10, pair), n / 10)
}

/// Half of the sources name no resource, and half name a key that a wide map lacks.
fn missing_sources(n: usize) -> Shape {
    let missing = |k: usize| {
        let source = match k % 2 {
            0 => format!("kind: A, name: absent{k}, fieldPath: spec.field0"),
            _ => format!("kind: B, fieldPath: m.absent{k}"),
        };
        format!(
            "- source: {{{source}, options: {{optional: true}}}}\n  \
             targets: [{{select: {{name: n{k}}}, fieldPaths: [spec.field0]}}]\n"
        )
    };
    let shape = shape(
        "N/10 resources, N/10 missing optional sources, --explain",
        format!("kind: B\nm:\n{}{}", keys(n / 10), resources(n / 10)),
        repeat(n / 10, missing) + &edit("spec.field0"),
        n / 10,
    );
    Shape { explained: Some(("skipped", n / 10)), ..shape }
}

fn repeated_run(n: usize) -> Shape {
    let shape = shape(
        "A run of N/10 appended to a list of N that repeats its start",
        format!("kind: A\nl:\n{}", "- again\n".repeat(n)),
        rule(&format!("[{}end]", "again, ".repeat(n / 10)), "kind: A", "l.-"),
        0,
    );
    Shape { written: ("- again\n", n + n / 10), ..shape }
}

fn named_elements(n: usize) -> Shape {
    shape(
        "A list of N elements, a [name=x] rule for every tenth",
        format!("kind: A\nl:\n{}", repeat(n, |k| format!("- {{name: e{k}, v: a}}\n"))),
        repeat(n / 10, |k| edit(&format!("l.[name=e{}].v", k * 10))),
        n / 10,
    )
}

fn wide_map(n: usize) -> Shape {
    let rules = repeat(n / 10, |k| edit(&format!("m.k{}", k * 10)));
    shape("A map of N keys, N/10 rules", format!("kind: A\nm:\n{}", keys(n)), rules, n / 10)
}

fn half_deleted(n: usize) -> Shape {
    shape(
        "A list of N elements, half deleted and half edited",
        format!("kind: A\nl:\n{}", repeat(n, |k| format!("- {{id: {k}, odd: {}}}\n", k % 2))),
        rule("null", "kind: A", "l.[odd=1]") + &edit("l.*.id"),
        n / 2,
    )
}

fn long_string(n: usize) -> Shape {
    shape(
        "A document of N keys in a string, N/10 rules",
        format!("kind: A\ns: |\n{}", keys(n)),
        repeat(n / 10, |k| edit(&format!("s.k{}", k * 10))),
        n / 10,
    )
}

fn one_line(n: usize) -> Shape {
    let file = format!("{{\"kind\": \"A\", \"l\": [{}0]}}", "0,".repeat(n - 1));
    shape("N edits on one line", file, edit("l.*"), n)
}

fn wide_crd(n: usize) -> Shape {
    typed_by_crds("A CRD of N fields, N/10 resources", crd("A", n) + &resources(n / 10), n / 10)
}

fn renamed(n: usize) -> Shape {
    let rename = |k| {
        rule(&format!("new{k}"), &format!("labelSelector: id=i{k}"), "metadata.name")
            + &rule("edited", &format!("name: new{k}"), "spec.field0")
    };
    let name = "N/10 resources, each renamed and then selected";
    shape(name, resources(n / 10), repeat(n / 10, rename), n / 10)
}

fn deleted_by_name(n: usize) -> Shape {
    shape(
        "A list of N elements, a rule that deletes every tenth by name",
        format!("kind: A\nl:\n{}", repeat(n, |k| format!("- {{name: e{k}, v: edited}}\n"))),
        repeat(n / 10, |k| rule("null", "kind: A", &format!("l.[name=e{}]", k * 10))),
        n - n / 10,
    )
}

fn anchored_items(n: usize) -> Shape {
    shape(
        "A List of N/10 items, each with an anchor that is edited",
        format!("kind: List\nitems:\n{}", "- {kind: A, a: &a old, b: *a}\n".repeat(n / 10)),
        edit("a"),
        n / 10,
    )
}

fn patterns(n: usize) -> Shape {
    shape(
        "N/10 resources, N/200 rules that select by pattern",
        resources(n / 10),
        repeat(n / 200, |k| rule("edited", &format!("name: 'n{k}(-old)?'"), "spec.field0")),
        n / 200,
    )
}

fn many_files(n: usize) -> Shape {
    let files = (0..n / 10).map(|k| resource("A", k)).collect();
    Shape { files, ..shape("N/10 files", String::new(), edit("spec.field0"), n / 10) }
}
