//! Streams, files and flags.

use std::fs;
use std::process::Stdio;

use crate::support::{Sandbox, config, replace, values};

const WEB: &str =
    "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: 1\n";
const OTHER: &str =
    "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {count: \"7\"}\n";
const SCALE: &str =
    "- sourceValue: 3\n  targets:\n  - select: {kind: Deployment}\n    fieldPaths: [spec.replicas]";
const COPY: &str = "- {source: {name: settings, fieldPath: data.count}, targets: [{select: {}, fieldPaths: [spec.replicas], options: {optional: true}}]}";

fn scaled(text: &str) -> String {
    text.replace("replicas: 1", "replicas: 3").replace("replicas\": 1", "replicas\": 3")
}

fn package(rules: &str) -> Sandbox {
    Sandbox::with(&[
        ("rules.yaml", &config(rules)),
        ("app/web.yaml", WEB),
        ("app/other.yml", OTHER),
    ])
}

#[test]
fn output_has_the_form_of_the_input() {
    let json = "{\n\t\"apiVersion\": \"apps/v1\", \"kind\": \"Deployment\",\n\t\"spec\": {\"replicas\": 1}\n}";
    for input in [
        format!(
            "# Source: a\n---\n# only a comment\n--- # note\n{WEB}...\n---\n- not a resource\n---\njust text\n---\n\u{feff}{WEB}---\n"
        ),
        format!("kind: List\nitems:\n{}", crate::support::as_items(WEB)),
        format!("{{\"kind\": \"List\", \"items\": [{json}]}}\n"),
        format!("{json}\n{json}{json}"),
        WEB.replace('\n', "\r"),
    ] {
        assert_eq!(replace(SCALE, &input).succeeded().out, scaled(&input));
    }
}

#[test]
fn utf_16_is_read_and_written_back() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let encode = |text: &str| {
            format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect::<Vec<_>>()
        };
        let files = Sandbox::new();
        files.write("rules.yaml", encode(&config(SCALE)));
        assert_eq!(
            files.run("krm-replace -c rules.yaml", encode(WEB)).succeeded().bytes,
            encode(&scaled(WEB))
        );
        files.run("krm-replace -c rules.yaml", &encode(WEB)[2..]).refused(&["byte order mark"]);
    }
}

#[test]
fn files_and_directories_form_one_set_and_one_stream() {
    let files = package(COPY);
    files.write("app/a.json", "{\"kind\": \"First\"}");
    files.write("app/block.yaml", "\u{feff}kind: Block\ntext: |\n  no final newline");
    files.write("app/.hidden/x.yaml", "[");
    files.write("app/notes.txt", "[");
    let out = files.run("krm-replace -c rules.yaml . app/web.yaml", "").succeeded().out;
    let expected = format!(
        "kind: First\n---\nkind: Block\ntext: no final newline\n---\n{OTHER}---\n{}",
        WEB.replace(": 1", ": 7")
    );
    assert!(out.starts_with("---\n"), "kubectl would take it for JSON");
    assert_eq!(values(&out), values(&expected));
}

#[test]
fn configs_repeat_and_include_files_beside_them() {
    let files = package(SCALE);
    files.write("more/rules.yaml", config("- path: double.yaml"));
    files.write("more/double.yaml", "source: {self: true, fieldPath: spec.replicas}\nformat: ${value}0\ntargets: [{select: {name: web}, fieldPaths: [spec.replicas]}]");
    assert!(
        files
            .run("krm-replace -c rules.yaml -c more/rules.yaml", WEB)
            .succeeded()
            .out
            .ends_with("replicas: 30\n")
    );
    files.write("more/double.yaml", "- path: rules.yaml");
    files
        .run("krm-replace -c rules.yaml -c more/rules.yaml", WEB)
        .refused(&["more/rules.yaml: replacements[0](double.yaml)[0].path", "cannot include"]);
}

