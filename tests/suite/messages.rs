//! Severities, and the formats that messages are printed in.

use serde_json::{Value, json};

use crate::support::{Sandbox, config, resource_list, run, values};

const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers:\n  - name: app\n    tty: false\n";
const WRONG_TYPE: &str =
    "- {sourceValue: often, targets: [{select: {}, fieldPaths: [spec.containers.*.tty]}]}";

#[test]
fn a_note_is_a_result_of_severity_info_and_passes_strict() {
    let rules = "- {sourceValue: , targets: [{select: {}, fieldPaths: [spec.containers.0.tty]}]}";
    let ran = Sandbox::new().run("krm-replace --strict", resource_list(&config(rules), POD));
    let reply = &values(&ran.exited(0, &["note: "]).out)[0];
    assert_eq!(reply["results"][0]["severity"], "info");
}

#[test]
fn a_result_has_the_field_and_not_the_path_that_led_to_it() {
    let ran = Sandbox::new().run("krm-replace", resource_list(&config(WRONG_TYPE), POD));
    let reply = &values(&ran.exited(1, &[]).out)[0];
    assert_eq!(reply["results"][0]["field"]["path"], "spec.containers.0.tty");
}

#[test]
fn json_has_the_parts_of_a_message() {
    let files = Sandbox::with(&[("rules.yaml", WRONG_TYPE), ("pod.yaml", POD)]);
    let ran =
        files.run("krm-replace -c rules.yaml --message-format json pod.yaml", "").refused(&[]);
    let mut message: Value = serde_json::from_str(&ran.err).unwrap();
    for (key, words) in [("message", "must be a boolean"), ("help", "coerce: keep")] {
        let text = message.as_object_mut().unwrap().remove(key).unwrap();
        assert!(text.as_str().unwrap().contains(words), "{text}");
    }
    let expected = json!({
        "severity": "error", "rule": "replacements[0].targets[0]", "resource": "Pod/web",
        "field": "spec.containers.0.tty", "file": "pod.yaml", "line": 7,
    });
    assert_eq!(message, expected);
}

#[cfg(unix)]
#[test]
fn a_workflow_command_is_one_line_whatever_the_input_holds() {
    let name = "50%,a::b.yaml";
    let files = Sandbox::with(&[(name, &POD.replace("web", "\"x\\n::warning::%0A\""))]);
    let args = ["set", "--message-format", "github", "spec.containers.0.tty", "a\n::error::", name];
    let err = run(files.command("krm-replace").args(args), "").refused(&[]).err;
    assert!(err.starts_with("::error file=50%25%2Ca%3A%3Ab.yaml,line=7::Pod/x%0A"), "{err}");
    assert!(err.contains("::warning::%250A") && err.lines().count() == 1, "{err}");
}

#[test]
fn what_would_change_is_an_error_to_github() {
    let files = Sandbox::with(&[("pod.yaml", POD)]);
    let ran = files.run("krm-replace set **.tty true --check --message-format github .", "");
    ran.exited(3, &["::error file=pod.yaml,line=7::"]);
}

#[test]
fn a_log_file_gets_what_stderr_does() {
    let files = Sandbox::with(&[("rules.yaml", WRONG_TYPE), ("log", "earlier\n")]);
    let ran = files.run("krm-replace -c rules.yaml --log-file log", POD).refused(&["boolean"]);
    assert_eq!(files.read("log"), format!("earlier\n{}", ran.err));
    files.run("krm-replace -c rules.yaml --log-file no/log", POD).refused(&["cannot write no/log"]);
}

#[test]
fn a_path_that_yaml_trips_over_is_told_to_get_quotes() {
    for paths in [
        "[spec.containers.[name=app].tty]",
        "\n    - **.tty",
        "[@containers.*.tty]",
        "\n    - [a.b].c",
    ] {
        let rules =
            format!("- sourceValue: true\n  targets:\n  - select: {{}}\n    fieldPaths: {paths}");
        crate::support::replace(&rules, POD).refused(&["needs quotes"]);
    }
}
