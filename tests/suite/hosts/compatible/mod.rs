//! The compatible kinds, against records of what kustomize's built-in gives.
//!
//! The inputs are those of `testdata/compatible/inputs.yaml` and of `spellings.rs`. Only the test
//! that confirms the records, or writes them again, needs kustomize.

mod spellings;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::support::{Ran, Sandbox, project, values};

const INPUTS: &str = "testdata/compatible/inputs.yaml";
const RECORDS: &str = "testdata/compatible/records.yaml";
const HEADER: &str =
    "# What kustomize's built-in gives for each input. Do not edit: see docs/development.md.\n";

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    name: String,
    resources: String,
    rules: Vec<Value>,
    /// Words of our error, if we fail, so that failing for another reason does not pass.
    says: Option<String>,
    /// Our changes, where they differ from the record on purpose.
    instead: Option<Changes>,
    /// Whether we fail on purpose where the built-in does not.
    #[serde(default)]
    refuses: bool,
}

/// The new value of each field that changed, under its resource's name and its path.
type Changes = BTreeMap<String, Value>;

#[derive(Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged)]
enum Outcome {
    Changed(Changes),
    /// The first line of the error.
    Failed(String),
}

fn inputs() -> Vec<Input> {
    let text = fs::read_to_string(project().join(INPUTS)).unwrap();
    let written: Vec<Input> = serde_yaml::from_str(&text).unwrap();
    written.into_iter().chain(spellings::inputs()).collect()
}

fn records() -> BTreeMap<String, Outcome> {
    serde_yaml::from_str(&fs::read_to_string(project().join(RECORDS)).unwrap()).unwrap()
}

impl Input {
    fn config(&self, api_version: &str, kind: &str) -> String {
        let metadata = json!({"name": "rules"});
        json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "replacements": self.rules})
            .to_string()
    }

    fn theirs(&self) -> Outcome {
        let config = self.config("builtin", "ReplacementTransformer");
        self.outcome(super::build_with(json!({"transformers": [config]}), &self.resources))
    }

    fn ours(&self, kind: &str) -> Outcome {
        let files = Sandbox::with(&[("rules.yaml", &self.config("fn.kpt.dev/v1alpha1", kind))]);
        let ran = files.run("krm-replace -c rules.yaml", &self.resources);
        assert!(ran.code == Some(0) || (ran.code, &*ran.out) == (Some(1), ""), "{ran:?}");
        self.outcome(ran)
    }

    fn outcome(&self, ran: Ran) -> Outcome {
        if ran.code != Some(0) {
            return Outcome::Failed(ran.err.lines().next().unwrap().to_owned());
        }
        let (before, after) = (values(&self.resources), values(&ran.out));
        assert_eq!(before.len(), after.len(), "{}", self.name);
        let mut changes = Changes::new();
        for (before, after) in before.iter().zip(&after) {
            let name = before["metadata"]["name"].as_str().unwrap();
            add_changes(name, &json!(before), &json!(after), &mut changes);
        }
        Outcome::Changed(changes)
    }

    fn accepts(&self, ours: &Outcome, record: &Outcome) -> bool {
        match (ours, &self.says, &self.instead) {
            (Outcome::Failed(error), Some(words), None) => {
                error.contains(words) && self.refuses == matches!(record, Outcome::Changed(_))
            }
            (Outcome::Changed(changes), None, Some(instead)) => {
                changes == instead && ours != record
            }
            (Outcome::Changed(_), None, None) => ours == record,
            _ => false,
        }
    }
}

/// A list or map that lost a member counts as one change, and any other is compared member by member.
fn add_changes(path: &str, before: &Value, after: &Value, changes: &mut Changes) {
    let members: Vec<_> = match (before, after) {
        (Value::Object(old), Value::Object(new))
            // kustomize takes its own annotations off when a build ends.
            if old.keys().all(|key| new.contains_key(key) || key.starts_with("internal.")) =>
        {
            new.iter().map(|(key, new)| (key.clone(), old.get(key), new)).collect()
        }
        (Value::Array(old), Value::Array(new)) if old.len() <= new.len() => {
            new.iter().enumerate().map(|(at, new)| (at.to_string(), old.get(at), new)).collect()
        }
        _ => return changes.extend((before != after).then(|| (path.to_owned(), after.clone()))),
    };
    for (key, old, new) in members {
        let path = format!("{path}/{key}");
        match old {
            Some(old) => add_changes(&path, old, new, changes),
            None => changes.extend([(path, new.clone())]),
        }
    }
}

#[test]
fn both_kinds_give_what_the_records_say() {
    let (inputs, records) = (inputs(), records());
    let names: BTreeSet<_> = inputs.iter().map(|input| &input.name).collect();
    assert_eq!((names, inputs.len()), (records.keys().collect(), records.len()));
    let mut wrong = Vec::new();
    for input in &inputs {
        for kind in ["ReplacementTransformer", "ApplyReplacements"] {
            let (name, ours, record) = (&input.name, input.ours(kind), &records[&input.name]);
            if !input.accepts(&ours, record) {
                wrong.push(format!(
                    "{name}\n  {kind}: {}\n  record: {}",
                    json!(ours),
                    json!(record)
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs kustomize"]
fn the_records_are_what_the_built_in_gives() {
    let theirs: BTreeMap<_, _> = inputs().iter().map(|it| (it.name.clone(), it.theirs())).collect();
    if std::env::var_os("UPDATE_RECORDS").is_some() {
        let text = HEADER.to_owned() + &serde_yaml::to_string(&theirs).unwrap();
        fs::write(project().join(RECORDS), text).unwrap();
    }
    let records = records();
    for (name, outcome) in &theirs {
        assert_eq!(records.get(name), Some(outcome), "{name}: UPDATE_RECORDS=1 writes the records");
    }
}