#[test]
fn a_file_has_one_part_in_a_run() {
    let files = package("- path: app/rule.yaml");
    files.write("app/rule.yaml", COPY);
    let expected = format!("{OTHER}---\n{}", WEB.replace(": 1", ": 7"));
    assert_eq!(files.run("krm-replace -c rules.yaml app", "").succeeded().out, expected);
    let both = "krm-replace -c rules.yaml --sources app/other.yml app/other.yml app/web.yaml";
    assert_eq!(files.run(both, "").succeeded().out, expected);
    assert_eq!(
        files.run("krm-replace -c rules.yaml --sources . app", "").succeeded().out,
        expected
    );
    let closer = files.run("krm-replace -c rules.yaml --sources app/other.yml app", "");
    assert_eq!(closer.succeeded().out, WEB.replace(": 1", ": 7"));
    files.write("live.yaml", OTHER);
    files
        .run("krm-replace -c rules.yaml --sources live.yaml app", "")
        .refused(&["settings in app/other.yml", "settings in live.yaml"]);
}

#[test]
fn sources_are_read_but_neither_edited_nor_printed() {
    let files = package(COPY);
    let live = format!("{OTHER}---\n{}", WEB.replace("web", "live"));
    assert_eq!(
        files.run("krm-replace -c rules.yaml --sources - app/web.yaml", live).succeeded().out,
        WEB.replace(": 1", ": 7")
    );
    files
        .run("krm-replace -c rules.yaml --sources - app/web.yaml", "")
        .refused(&["standard input is empty"]);
}

