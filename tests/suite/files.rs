//! Files that are not resources, directories, and several files as one stream.

use std::fs;

use crate::support::{Sandbox, resource_list, values};

/// Each has `db.host`, and a comment that an edit has to keep.
const FORMATS: [(&str, &str); 7] = [
    ("values.yaml", "# keep\ndb:\n  host: old\n"),
    ("app.json", "{\n  \"db\": {\"host\": \"old\"}\n}\n"),
    ("app.toml", "# keep\n[db]\nhost = \"old\"\n"),
    ("app.ini", "; keep\n[db]\nhost = old\n"),
    ("app.properties", "# keep\ndb.host = old\n"),
    (".env.production", "# keep\ndb.host=old\n"),
    ("PROD.ENV", "# keep\ndb.host=old\n"),
];
const SERVICE: &str = "apiVersion: v1\nkind: Service\nmetadata: {name: db}\ndb: {host: old}\n";

fn set(select: &str) -> String {
    format!("- {{sourceValue: new, targets: [{{{select}, fieldPaths: [db.host]}}]}}")
}

/// The files among `names` that the command has edited.
fn edited<'a>(files: &Sandbox, names: &[&'a str]) -> Vec<&'a str> {
    names.iter().copied().filter(|name| files.read(name).contains("new")).collect()
}

