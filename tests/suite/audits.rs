//! `get -o wide`, `-o records` and `--check`, and `--check` with rules.

use serde_json::{Value, json};

use crate::support::{Ran, Sandbox, run};

const WEB: &str = "kind: Service
metadata: {name: web}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: prod
spec:
  replicas: 1
  template:
    spec:
      containers:
      - name: app
        image: app:latest
        args:
        - a
        - a
      - {name: proxy, image: proxy:1}
";

fn objects(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn get(files: &Sandbox, args: &[&str]) -> Ran {
    run(files.command("krm-replace").arg("get").args(args), "")
}

#[test]
fn wide_says_where_each_match_is_however_the_file_was_saved() {
    let expected = "\
web.yaml:15\tDeployment/web (namespace prod)\tspec.template.spec.containers.0.image.tag\tlatest
web.yaml:19\tDeployment/web (namespace prod)\tspec.template.spec.containers.1.image.tag\t1
";
    for text in [WEB.to_owned(), format!("\u{feff}{}", WEB.trim_end().replace('\n', "\r\n"))] {
        let files = Sandbox::with(&[("web.yaml", &text)]);
        let wide = |path| get(&files, &["-o", "wide", path, "web.yaml"]).succeeded().out;
        assert_eq!(wide("@containers.*.image.tag"), expected);
        let list = wide("**.args");
        assert!(list.starts_with("web.yaml:16\t") && list.ends_with("\t[\"a\",\"a\"]\n"), "{list}");
    }
}

#[test]
fn a_record_has_only_the_keys_that_apply() {
    let files = Sandbox::with(&[("web.yaml", WEB), ("values.yaml", "\nspec: {replicas: '2'}\n")]);
    let records = |paths, stdin| {
        let command = format!("krm-replace get -o records spec.replicas {paths}");
        objects(&files.run(&command, stdin).succeeded().out)
    };
    let expected = [
        json!({"file": "web.yaml", "line": 10, "kind": "Deployment", "name": "web",
               "namespace": "prod", "path": "spec.replicas", "value": 1}),
        json!({"file": "values.yaml", "line": 2, "path": "spec.replicas", "value": "2"}),
    ];
    assert_eq!(records("web.yaml values.yaml", ""), expected);
    assert_eq!(records("-", "spec: {replicas: 3}"), [json!({"path": "spec.replicas", "value": 3})]);
    let hosted =
        "metadata: {annotations: {config.kubernetes.io/path: a.yaml}}\nspec: {replicas: 3}";
    assert_eq!(records("-", hosted)[0]["file"], "a.yaml");
    assert_eq!(
        files.run("krm-replace get -o wide .", "a: 1").succeeded().out,
        "-\t-\t.\t{\"a\":1}\n"
    );
}

#[test]
fn every_line_of_a_long_file_is_counted_rightly() {
    let text: String = (1..3000).map(|line| format!("é{line}: {line}\n")).collect();
    let files = Sandbox::with(&[("a.yaml", &text)]);
    let records = objects(&get(&files, &["-o", "records", "*", "a.yaml"]).succeeded().out);
    assert!(records.len() == 2999 && records.iter().all(|it| it["line"] == it["value"]));
    let errors = get(&files, &["--check", "*", "a.yaml"]).exited(3, &["a.yaml:2999:1"]).err;
    assert_eq!(errors.matches("error: ").count(), 2999);
}

const ODD: [&str; 24] = [
    "", "a", "0", "-", "*", "**", "@podSpec", ".", "[", "]", "=", "~", "\\", "\"", "'", " ", "\t",
    "\n", "\r", "\u{1b}", "\u{85}", "\u{2028}", "no ", "if ",
];

fn odd_text(random: &mut fastrand::Rng) -> String {
    (0..random.usize(1..4)).map(|_| ODD[random.usize(..ODD.len())]).collect()
}

#[cfg(unix)]
#[test]
fn no_text_forges_a_row() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = || odd_text(&mut random);
    let rows: Vec<_> = (0..500).map(|_| (text(), text(), text(), text())).collect();
    let documents = rows.iter().map(|(kind, name, key, value)| {
        json!({"kind": format!("{kind}K"), "metadata": {"name": name}, "a": {key: value}})
            .to_string()
    });
    let file = "a\t\"\n.json";
    let files = Sandbox::with(&[(file, &Vec::from_iter(documents).join("\n"))]);
    let printed = get(&files, &["-o", "wide", "a.*", file]).succeeded().out;
    let is_break = |c| matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{1b}');
    let lines: Vec<_> = printed.split_terminator(is_break).collect();
    assert_eq!(lines.len(), rows.len());
    let read = |cell: &str| match cell.starts_with('"') {
        true => serde_json::from_str(cell).unwrap(),
        false => cell.to_owned(),
    };
    for ((number, line), (kind, name, _, value)) in (1..).zip(lines).zip(&rows) {
        let cells: Vec<_> = line.split('\t').map(read).collect();
        let expected = [format!("{file}:{number}"), format!("{kind}K/{name}"), value.clone()];
        assert_eq!([&cells[..2], &cells[3..]].concat(), expected);
    }
}