#[cfg(unix)]
#[test]
fn in_place_rewrites_what_changed_and_keeps_modes_and_links() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    let files = package(SCALE);
    fs::set_permissions(files.path("app/web.yaml"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("app/web.yaml", files.path("link.yaml")).unwrap();
    let inode = || fs::metadata(files.path("app/other.yml")).unwrap().ino();
    let untouched = inode();
    assert_eq!(
        files.run("krm-replace -c rules.yaml --in-place link.yaml app", "").succeeded().out,
        ""
    );
    assert_eq!(files.read("app/web.yaml"), scaled(WEB));
    assert!(files.path("link.yaml").is_symlink());
    assert_eq!(fs::metadata(files.path("app/web.yaml")).unwrap().mode() & 0o777, 0o640);
    assert_eq!(inode(), untouched);
}

#[cfg(unix)]
#[test]
fn in_place_changes_nothing_unless_it_can_change_everything() {
    let files = package(SCALE);
    let large = format!("{WEB}# {}\n", "x".repeat(9000));
    files.write("app/z.yaml", &large);
    // A limit on the size of files stands in for a full disk.
    files
        .shell("trap '' XFSZ; ulimit -f 4; krm-replace -c rules.yaml -i app")
        .refused(&["app/z.yaml", "no file was changed"]);
    assert_eq!(fs::read_dir(files.path("app")).unwrap().count(), 3, "a temporary file was left");
    assert_ne!(
        files.shell("ulimit -c 0 -f 4; krm-replace -c rules.yaml -i app").code,
        Some(0),
        "it was to be killed"
    );
    files.write("rules.yaml", config(&format!("{SCALE}\n{}", SCALE.replace("replicas", "nope"))));
    files.run("krm-replace -c rules.yaml -i app", "").refused(&["spec.nope"]);
    assert_eq!((files.read("app/web.yaml"), files.read("app/z.yaml")), (WEB.to_owned(), large));
}

#[test]
fn check_and_diff_print_no_resources() {
    let files = package(SCALE);
    assert_eq!(
        files
            .run("krm-replace -c rules.yaml --check app", "")
            .exited(3, &["would change", "web.yaml:"])
            .out,
        ""
    );
    let diff = "--- app/web.yaml\n+++ app/web.yaml\n@@ -3,4 +3,4 @@\n metadata:\n   name: web\n spec:\n-  replicas: 1\n+  replicas: 3\n";
    assert_eq!(
        files.run("krm-replace -c rules.yaml --diff --check app", "").exited(3, &[]).out,
        diff
    );
    assert_eq!(files.run("krm-replace -c rules.yaml --diff -i app", "").succeeded().out, diff);
    assert_eq!(files.run("krm-replace -c rules.yaml --diff --check app", "").succeeded().out, "");
}

#[test]
#[ignore = "needs script, for a terminal"]
fn a_terminal_gets_usage_and_colour() {
    let files = package(SCALE);
    let on_terminal = |command: &str| {
        files.shell(&format!("script --quiet --return --command '{command}' /dev/null"))
    };
    assert!(on_terminal("krm-replace").exited(2, &[]).out.contains("Usage: krm-replace"));
    assert!(
        on_terminal("NO_COLOR= krm-replace -c rules.yaml --diff app")
            .succeeded()
            .out
            .contains("\x1b[32m+  replicas: 3")
    );
    assert!(
        !on_terminal("NO_COLOR=1 krm-replace -c rules.yaml --diff app")
            .succeeded()
            .out
            .contains('\x1b')
    );
}

#[test]
fn strict_turns_a_warning_into_a_failure() {
    let files = package(SCALE);
    files.run("krm-replace -c rules.yaml", OTHER).exited(0, &["warning: "]);
    files
        .run("krm-replace -c rules.yaml --strict", OTHER)
        .refused(&["error: ", "selects no resource"]);
    replace(&format!("{SCALE}\nstrict: true"), OTHER).refused(&["selects no resource"]);
}

#[test]
fn explain_tells_where_a_value_came_from_and_went() {
    let rules = COPY.replace("select: {},", "select: {}, reject: [{name: db}],");
    let input = format!("{OTHER}---\n{WEB}---\n{}", WEB.replace("web", "db"));
    let expected = "info: replacements[0].source: the value comes from ConfigMap/settings data.count: \"7\"\n\
                    info: replacements[0].targets[0]: Deployment/db: rejected by reject[0] {name: db}\n\
                    info: replacements[0].targets[0]: ConfigMap/settings: skipped, because it has no spec.replicas\n\
                    info: replacements[0].targets[0]: Deployment/web spec.replicas: 1 -> 7\n";
    assert_eq!(
        package(&rules).run("krm-replace -c rules.yaml --explain", &input).succeeded().err,
        expected
    );
    assert_eq!(replace(&format!("{rules}\nexplain: true"), &input).succeeded().err, expected);
}

#[test]
fn errors_quote_the_lines_of_files() {
    let files = package(&SCALE.replace(": 3", ": many"));
    let words = [
        "--> rules.yaml:9:18",
        "|     fieldPaths: [spec.replicas]",
        "--> app/web.yaml:6:13",
        "|   replicas: 1",
    ];
    files.run("krm-replace -c rules.yaml app/web.yaml", "").refused(&words);
    let piped = files.run("krm-replace -c rules.yaml", WEB).refused(&words[..2]);
    assert!(!piped.err.contains("replicas: 1"), "the lines of stdin are not the user's");
    files.write("app/bad.yaml", "a: 1\n  b: 2\n");
    files.run("krm-replace -c rules.yaml app", "").refused(&["--> app/bad.yaml:2:4", "|   b: 2"]);
    files.run("krm-replace -c rules.yaml missing.yaml", "").refused(&["cannot read missing.yaml"]);
    files.run("krm-replace -c missing.yaml", WEB).refused(&["cannot read missing.yaml"]);
}

#[test]
fn no_output_shows_a_secret() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\n  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: SECRET0\n\
                  data: {read: U0VDUkVUMQ==}\nstringData:\n  old: SECRET2\n  block: |\n    SECRET3\n\
                  ---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata: {url: 'x:SECRET4', early: plain}\n";
    let rules = "- {sourceValue: SECRET5, targets: [{select: {name: c}, fieldPaths: [data.early]}]}\n\
                 - {source: {name: c, fieldPath: data.early}, targets: [{select: {name: s}, fieldPaths: [stringData.old]}]}\n\
                 - {source: {name: s, fieldPath: data.read, options: {encoding: base64}}, format: 'x:${value}', targets: [{select: {name: c}, fieldPaths: [data.url]}]}";
    let files = package(rules);
    files.write("secret.yaml", secret);
    let shown = files.run("krm-replace -c rules.yaml --diff --explain secret.yaml", "").succeeded();
    assert!(shown.out.contains("-  old: \"***\"\n+  old: \"*** (changed)\"\n"), "{}", shown.out);

    files.write("rules.yaml", config("- {sourceValue: SECRET6, targets: [{select: {kind: Secret}, fieldPaths: [data.read]}]}"));
    let unencoded = files
        .run("krm-replace -c rules.yaml secret.yaml", "")
        .refused(&["sourceValue: ***", "data: {read: ***}"]);
    files.write("rules.yaml", config("- {sourcevalue: SECRET7, targets: [{select: {kind: Secret}, fieldPaths: [data.read]}]}"));
    let misspelt =
        files.run("krm-replace -c rules.yaml secret.yaml", "").refused(&["rules.yaml:6"]);
    files.write("secret.yaml", secret.replace("SECRET2", "SECRET2: x"));
    let unparsable =
        files.run("krm-replace -c rules.yaml secret.yaml", "").refused(&["secret.yaml:9"]);
    for text in [shown.out, shown.err, unencoded.err, misspelt.err, unparsable.err] {
        assert!(!text.contains("SECRET") && !text.contains("U0VDUkVU"), "{text}");
    }
}

