//! `get`, `set` and `delete`.

use crate::support::{Ran, Sandbox, run, values};

const VALUES: &str = "image:\n  repository: shop # ours\n  tag: v1\nreplicas: 1\nhosts: [a, b]\n";
const STREAM: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: prod, labels: {tier: front}}
spec: {replicas: 1}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec: {replicas: 2}
---
apiVersion: v1
kind: Secret
metadata: {name: db}
data: {password: aHVudGVyMg==}
";

/// Text that means something to a shell, to YAML, to clap or to GitHub.
const AWKWARD: [&str; 12] = [
    "-x",
    "--not-a-flag",
    "- item",
    "it's \"quoted\"",
    "two\nlines",
    "end\r\n",
    "${HOME} $(date)",
    "100%0A",
    "::error::x",
    "a: b # c",
    "{{ x }}",
    "null",
];

fn line(args: &[&str], stdin: &str) -> Ran {
    run(Sandbox::new().command("krm-replace").args(args), stdin)
}

#[test]
fn get_prints_scalars_as_lines_and_the_rest_as_documents() {
    let get = |args: &[&str], input| line(&[&["get"], args].concat(), input).succeeded().out;
    assert_eq!(get(&["image.tag"], VALUES), "v1\n");
    assert_eq!(get(&["hosts.*"], VALUES), "a\nb\n");
    assert_eq!(get(&["spec"], STREAM), "replicas: 1\n---\nreplicas: 2\n");
    assert_eq!(get(&["-o", "json", "spec"], STREAM), "{\"replicas\":1}\n{\"replicas\":2}\n");
    assert_eq!(get(&["--encoding", "base64", "data.password"], STREAM), "hunter2\n");
    assert_eq!(get(&["--as", "image", "agent.tag"], "agent: host:5000/a:2"), "2\n");
    let generated = "{kind: ConfigMap, metadata: {name: app-5h2k8m9bcd}, data: {a: b}}";
    assert_eq!(get(&["--name", "app", "data.a"], generated), "b\n");
    assert_eq!(get(&["--optional", "image.tga"], VALUES), "");
    line(&["get", "image.tga"], VALUES).refused(&["did you mean tag?", "--optional"]);
    line(&["get", "blank"], "blank:").refused(&["null, which counts as missing"]);
    line(&["get", "--explain", "spec.replicas"], STREAM).exited(0, &["StatefulSet/db"]);
}

#[test]
fn each_selector_narrows_the_edit() {
    let expected = STREAM.replace("replicas: 1", "replicas: 5");
    for select in [["--kind", "Dep.*"], ["--name", "web"], ["-n", "prod"], ["-l", "tier=front"]] {
        let args = [&["set"], &select[..], &["spec.replicas", "5"]].concat();
        assert_eq!(line(&args, STREAM).succeeded().out, expected, "{select:?}");
    }
    let all = line(&["set", "spec.replicas", "5"], STREAM).succeeded().out;
    assert_eq!(all, expected.replace("replicas: 2", "replicas: 5"));
    line(&["set", "--kind", "Job", "spec.replicas", "5"], STREAM).refused(&["selects no resource"]);
    line(&["set", "--name", "", "spec.replicas", "5"], STREAM).refused(&["--name is empty"]);
}

#[test]
fn a_value_is_untyped_text_unless_it_is_yaml() {
    for (args, written) in [
        (&["new", "3"][..], "3"),
        (&["new", "true"], "true"),
        (&["new", "1.10"], "\"1.10\""),
        (&["new", "1234567"], "\"1234567\""),
        (&["new", "012"], "\"012\""),
        (&["new", "3", "--coerce", "string"], "\"3\""),
        (&["new", "1.5", "--yaml"], "1.5"),
        (&["new", "\"\"", "--yaml"], "\"\""),
    ] {
        let out = line(&[&["set", "--create"], args].concat(), "old: 1\n").succeeded().out;
        assert_eq!(out, format!("old: 1\nnew: {written}\n"));
    }
    assert!(line(&["set", "image.tag", "2"], VALUES).succeeded().out.contains("tag: \"2\"\n"));
    line(&["set", "image.tag", ""], VALUES).refused(&["the value is empty"]);
    line(&["set", "--yaml", "hosts", "[a"], VALUES).refused(&["the value is not valid YAML"]);
}

