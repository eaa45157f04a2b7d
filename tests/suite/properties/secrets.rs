//! Nothing about a secret reaches a message, a result or a diff.
//!
//! Each scenario runs with two canaries of the same shape, and all that is shown must be the same for
//! both. Unlike a search for the canary, that also notices a short piece, an encoding or a hash.

use base64::prelude::{BASE64_STANDARD, Engine};
use krm_replace::{Params, Rules};
use serde_json::json;

use super::reached::Reached;
use super::seeds;
use crate::support::{Ran, Sandbox, config, resource_list, run};

/// A word and a number, which take the places of `WORD` and `NUMBER`.
const CANARIES: [Canary; 2] = [("qzjxkvwyq", "738291"), ("wkyvqjzxg", "946157")];

/// The key of the secret, its text, and a path inside that text.
const SECRETS: &[(&str, &str, &str)] = &[
    ("word", "WORD", ""),
    ("number", "NUMBER", ""),
    ("pieces", "WORD:NUMBER:x-WORD", ""),
    ("awkward", " WORD \"HERE\": #WORD\n", ""),
    ("script", "WORD ${A} ${WORD} ${A%WORD}", ""),
    ("pem", "-----BEGIN KEY-----\nWORD\nNUMBER\n-----END KEY-----\n", ""),
    ("image", "WORD.example/WORD:NUMBER", ".tag"),
    ("a.json", r#"{"a": "WORD", "list": [{"name": "WORD"}], "n": NUMBER}"#, ".a"),
    ("a.yaml", "a: WORD\nlist:\n- name: WORD\nn: NUMBER\n", ".list.[name=app]"),
    ("b.yaml", "a: WORD\nlist:\n- name: WORD\nn: NUMBER\n", ".list"),
    ("a.toml", "a = \"WORD\"\nn = NUMBER\n", ".n"),
    ("a.env", "a=WORD\nn=NUMBER\n", ".a"),
    ("a.ini", "[s]\na = WORD\n", ".s.a"),
    ("a.properties", "a = WORD\n", ".a"),
    ("broken.json", r#"{"a": WORD}"#, ".a"),
    ("broken.yaml", "a: *WORD\n", ".a"),
    ("broken.toml", "a = WORD\n", ".a"),
    ("broken.env", "a='WORD\n", ".a"),
    ("broken.ini", "[WORD\n", ".a"),
];

/// `KEY` is the secret's key, `INSIDE` the path inside it, and `OPTIONS` one of the next list.
const SOURCES: &[&str] = &[
    "{kind: Secret, fieldPath: 'stringData.[KEY]', options: {OPTIONS}}",
    "{kind: Secret, fieldPath: 'stringData.[KEY]INSIDE', options: {OPTIONS}}",
    "{kind: Secret, fieldPath: 'data.[KEY]', options: {OPTIONS}}",
    "{kind: Secret, fieldPath: 'data.[KEY]INSIDE', options: {encoding: base64, OPTIONS}}",
    "{kind: Secret, fieldPath: data, options: {encoding: base64, OPTIONS}}",
    "{kind: Secret, fieldPath: stringData, options: {OPTIONS}}",
    "{kind: Secret, fieldPath: 'stringData.**', options: {OPTIONS}}",
    "{param: FROM_ENV, options: {OPTIONS}}",
    "{param: FROM_FILE, options: {OPTIONS}}",
    "{param: '*', options: {OPTIONS}}",
];

const SOURCE_OPTIONS: &[&str] = &[
    "delimiter: ':'",
    "delimiter: ':', index: 0",
    "delimiter: ':', index: 9",
    "pattern: '[a-z0-9]{3}'",
    "pattern: absent",
    "coerce: int",
    "coerce: float",
    "coerce: bool",
    "coerce: json",
    "coerce: yaml",
    "transforms: [upper, trim]",
    "transforms: [{truncate: 2}]",
    "transforms: [{replace: {pattern: '.$', with: '-'}}]",
    "transforms: [{map: {dev: 1}}]",
    "transforms: [base64]",
    "transforms: [hex]",
    "transforms: [urlencode]",
    "transforms: [sha256]",
];

const VALUES: &[&str] = &[
    "source: SOURCE",
    "source: SOURCE, format: 'x-${value}'",
    "source: SOURCE, transforms: [upper]",
    "source: SOURCE, transforms: [{map: {dev: 1}}]",
    "sources: {A: SOURCE}",
    "sources: {A: SOURCE, B: {value: b}}, format: '${A}/${B}'",
];

/// The kind, the path and the options.
const TARGETS: &[(&str, &str, &str)] = &[
    ("ConfigMap", "data.text", ""),
    ("ConfigMap", "data.new", "create: true, coerce: string"),
    ("ConfigMap", "data.text", "delimiter: ','"),
    ("ConfigMap", "data.text", "delimiter: ' ', index: 1"),
    ("ConfigMap", "data.text", "placeholder: HERE"),
    ("ConfigMap", "data.text", "pattern: 'H(E)'"),
    ("ConfigMap", "data.text", "coerce: yaml"),
    ("ConfigMap", "data", "merge: true"),
    ("ConfigMap", "binaryData.blob", "encoding: base64"),
    ("ConfigMap", "data.[c.json].a", "coerce: keep"),
    ("ConfigMap", "data.[c.yaml].a", ""),
    ("ConfigMap", "data.[c.yaml]", "merge: true"),
    ("ConfigMap", "data.[c.toml].a", ""),
    ("ConfigMap", "data.[c.env].a", ""),
    ("ConfigMap", "data.[c.ini].s.a", ""),
    ("ConfigMap", "data.[c.properties].a", ""),
    ("ConfigMap", "**", "variables: '${NAME}'"),
    ("Pod", "**", "variables: '${NAME}', exhaustive: true"),
    ("Pod", "spec.priority", ""),
    ("Pod", "spec.hostPID", ""),
    ("Pod", "spec.overhead.cpu", "create: true"),
    ("Pod", "metadata.name", ""),
    ("Pod", "metadata.labels.new", "overwrite: false"),
    ("Pod", "@containers.*.name", ""),
    ("Pod", "@containers.*.args.-", ""),
    ("Pod", "@containers.*.args", "merge: true"),
    ("Pod", "@containers.*.env.[name=A].value", ""),
    ("Pod", "@containers.*.image", ""),
    ("Pod", "@containers.*.image.tag", ""),
    ("Pod", "@containers.*.image.registry", ""),
    ("Pod", "@containers.*.image.name", ""),
    ("Pod", "@containers.*.image.digest", ""),
    ("Secret", "data.new", "create: true"),
    ("Secret", "data.new", "create: true, encoding: base64"),
];

/// Rules that change the secret, or that look at it or at where it went and then complain.
const AFTERWARDS: &[&str] = &[
    "sourceValue: x, targets: [{select: {kind: Secret}, fieldPaths: ['stringData.[KEY]INSIDE']}]",
    "sourceValue: x, targets: [{select: {kind: Secret}, fieldPaths: ['data.[KEY]INSIDE'], options: {encoding: base64}}]",
    "sourceValue: x, targets: [{select: {kind: Secret}, fieldPaths: ['stringData.[KEY].absent.b']}]",
    "sourceValue: x, targets: [{select: {kind: Secret}, fieldPaths: ['stringData.*'], options: {delimiter: ':', index: 1}}]",
    "sourceValue: {a: x}, targets: [{select: {kind: Secret}, fieldPaths: ['stringData.[KEY]'], options: {merge: true}}]",
    "sourceValue: null, targets: [{select: {kind: Secret}, fieldPaths: [stringData, 'data.*']}]",
    "sourceValue: {A: x}, targets: [{select: {}, fieldPaths: ['**'], options: {variables: '${NAME}'}}]",
    "sourceValue: {A: x}, targets: [{select: {}, fieldPaths: ['**'], options: {variables: '${NAME}', exhaustive: true}}]",
    "sourceValue: x, targets: [{select: {}, fieldPaths: ['**'], options: {placeholder: absent}}]",
    "sourceValue: x, targets: [{select: {kind: ConfigMap}, fieldPaths: ['data.*'], options: {pattern: absent}}]",
    "sourceValue: x, targets: [{select: {kind: ConfigMap}, fieldPaths: ['data.*.absent']}]",
    "sourceValue: x, targets: [{select: {}, fieldPaths: ['@containers.[name=absent].image']}]",
    "sourceValue: x, targets: [{select: {}, fieldPaths: ['@containers.[image.name=absent].name']}]",
    "sourceValue: x, targets: [{select: {}, fieldPaths: ['@containers.*.args.[=absent]']}]",
    "sourceValue: x, targets: [{select: {}, fieldPaths: ['@containers.*.image.tag']}]",
    "sourceValue: x, targets: [{select: {kind: Pod, name: absent}, fieldPaths: [a]}]",
    "source: {kind: Pod, name: absent}, targets: [{select: {}, fieldPaths: [a]}]",
    "source: {kind: ConfigMap, fieldPath: data.text, options: {pattern: '[a-z0-9]{2}', coerce: bool}}, targets: [{select: {}, fieldPaths: [a]}]",
    "source: {kind: ConfigMap, fieldPath: 'data.[c.yaml].a'}, targets: [{select: {kind: Pod}, fieldPaths: [spec.hostPID]}]",
    "source: {kind: Pod, fieldPath: spec, options: {coerce: json}}, targets: [{select: {kind: ConfigMap}, fieldPaths: [data.text]}]",
    "source: {self: true, fieldPath: 'stringData.[KEY]'}, targets: [{select: {kind: Secret}, fieldPaths: [type], options: {create: true}}]",
];

const OTHERS: &str = r#"---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data:
  text: one HERE ${A} ${word} ${FROM_ENV}
  c.json: '{"a": "b"}'
  c.yaml: |
    a: b
  c.toml: a = "b"
  c.env: a=b
  c.ini: "[s]\na = b\n"
  c.properties: a = b
binaryData: {blob: YQ==}
---
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  priority: 1
  hostPID: false
  containers:
  - name: app
    image: nginx:1
    args: [one]
    env:
    - name: A
      value: ${A}
"#;

const WAYS: &[&str] = &[
    "-c rules.yaml --diff in.yaml",
    "-c rules.yaml --diff --explain in.yaml",
    "-c rules.yaml --diff --explain --message-format json in.yaml",
    "-c rules.yaml --diff --explain --message-format github in.yaml",
    "-c rules.yaml --check --strict in.yaml",
    "-c rules.yaml --check --message-format json in.yaml",
    "--explain",
];

type Canary = (&'static str, &'static str);

/// A rule that takes `source` to `target`. `value` says how.
fn copy(value: &str, source: &str, options: &str, target: (&str, &str, &str)) -> String {
    let (kind, path, target_options) = target;
    let value = value.replace("SOURCE", &source.replace("OPTIONS", options));
    format!(
        "- {{{value}, targets: [{{select: {{kind: {kind}}}, fieldPaths: ['{path}'], options: {{{target_options}}}}}]}}\n"
    )
}

/// Variables need a map.
fn value_for(target: (&str, &str, &str), value: &'static str) -> &'static str {
    if target.2.contains("variables") { "sources: {A: SOURCE}" } else { value }
}

struct Scenario {
    key: &'static str,
    secret: &'static str,
    rules: String,
}

impl Scenario {
    fn new((key, secret, inside): (&'static str, &'static str, &str), rules: &str) -> Self {
        Self { key, secret, rules: rules.replace("KEY", key).replace("INSIDE", inside) }
    }

    fn secret_and_input(&self, (word, number): Canary) -> (String, String) {
        let secret = self.secret.replace("WORD", word).replace("NUMBER", number);
        // A parameter has to be masked on its own account, and not because a Secret has its text.
        let stored = if self.rules.contains("param:") { "unrelated" } else { &secret };
        let (key, plain, encoded) = (self.key, json!(stored), BASE64_STANDARD.encode(stored));
        let input = format!(
            "apiVersion: v1\nkind: Secret\nmetadata: {{name: db}}\ndata:\n  {key}: {encoded}\nstringData:\n  {key}: {plain}\n{OTHERS}"
        );
        (secret, input)
    }

    /// The lines that differ between the two canaries, if there are any.
    fn leak(&self, [shown, other]: [&str; 2]) -> Option<String> {
        let lines = shown.lines().zip(other.lines()).filter(|(one, other)| one != other);
        let lines: Vec<_> = lines.map(|(line, _)| line).collect();
        (shown != other)
            .then(|| format!("{:?} with\n{}{}", self.secret, self.rules, lines.join("\n")))
    }

    /// What the library reports and explains.
    fn messages(&self, canary: Canary) -> String {
        let (secret, input) = self.secret_and_input(canary);
        let params =
            Params::new().with_secret("FROM_ENV", &secret).with_secret("FROM_FILE", &secret);
        let params = if self.rules.contains("param:") { params } else { Params::new() };
        let rules = Rules::parse(&(config(&self.rules) + "explain: true\n")).expect(&self.rules);
        let result = rules.apply_with(&input, &params);
        let diagnostics =
            result.map_or_else(|error| error.diagnostics, |output| output.diagnostics);
        diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")).collect()
    }

    /// The command's exit code, and all its output that is meant to be masked.
    fn shown(&self, way: &str, canary: Canary) -> (Option<i32>, String) {
        let (secret, input) = self.secret_and_input(canary);
        let config = config(&self.rules);
        let files =
            Sandbox::with(&[("rules.yaml", &config), ("in.yaml", &input), ("secret", &secret)]);
        let mut command = files.command("krm-replace");
        command.args(way.split(' ')).env("FROM_ENV", &secret);
        if self.rules.contains("FROM_ENV") || self.rules.contains("param: '*'") {
            command.args(["--set-env", "FROM_ENV"]);
        } else if self.rules.contains("FROM_FILE") {
            command.args(["--set-file", "FROM_FILE=secret"]);
        }
        let Ran { code, out, err, .. } = run(&mut command, resource_list(&config, &input));
        assert!(matches!(code, Some(0 | 1 | 3)), "{}\n{err}", self.rules);
        if way.starts_with("-c") {
            return (code, err + &out);
        }
        let reply: serde_yaml::Value = serde_yaml::from_str(&out).expect(&out);
        (code, err + &serde_yaml::to_string(&reply["results"]).unwrap())
    }
}

#[test]
fn no_message_depends_on_a_secret_of_any_shape() {
    let (mut reached, mut leaks) = (Reached::default(), Vec::new());
    for (seed, &secret) in (0..).zip(SECRETS) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut any_source = || *random.choice(SOURCES).unwrap();
        let mut all: Vec<_> = AFTERWARDS.iter().map(|rule| format!("- {{{rule}}}\n")).collect();
        all.extend(SOURCE_OPTIONS.iter().map(|it| copy(VALUES[0], any_source(), it, TARGETS[1])));
        all.extend(TARGETS.iter().map(|&it| copy(value_for(it, VALUES[0]), any_source(), "", it)));
        for rules in all {
            let scenario = Scenario::new(secret, &rules);
            let [shown, other] = CANARIES.map(|canary| scenario.messages(canary));
            leaks.extend(scenario.leak([&shown, &other]));
            for line in shown.lines().filter(|line| line.contains("***")) {
                reached.count(line.split(':').next().unwrap());
            }
        }
    }
    assert!(leaks.is_empty(), "{} leaks:\n{}", leaks.len(), leaks.join("\n\n"));
    reached.at_least(50, ["error", "info"]);
}

#[test]
fn what_the_command_shows_does_not_depend_on_a_secret() {
    let (mut reached, mut leaks) = (Reached::default(), Vec::new());
    for (round, (seed, mut random)) in seeds().step_by(4).enumerate() {
        // Most targets accept only a simple value, so the first entry of each list comes up more often.
        let mut pick = |count: usize| if random.u8(..5) < 2 { 0 } else { random.usize(..count) };
        let (secret, target) = (SECRETS[pick(SECRETS.len())], TARGETS[round % TARGETS.len()]);
        let source = SOURCES[pick(SOURCES.len())];
        let value = value_for(target, VALUES[pick(VALUES.len())]);
        let options = if random.bool() { "" } else { random.choice(SOURCE_OPTIONS).unwrap() };
        let (has_copy, has_second) =
            [(true, false), (true, true), (true, true), (false, true)][round % 7 % 4];
        let afterwards = AFTERWARDS[round / 2 % AFTERWARDS.len()];
        let mut rules = if has_copy { copy(value, source, options, target) } else { String::new() };
        rules.extend(has_second.then(|| format!("- {{{afterwards}}}\n")));
        let (scenario, way) = (Scenario::new(secret, &rules), random.choice(WAYS).unwrap());

        let [(code, shown), (_, other)] = CANARIES.map(|canary| scenario.shown(way, canary));
        leaks.extend(
            scenario.leak([&shown, &other]).map(|leak| format!("seed {seed}, {way}: {leak}")),
        );
        if shown.contains("***") {
            reached.count(way);
            reached.count(format!("exit {}", code.unwrap()));
            for branch in [secret.0, source, value, options, &format!("{target:?}")] {
                reached.count_if(has_copy, branch);
            }
        }
        let has_stopped = has_copy && code == Some(1) && !shown.contains("replacements[1]");
        reached.count_if(has_second && !has_stopped, afterwards);
    }
    assert!(leaks.is_empty(), "{} leaks:\n{}", leaks.len(), leaks.join("\n\n"));
    reached.at_least(50, ["exit 0", "exit 1"]);
    reached.at_least(1, [SOURCES, SOURCE_OPTIONS, VALUES, AFTERWARDS, WAYS].concat());
    reached.at_least(1, SECRETS.iter().map(|(key, ..)| key));
    reached.at_least(1, TARGETS.iter().map(|target| format!("{target:?}")));
}

#[test]
fn a_secret_that_does_not_parse_is_not_quoted() {
    let values =
        "  a: qzjxkvwy\n  b: \"qzjxkvwy\"\n  c: |\n    qzjxkvwy\n    qzjxkvwy\n  d: [qzjxkvwy]\n";
    let rules = config("- {sourceValue: x, targets: [{select: {}, fieldPaths: [a]}]}");
    let files = Sandbox::with(&[("rules.yaml", &rules)]);
    let mut reached = Reached::default();
    for (seed, mut random) in seeds().step_by(6) {
        let mut values = values.to_owned();
        let damage = ["\n", "\"", "'", ": ", "\t", "[", "}", "*", "\\", "@", "\n- ", "\u{1}", "|"];
        values.insert_str(random.usize(..values.len()), random.choice(damage).unwrap());
        let input = match random.bool() {
            true => format!("kind: Secret\nstringData:\n{values}"),
            false => format!("stringData:\n{values}kind: Secret\n"),
        };
        if serde_yaml::from_str::<serde_yaml::Value>(&input).is_ok() {
            continue;
        }
        files.write("in.yaml", &input);
        let format = random.choice(["text", "json", "github"]).unwrap();
        let line = format!("krm-replace -c rules.yaml --message-format {format} in.yaml");
        let err = files.run(&line, "").refused(&["in.yaml"]).err;
        assert!(!err.contains("qzj") && !err.contains("vwy"), "seed {seed}:\n{input}\n{err}");
        reached.count(format);
    }
    reached.at_least(10, ["text", "json", "github"]);
}
