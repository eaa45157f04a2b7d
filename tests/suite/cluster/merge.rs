//! `merge` against `kubectl patch` and server-side apply, on generated resources.

use fastrand::Rng;
use serde_json::{Value, json};

use super::Server;
use super::kinds::{self, CRD};
use super::shapes::{Judge, RETAIN, Shape, find, items};
use crate::properties::reached::Reached;
use crate::support::{Sandbox, config, values};

#[test]
#[ignore = "needs kube-apiserver, etcd and kubectl"]
fn merge_gives_what_kubectl_patch_gives() {
    // `--local` needs no server, but some builds of kubectl ask one for its version first.
    let server = Server::start();
    let cases = cases(Judge::Kubectl);
    for (case, ours) in cases.iter().zip(merged(&cases)) {
        let files = Sandbox::with(&[
            ("old.json", &case.old.to_string()),
            ("patch.json", &case.patch.to_string()),
        ]);
        let script = "kubectl patch --local -f old.json --patch-file patch.json -o json";
        let mut theirs = documents(&server.shell(&files, script).succeeded().out).remove(0);
        case.shape.reorder(&mut theirs, &case.old, &case.patch);
        case.compare(&ours, &theirs);
        if case.old["kind"] == "Deployment" {
            let mut rollout = case.clone();
            rollout.old["apiVersion"] = json!("argoproj.io/v1alpha1");
            rollout.old["kind"] = json!("Rollout");
            let ours = merged(std::slice::from_ref(&rollout)).remove(0);
            rollout.compare(&ours["spec"]["template"], &theirs["spec"]["template"]);
        }
    }
    reached(&cases).at_least(5, ["paired", "added", "spared", "null", "another source"]);
}

#[test]
#[ignore = "needs kube-apiserver, etcd and kubectl"]
fn merge_gives_what_server_side_apply_gives() {
    let server = Server::start();
    let cases = cases(Judge::Server);
    let files = Sandbox::with(&[
        ("crd.yaml", CRD),
        ("old.yaml", &stream(cases.iter().map(|case| &case.old))),
        ("patches.yaml", &stream(cases.iter().map(|case| &case.patch))),
        ("ours.yaml", &stream(&merged(&cases))),
    ]);
    let kubectl = |arguments| server.shell(&files, &format!("kubectl {arguments}")).succeeded().out;
    let tried = |arguments| {
        let printed = documents(&kubectl(format!("{arguments} --dry-run=server -o json")));
        let mut resources = Vec::from_iter(printed.iter().flat_map(|it| match it.get("items") {
            Some(list) => items(list).to_vec(),
            None => vec![it.clone()],
        }));
        assert_eq!(resources.len(), cases.len());
        for resource in &mut resources {
            let metadata = resource["metadata"].as_object_mut().unwrap();
            metadata.retain(|key, _| key != "generation");
        }
        resources
    };
    kubectl("create -f crd.yaml && kubectl wait --for condition=established -f crd.yaml".into());
    kubectl("create -f old.yaml".into());
    let theirs = tried("apply --server-side --force-conflicts -f patches.yaml");
    // Our result goes through the server too, so that it gets the same defaults.
    let ours = tried("replace -f ours.yaml");
    for ((case, ours), mut theirs) in cases.iter().zip(ours).zip(theirs) {
        case.shape.reorder(&mut theirs, &case.old, &case.patch);
        case.compare(&ours, &theirs);
    }
    reached(&cases).at_least(5, ["paired", "added", "spared", "paired by a default"]);
}

#[derive(Clone)]
struct Case {
    shape: Shape,
    old: Value,
    patch: Value,
    /// Rules that merge the patch between them.
    rules: Vec<Value>,
}

impl Case {
    #[track_caller]
    fn compare(&self, ours: &Value, theirs: &Value) {
        let [ours, theirs] = [ours.clone(), theirs.clone()].map(|mut document| {
            document.sort_all_objects();
            stream([&document])
        });
        let diff = similar::TextDiff::from_lines(&theirs, &ours);
        let diff = diff.unified_diff().context_radius(8).header("theirs", "ours").to_string();
        assert!(diff.is_empty(), "{diff}\nresource: {}\nrules: {}", self.old, json!(self.rules));
    }
}

