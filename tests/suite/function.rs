//! The ResourceList: its forms, its results, the hosts' needs and bad input.

use crate::support::{Ran, Sandbox, config, resource_list, values};

const ITEM: &str =
    "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: 1\n";
const SCALE: &str =
    "- {sourceValue: 3, targets: [{select: {kind: Deployment}, fieldPaths: [spec.replicas]}]}";

fn function(input: impl AsRef<[u8]>) -> Ran {
    Sandbox::new().run("krm-replace", input)
}

#[test]
fn every_version_is_accepted_and_json_stays_json() {
    for version in ["v1", "v1beta1", "v1alpha1"] {
        let input = resource_list(&config(SCALE), ITEM)
            .replace("kubernetes.io/v1", &format!("kubernetes.io/{version}"));
        let json = serde_json::to_string(&values(&input)[0]).unwrap();
        assert_eq!(function(&input).succeeded().out, input.replace("replicas: 1", "replicas: 3"));
        assert_eq!(function(&json).succeeded().out, json.replace("replicas\":1", "replicas\":3"));
        let refused =
            function(json.replace("spec.replicas", "spec.nope")).exited(1, &["spec.nope"]);
        assert_eq!(
            serde_json::from_str::<serde_json::Value>(&refused.out).unwrap()["results"][0]["severity"],
            "error"
        );
    }
}

#[test]
fn a_result_names_resource_field_and_file_and_follows_earlier_ones() {
    let item = ITEM.replace("web\n", "web\n  namespace: prod\n  annotations:\n    config.kubernetes.io/path: a/web.yaml\n    config.kubernetes.io/index: '2'\n");
    let input = resource_list(&config(&SCALE.replace("replicas", "replicsa")), &item)
        + "results:\n- message: earlier\n";
    let reply = &values(&function(&input).exited(1, &["did you mean replicas?"]).out)[0];
    assert_eq!(reply["items"], values(&input)[0]["items"]);
    let mut result = reply["results"][1].clone();
    assert!(
        result
            .as_mapping_mut()
            .unwrap()
            .remove("message")
            .unwrap()
            .as_str()
            .unwrap()
            .starts_with("replacements[0].targets[0]: ")
    );
    let expected = "{severity: error, resourceRef: {apiVersion: apps/v1, kind: Deployment, name: web, namespace: prod}, \
                    field: {path: spec.replicsa}, file: {path: a/web.yaml, index: 2}}";
    assert_eq!(result, values(expected)[0]);
}

#[test]
fn the_id_pair_goes_only_when_a_host_would_reject_the_item() {
    const PAIR: &str = "    internal.config.kubernetes.io/id: '1'\n    config.k8s.io/id: '1'\n";
    let item = format!(
        "kind: W\nmetadata:\n  name: w\n  annotations:\n    keep: me\n{PAIR}spec: {{a: 1, list: [x, z]}}\n"
    );
    for (value, path, is_kept) in [
        ("2", "a", true),
        ("null", "a", true),
        ("w", "list.-", true),
        ("[1]", "a", false),
        ("null", "list.0", false),
    ] {
        let rule = format!(
            "- {{sourceValue: {value}, targets: [{{select: {{}}, fieldPaths: [spec.{path}], options: {{coerce: keep}}}}]}}"
        );
        let out = function(resource_list(&config(&rule), &item)).succeeded().out;
        assert_eq!(out.matches("/id: '1'").count(), if is_kept { 2 } else { 0 }, "{out}");
        assert!(out.contains("keep: me"));
    }
}

#[test]
fn configs_are_targets_only_by_kind_and_odd_items_pass_through() {
    let rules = config(
        "- {sourceValue: x, targets: [{select: {}, fieldPaths: [mark], options: {create: true}}]}",
    );
    let items = format!(
        "apiVersion: kpt.dev/v1\nkind: Kptfile\n---\n{rules}---\nno: kind\n---\nkind: List\nitems:\n- kind: Inner\n"
    );
    let input = resource_list(&rules, &items);
    assert_eq!(function(&input).succeeded().out, format!("{input}    mark: x\n"));
    let by_kind = input.replacen("select: {}", "select: {kind: Kptfile}", 1);
    assert_eq!(
        function(&by_kind).succeeded().out,
        by_kind.replace("  kind: Kptfile\n", "  kind: Kptfile\n  mark: x\n")
    );
}

