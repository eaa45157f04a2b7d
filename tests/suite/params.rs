//! `--set`, `--set-env` and `--set-file`.

use krm_replace::{Params, Rules};

use crate::support::{Sandbox, config, resource_list, values};

const INPUT: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: app}\ndata:\n  out: old\n";
const RULE: &str = "- {source: {param: p}, targets: [{select: {}, fieldPaths: [data.out]}]}";

fn package(rules: &str) -> Sandbox {
    Sandbox::with(&[("rules.yaml", &config(rules)), ("input.yaml", INPUT)])
}

#[test]
fn each_flag_gives_a_value_and_the_last_wins() {
    let files = package(RULE);
    files.write("text", "\u{feff}from a\r\nfile\n");
    for (flags, expected) in [
        ("--set p=a=b", "a=b"),
        ("--set-env p", "from p"),
        ("--set-env p=OTHER", "from other"),
        ("--set-file p=text", "from a\r\nfile\n"),
        ("--set-file p=text --set p=1 --set-env p", "from p"),
        ("--set-env p --set p=1.10", "1.10"),
    ] {
        let script = format!("p='from p' OTHER='from other' krm-replace -c rules.yaml {flags} .");
        assert_eq!(values(&files.shell(&script).succeeded().out)[0]["data"]["out"], expected);
    }
}

#[test]
fn an_empty_value_is_missing() {
    let with_default = package(&RULE.replace("param: p", "param: p, options: {default: spare}"));
    for flags in ["", " --set p=", " --set-env p=KRM_REPLACE_UNSET", " --set-file p=/dev/null"] {
        let line = format!("krm-replace -c rules.yaml input.yaml{flags}");
        package(RULE).run(&line, "").refused(&["missing or empty", "--set p=VALUE"]);
        assert_eq!(with_default.run(&line, "").succeeded().out, INPUT.replace("old", "spare"));
    }
}

#[test]
fn mistakes_are_named() {
    let files = package(RULE);
    let run = |flags: &str| files.run(&format!("krm-replace -c rules.yaml {flags}"), INPUT);
    run("--set p=1 --set q=2").exited(0, &["warning: no rule reads the parameter \"q\""]);
    run("--set-file p=absent").refused(&["cannot read absent"]);
    run("--set-file p=-").exited(2, &["stdin can be read only once"]);
    assert!(!run("--set hunter2").exited(2, &["--set NAME=VALUE"]).err.contains("hunter2"));
    let with_path = package(&RULE.replace("param: p", "param: p, fieldPath: a"));
    with_path.run("krm-replace -c rules.yaml --set p=1", INPUT).refused(&["`fieldPath`"]);
}

#[test]
fn all_parameters_are_a_map_of_variables() {
    let rules = "- {source: {param: '*'}, targets: [{select: {}, fieldPaths: ['**'], options: {variables: '${NAME}'}}]}";
    let input = "kind: A\ncount: ${n}\ncommit: ${sha}\nquoted: '${n}'\n";
    let ran = package(rules).run("krm-replace -c rules.yaml --set n=3 --set sha=1234567", input);
    package(&rules.replace("variables:", "exhaustive: true, variables:"))
        .run("krm-replace -c rules.yaml --set n=3 --set sha=", input)
        .refused(&["sha in A", "empty or unset: sha"]);
    assert_eq!(ran.succeeded().out, "kind: A\ncount: 3\ncommit: \"1234567\"\nquoted: '3'\n");
}

#[test]
fn a_function_and_the_library_take_them_too() {
    let (list, expected) = (resource_list(&config(RULE), INPUT), INPUT.replace("old", "new"));
    let edited = list.replace("old", "new");
    assert_eq!(Sandbox::new().run("krm-replace --set p=new", &list).succeeded().out, edited);
    let params = Params::new().with("p", "new");
    assert_eq!(krm_replace::run_function_with(&list, &params).unwrap().text, edited);
    assert_eq!(Rules::parse(RULE).unwrap().apply_with(INPUT, &params).unwrap().text, expected);
}

#[test]
fn a_config_map_spells_the_new_keys() {
    let data = "{kind: ConfigMap, fieldPath: data.out, source.param: p, transforms: 'upper,{truncate: 2}', optional: some}";
    let list = resource_list(&format!("apiVersion: v1\nkind: ConfigMap\ndata: {data}\n"), INPUT);
    let out = Sandbox::new().run("krm-replace --set p=new", &list).succeeded().out;
    assert_eq!(out, list.replace("old", "NE"));
}

#[test]
fn a_key_that_is_made_from_a_secret_is_masked() {
    let rule = "[{source: {param: K}, targets: [{select: {file: '*'}, fieldPaths: [a], options: {key: true}}]}]";
    for key in ["hunter22", "hunter.2'2"] {
        let files = Sandbox::with(&[
            ("rules.yaml", rule),
            ("key", key),
            ("a.yaml", "a: 1\n"),
            ("a.toml", "a = 1\n"),
        ]);
        files.write("taken.yaml", format!("a: 1\n\"{key}\": 2\n"));
        for arguments in [
            "--diff a.yaml",
            "--diff a.toml",
            "--check --message-format json a.yaml",
            "--explain --diff a.yaml",
            "--diff taken.yaml",
        ] {
            let ran =
                files.shell(&format!("krm-replace -c rules.yaml --set-file K=key {arguments}"));
            let shown = ran.out + &ran.err;
            assert!(shown.contains("***") && !shown.contains("hunter"), "{arguments}: {shown}");
        }
    }
}
