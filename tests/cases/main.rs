//! Runs `testdata/cases`, with a test for each case and each way in.
//!
//! A case has an `input` stream and `rules`, for a config of kind `Replacements` unless it gives a
//! `kind`. It expects either `changes`, pairs of texts that turn the input into the exact output,
//! or an `error` with these words. Stderr has the words in `warns`, or else no warning or note, and none of
//! those in `never`. A second run changes nothing, unless `once` is set. `hosts: false` marks an
//! input that kustomize or kpt would rewrite or refuse.
#![allow(clippy::unwrap_used, clippy::expect_used)]

#[path = "../support/mod.rs"]
mod support;

use std::process::ExitCode;
use std::sync::{Arc, LazyLock};

use libtest_mimic::{Arguments, Trial};
use serde::Deserialize;

use self::support::{BUILD, RENDER, Ran, Sandbox, values};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    input: String,
    rules: String,
    kind: Option<String>,
    changes: Option<Vec<(String, String)>>,
    error: Option<Vec<String>>,
    #[serde(default)]
    warns: Vec<String>,
    #[serde(default)]
    never: Vec<String>,
    #[serde(default)]
    once: bool,
    hosts: Option<bool>,
}

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for path in support::entries("testdata/cases") {
        let cases: Vec<Case> =
            serde_yaml::from_str(&std::fs::read_to_string(&path).unwrap()).unwrap();
        for case in cases.into_iter().map(Arc::new) {
            let trial = |way: &str, check: fn(&Case)| {
                let name = format!("{}::{}::{way}", path.file_stem().unwrap().display(), case.name);
                let case = Arc::clone(&case);
                Trial::test(name, move || {
                    check(&case);
                    Ok(())
                })
            };
            trials.extend([
                trial("as a file", as_a_file),
                trial("saved on Windows", saved_on_windows),
                trial("without a final newline", without_a_final_newline),
                trial("as a function", as_a_function),
            ]);
            if case.error.is_none() && case.kind.is_none() {
                trials.push(trial("by the JSON Schema", by_the_json_schema));
            }
            if case.hosts != Some(false) {
                trials.push(
                    trial("under kustomize and kpt", under_the_hosts).with_ignored_flag(true),
                );
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

impl Case {
    fn config(&self) -> String {
        support::config(&self.rules).replace(
            "kind: Replacements",
            &format!("kind: {}", self.kind.as_deref().unwrap_or("Replacements")),
        )
    }

    /// Nothing, if the case is an error.
    fn output(&self) -> Option<String> {
        assert_ne!(self.changes.is_some(), self.error.is_some(), "{}", self.name);
        Some(self.changes.as_ref()?.iter().fold(self.input.clone(), |text, (from, to)| {
            assert_eq!(text.matches(from).count(), 1, "{}: {from:?} must occur once", self.name);
            text.replace(from, to)
        }))
    }

    fn check_messages(&self, ran: &Ran) {
        let Self { name, .. } = self;
        assert_eq!(ran.code, Some(i32::from(self.error.is_some())), "{name}: {}", ran.err);
        self.error.iter().flatten().chain(&self.warns).for_each(|word| {
            assert!(ran.err.contains(word), "{name}: no {word:?} in\n{}", ran.err)
        });
        self.never
            .iter()
            .for_each(|word| assert!(!ran.err.contains(word), "{name}: {word:?} in\n{}", ran.err));
        let is_quiet = !ran.err.contains("warning: ") && !ran.err.contains("note: ");
        assert!(is_quiet || !self.warns.is_empty(), "{name}: {}", ran.err);
    }

    fn run(&self, resave: impl Fn(&str) -> String, input: &str) -> Ran {
        let files = Sandbox::with(&[
            ("rules.yaml", &resave(&self.config())),
            ("input.yaml", &resave(input)),
        ]);
        files.run("krm-replace -c rules.yaml input.yaml", "")
    }
}

fn as_a_file(case: &Case) {
    let ran = case.run(str::to_owned, &case.input);
    case.check_messages(&ran);
    assert_eq!(ran.out, case.output().unwrap_or_default());
    if case.error.is_none() && !case.once {
        assert_eq!(case.run(str::to_owned, &ran.out).succeeded().out, ran.out, "the second run");
    }
}

fn saved_on_windows(case: &Case) {
    let resave = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let ran = case.run(resave, &case.input);
    case.check_messages(&ran);
    assert_eq!(ran.out, case.output().as_deref().map(resave).unwrap_or_default());
}

fn without_a_final_newline(case: &Case) {
    let ran = case.run(|text| text.trim_end().to_owned(), &case.input);
    case.check_messages(&ran);
    // A final block scalar may have to be spelled otherwise to keep its value.
    let expected = case.output().unwrap_or_default();
    if ran.out != expected.trim_end() {
        assert_eq!(values(&ran.out), values(&expected));
    }
    assert!(!ran.out.ends_with('\n'));
}

fn as_a_function(case: &Case) {
    let ran =
        Sandbox::new().run("krm-replace", support::resource_list(&case.config(), &case.input));
    case.check_messages(&ran);
    let expected =
        support::resource_list(&case.config(), &case.output().unwrap_or(case.input.clone()));
    let results = ran.out.strip_prefix(&expected).unwrap_or_else(|| panic!("{}", ran.out));
    assert_eq!(results.starts_with("results:\n"), !ran.err.is_empty());
    case.never.iter().for_each(|word| assert!(!results.contains(word), "{word} in {results}"));
}

fn by_the_json_schema(case: &Case) {
    static VALIDATOR: LazyLock<jsonschema::Validator> = LazyLock::new(|| {
        let schema = Sandbox::new().run("krm-replace schema", "").succeeded().out;
        jsonschema::validator_for(&serde_json::from_str(&schema).unwrap()).unwrap()
    });
    VALIDATOR.validate(&serde_json::to_value(&values(&case.config())[0]).unwrap()).unwrap();
}

fn under_the_hosts(case: &Case) {
    let files = support::package(&case.config(), &case.input);
    let built = files.run(BUILD, "");
    case.check_messages(&built);
    assert_eq!(values(&built.out), values(&case.output().unwrap_or_default()));
    assert_eq!(files.run(RENDER, "").code, built.code);
    let expected = case.output().unwrap_or(case.input.clone());
    assert_eq!(values(&files.read("resources.yaml")), values(&expected));
}