#[test]
fn awkward_text_stays_text_in_the_file_and_in_the_printed_rule() {
    for text in AWKWARD {
        let edited = line(&["set", "image.repository", text], VALUES).succeeded().out;
        assert_eq!(values(&edited)[0]["image"]["repository"], text);
        assert_eq!(
            line(&["get", "image.repository"], &edited).succeeded().out,
            format!("{text}\n")
        );

        let rule = line(&["set", "--print-rule", "image.repository", text], "").succeeded().out;
        assert_eq!(values(&rule)[0]["replacements"][0]["sourceValue"], text);
        let files = Sandbox::with(&[("rules.yaml", &rule)]);
        assert_eq!(files.run("krm-replace -c rules.yaml", VALUES).succeeded().out, edited);
    }
    let flag = line(&["set", "image.repository", "--", "--create"], VALUES).succeeded().out;
    assert_eq!(values(&flag)[0]["image"]["repository"], "--create");
}

#[test]
fn options_have_the_result_of_the_rule_that_is_printed() {
    for (args, from, to) in [
        (&["set", "--placeholder", "1", "image.tag", "2"][..], "v1", "v2"),
        (&["set", "--pattern", "v(.)", "image.tag", "2"], "v1", "v2"),
        (&["set", "--delimiter", "-", "--index", "-1", "image.tag", "rc"], "v1", "rc-v1"),
        (&["set", "--merge", "--yaml", "hosts", "[b, c]"], "b]", "b, c]"),
        (&["set", "--overwrite", "false", "port", "80"], "b]\n", "b]\nport: 80\n"),
        (&["set", "--variables", "vNAME", "--yaml", "**", "{1: one}"], "v1", "one"),
        (&["delete", "hosts.[=a]"], "a, ", ""),
    ] {
        let expected = VALUES.replace(from, to);
        assert_eq!(line(args, VALUES).succeeded().out, expected, "{args:?}");
        let rule = line(&[args, &["--print-rule"]].concat(), "").succeeded().out;
        let files = Sandbox::with(&[("rules.yaml", &rule)]);
        assert_eq!(files.run("krm-replace -c rules.yaml", VALUES).succeeded().out, expected);
    }
}

#[test]
fn a_miss_changes_no_file() {
    let files = Sandbox::with(&[("values.yaml", VALUES), ("all.yaml", STREAM)]);
    files.run("krm-replace set image.tga v2 -i .", "").refused(&["did you mean tag?", "--create"]);
    files.run("krm-replace set spec.replicas many -i .", "").refused(&["must be an integer"]);
    files.run("krm-replace set --create new 1 -i .", "").refused(&["each of 4 documents"]);
    files.run("krm-replace delete nothing -i .", "").exited(0, &["warning: ", "nothing to delete"]);
    files.run("krm-replace delete nothing --strict -i .", "").refused(&["nothing to delete"]);
    files
        .run("krm-replace set image.tag v2 --check .", "")
        .exited(3, &["values.yaml image.tag would"]);
    assert_eq!([files.read("values.yaml"), files.read("all.yaml")], [VALUES, STREAM]);
}

#[test]
fn a_tag_is_promoted_from_one_file_to_another() {
    let staging = VALUES.replace("v1", "1.20");
    let files = Sandbox::with(&[("staging/values.yaml", &staging), ("prod/values.yaml", VALUES)]);
    let read = "$(krm-replace get image.tag staging/values.yaml)";
    files.shell(&format!("krm-replace set image.tag \"{read}\" -i prod/values.yaml")).succeeded();
    assert_eq!(files.read("prod/values.yaml"), VALUES.replace("v1", "\"1.20\""));
}

#[test]
fn a_file_named_like_a_command_needs_its_path() {
    let rules = "- {sourceValue: 2, targets: [{select: {file: '*'}, fieldPaths: [replicas]}]}";
    let files = Sandbox::with(&[("rules.yaml", rules), ("set/values.yaml", VALUES)]);
    let edited = files.run("krm-replace ./set -c rules.yaml", "").succeeded();
    assert_eq!(edited.out, VALUES.replace("s: 1", "s: 2"));
    files.run("krm-replace set -c rules.yaml", "").exited(2, &[]);
    files.run("krm-replace --strict set a b", VALUES).exited(2, &["come first"]);
}

