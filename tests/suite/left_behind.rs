//! An edit or an audit reaches what it is meant for, and says where it did not.

use crate::support::{Sandbox, config, resource_list, run};

const KPTFILE: &str =
    "kind: Kptfile\nmetadata: {name: a}\npipeline: {mutators: [{image: old/fn:latest}]}\n";
const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n\
                   spec: {containers: [{name: a, securityContext: {privileged: True}}]}\n";

#[test]
fn a_directory_gives_its_kptfiles() {
    let files = Sandbox::with(&[("a/Kptfile", KPTFILE)]);
    files.run("krm-replace get --check @images.[tag=latest] .", "").exited(3, &["fn:latest"]);
    files.run("krm-replace set ** new --placeholder old -i .", "").succeeded();
    assert_eq!(files.read("a/Kptfile"), KPTFILE.replace("old", "new"));
}

#[test]
fn the_config_of_a_tool_is_taken_only_by_its_literal_kind_or_file() {
    for (select, is_taken) in [
        ("kind: .*", false),
        ("kind: K.*, file: a/", false),
        ("kind: Kptfile", true),
        ("kind: Pod|Kptfile", true),
        ("kind: .*, file: Kptfile", true),
    ] {
        let rule = format!(
            "- {{sourceValue: b, targets: [{{select: {{{select}}}, fieldPaths: [metadata.name]}}]}}\n"
        );
        let files = Sandbox::with(&[("a/Kptfile", KPTFILE), ("rules.yaml", &config(&rule))]);
        let out = files.run("krm-replace -c rules.yaml a", "").succeeded().out;
        assert_eq!(out != KPTFILE, is_taken, "{select}");
    }
}

#[test]
fn an_audit_fails_on_a_field_that_nothing_can_have() {
    for question in [
        "@containers.*.securityContext.priviledged",
        "@containers.[securityContext.priviledged=true]",
        "--where spec.containers.*.securityContext.priviledged=true .",
    ] {
        let ran = Sandbox::new().run(&format!("krm-replace get --check {question}"), POD);
        ran.refused(&["did you mean privileged?"]);
    }
    Sandbox::new().run("krm-replace get --check spec.hostNetwork", POD).succeeded();
}

#[test]
fn the_files_beside_the_resources_do_not_excuse_such_a_field() {
    let files = Sandbox::with(&[
        ("pod.yaml", POD),
        ("Kptfile", KPTFILE),
        ("kustomization.yaml", "resources: [pod.yaml]\n"),
        ("values.yaml", "debug: {}\n"),
    ]);
    for (path, meant) in [
        ("spec.hostnetwork", "hostNetwork?"),
        ("spec.containers.securityContext", "*.securityContext?"),
        ("@images.*.tags", "tag?"),
    ] {
        files.run(&format!("krm-replace get --check {path} ."), "").refused(&[meant]);
    }
    for path in ["spec.hostNetwork", "debug.enabled", "ingress.enabled"] {
        files.run(&format!("krm-replace get --check {path} ."), "").succeeded();
    }
}

#[test]
fn a_kustomization_has_its_kind_without_saying_so() {
    let files = Sandbox::with(&[
        ("kustomization.yaml", "namespace: a\n"),
        ("values.yaml", "namespace: a\n"),
    ]);
    files.run("krm-replace set --kind Kustomization namespace b -i .", "").succeeded();
    assert_eq!(
        ["kustomization.yaml", "values.yaml"].map(|it| files.read(it)),
        ["namespace: b\n", "namespace: a\n"]
    );
}

#[test]
fn a_test_for_a_switch_takes_each_of_its_spellings() {
    let list =
        "[{a: [--x=True], b: 1}, {a: [--x, 'on'], b: 2}, {a: [--x], b: 3}, {a: [--x=no], b: 4}]";
    for (value, found) in [("true", "1\n2\n3\n"), ("false", "4\n"), ("on", "2\n")] {
        let ran = Sandbox::new().run(&format!("krm-replace get [a.--x={value}].b"), list);
        assert_eq!(ran.succeeded().out, found);
    }
}

