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

#[test]
#[ignore = "needs Compose"]
fn compose_reads_all_that_is_written_as_dotenv() {
    let whole = awkward_values(600);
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
#[ignore = "needs Compose, kustomize and kubectl"]
fn all_readers_agree_on_what_is_written_without_a_dialect() {
    let is_written = |value: &String| set("A=x\n", value).out == format!("A={value}\n");
    let entries = numbered(awkward_values(600).into_iter().filter(is_written));
    assert!(entries.len() > 100);
    let text: String =
        entries.iter().map(|(key, value)| format!("{key}={}\n", value.as_str().unwrap())).collect();
    assert_same(&read_by_compose(&text), &entries, &text);
    assert_same(&read_by_kustomize_and_kubectl(&text), &entries, &text);
    let printed = Sandbox::with(&[("app.env", &text)]).shell("set -a; . ./app.env; env").out;
    let printed = printed.lines().filter_map(|line| line.split_once('='));
    assert_same(&printed.map(|(key, it)| (key.to_owned(), json!(it))).collect(), &entries, &text);
}
