//! Input that is meant to exhaust memory, time or the stack is refused, with the limit's name.

use serde_json::json;

use crate::support::{Ran, Sandbox, config};

/// Under a cap of 2 GiB, where there is a way to set one.
fn capped(rules: &str, input: &str) -> Ran {
    let files = Sandbox::with(&[("rules.yaml", &config(rules)), ("input.yaml", input)]);
    files.shell("ulimit -v 2097152 2> /dev/null || true; krm-replace -c rules.yaml input.yaml")
}

fn rule(source: &str, path: &str) -> String {
    format!(
        "- {{{source}, targets: [{{select: {{}}, fieldPaths: ['{path}'], options: {{create: true, coerce: keep}}}}]}}\n"
    )
}

#[test]
fn input_size() {
    capped("  []", &"#".repeat((64 << 20) + 1)).refused(&["limit on the size of a file (64 MiB)"]);
    capped("  []", &format!("[{}]", "a,".repeat(5_000_001)))
        .refused(&["limit on input size (5000000 nodes"]);
}

/// A resource of nearly 64 MiB that is quick to read.
fn padded() -> String {
    format!("---\nkind: A\na: old\n{}", format!("#{}\n", " ".repeat(1022)).repeat(65_535))
}

#[test]
fn files_and_stdin_may_hold_more_than_one_file() {
    let text = padded();
    let files = Sandbox::with(&[("1.yaml", &text), ("2.yaml", &text), ("3.yaml", &text)]);
    files.run("krm-replace set a new -i .", "").succeeded();
    let edits = "krm-replace set a newer . | krm-replace set a newest";
    let printed = files.shell(&format!("{edits} | krm-replace get a")).succeeded().out;
    assert_eq!(printed, "newest\n".repeat(3));
}

#[test]
fn a_list_on_stdin_may_be_larger_than_a_file() {
    let item =
        format!("- {{kind: A, a: old, b: [{}]}}\n", "aaaaaaaaaaaaaaaaaaaaaaaaaa,".repeat(1000));
    let list = format!("kind: List\nitems:\n- {{kind: B, a: old}}\n{}", item.repeat(5100));
    let edited = Sandbox::new().run("krm-replace set --kind B a new", &list).succeeded().out;
    assert!(edited == list.replacen("old", "new", 1));
}

#[cfg(unix)]
#[test]
fn an_endless_input_is_refused() {
    let files = Sandbox::new();
    files.run("krm-replace get a /dev/zero", "").refused(&["size of a file (64 MiB)"]);
    files.shell("krm-replace get a < /dev/zero").refused(&["input size (1 GiB)"]);
}

#[test]
fn the_limits_on_nodes_and_aliases_grow_with_the_input() {
    let nodes = format!("kind: A\na: [{}]\n", "a,".repeat(2_600_000));
    let aliases = format!("kind: A\na: &a {}\nb: [{}]\n", "x".repeat(1 << 20), "*a,".repeat(40));
    for (text, limit) in [(nodes, "5000000 nodes"), (aliases, "alias expansion")] {
        let files = Sandbox::with(&[("1.yaml", &text), ("2.yaml", &text)]);
        files.run("krm-replace get kind .", "").refused(&[limit]);
        files.write("3.yaml", padded());
        let printed = files.run("krm-replace set kind B .", "").succeeded().out;
        assert_eq!(printed.matches("kind: B").count(), 3);
    }
}