#[test]
fn misuse_exits_with_2() {
    for line in [
        "--nope",
        "app",
        "-c rules.yaml -i",
        "-c rules.yaml -i -",
        "-c rules.yaml -i --check app",
        "-c rules.yaml --sources -",
        "--diff",
    ] {
        assert_eq!(
            package(SCALE).run(&format!("krm-replace {line}"), WEB).exited(2, &["Usage:"]).out,
            "",
            "{line}"
        );
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let files = package(SCALE);
    files.write("app/web.yaml", format!("{WEB}# {}\n", "x".repeat(1 << 20)));
    let mut child = files
        .command("krm-replace")
        .args(["-c", "rules.yaml", "app"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn the_rules_in_the_help_run_and_completions_name_the_flags() {
    let help = Sandbox::new().run("krm-replace --help", "").succeeded().out;
    let rules = help.split("Rules:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let input = "kind: Deployment\nmetadata: {name: web}\nspec: {template: {spec: {containers: [{name: app, image: 'ghcr.io/acme/api:1'}]}}}\n";
    assert_eq!(
        Sandbox::with(&[("rules.yaml", rules)])
            .run("krm-replace -c rules.yaml", input)
            .succeeded()
            .out,
        input.replace(":1", ":1.20")
    );
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            Sandbox::new()
                .run(&format!("krm-replace completions {shell}"), "")
                .succeeded()
                .out
                .contains("in-place"),
            "{shell}"
        );
    }
}

#[test]
fn the_help_of_a_command_lists_its_common_flags_first_and_only_those_that_it_takes() {
    let help =
        |command| Sandbox::new().run(&format!("krm-replace {command} -h"), "").succeeded().out;
    for command in ["set", "delete", "rename", "copy"] {
        let help = help(command);
        let common = help.split("Options:\n").nth(1).unwrap().split("\n\n").next().unwrap();
        for flag in ["--in-place", "--diff", "--built", "--kind", "--optional"] {
            assert!(common.contains(flag), "{command} {flag}");
        }
        assert!(!common.contains("--pattern") && help.contains("--pattern"), "{command}");
        assert_eq!(help.contains("--merge"), matches!(command, "set" | "copy"), "{command}");
    }
}

#[test]
fn a_no_break_space_is_named() {
    replace("  []", "apiVersion:\u{a0}v1\nkind: A\n")
        .refused(&["not valid YAML", "line 1 has a no-break space"]);
}