#[test]
fn a_test_for_a_boolean_takes_each_of_its_spellings() {
    let list =
        "[{a: true, b: 1}, {a: True, b: 2}, {a: yes, b: 3}, {a: 'True', b: 4}, {a: FALSE, b: 5}]";
    for (value, found) in [("true", "1\n2\n3\n"), ("false", "5\n")] {
        let ran = Sandbox::new().run(&format!("krm-replace get [a={value}].b"), list);
        assert_eq!(ran.succeeded().out, found);
    }
}

#[test]
fn what_stands_only_in_comments_is_said_to_be_there() {
    let text = "# old\na: 'x # y'\nb: 1 # kpt-set: ${n}\n";
    let files = Sandbox::with(&[("a.yaml", text), ("a.env", "A=1\n# old\n")]);
    let set = |rest: &str| files.run(&format!("krm-replace set {rest}"), "");
    set("** new --placeholder old a.yaml").exited(0, &["only in comments", "a.yaml:1"]);
    set("a new --placeholder old a.env a.yaml --diff").exited(0, &["a.yaml:1"]);
    set("** new --placeholder old a.env").exited(0, &["a.env:2"]);
    set("** {\"n\":2} --yaml --variables ${NAME} a.yaml").exited(0, &["apply-setters", "a.yaml:3"]);
    set("b new --placeholder y a.yaml").exited(0, &["second run"]);
}

#[test]
fn the_unreadable_files_of_a_folder_are_one_error_with_one_way_out() {
    for (bad, glob) in [
        (["t/a.yaml", "t/deep/b.yaml"], "./t/"),
        (["mixed/a.yaml", "mixed/b.yaml"], "mixed/{a.yaml,b.yaml}"),
        (["a.yaml", "b,c.yaml"], "./{a.yaml,b\\,c.yaml}"),
    ] {
        let files =
            Sandbox::with(&[(bad[0], "a: ["), (bad[1], "a: ["), ("mixed/good.yaml", "a: 1")]);
        let ran = files.run("krm-replace get a .", "").refused(&["2 files", glob]);
        assert_eq!(ran.err.matches("error: ").count(), 1, "{}", ran.err);
        let ran = run(files.command("krm-replace").args(["get", "a", ".", "--exclude", glob]), "");
        assert_eq!(ran.succeeded().out, "1\n");
    }
}

#[test]
fn a_note_about_a_resource_names_its_file() {
    let files = Sandbox::with(&[("a.yaml", "kind: A\na: !secret x\n")]);
    files.run("krm-replace set a y a.yaml", "").exited(0, &["note: ", "a.yaml:2"]);
}

#[test]
fn a_flag_of_another_command_is_a_value_only_after_two_dashes() {
    let set = |rest: &str| Sandbox::new().run(&format!("krm-replace set a {rest}"), "a: x\n");
    for flag in ["--set-env", "--set=a=b", "-c", "--from", "--version"] {
        set(flag).exited(2, &["this command has no"]);
        assert!(set(&format!("-- {flag}")).succeeded().out.contains(flag));
    }
    set("--unknown").succeeded();
}

#[test]
fn kpt_gets_a_warning_only_as_a_result() {
    let rules = config("- {sourceValue: 1, targets: [{select: {kind: B}, fieldPaths: [a]}]}\n");
    let seqindent = "internal.config.kubernetes.io/seqindent: compact";
    for (id, is_on_stderr) in [("internal.config.kubernetes.io/id: '1'", false), ("", true)] {
        let item = format!("kind: A\nmetadata: {{annotations: {{{seqindent}, {id}}}}}\n");
        let ran = Sandbox::new().run("krm-replace", resource_list(&rules, &item)).succeeded();
        assert!(ran.out.contains("severity: warning"));
        assert_eq!(ran.err.contains("warning"), is_on_stderr);
    }
}
