//! One `variables` rule, beside kustomize's `vars` and beside envsubst.

use fastrand::Rng;
use serde_json::json;

use crate::support::{BUILD, Ran, Sandbox, package, project, run, values};

/// The variables that `testdata/vars` declares, without the name of its generated ConfigMap.
const SOURCES: &str = "
    DB_HOST: {kind: Service, name: db, fieldPath: metadata.name}
    DB_PORT: {kind: Service, name: db, fieldPath: spec.ports.0.port}
    NAMESPACE: {kind: Service, name: db, fieldPath: metadata.namespace}
    DOMAIN: {kind: ConfigMap, name: settings, fieldPath: data.domain}";
const SETTINGS: &str =
    "\n    SETTINGS: {kind: ConfigMap, name: settings, fieldPath: metadata.name}";

fn rule_for_vars(sources: &str) -> String {
    let target = "{select: {}, fieldPaths: ['**'], options: {variables: $(NAME)}}";
    crate::support::config(&format!("- targets: [{target}]\n  sources:{sources}"))
}

/// What kustomize builds from `testdata/vars`, and that project with its `vars` taken out.
fn with_and_without_vars() -> (String, Sandbox) {
    let files = Sandbox::copy_of(&project().join("testdata/vars"));
    let built = files.run("kustomize build", "").succeeded().out;
    assert!(built.contains("prod-db.shop:5432") && built.contains("$(POD_NAME)"), "{built}");
    let base = files.read("base/kustomization.yaml");
    files.write("base/kustomization.yaml", base.split_once("vars:").unwrap().0);
    (built, files)
}

#[test]
#[ignore = "needs kustomize"]
fn a_pipe_gives_what_vars_gave() {
    let (expected, files) = with_and_without_vars();
    let sources = [SOURCES, SETTINGS].concat().replace("name: ", "name: prod-");
    files.write("rules.yaml", rule_for_vars(&sources));
    let piped = files.shell("kustomize build | krm-replace --strict -c rules.yaml").succeeded();
    assert_eq!(values(&piped.out), values(&expected));
}

#[test]
#[ignore = "needs kustomize"]
fn a_function_in_the_top_overlay_gives_the_same_apart_from_a_hash() {
    let (expected, files) = with_and_without_vars();
    let function = package(&rule_for_vars(&[SOURCES, SETTINGS].concat()), "").read("rules.yaml");
    files.write("rules.yaml", function);
    let overlay = files.read("kustomization.yaml");
    files.write("kustomization.yaml", overlay + "transformers: [rules.yaml]\n");
    // kustomize adds the hash after the function has run, and only to the references that it knows.
    let hashed = expected.lines().find(|line| line.contains("--settings=prod-settings-")).unwrap();
    let expected = expected.replace(hashed, hashed.rsplit_once('-').unwrap().0);
    assert_eq!(values(&files.run(BUILD, "").succeeded().out), values(&expected));
}

#[test]
#[ignore = "needs kustomize"]
fn the_rules_of_the_manual_give_what_vars_make_of_two_dollars() {
    let texts = json!(["$$(POD)", "$$(DB)", "$(DB)$$", "$$$$", "a$$b $(DB)", "$(POD)", "$"]);
    let container = json!({"name": "a", "command": texts, "args": texts, "env": [{"name": "A", "value": "$$(DB)"}]});
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}, "spec": {"containers": [container]}});
    let others = "{apiVersion: v1, kind: Service, metadata: {name: db}}\n---\n\
                  {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: $$}}";
    let rules = crate::docs::file("docs/leaving-vars.md", "rules.yaml");
    let files =
        Sandbox::with(&[("app.yaml", &format!("{others}\n---\n{pod}")), ("rules.yaml", &rules)]);
    let var = "vars: [{name: DB, objref: {apiVersion: v1, kind: Service, name: db}}]";
    let [theirs, ours] = [var, "transformers: [rules.yaml]"].map(|line| {
        files.write("kustomization.yaml", format!("resources: [app.yaml]\n{line}\n"));
        values(&files.run(BUILD, "").succeeded().out)
    });
    assert_eq!(ours, theirs);
}

