//! Env files, judged by the programs that read them.

use serde_json::{Map, Value, json};

use crate::support::{Ran, Sandbox, config, run, values};

fn set(text: &str, value: &str) -> Ran {
    let files = Sandbox::with(&[("app.env", text)]);
    run(files.command("krm-replace").args(["set", "--strict", "--", "A", value, "app.env"]), "")
}

#[test]
fn a_file_shows_its_dialect_or_takes_only_what_all_readers_agree_on() {
    for (text, value, expected) in [
        ("A=x\n", "pg://u:p@ss!@db/app?ssl=on", "A=pg://u:p@ss!@db/app?ssl=on\n"),
        ("A=x # why\nB=blue #1\n", "y", "A=y # why\nB=blue #1\n"),
        ("A=x\nexport B=1\n", "a b", "A=\"a b\"\nexport B=1\n"),
        ("\u{feff}B='1'\r\nA=x", "a $b", "\u{feff}B='1'\r\nA='a $b'"),
    ] {
        assert_eq!(set(text, value).succeeded().out, expected);
    }
    let words = ["app.env", "\"A\"", "--as env if", "--as env-literal"];
    for value in ["a b", "a$b", "a&b", "'a'", "~/a", "a\\b", "a\nb"] {
        set("# B='1'\nA=x\nC=it's\n", value).refused(&words);
    }
    for text in ["A=blue #1\n", "A= x\n", "A=x \n"] {
        set(text, "y").refused(&words);
        let files = Sandbox::with(&[("app.env", &format!("{text}B=1\n"))]);
        files.run("krm-replace get --strict A app.env", "").refused(&words);
        assert_eq!(files.run("krm-replace get --strict B app.env", "").succeeded().out, "1\n");
        assert_eq!(files.run("krm-replace delete A app.env", "").succeeded().out, "B=1\n");
    }
}

#[test]
fn a_diff_of_a_file_without_a_dialect_is_masked() {
    let rules = config("- {source: {param: A}, targets: [{select: {file: '*'}, fieldPaths: [A]}]}");
    let files = Sandbox::with(&[("rules.yaml", &rules), ("app.env", "A=old\n"), ("a", "new")]);
    let diff = files.run("krm-replace -c rules.yaml --set-file A=a --diff app.env", "").succeeded();
    assert!(diff.out.ends_with("-A=\"***\"\n+A=\"*** (changed)\"\n"), "{}", diff.out);
}

#[test]
fn an_assignment_that_shares_its_line_is_not_lost() {
    for line in [
        "export A=1; export B=2",
        "export A=1;B=2",
        "export A=1 B=2",
        "export A=1 && echo done",
        "A=1; B=2",
        "A=1; export A",
    ] {
        set(line, "5").refused(&["\"A\"", "a line of its own"]);
        let files = Sandbox::with(&[("app.env", &format!("{line}\nC=1\n"))]);
        files.run("krm-replace delete A app.env", "").refused(&["a line of its own"]);
        let other = files.run("krm-replace set C 2 app.env", "").succeeded();
        assert_eq!(other.out, format!("{line}\nC=2\n"));
    }
    for line in ["A=Server=db;User=me", "A=-Xmx1g -Da=b c=d", "export A=http://h/?a=1&b=2"] {
        assert!(set(line, "5").succeeded().out.ends_with("A=5"), "{line}");
    }
}

/// Short runs of the characters that mean something to some reader.
fn awkward_values(count: usize) -> Vec<String> {
    let signs: Vec<_> = "a0n é\t\n\r'\"\\\\`$${}()#;&|<>~:=!*?[],%^@".chars().collect();
    let mut random = fastrand::Rng::with_seed(7);
    let mut any = || (0..random.usize(..5)).map(|_| random.choice(&signs).unwrap()).collect();
    (0..count).map(|_| any()).collect()
}

fn numbered(values: impl IntoIterator<Item = String>) -> Map<String, Value> {
    values.into_iter().enumerate().map(|(at, value)| (format!("V{at}"), json!(value))).collect()
}

/// `text` after a rule has merged `entries` into it, as a file of this format.
fn merged(text: &str, entries: &Map<String, Value>, format: &str) -> String {
    let options = json!({"merge": true, "as": format});
    let target = json!({"select": {}, "fieldPaths": ["file"], "options": options});
    let rules = format!("- {}", json!({"sourceValue": entries, "targets": [target]}));
    let input = json!({"kind": "Holder", "file": text}).to_string();
    let edited = crate::support::replace(&rules, input).succeeded().out;
    serde_json::from_str::<Value>(&edited).unwrap()["file"].as_str().unwrap().to_owned()
}

