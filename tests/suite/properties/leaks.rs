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

/// Passwords without quotes, all or part of which YAML reads as something other than text.
const UNQUOTED: [&str; 12] = [
    "&qzjx",
    "&qzjx abc",
    "!qzjx",
    "!qzjx abc",
    "{qzjx}",
    "[qzjx]",
    "#qzjx",
    "abc #qzjx",
    "'abc' #qzjx",
    "| #qzjx",
    "\n    #qzjx",
    "\n    qzjx: abc",
];

fn set(path: &str, value: &str) -> String {
    let options = if value == "null" { "{}" } else { "{coerce: keep}" };
    let target = format!("{{select: {{}}, fieldPaths: ['{path}'], options: {options}}}");
    format!("- {{sourceValue: {value}, targets: [{target}]}}")
}

#[test]
fn a_secret_shows_its_keys_and_nothing_else() {
    for password in UNQUOTED.into_iter().chain(["{qzjx: abc}", "abc\n#  old: qzjx"]) {
        let input = format!("kind: Secret\nstringData:\n  a: x\n  pw: {password}\nnear: old\n");
        for input in [input.replace('\n', "\r\n"), input] {
            assert_masked(&set("near", "new"), &input, 0, "   pw:");
            assert_masked(&set("stringData.pw", "new"), &input, 0, "(changed)");
            assert_masked(&set("stringData", "null"), &input, 0, "-stringData:");
            assert_masked(&set("kind", "ConfigMap"), &input, 0, "+kind: ConfigMap");
            let inside = crate::support::indent(&input);
            let inside = format!("kind: Holder\nnear: old\ns.yaml: |\n{inside}");
            assert_masked(&set("[s.yaml].near", "new"), &inside, 0, "+  near: new");
        }
    }
    for values in
        ["{pw: abc,qzjx}", "{qzjx}", "&qzjx", "{<<: {pw: qzjx}, pw: x}", "{pw: qzjx, pw: x}"]
    {
        let input = format!("kind: Secret\nstringData: {values}\nnear: old\n");
        assert_masked(&set("near", "new"), &input, 0, " stringData:");
    }
}

#[test]
fn a_quoted_line_shows_nothing_of_an_unquoted_password() {
    let lines = UNQUOTED.map(|password| format!("\n  pw: {password}"));
    for values in lines.iter().map(String::as_str).chain([" {pw: abc,qzjx}"]) {
        let input = format!("apiVersion: v1\nkind: Secret\ndata:{values}\n");
        let rules = "- {sourceValue: not base64, targets: [{select: {}, fieldPaths: [data.pw]}]}";
        assert_masked(rules, &input, 1, "in.yaml");
    }
}

/// What `--diff` shows when a secret is written over `password`.
fn diff_of_a_new_password(input: &str, options: &str) -> String {
    let rules = format!(
        "- {{source: {{param: PW}}, targets: [{{select: {{file: '*'}}, fieldPaths: [password], options: {{{options}}}}}]}}"
    );
    let files =
        Sandbox::with(&[("rules.yaml", &config(&rules)), ("in.yaml", input), ("pw", "new-qzjx")]);
    let line = "krm-replace -c rules.yaml --set-file PW=pw --diff --explain in.yaml";
    let Ran { out, err, .. } = files.run(line, "").succeeded();
    assert!(!out.contains("qzjx") && !err.contains("qzjx"), "{input}{options}\n{err}{out}");
    out
}

#[test]
fn an_unquoted_password_that_a_secret_replaces_is_masked() {
    for password in &UNQUOTED[..10] {
        let diff = diff_of_a_new_password(&format!("password: {password}\n"), "coerce: keep");
        assert!(diff.contains("+password: \"*** (changed)\""), "{diff}");
    }
}

#[test]
fn the_aliases_and_the_anchor_of_an_overwritten_password_are_masked() {
    for input in [
        "password: &pw qzjx\nother: *pw\n",
        "password: &pw qzjx\nother: {list: [*pw]}\n",
        "other: &pw qzjx\npassword: *pw\n",
        "other: &all {password: qzjx}\n<<: *all\n",
    ] {
        for options in ["", "followAliases: true", "followAliases: false"] {
            assert!(diff_of_a_new_password(input, options).contains("other: "));
        }
    }
    let input = "password: &pw qzjx\nother: *pw\n";
    assert!(diff_of_a_new_password(input, "followAliases: true").contains("\n other: *pw\n"));
    let spelled_out = diff_of_a_new_password(input, "followAliases: false");
    assert!(spelled_out.contains("-other: *pw\n") && spelled_out.contains("+other: \"***\"\n"));
}

#[test]
fn a_diff_shows_that_the_earlier_entries_of_a_repeated_key_go() {
    let input = "kind: Secret\ntype: a\ntype: b\nstringData:\n  early: qzjx\nstringData:\n  pw: qzjx\n  pw: qzjx-2\n";
    assert_masked(&set("type", "c"), input, 0, "-type: a\n-type: b\n+type: c\n");
    assert_masked(&set("stringData", "null"), input, 0, "-  early: \"***\"\n");
    assert_masked(&set("stringData.pw", "c"), input, 0, "-  pw: \"***\"\n-  pw: \"***\"\n");
    let diff = diff_of_a_new_password("password: qzjx-1\npassword: qzjx-2\n", "");
    assert_eq!(diff.matches("-password: \"***\"\n").count(), 2, "{diff}");

    let item =
        "kind: List\nitems:\n- kind: Secret\n  data: {pw: qzjx}\n  kind: Other\n  near: old\n";
    assert_masked(&set("near", "new"), item, 0, "data: {pw: \"***\"}");
}