#[test]
fn nesting_depth() {
    let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    let deepest = format!("kind: A\na: {}\n", nested(199));
    assert!(
        capped(&rule("sourceValue: 1", &format!("a{}", ".0".repeat(199))), &deepest)
            .succeeded()
            .out
            .contains("[1]")
    );
    let aliases: String =
        (1..300).map(|level| format!("a{level}: &a{level} [*a{}]\n", level - 1)).collect();
    for input in [
        nested(100_000),
        "- ".repeat(100_000),
        "[a: ".repeat(150) + &"]".repeat(150),
        format!("a0: &a0 []\n{aliases}"),
    ] {
        capped("  []", &input).refused(&["limit on nesting depth"]);
    }
    for (key, text) in [
        ("a.json", nested(100_000)),
        ("a.yaml", "? ".repeat(100_000)),
        ("a.toml", format!("a = {}", nested(100_000))),
    ] {
        capped(
            &rule("sourceValue: 1", &format!("[{key}].x")),
            &json!({"kind": "A", key: text}).to_string(),
        )
        .refused(&["limit on nesting depth"]);
    }
    capped(&rule("sourceValue: 1", &"a.".repeat(100_000)), "kind: A")
        .refused(&["limit on nesting depth"]);
    capped(&rule("source: {fieldPath: a}", "a.0").repeat(300), "kind: A\na: [1]")
        .refused(&["limit on nesting depth"]);
}

#[test]
fn alias_expansion() {
    let levels: String = (1..12)
        .map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9)))
        .collect();
    capped("  []", &format!("a0: &a0 lol\n{levels}")).refused(&["limit on alias expansion"]);
}

#[test]
fn a_value_that_doubles() {
    capped(
        &rule("source: {fieldPath: a}, format: '${value}${value}'", "a").repeat(64),
        "kind: A\na: x",
    )
    .refused(&["limit on the size of a value"]);
    let into_itself: String =
        (0..64).map(|key| rule("source: {fieldPath: a}", &format!("a.k{key}"))).collect();
    capped(&into_itself, "kind: A\na: {}").refused(&["limit on the size of a value"]);
}

#[test]
fn output_size() {
    let input = format!("kind: A\nbig: {}\nlist: [{}]\n", "x".repeat(1 << 20), "a,".repeat(5000));
    capped(&rule("source: {fieldPath: big}", "list.*"), &input).refused(&["limit on output size"]);
}

#[test]
fn matches_of_one_path() {
    capped(
        &rule("sourceValue: null", "a.*").replace("create: true, ", ""),
        &format!("kind: A\na: [{}]", "a,".repeat(1_000_001)),
    )
    .refused(&["limit on matches"]);
}

#[test]
fn regex_size() {
    capped(&rule("sourceValue: 1", "a.[~=((a{999}){999}){999}]"), "kind: A")
        .refused(&["limit on regex size"]);
}

#[test]
fn our_own_repeated_work_counts_toward_no_limit() {
    let numbers = format!("{{\"first\": 1, \"rest\": [{}0]}}", "0,".repeat(3000));
    let mut resource = json!({"kind": "A", "out": 0});
    (0..9).for_each(|file| resource[format!("{file}.json")] = json!(numbers));
    let read = |turn| rule(&format!("source: {{fieldPath: '[{}.json].first'}}", turn % 9), "out");
    let rules: String = (0..3000).map(read).collect();
    assert!(capped(&rules, &resource.to_string()).succeeded().out.contains("\"out\":1"));

    let input = format!("kind: A\nfrom: &big {{text: {}}}\nto: *big\n", "x".repeat(1 << 20));
    let merge = rule("source: {fieldPath: from}", "to").replace("create: true", "merge: true");
    assert!(capped(&merge.repeat(200), &input).succeeded().out == input);
}

#[test]
fn a_search_within_a_search_stays_within_the_limits() {
    let input = format!("kind: A\na: {}1{}\n", "{a: ".repeat(150), "}".repeat(150));
    let rules = rule("sourceValue: 2", &format!("{}a", "**.".repeat(20)));
    assert_eq!(capped(&rules, &input).succeeded().out, input.replace('1', "2"));
}

#[test]
fn variables_that_multiply() {
    let rules = rule(&format!("sourceValue: {{A: {}}}", "x".repeat(1 << 20)), "a")
        .replace("create: true", "variables: $NAME");
    capped(&rules, &format!("kind: A\na: {}", "$A ".repeat(10_000)))
        .refused(&["limit on the size of a value"]);
}