/// `SEEDS` sets how many there are of each kind.
fn cases(judge: Judge) -> Vec<Case> {
    let count = std::env::var("SEEDS").map_or(50, |count| count.parse().unwrap());
    let mut cases = Vec::new();
    for (api_version, kind, shape) in kinds::all(judge) {
        for seed in 0..count {
            let random = &mut Rng::with_seed(seed);
            let mut old = shape.generate(&Value::Null, judge, random);
            let mut patch = shape.generate(&old, judge, random);
            let select = json!({"name": format!("{}-{seed}", kind.to_lowercase())});
            let mut rules = Vec::new();
            for (key, shape) in shape.fields().filter(|(key, _)| patch.get(key).is_some()) {
                let value = without_directives(&patch[key]);
                for (path, value) in split(shape, key.into(), &old[key], value, random) {
                    let options = json!({"merge": true});
                    let target =
                        json!({"select": select, "fieldPaths": [path], "options": options});
                    rules.push(json!({"sourceValue": value, "targets": [target]}));
                }
            }
            for document in [&mut old, &mut patch] {
                document["apiVersion"] = json!(api_version);
                document["kind"] = json!(kind);
                document["metadata"]["name"] = select["name"].clone();
            }
            cases.push(Case { shape: shape.clone(), old, patch, rules });
        }
    }
    cases
}

fn without_directives(patch: &Value) -> Value {
    match patch {
        Value::Array(list) => list.iter().map(without_directives).collect(),
        Value::Object(map) => {
            let entries = map.iter().filter(|(key, _)| *key != RETAIN);
            entries.map(|(key, value)| (key, without_directives(value))).collect()
        }
        scalar => scalar.clone(),
    }
}

/// Gives some parts of a patch a path of their own, since where a merge starts must not matter.
fn split(
    shape: &Shape,
    path: String,
    old: &Value,
    mut patch: Value,
    random: &mut Rng,
) -> Vec<(String, Value)> {
    let mut parts = Vec::new();
    for (key, shape) in shape.fields() {
        let merges = !matches!(shape, Shape::Value(_)) && !old[key].is_null();
        if merges && !patch[key].is_null() && random.bool() {
            let part = patch.as_object_mut().unwrap().remove(key).unwrap();
            parts.extend(split(shape, format!("{path}.{key}"), &old[key], part, random));
        }
    }
    parts.push((path, patch));
    parts
}

fn merged(cases: &[Case]) -> Vec<Value> {
    let rules = Vec::from_iter(cases.iter().flat_map(|case| &case.rules));
    let rules = config(&format!("  {}", json!(rules)));
    let files = Sandbox::with(&[("rules.yaml", &rules), ("crd.yaml", CRD)]);
    let input = stream(cases.iter().map(|case| &case.old));
    let ran = files.run("krm-replace -c rules.yaml --sources crd.yaml", input).succeeded();
    let results = Vec::from_iter(values(&ran.out).iter().map(|it| json!(it)));
    assert_eq!(results.len(), cases.len());
    results
}

fn stream<'a>(documents: impl IntoIterator<Item = &'a Value>) -> String {
    documents.into_iter().map(|it| format!("---\n{}", serde_yaml::to_string(it).unwrap())).collect()
}

fn documents(json: &str) -> Vec<Value> {
    serde_json::Deserializer::from_str(json).into_iter().map(Result::unwrap).collect()
}

fn reached(cases: &[Case]) -> Reached {
    let mut reached = Reached::default();
    cases.iter().for_each(|case| count(&case.shape, &case.old, &case.patch, &mut reached));
    reached
}

fn count(shape: &Shape, old: &Value, patch: &Value, reached: &mut Reached) {
    if old.is_null() || patch.is_null() {
        return;
    }
    let is_new = |key: &Value| old.get(key.as_str().unwrap()).is_none();
    reached.count_if(items(&patch[RETAIN]).iter().any(is_new), "another source");
    for (key, shape) in shape.fields() {
        reached.count_if(patch.get(key) == Some(&Value::Null), "null");
        count(shape, &old[key], &patch[key], reached);
    }
    let Shape::Keyed { elements, .. } = shape else { return };
    for (identity, shape) in elements {
        let (old, new) = (find(old, identity), find(patch, identity));
        let mut keys = identity.as_object().unwrap().keys();
        match (old.is_null(), new.is_null()) {
            (true, true) => {}
            (true, false) => reached.count("added"),
            (false, true) => reached.count("spared"),
            _ if keys.any(|key| old[key] != new[key]) => reached.count("paired by a default"),
            _ => reached.count("paired"),
        }
        count(shape, old, new, reached);
    }
}