#[test]
fn a_printed_path_leads_to_its_field_and_no_other() {
    let mut random = fastrand::Rng::with_seed(2);
    let keys = ODD.map(str::to_owned).into_iter().chain((0..120).map(|_| odd_text(&mut random)));
    let map: Value =
        keys.zip(0..).map(|(key, number)| (key.clone(), json!([{key: number}]))).collect();
    let files = Sandbox::with(&[("a.json", &map.to_string())]);
    let printed = get(&files, &["-o", "wide", "*.*.*", "a.json"]).succeeded().out;
    assert_eq!(printed.lines().count(), map.as_object().unwrap().len());
    for row in printed.lines() {
        let path = row.split('\t').nth(2).unwrap();
        let again = get(&files, &["-o", "wide", "--", path, "a.json"]).succeeded().out;
        assert_eq!(again.trim_end(), row);
    }
}

const SECRET: &str = "apiVersion: v1
kind: Secret
metadata: {name: db}
stringData:
  app.yaml: |
    inner: hunter2-inner
  password: hunter2-plain
---
kind: ConfigMap
metadata: {name: copy}
data: {password: hunter2-plain}
";

#[test]
fn a_path_into_a_secret_string_is_printed_whole() {
    let files = Sandbox::with(&[("a.yaml", SECRET)]);
    let row = get(&files, &["-o", "wide", "stringData.[app.yaml].*", "a.yaml"]).succeeded().out;
    assert_eq!(row, "a.yaml:5\tSecret/db\tstringData.[app.yaml].inner\thunter2-inner\n");
}

#[test]
fn get_check_fails_on_a_match_and_only_then() {
    let files = Sandbox::with(&[("web.yaml", WEB)]);
    let check = |rest: &str| files.run(&format!("krm-replace get --check {rest}"), "");
    for absent in ["@containers.[image.tag=v9].image", "spec.paused", "--kind Secret ."] {
        let ran = check(&format!("{absent} --strict web.yaml")).succeeded();
        assert_eq!(ran.out + &ran.err, "");
    }
    let latest = "@containers.[image.tag=latest].image web.yaml";
    let words = ["error: Deployment/web", "containers.0.image: \"app:latest\"", "web.yaml:15:9"];
    assert_eq!(check(latest).exited(3, &words).out, "");
    check(&format!("{latest} --message-format github"))
        .exited(3, &["::error file=web.yaml,line=15::"]);
    let message = &objects(&check(&format!("{latest} --message-format json")).err)[0];
    assert_eq!((&message["severity"], &message["line"]), (&json!("error"), &json!(15)));

    check("a missing.yaml").refused(&["cannot read"]);
    check("a").refused(&["empty"]);
    check("a -o wide web.yaml").exited(2, &["cannot be used with"]);
}