fn read_by_compose(text: &str) -> Map<String, Value> {
    let compose = "{name: test, services: {app: {image: app, env_file: app.env}}}";
    let files = Sandbox::with(&[("compose.yaml", compose), ("app.env", text)]);
    let config = files.run("docker-compose config --format json", "").succeeded().out;
    // What it prints is a Compose file again, in which a `$` is doubled.
    let config: Value = serde_json::from_str(&config.replace("$$", "$")).unwrap();
    config["services"]["app"]["environment"].as_object().unwrap().clone()
}

fn read_by_kustomize_and_kubectl(text: &str) -> Map<String, Value> {
    let kustomization = "configMapGenerator: [{name: app, envs: [app.env]}]";
    let files = Sandbox::with(&[("kustomization.yaml", kustomization), ("app.env", text)]);
    let create = "kubectl create configmap app --from-env-file app.env --dry-run=client -o yaml";
    let [built, created] = ["kustomize build", create].map(|line| {
        serde_json::to_value(&values(&files.run(line, "").succeeded().out)[0]["data"]).unwrap()
    });
    assert_eq!(built, created);
    built.as_object().unwrap().clone()
}

#[track_caller]
fn assert_same(read: &Map<String, Value>, entries: &Map<String, Value>, text: &str) {
    for (key, value) in entries {
        let line = text.lines().find(|line| line.contains(&format!("{key}=")));
        assert_eq!(read.get(key), Some(value), "{line:?}");
    }
}

/// Whether some spelling of `value` reads the same in Compose, Node and the shell.
pub fn can_be_spelled(value: &str) -> bool {
    let needs_single_quotes = value.contains(['"', '\\', '$', '`']);
    !(value.contains('\r')
        || value.ends_with('\\')
        || (needs_single_quotes && value.contains('\'')))
}

fn read_by_node(text: &str) -> Map<String, Value> {
    let script = "console.log(JSON.stringify(util.parseEnv(fs.readFileSync('app.env', 'utf8'))))";
    let files = Sandbox::with(&[("app.env", text)]);
    serde_json::from_str(&run(files.command("node").args(["-e", script]), "").succeeded().out)
        .unwrap()
}

#[test]
fn what_node_would_misread_is_quoted_or_refused() {
    for (old, value, new) in [
        ("\"a\"", "say \"hi\"", "'say \"hi\"'"),
        ("\"a\\\"b\"", "c\"b", "'c\"b'"),
        ("a#b", "c#b", "\"c#b\""),
        ("\"it's ${B} a\"", "it's ${B} c", "\"it's ${B} c\""),
    ] {
        assert_eq!(
            set(&format!("B='1'\nA={old}\n"), value).succeeded().out,
            format!("B='1'\nA={new}\n")
        );
    }
    set("A=x\n", "#fff").refused(&["--as env if"]);
    for value in ["it's \"a\"", "it's $5", "a\\", "a\rb"] {
        set("A='x'\n", value).refused(&["\"A\"", "no escape"]);
    }
}

#[test]
fn a_bare_name_is_empty_to_kustomize() {
    let files = Sandbox::with(&[("kustomization.yaml", LISTINGS[0][1]), ("app.env", "A\nB=1\n")]);
    assert_eq!(files.run("krm-replace get A app.env", "").succeeded().out, "\n");
    assert_eq!(files.run("krm-replace set A x app.env", "").succeeded().out, "A=x\nB=1\n");
    assert_eq!(files.run("krm-replace delete A app.env", "").succeeded().out, "B=1\n");
}

#[test]
#[ignore = "needs Compose and Node"]
fn compose_and_node_read_all_that_is_written_as_dotenv() {
    let whole = Vec::from_iter(awkward_values(600).into_iter().filter(|it| can_be_spelled(it)));
    // A value that is already there is not written.
    let parts =
        whole.iter().filter(|part| !part.is_empty()).enumerate().map(|(at, part)| match at % 2 {
            0 => format!("one{part}"),
            _ => format!("{part}one"),
        });
    for entries in [numbered(parts), numbered(whole)] {
        for old in ["", "one", "'one'", "\"one\"", "one # why", "one\t# why", "'one'# why"] {
            let line = |key| if old.is_empty() { String::new() } else { format!("{key}={old}\n") };
            let text: String = entries.keys().map(line).collect();
            let text = merged(&format!("FIRST=1\n{text}"), &entries, "env");
            assert_same(&read_by_compose(&text), &entries, &text);
            assert_same(&read_by_node(&text), &entries, &text);
        }
    }
}

#[test]
#[ignore = "needs kustomize and kubectl"]
fn kustomize_and_kubectl_read_all_that_is_written_literally() {
    let entries = numbered(awkward_values(600).into_iter().filter(|it| !it.contains(['\n', '\r'])));
    let text = merged("# About\r\n  V1='one' # two\r\n", &entries, "env-literal");
    assert_same(&read_by_kustomize_and_kubectl(&text), &entries, &text);
}

