//! Places where a secret's text stands without being a value of the Secret that a rule names.

use crate::support::{Ran, Sandbox, config};

const SECRET: &str =
    "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {password: hunter2-qzjx}\n";

/// `sign` shows that the run came as far as the message or the hunk that could leak.
#[track_caller]
fn assert_masked(rules: &str, input: &str, code: i32, sign: &str) {
    let files = Sandbox::with(&[("rules.yaml", &config(rules)), ("in.yaml", input)]);
    for format in ["text", "json", "github"] {
        for explain in ["", " --explain"] {
            let line = format!(
                "krm-replace -c rules.yaml --diff --message-format {format}{explain} in.yaml"
            );
            let Ran { out, err, .. } = files.run(&line, "").exited(code, &[]);
            let shown = err + &out;
            assert!(shown.contains(sign), "{line} does not show {sign:?}:\n{shown}");
            assert!(!shown.contains("qzjx"), "{line} leaks:\n{shown}");
        }
    }
}

#[test]
fn a_suggestion_does_not_show_a_secret_that_an_env_variable_repeats() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers:\n  - name: app\n    env: [{name: PASSWORD, value: hunter2-qzjx}]\n";
    let miss = "- {sourceValue: x, targets: [{select: {kind: Pod}, fieldPaths: ['spec.containers.0.env.[value=hunter2-qzj].name']}]}";
    let touch = "- {source: {kind: Secret, fieldPath: stringData.password}, targets: [{select: {kind: Secret}, fieldPaths: [stringData.copy], options: {create: true}}]}";
    for rules in [miss.to_owned(), format!("{touch}\n{miss}")] {
        assert_masked(&rules, &format!("{SECRET}---\n{pod}"), 1, "Pod/web has no");
    }
}

#[test]
fn a_syntax_error_does_not_quote_an_unindented_key() {
    let rules = "- {sourceValue: x, targets: [{select: {}, fieldPaths: [type]}]}";
    let key =
        "stringData:\n  tls.key: |\n-----BEGIN KEY-----\nMIIEqzjx\nMIIEqzjx\n-----END KEY-----\n";
    let half_indented = key.replace("|\n", "|\n    ");
    for key in [key, &half_indented] {
        assert_masked(rules, &format!("kind: Secret\n{key}"), 1, "in.yaml");
        assert_masked(rules, &format!("{key}kind: Secret\n"), 1, "in.yaml");
    }
}

#[test]
fn a_diff_masks_a_secret_inside_a_string() {
    let input = format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: addons}}\ndata:\n  db.yaml: |\n{}  near: old\n",
        SECRET.lines().map(|line| format!("    {line}\n")).collect::<String>()
    );
    for path in ["data.near", "data.[db.yaml].metadata.name", "data.[db.yaml].stringData.password"]
    {
        let rules =
            format!("- {{sourceValue: new, targets: [{{select: {{}}, fieldPaths: ['{path}']}}]}}");
        assert_masked(&rules, &input, 0, "@@");
    }
}

#[test]
fn a_diff_masks_the_anchor_that_a_secret_aliases() {
    let rules = "- {sourceValue: new, targets: [{select: {}, fieldPaths: [near]}]}";
    for (anchor, values) in [
        ("&shared qzjx", "{password: *shared}"),
        ("&shared {password: qzjx}", "*shared"),
        ("&shared {password: qzjx}", "{<<: *shared}"),
    ] {
        let input = format!("kind: Secret\nextra: {anchor}\nnear: old\nstringData: {values}\n");
        assert_masked(rules, &input, 0, "+near: new");
    }
}

#[test]
fn an_object_that_is_merged_into_a_secret_in_a_template_is_masked() {
    let template = "kind: Template\nmetadata: {name: t}\nobjects:\n- kind: Secret\n  stringData: {password: old-qzjx}\n";
    let rules = "- {sourceValue: {stringData: {password: new-qzjx}}, targets: [{select: {}, fieldPaths: [objects.0], options: {merge: true}}]}";
    assert_masked(rules, template, 0, "password");

    let by_merge_key = "kind: Template\nbase: &base {stringData: {password: qzjx}}\nnear: old\nobjects:\n- {kind: Secret, <<: *base}\n";
    let rules = "- {sourceValue: new, targets: [{select: {}, fieldPaths: [near]}]}";
    assert_masked(rules, by_merge_key, 0, "+near: new");
}

#[test]
fn the_old_contents_of_a_list_that_a_secret_replaces_are_masked() {
    for options in ["{delimiter: '-'}", "{}"] {
        for old in ["[old-qzjx]", "[old-qzjx, older-qzjx]", "[a-qzjx, b-qzjx, {c: c-qzjx}]"] {
            let rules = format!(
                "- source: {{kind: Secret, fieldPath: stringData.password, options: {options}}}
  targets: [{{select: {{kind: App}}, fieldPaths: [keys], options: {{coerce: keep}}}}]"
            );
            assert_masked(&rules, &format!("{SECRET}---\nkind: App\nkeys: {old}\n"), 0, "-keys:");
        }
    }
}