#[test]
fn each_format_is_read_and_edited_however_it_was_saved() {
    let ways: [fn(&str) -> String; 4] = [
        str::to_owned,
        |text| format!("\u{feff}{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| text.trim_end().to_owned(),
    ];
    for (name, text) in FORMATS {
        for saved in ways.map(|save| save(text)) {
            let files = Sandbox::with(&[(name, &saved)]);
            let run = |args: &str| files.run(&format!("krm-replace {args} {name}"), "").succeeded();
            assert_eq!(run("get db.host").out, "old\n", "{saved:?}");
            assert_eq!(run("set db.host new").out, saved.replace("old", "new"));
            run("set --create db.port 5432 -i");
            assert_eq!(run("get db.port").out, "5432\n", "{saved:?}");
            run("delete db.port -i");
            assert_eq!(files.read(name), saved);
        }
    }
}

#[test]
fn another_format_can_be_a_source_but_cannot_join_a_stream() {
    let rules = "- {source: {file: '*.env'}, targets: [{select: {}, fieldPaths: ['**'], options: {variables: '${NAME}'}}]}";
    let files = Sandbox::with(&[
        ("rules.yaml", rules),
        ("prod.env", "export HOST='new'\n"),
        ("service.yaml", &SERVICE.replace("old", "'${HOST}'")),
    ]);
    let ran = files.run("krm-replace -c rules.yaml --sources prod.env service.yaml", "");
    assert_eq!(ran.succeeded().out, SERVICE.replace("old", "'new'"));
    files.run("krm-replace -c rules.yaml prod.env service.yaml", "").refused(&["--sources"]);
    files.write("app.conf", "HOST=new\n");
    files.run("krm-replace get HOST app.conf", "").refused(&["unless it ends in .env"]);
    files.write("broken.toml", "a = \n");
    files.run("krm-replace get a broken.toml", "").refused(&["broken.toml", "line 1"]);
}

#[test]
fn a_search_that_changes_nothing_in_a_secret_does_not_make_its_value_secret() {
    let secret = "kind: Secret\nstringData: {token: hunter2}\n";
    let files = Sandbox::with(&[("secret.yaml", secret), ("service.yaml", SERVICE)]);
    let diff = |placeholder| {
        files.run(&format!("krm-replace set ** newer --placeholder {placeholder} --diff ."), "")
    };
    assert!(diff("old").succeeded().out.contains("+db: {host: newer}"));
    assert!(diff("hunter").succeeded().out.contains("+stringData: {token: \"*** (changed)\"}"));
}

#[test]
fn a_glob_matches_as_a_line_of_gitignore() {
    let names = ["values.yaml", "prod/values.yaml", "prod/eu/service.yaml"];
    for (select, expected) in [
        ("select: {file: values.yaml}", &names[..2]),
        ("select: {file: /values.yaml}", &names[..1]),
        ("select: {file: 'prod/*.yaml'}", &names[1..2]),
        ("select: {file: prod/}", &names[1..]),
        ("select: {file: prod/, name: '.*'}", &names[2..]),
        ("select: {}", &names[2..]),
        ("select: {file: '*'}, reject: [{file: eu}]", &names[..2]),
    ] {
        let files = Sandbox::with(&[
            ("rules.yaml", &set(select)),
            (names[0], FORMATS[0].1),
            (names[1], FORMATS[0].1),
            (names[2], SERVICE),
        ]);
        files.run("krm-replace -c rules.yaml --strict -i .", "").succeeded();
        assert_eq!(edited(&files, &names), expected, "{select}");
    }
}

#[test]
fn a_glob_starts_at_the_working_directory_however_the_file_is_named() {
    let files = Sandbox::with(&[
        ("rules.yaml", &set("select: {file: /db.yaml}")),
        ("app/db.yaml", SERVICE),
    ]);
    for path in [".", "../app", "\"$(pwd -P)\"/db.yaml"] {
        let ran = files.shell(&format!("cd app; krm-replace -c ../rules.yaml --strict {path}"));
        assert_eq!(ran.succeeded().out, SERVICE.replace("old", "new"));
    }
}

#[test]
fn the_file_of_an_item_is_its_path_annotation_and_stdin_is_a_dash() {
    let item = SERVICE.replace("db}", "db, annotations: {config.kubernetes.io/path: a/db.yaml}}");
    let list = resource_list(&format!("replacements:\n{}\n", set("select: {file: a/}")), &item);
    let out = Sandbox::new().run("krm-replace", &list).succeeded().out;
    assert_eq!(out, list.replace("old", "new"));
    let files = Sandbox::with(&[("rules.yaml", &set("select: {file: '-'}"))]);
    let out = files.run("krm-replace -c rules.yaml", SERVICE).succeeded().out;
    assert_eq!(out, SERVICE.replace("old", "new"));
}

#[test]
fn a_walk_passes_over_what_is_not_ours_and_says_so() {
    let taken = ["app.yaml", "rendered/out.yaml", "chart/templates/plain.yaml", "sub/keep.yaml"];
    let passed = ["node_modules/a.yaml", "sub/skip.yaml", "vendor/a.yaml", "test/a.yaml"];
    let files = Sandbox::with(&[
        (".gitignore", "rendered/\n"),
        (".krmignore", "\u{feff}vendor/\r\n"),
        ("sub/.krmignore", "*.yaml\n!keep.yaml"),
        ("chart/Chart.yaml", "name: chart\n"),
        ("chart/templates/if.yaml", "{{- if .Values.on }}\nkind: A\n{{- end }}\n"),
        ("chart/templates/map.yaml", "name: {{ .Values.name }}\ndb: {host: old}\n"),
    ]);
    taken.iter().chain(&passed).for_each(|name| files.write(name, SERVICE));
    let words =
        ["node_modules is passed", "skip.yaml is passed", "--exclude matches", "if.yaml is"];
    files.run("krm-replace set db.host new --exclude test --explain -i .", "").exited(0, &words);
    let all = [&taken[..], &passed, &["chart/templates/map.yaml"]].concat();
    assert_eq!(edited(&files, &all), taken);

    files.run("krm-replace set db.host new -i vendor/a.yaml", "").succeeded();
    assert_eq!(edited(&files, &passed), ["vendor/a.yaml"]);
    files.run("krm-replace get kind chart/templates/if.yaml", "").refused(&["template"]);
    files.write("templates/if.yaml", files.read("chart/templates/if.yaml"));
    files.run("krm-replace get kind .", "").refused(&["--exclude templates/if.yaml"]);
    files.shell("krm-replace get kind --exclude \"$(pwd -P)\"/templates .").succeeded();
}

#[cfg(unix)]
#[test]
fn a_walk_neither_waits_for_a_pipe_nor_follows_a_link_to_a_directory() {
    let files = Sandbox::with(&[("app/service.yaml", SERVICE), ("other/service.yaml", SERVICE)]);
    let ran =
        files.shell("mkfifo app/pipe.yaml; ln -s ../other app/link; krm-replace get kind app");
    assert_eq!(ran.succeeded().out, "Service\n");
}

#[test]
fn files_that_are_printed_together_keep_their_values() {
    let texts = [
        "{\"kind\": \"A\", \"face\": \"\\ud83d\\ude00\"}",
        "{\"kind\": \"B\"}\n{\"kind\": \"C\"}\n",
        "kind: D\ntext: |+\n  kept\n",
        "\n\n  # indented\nkind: E\ntext: |\n  last",
        "    # deeper\nkind: F\n",
        "--- # marked\nkind: G\n",
    ];
    let files = Sandbox::with(&[("rules.yaml", "[]")]);
    (0..).zip(texts).for_each(|(number, text)| files.write(format!("{number}.yaml"), text));
    let expected = "[{kind: A, face: 😀}, {kind: B}, {kind: C}, {kind: D, text: \"kept\\n\"}, {kind: E, text: last}, {kind: F}, {kind: G}]";
    let out = files.run("krm-replace -c rules.yaml .", "").succeeded().out;
    assert!(out.ends_with("kind: F\n--- # marked\nkind: G\n"), "{out}");
    assert_eq!(values(&out), *values(expected)[0].as_sequence().unwrap());
}

#[cfg(target_os = "linux")]
#[test]
fn in_place_changes_nothing_if_the_diff_cannot_be_printed() {
    let files = Sandbox::with(&[("service.yaml", SERVICE)]);
    let ran = files.shell("krm-replace set db.host new -i --diff service.yaml > /dev/full");
    ran.refused(&["cannot write to standard output"]);
    assert_eq!(files.read("service.yaml"), SERVICE);
    assert_eq!(fs::read_dir(files.path(".")).unwrap().count(), 1, "a temporary file was left");
}

#[cfg(unix)]
#[test]
fn a_file_for_github_counts_from_the_workspace() {
    let files = Sandbox::with(&[("repo/app/db.yaml", SERVICE), ("other/db.yaml", SERVICE)]);
    files.shell("ln -s repo workspace; ln -s app/db.yaml repo/link.yaml").succeeded();
    let outside = fs::canonicalize(files.path("other/db.yaml")).unwrap();
    for (directory, path, expected) in [
        ("repo", "./app//db.yaml", "app/db.yaml"),
        ("repo", "link.yaml", "app/db.yaml"),
        ("repo/app", ".", "app/db.yaml"),
        ("workspace/app", "$PWD/db.yaml", "app/db.yaml"),
        ("other", "../repo/app/../app", "app/db.yaml"),
        ("other", "db.yaml", outside.to_str().unwrap()),
    ] {
        let check = format!("krm-replace set db.host new --check --message-format github {path}");
        let ran = files
            .shell(&format!("export GITHUB_WORKSPACE=$PWD/workspace/; cd {directory}; {check}"));
        ran.exited(3, &[&format!("::error file={expected},line=4::")]);
    }
}

#[test]
fn a_result_names_a_field_only_with_its_resource() {
    let config = format!("replacements:\n{}\n", set("select: {file: '*'}"));
    let has = |item: &str| {
        let ran = Sandbox::new().run("krm-replace", resource_list(&config, item));
        let reply = values(&ran.exited(1, &["db.host"]).out).remove(0);
        ["resourceRef", "field"].map(|key| reply["results"][0].get(key).is_some())
    };
    assert_eq!(has(&SERVICE.replace("host", "port")), [true; 2]);
    assert_eq!(has("db: {port: 1}\n"), [false; 2]);
}

#[test]
fn empty_stdin_is_a_success_only_if_it_is_allowed() {
    let files = Sandbox::with(&[("rules.yaml", &set("select: {}"))]);
    files.run("krm-replace -c rules.yaml", "\n").refused(&["--allow-empty"]);
    let ran = files.run("krm-replace -c rules.yaml --strict --allow-empty", "\n").succeeded();
    assert_eq!((&*ran.out, &*ran.err), ("", ""));
    files.write("rules.yaml", "- sourceValue: 1");
    files.run("krm-replace -c rules.yaml --allow-empty", "").refused(&["no targets"]);
}