#[test]
#[ignore = "needs Compose, Node, kustomize and kubectl"]
fn all_readers_agree_on_what_is_written_without_a_dialect() {
    let is_written = |value: &String| set("A=x\n", value).out == format!("A={value}\n");
    let entries = numbered(awkward_values(700).into_iter().filter(is_written));
    assert!(entries.len() > 100);
    let text: String =
        entries.iter().map(|(key, value)| format!("{key}={}\n", value.as_str().unwrap())).collect();
    assert_same(&read_by_compose(&text), &entries, &text);
    assert_same(&read_by_node(&text), &entries, &text);
    assert_same(&read_by_kustomize_and_kubectl(&text), &entries, &text);
    let printed = Sandbox::with(&[("app.env", &text)]).shell("set -a; . ./app.env; env").out;
    let printed = printed.lines().filter_map(|line| line.split_once('='));
    assert_same(&printed.map(|(key, it)| (key.to_owned(), json!(it))).collect(), &entries, &text);
}

const LITERAL: &str = "A=\"x\" #1\n";

/// What `A` reads as in `file`, which holds [`LITERAL`], when the command runs in `directory`.
fn is_literal(files: &Sandbox, directory: &str, file: &str) -> bool {
    let read = files.shell(&format!("cd {directory}; krm-replace get --strict A {file}"));
    read.succeeded().out == LITERAL["A=".len()..]
}