const ENVIRONMENT: [(&str, &str); 9] = [
    ("A", "plain"),
    ("A_B", "two words"),
    ("_a1", "012"),
    ("N", "3"),
    ("EMPTY", ""),
    ("NESTED", "${A} $A"),
    ("SYNTAX", "a: [b, 'c\"] # \\n &d"),
    ("LINES", "one\n  two\n"),
    ("WIDE", "é→😀"),
];
/// None makes `$NAME` or `$${NAME}` with a neighbour, which envsubst reads otherwise on purpose.
const FILLERS: [&str; 14] =
    [" ", "x", "A", "\n", "{", "}", "{A}", "$ ", "$(A)", "$1", "${}", "${1}", "\\", "é: #"];

fn envsubst(flags: &[&str], text: &str) -> String {
    run(Sandbox::new().command("envsubst").args(flags).envs(ENVIRONMENT), text).succeeded().out
}

fn exhaustive(input: &str) -> Ran {
    let entries: serde_json::Value = ENVIRONMENT.into_iter().collect();
    let options = json!({"variables": "${NAME}", "exhaustive": true});
    let target = json!({"select": {}, "fieldPaths": ["**"], "options": options});
    crate::support::replace(
        &format!("- {}", json!({"sourceValue": entries, "targets": [target]})),
        input,
    )
}

#[test]
#[ignore = "needs envsubst"]
fn generated_strings_are_filled_in_as_by_envsubst() {
    let random = &mut Rng::with_seed(1);
    let piece = |random: &mut Rng| match random.bool() {
        true => format!("${{{}}}", random.choice(ENVIRONMENT).unwrap().0),
        false => random.choice(FILLERS).unwrap().to_owned(),
    };
    let texts: Vec<String> =
        (0..2000).map(|_| (0..random.usize(1..7)).map(|_| piece(random)).collect()).collect();
    // envsubst knows no YAML, so it gets the strings themselves, with a mark between them.
    let theirs = envsubst(&[], &texts.join("\u{1e}"));
    let theirs: Vec<_> = theirs.split('\u{1e}').collect();
    assert_eq!(theirs.len(), texts.len());

    let data: serde_json::Value =
        texts.iter().enumerate().map(|(k, text)| (format!("k{k}"), text.as_str())).collect();
    let resource = json!({"apiVersion": "v1", "kind": "ConfigMap", "data": data});
    for input in [serde_yaml::to_string(&resource).unwrap(), resource.to_string()] {
        let ours = values(&exhaustive(&input).succeeded().out);
        for (k, (text, theirs)) in texts.iter().zip(&theirs).enumerate() {
            assert_eq!(ours[0]["data"][format!("k{k}")].as_str(), Some(*theirs), "{text:?}");
        }
    }
}

const TEMPLATE: &str = r#"apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${A}-web # stays
  annotations: {count: "${N}", note: '${A_B}${EMPTY}'}
spec:
  replicas: ${N}
  template:
    spec:
      containers:
        - image: example.com/${A}:${_a1}
          args:
            - |
              echo ${A_B}
              echo $(HOME)
"#;

#[test]
#[ignore = "needs envsubst"]
fn an_ordinary_template_gets_the_same_bytes() {
    assert_eq!(exhaustive(TEMPLATE).succeeded().out, envsubst(&[], TEMPLATE));
}

#[test]
#[ignore = "needs envsubst"]
fn the_names_that_envsubst_would_blank_are_an_error() {
    let template = TEMPLATE.replace("${A", "${UNSET_A");
    let names = envsubst(&["--variables", &template], "");
    let unset: Vec<_> = names.lines().filter(|name| name.starts_with("UNSET")).collect();
    assert_eq!(unset.len(), 4);
    exhaustive(&template).refused(&unset);
}