#[test]
fn help_names_flags_for_a_one_liner_and_keys_for_a_config() {
    let input = "a: {b: 1}\n";
    let flags = Sandbox::new().run("krm-replace set a x", input).refused(&["--coerce keep"]);
    assert!(!flags.err.contains("coerce: keep"), "{}", flags.err);
    let rules = "- {sourceValue: x, targets: [{select: {file: '*'}, fieldPaths: [a]}]}";
    crate::support::replace(rules, input).refused(&["`coerce: keep`"]);
    let two = "a: 1\n---\nb: 1\n";
    Sandbox::new()
        .run("krm-replace set --overwrite false a 2", two)
        .refused(&["--overwrite false"]);
}

#[test]
fn a_pod_spec_without_a_kind_keeps_its_containers_in_a_merge() {
    let files = Sandbox::new();
    for (input, output) in [
        ("containers: [{name: a}]", "containers: [{name: a}, {name: b}]"),
        ("pod: {containers: [{name: a}]}", "pod: {containers: [{name: a}, {name: b}]}"),
    ] {
        files.write("a.yaml", input);
        let merged = files
            .shell("krm-replace set --yaml --merge @podSpec '{containers: [{name: b}]}' a.yaml");
        assert_eq!(merged.succeeded().out, output);
    }
}

#[test]
fn a_label_value_is_checked_wherever_it_reaches_kubernetes() {
    for (input, path) in [
        ("{apiVersion: v1, kind: Service}", "spec.selector.a"),
        ("{apiVersion: a.io/v1, kind: Rollout}", "spec.template.metadata.labels.a"),
        ("{kind: Kustomization}", "commonLabels.a"),
        ("{kind: Kustomization}", "labels.0.pairs.a"),
    ] {
        Sandbox::new()
            .run(&format!("krm-replace set --create {path} a/b"), input)
            .exited(0, &["warning", "label"]);
    }
}

#[test]
fn what_would_lose_a_neighbour_is_refused() {
    let sops = "# sops:enc\ne: ''\nb: 1\nsops: {mac: m, mac_only_encrypted: true, encrypted_comment_regex: sops:enc}\n";
    let files = Sandbox::with(&[
        ("a.env", "A=1;B=2\n"),
        ("sops.yaml", sops),
        ("a.yaml", "sidecarImage: r:5000/a:1"),
    ]);
    for (edit, word) in [
        ("set A 5 a.env", "another assignment"),
        ("delete e sops.yaml", "SOPS"),
        ("set sidecarImage v2 --delimiter : --index 1 a.yaml", "port"),
    ] {
        files.run(&format!("krm-replace {edit}"), "").refused(&[word]);
    }
}

#[test]
fn records_have_infinity_as_text() {
    let records = Sandbox::new().run("krm-replace get -o records a", "a: [.inf]").succeeded();
    assert!(records.out.contains(r#""value":[".inf"]"#), "{}", records.out);
}

#[test]
fn a_guess_about_a_list_or_a_pod_gives_way_to_what_is_there() {
    let custom = "{apiVersion: a.io/v1, kind: A, spec: {containers: [{name: a}], priority: high, volumes: [{name: v, size: 1Gi}]}}";
    for (edit, input, (old, new)) in [
        ("--create '*.on' 1", "{a: {on: 0}, b: [x]}", ("0", "1")),
        ("spec.priority low", custom, ("high", "low")),
        ("--yaml --merge spec.volumes.0 '{class: fast}'", custom, ("1Gi", "1Gi, class: fast")),
    ] {
        let edited =
            Sandbox::with(&[("a.yaml", input)]).shell(&format!("krm-replace set {edit} a.yaml"));
        assert_eq!(edited.succeeded().out, input.replace(old, new));
    }
    let service = Sandbox::with(&[(
        "a.yaml",
        "{apiVersion: v1, kind: Service, spec: {ports: [{name: http, port: 80}]}}",
    )]);
    let merged = service
        .shell("krm-replace set --yaml --merge spec.ports '[{name: http, port: 81}]' a.yaml");
    assert!(merged.succeeded().out.contains("[{name: http, port: 81}]"));
    service
        .shell("krm-replace set --yaml --create 'spec.ports.[name=b]' '{port: 81}' a.yaml")
        .refused(&["--merge"]);
}