#[test]
fn no_check_shows_a_secret() {
    let files = Sandbox::with(&[("a.yaml", SECRET)]);
    for format in ["text", "json", "github"] {
        for command in [
            "get .",
            "get **",
            "get data.password",
            "get stringData.[app.yaml].inner",
            "set **.password hunter2-new",
            "delete stringData.[app.yaml].inner",
        ] {
            let line = format!("krm-replace {command} --check --message-format {format} a.yaml");
            let err = files.run(&line, "").exited(3, &[]).err;
            assert!(!err.contains("hunter2") && !err.contains("inner"), "{line}: {err}");
        }
    }
}

/// Each rule is a path and a value. It gives the rule, the line and the words of each finding.
fn drift(rules: &[(&str, &str)]) -> Vec<String> {
    let rule = |(path, value): &(&str, &str)| {
        let target = format!("select: {{kind: Deployment}}, fieldPaths: ['{path}']");
        let options = if *value == "null" { "" } else { "create: true" };
        format!("- {{sourceValue: {value}, targets: [{{{target}, options: {{{options}}}}}]}}\n")
    };
    let files = Sandbox::with(&[
        ("web.yaml", WEB),
        ("rules.yaml", &String::from_iter(rules.iter().map(rule))),
    ]);
    let ran = files.run("krm-replace -c rules.yaml --check --message-format json web.yaml", "");
    assert_eq!(ran.code, Some(if ran.err.is_empty() { 0 } else { 3 }), "{}", ran.err);
    let told = |it: &Value| {
        let [rule, message] = ["rule", "message"].map(|key| it[key].as_str().unwrap());
        let rule = rule.split(['[', ']']).nth(1).unwrap();
        format!("{rule}:{} {}", it["line"], message.rsplit(['.', ')']).next().unwrap().trim())
    };
    objects(&ran.err).iter().map(told).collect()
}

#[test]
fn check_names_each_field_with_its_rule_and_line() {
    let rules = [
        ("metadata.name", "web"),
        ("spec.replicas", "2"),
        ("@containers.*.image.tag", "'1'"),
        ("spec.paused", "true"),
        ("**.args.0", "null"),
        ("**.args.0", "null"),
        ("**.args.-", "b"),
    ];
    let expected = [
        "1:10 replicas would change",
        "2:15 image would change",
        "3:9 paused would be added",
        "4:17 0 would be removed",
        "5:18 0 would be removed",
        "6:16 args would get more elements",
    ];
    assert_eq!(drift(&rules), expected);
}

#[test]
fn check_leaves_out_what_a_later_rule_takes_back() {
    for undone in [
        [("**.args.0", "b"), ("**.args.0", "a")],
        [("**.args", "[a, b]"), ("**.args.1", "a")],
        [("spec.paused", "true"), ("spec.paused", "null")],
    ] {
        assert_eq!(drift(&undone), [""; 0]);
        let rules = [&undone[..], &[("spec.replicas", "2"), ("spec.replicas", "3")]].concat();
        assert_eq!(drift(&rules), ["3:10 replicas would change"]);
    }
}

#[test]
fn check_names_the_file_if_only_a_spelling_would_change() {
    let files = Sandbox::with(&[("a.yaml", "a: 1\nb: yes\n")]);
    let ran = files.run("krm-replace set b yes --coerce string --check a.yaml", "");
    ran.exited(3, &["a.yaml would change", "a.yaml:2:4"]);
}

#[test]
fn a_file_of_another_format_has_lines_too() {
    for name in ["a.env", "a.ini", "a.properties", "a.toml"] {
        let files = Sandbox::with(&[(name, "# c\na=1\nb=2\n")]);
        let row = get(&files, &["-o", "wide", "b", name]).succeeded().out;
        assert_eq!(row, format!("{name}:3\t-\tb\t2\n"));
    }
}