#[test]
fn a_config_map_holds_rules_or_one_flat_rule() {
    let run = |data: &str| {
        function(resource_list(&format!("apiVersion: v1\nkind: ConfigMap\ndata: {data}\n"), ITEM))
    };
    for (data, expected) in [
        (format!("{{replacements: {SCALE:?}}}"), "replicas: 3"),
        ("{kind: Deployment, fieldPath: spec.replicas, sourceValue: '3'}".to_owned(), "replicas: 3"),
        ("{where: '[has spec, no status]', fieldPath: spec.replicas, sourceValue: '3'}".to_owned(), "replicas: 3"),
        ("{name: web, fieldPath: spec.replicas, sourceValue: 'null', keepNull: 'true'}".to_owned(), "replicas: null"),
        ("{name: web, fieldPath: spec.replicas, delete: 'true'}".to_owned(), "spec: {}"),
        ("{name: web, fieldPath: metadata.labels.a, create: 'true', source.self: 'true', format: '${value}s'}".to_owned(), "a: webs"),
    ] {
        assert!(run(&data).succeeded().out.contains(expected), "{data}");
    }
    run("{}").exited(1, &["has no rules"]);
    run("{fieldpath: x, sourceValue: x}")
        .exited(1, &["did you mean `fieldPath`?", "no resource is selected"]);
    run("{kind: Job, fieldPath: x, sourceValue: x, strict: 'true'}")
        .exited(1, &["selects no resource"]);
}

#[test]
fn an_included_file_is_relative_to_the_working_directory() {
    let input = resource_list(&config("- path: rules/scale.yaml"), ITEM);
    function(&input).exited(1, &["replacements[0].path", "rules/scale.yaml", "mounted"]);
    assert!(
        Sandbox::with(&[("rules/scale.yaml", SCALE)])
            .run("krm-replace", &input)
            .succeeded()
            .out
            .ends_with("replicas: 3\n")
    );
}

#[test]
fn bad_input_is_named() {
    let good = resource_list(&config(SCALE), ITEM);
    function(b"kind: \xff\n").refused(&["line 1 is not valid UTF-8"]);
    for (input, words) in [
        ("", "standard input is empty"),
        ("a: [1", "is never closed"),
        ("a: b\0c", "U+0000"),
        ("a:\n\tb: 1", "a tab"),
        (ITEM, "not a ResourceList"),
        (&good.replace("kubernetes.io/v1", "kubernetes.io/v2"), "apiVersion"),
        ("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems: {}", "must be a list"),
    ] {
        function(input).refused(&[words]);
    }
    function(good.replace("targets: [", "sourceValue: 4, targets: ["))
        .exited(1, &["duplicate key \"sourceValue\""]);
    for (input, words) in [
        ("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n", "no functionConfig"),
        (&good.replace("kind: Replacements", "kind: Replacement"), "did you mean Replacements?"),
        (&good.replace("dev/v1", "dev/v2"), "expected krm-replace.dev/v1"),
        (&good.replace("targets: [", "targets: [null, "), "expected a map, found null"),
    ] {
        assert!(values(&function(input).exited(1, &[words]).out)[0]["items"].is_sequence());
    }
}

#[test]
fn an_alias_in_a_later_item_follows_its_anchor() {
    let rule = "- {sourceValue: 2, targets: [{select: {kind: A}, fieldPaths: [size], options: {followAliases: true}}]}";
    let input =
        resource_list(&config(rule), "kind: A\nsize: &s 1\n---\nkind: B\n---\nkind: C\nsize: *s\n");
    assert_eq!(function(&input).succeeded().out, input.replace("&s 1", "&s 2"));
}

#[test]
fn a_file_glob_does_not_reach_the_config_that_is_running() {
    let rules = config(
        "- {sourceValue: {NAME: x}, targets: [{select: {file: '*'}, fieldPaths: ['**'], options: {variables: <NAME>}}]}",
    );
    let input = resource_list(&rules, &format!("{rules}---\nvalue: a<NAME>\n"));
    assert_eq!(function(&input).succeeded().out, input.replace("a<NAME>", "ax"));
}

#[test]
fn a_result_does_not_name_a_resource_by_a_secret() {
    for path in ["apiVersion", "kind", "metadata.name"] {
        let rule = format!(
            "- {{source: {{kind: Secret, fieldPath: stringData.a}}, targets: [{{select: {{name: web}}, fieldPaths: [{path}, absent]}}]}}"
        );
        let items = format!("{ITEM}---\nkind: Secret\nstringData: {{a: hunter2}}\n");
        let reply =
            &values(&function(resource_list(&config(&rule), &items)).exited(1, &["absent"]).out)[0];
        let results = serde_yaml::to_string(&reply["results"]).unwrap();
        assert!(results.contains("***") && !results.contains("hunter2"), "{results}");
    }
}
