//! Runs `testdata/cases`.
//!
//! A case has an `input` stream and `rules`, for a config of kind `Replacements` unless it gives a
//! `kind`. It expects either `changes`, pairs of texts that turn the input into the exact output,
//! or an `error` with these words. Stderr has the words in `warns`, or else nothing, and none of
//! those in `never`. A second run changes nothing, unless `once` is set. `hosts: false` marks an
//! input that kustomize or kpt would rewrite or refuse.

use serde::Deserialize;

use crate::support::{self, Ran, Sandbox, values};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    pub input: String,
    rules: String,
    kind: Option<String>,
    changes: Option<Vec<(String, String)>>,
    error: Option<Vec<String>>,
    #[serde(default)]
    warns: Vec<String>,
    #[serde(default)]
    never: Vec<String>,
    #[serde(default)]
    pub once: bool,
    pub hosts: Option<bool>,
}

pub fn all() -> Vec<Case> {
    let read =
        |path| serde_yaml::from_str::<Vec<Case>>(&std::fs::read_to_string(path).unwrap()).unwrap();
    support::entries("testdata/cases").into_iter().flat_map(read).collect()
}

impl Case {
    pub fn config(&self) -> String {
        support::config(&self.rules).replace(
            "kind: Replacements",
            &format!("kind: {}", self.kind.as_deref().unwrap_or("Replacements")),
        )
    }

    /// Nothing, if the case is an error.
    pub fn output(&self) -> Option<String> {
        assert_ne!(self.changes.is_some(), self.error.is_some(), "{}", self.name);
        Some(self.changes.as_ref()?.iter().fold(self.input.clone(), |text, (from, to)| {
            assert_eq!(text.matches(from).count(), 1, "{}: {from:?} must occur once", self.name);
            text.replace(from, to)
        }))
    }

    pub fn check_messages(&self, ran: &Ran) {
        let Self { name, .. } = self;
        assert_eq!(ran.code, Some(i32::from(self.error.is_some())), "{name}: {}", ran.err);
        self.error.iter().flatten().chain(&self.warns).for_each(|word| {
            assert!(ran.err.contains(word), "{name}: no {word:?} in\n{}", ran.err)
        });
        self.never
            .iter()
            .for_each(|word| assert!(!ran.err.contains(word), "{name}: {word:?} in\n{}", ran.err));
        assert!(!self.warns.is_empty() || !ran.err.contains("warning: "), "{name}: {}", ran.err);
    }

    fn run(&self, resave: impl Fn(&str) -> String, input: &str) -> Ran {
        let files = Sandbox::with(&[
            ("rules.yaml", &resave(&self.config())),
            ("input.yaml", &resave(input)),
        ]);
        files.run("krm-replace -c rules.yaml input.yaml", "")
    }
}

#[test]
fn as_files() {
    for case in all() {
        let ran = case.run(str::to_owned, &case.input);
        case.check_messages(&ran);
        assert_eq!(ran.out, case.output().unwrap_or_default(), "{}", case.name);
        if case.error.is_none() && !case.once {
            assert_eq!(
                case.run(str::to_owned, &ran.out).succeeded().out,
                ran.out,
                "{}: the second run",
                case.name
            );
        }
    }
}

#[test]
fn as_files_saved_on_windows() {
    let resave = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for case in all() {
        let ran = case.run(resave, &case.input);
        case.check_messages(&ran);
        assert_eq!(
            ran.out,
            case.output().as_deref().map(resave).unwrap_or_default(),
            "{}",
            case.name
        );
    }
}

#[test]
fn as_files_without_a_final_newline() {
    for case in all() {
        let ran = case.run(|text| text.trim_end().to_owned(), &case.input);
        case.check_messages(&ran);
        assert_eq!(values(&ran.out), values(&case.output().unwrap_or_default()), "{}", case.name);
        assert!(!ran.out.ends_with('\n'), "{}", case.name);
    }
}

#[test]
fn as_a_function() {
    for case in all() {
        let ran =
            Sandbox::new().run("krm-replace", support::resource_list(&case.config(), &case.input));
        case.check_messages(&ran);
        let expected =
            support::resource_list(&case.config(), &case.output().unwrap_or(case.input.clone()));
        let results = ran
            .out
            .strip_prefix(&expected)
            .unwrap_or_else(|| panic!("{}:\n{}", case.name, ran.out));
        assert_eq!(results.starts_with("results:\n"), !ran.err.is_empty(), "{}", case.name);
        case.never.iter().for_each(|word| assert!(!results.contains(word), "{}", case.name));
    }
}