/// A kustomization's path and text, and the path of the env file that it lists.
const LISTINGS: [[&str; 3]; 7] = [
    ["kustomization.yaml", "configMapGenerator: [{name: a, envs: [app.env]}]", "app.env"],
    ["kustomization.yml", "secretGenerator: [{name: a, envs: [./b/../.env]}]", ".env"],
    ["Kustomization", "configMapGenerator: [{name: a, env: app.properties}]", "app.properties"],
    ["kustomization.yaml", "configmapgenerator: [{name: a, Envs: [b/c/params]}]", "b/c/params"],
    ["b/kustomization.yaml", "configMapGenerator: [{name: a, envs: [c/a.txt]}]", "b/c/a.txt"],
    ["kustomization.yaml", "\u{feff}secretGenerator:\r\n- name: a\r\n  envs: [a.env]", "a.env"],
    ["kustomization.yaml", r#"{"secretGenerator": [{"name": "a", "envs": ["a.ini"]}]}"#, "a.ini"],
];

#[test]
fn a_file_that_a_kustomization_beside_or_above_it_lists_is_literal() {
    for [name, kustomization, file] in LISTINGS {
        let files =
            Sandbox::with(&[(name, kustomization), (file, LITERAL), ("b/c/x.env", LITERAL)]);
        assert!(is_literal(&files, ".", file), "{kustomization}");
        assert!(is_literal(&files, "b/c", &format!("../../{file}")), "{kustomization}");
        assert!(is_literal(&files, "b", &format!("$PWD/../{file}")), "{kustomization}");
        assert!(!is_literal(&files, "b/c", "x.env"), "{kustomization}");
    }
    let mounted = "configMapGenerator: [{name: a, files: [app.env]}]";
    let files = Sandbox::with(&[("kustomization.yaml", mounted), ("app.env", LITERAL)]);
    assert!(!is_literal(&files, ".", "app.env"));
}

#[test]
#[cfg(unix)]
fn a_link_to_or_from_a_listed_file_is_literal() {
    let files = Sandbox::with(&[("a/kustomization.yaml", LISTINGS[0][1]), ("b/real.env", LITERAL)]);
    files.shell("ln -s ../b/real.env a/app.env").succeeded();
    assert!(is_literal(&files, ".", "a/app.env"));
    files.shell("mv b/real.env a/app.env; ln -s ../a/app.env b/link.env").succeeded();
    assert!(is_literal(&files, ".", "b/link.env"));
}

#[test]
#[ignore = "needs kustomize"]
fn kustomize_reads_what_is_written_to_a_file_that_it_lists() {
    for [name, kustomization, file] in LISTINGS {
        let files = Sandbox::with(&[(name, kustomization), (file, LITERAL)]);
        let value = r#"a "b" $c \ #d"#;
        files.shell(&format!("krm-replace set --strict A '{value}' -i {file}")).succeeded();
        let encoding = if kustomization.contains("secret") { "--encoding base64" } else { "" };
        let line = format!("kustomize build $(dirname {name}) | krm-replace get {encoding} data.A");
        assert_eq!(files.shell(&line).succeeded().out, format!("{value}\n"), "{kustomization}");
    }
}

#[test]
fn a_broken_kustomization_matters_only_to_the_files_that_it_mentions() {
    let broken = "configMapGenerator: [{name: a, envs: [app.env]";
    let files =
        Sandbox::with(&[("kustomization.yaml", broken), ("app.env", LITERAL), ("b.env", LITERAL)]);
    files.run("krm-replace get A app.env", "").refused(&["kustomization.yaml", "--as env-literal"]);
    assert!(is_literal(&files, ".", "--as env-literal app.env"));
    assert!(!is_literal(&files, ".", "b.env"));
}

#[test]
fn as_names_the_format_of_a_whole_file() {
    let files = Sandbox::with(&[("kustomization.yaml", LISTINGS[0][1])]);
    for (format, text, path, old, new) in [
        ("env", "A=x #1\n", "A", "x", "A='a: $b' #1\n"),
        ("env-literal", "A=x: y #1\r\n", "A", "x: y #1", "A=a: $b\r\n"),
        ("properties", "\u{feff}# c\na.b = x", "a.b", "x", "\u{feff}# c\na.b = a: $b"),
        ("toml", "[a]\nb = 'x'\n", "a.b", "x", "[a]\nb = 'a: $b'\n"),
        ("ini", "; c\n[a]\nb: x\n", "a.b", "x", "; c\n[a]\nb: a: $b\n"),
    ] {
        let is_flat = !text.contains('[');
        for file in ["-", "settings", "app.env", "b.properties"].iter().take(2 << u8::from(is_flat))
        {
            files.write(file, text);
            let line =
                |command: &str| format!("krm-replace {command} --strict --as {format} {file}");
            let run = |command: String| files.shell(&format!("{} < ./{file}", line(&command)));
            assert_eq!(run(format!("get {path}")).succeeded().out, format!("{old}\n"));
            assert_eq!(run(format!("set {path} 'a: $b'")).succeeded().out, new);
        }
    }
    files.write("new", "");
    let created = files.shell("krm-replace set --create --as env-literal A 'a b' new").succeeded();
    assert_eq!(created.out, "A=a b\n");
}

#[test]
fn as_stays_about_a_string_in_a_file_that_can_hold_one() {
    let files = Sandbox::new();
    for (file, text) in [
        ("a.yaml", "conf: A=x\n"),
        ("a.toml", "conf = 'A=x'\n"),
        ("values", "# c\n\nconf: A=x\n"),
        ("values", "\u{feff}---\r\nconf: A=x\r\n"),
        ("values", "\"a=b\": 1\nconf: A=x\n"),
        ("values", "{\"conf\":\"A=x\"}"),
    ] {
        files.write(file, text);
        let edited = files.run(&format!("krm-replace set --as env conf.A y {file}"), "");
        assert_eq!(edited.succeeded().out, text.replace("A=x", "A=y"));
    }
    let line = "krm-replace set --create --as properties conf.A y";
    files.run(line, "conf: A=x\nbroken: [\n").refused(&["not valid YAML"]);
}

#[test]
fn rules_name_the_formats_of_their_sources_and_targets() {
    let rules = |format: &str| {
        config(&format!(
            "- source: {{file: params, options: {{as: env-literal}}}}
  targets:
  - {{select: {{file: '*'}}, fieldPaths: ['**'], options: {{variables: __NAME__, as: env}}}}
- sourceValue: z
  targets: [{{select: {{file: app.env}}, fieldPaths: [C], options: {{as: {format}}}}}]"
        ))
    };
    let files = Sandbox::with(&[("params", LITERAL), ("app.env", "B=__A__\nC=a b\n")]);
    let line = "krm-replace --strict -c rules.yaml --sources params app.env";
    files.write("rules.yaml", rules("env"));
    assert_eq!(files.run(line, "").succeeded().out, "B='\"x\" #1'\nC=z\n");
    files.write("rules.yaml", rules("env-literal"));
    files.run(line, "").refused(&["replacements[1].targets[0]", "app.env", "the same `as`"]);
}

#[test]
fn a_function_config_names_the_format_of_a_source_or_of_a_string() {
    let item = json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {"a": "A=x\n"}});
    let target =
        json!({"select": {}, "fieldPaths": ["data.a.A"], "options": {"as": "env-literal"}});
    let source = json!({"file": "params", "fieldPath": "A", "options": {"as": "env-literal"}});
    let rules = json!({"apiVersion": "krm-replace.dev/v1", "kind": "Replacements",
        "replacements": [{"source": source, "targets": [target]}]});
    let flat = json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {"kind": "ConfigMap",
        "fieldPath": "data.a.A", "as": "env-literal", "sourceValue": "\"x\" #1"}});
    for config in [rules, flat] {
        let list = json!({"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList",
            "items": [item], "functionConfig": config});
        let files = Sandbox::with(&[("params", LITERAL)]);
        let reply = files.run("krm-replace --sources params", list.to_string()).succeeded().out;
        assert_eq!(values(&reply)[0]["items"][0]["data"]["a"].as_str(), Some(LITERAL));
    }
}
