//! Gives the same generated resources and rules to kustomize's built-in and to `ReplacementTransformer`.
//!
//! The generator leaves out what the built-in gets silently wrong, which `docs/migrating.md` lists.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Sandbox, values};

const TEXTS: [&str; 9] = ["web", "a:b:c", "7", "true", "1.5", "x/y", "012", "yes", "two words"];
const SCALARS: [&str; 9] = [
    "spec.text",
    "spec.count",
    "spec.flag",
    "spec.env.[name=foo].value",
    "spec.env.1.value",
    "spec.args.0",
    "spec.args.[=web]",
    "spec.map.[a.b/c]",
    "metadata.annotations.note",
];
const ONLY_TARGETS: [&str; 9] = [
    "spec.env.*.value",
    "spec.env.[name=fo+b].value",
    "spec.env.[name=new].value",
    "spec.env.[port=80].value",
    "spec.args.2",
    "spec.args.5",
    "spec.new.deep",
    "spec.made.0.x",
    "metadata.annotations.new",
];

fn resource(name: &str, random: &mut Rng) -> Value {
    let mut text = || random.choice(TEXTS);
    let spec = json!({
        "text": text(), "count": 1, "flag": false, "args": [text(), "web"], "map": {"a.b/c": text()}, "whole": {"k": "v"},
        "env": [{"name": "foobar", "value": text()}, {"name": "foo", "value": text()}, {"name": "bare"}],
    });
    let metadata = json!({"name": name, "labels": {"tier": random.choice(["web", "db"])}, "annotations": {"note": "n:1"}});
    json!({"apiVersion": "example.com/v1", "kind": random.choice(["Widget", "Gadget"]), "metadata": metadata, "spec": spec})
}

fn selector(random: &mut Rng) -> Value {
    let choices = [
        json!({"kind": "Widget"}),
        json!({"name": "a"}),
        json!({"name": "a.*"}),
        json!({"name": "p-b", "group": "example.com"}),
        json!({"labelSelector": "tier=web"}),
        json!({"kind": "Gadget", "labelSelector": "tier in (db)"}),
        json!({}),
    ];
    random.choice(choices).unwrap()
}

fn rule(random: &mut Rng) -> Value {
    let copies_collection = random.u8(..8) == 0;
    let paths = match copies_collection {
        true => vec![random.choice(["spec.whole", "spec.copy"]).unwrap()],
        false => (0..random.usize(1..3))
            .map(|_| random.choice([SCALARS, ONLY_TARGETS].concat()).unwrap())
            .collect(),
    };
    let mut options = json!({"create": random.u8(..4) > 0});
    if !copies_collection && random.u8(..3) == 0 {
        options = json!({"create": true, "delimiter": ":", "index": random.i8(-1..4)});
    }
    let reject: Vec<_> = (0..random.usize(..2)).map(|_| selector(random)).collect();
    let mut rule = json!({"targets": [{"select": selector(random), "reject": reject, "fieldPaths": paths, "options": options}]});
    let name = random.choice(["a", "ab", "p-b"]);
    match random.u8(..4) {
        _ if copies_collection => {
            rule["source"] =
                json!({"name": name, "fieldPath": random.choice(["spec.args", "spec.map"])})
        }
        0 => rule["sourceValue"] = json!(random.choice(TEXTS)),
        1 => {
            rule["source"] = json!({"name": name, "fieldPath": "metadata.annotations.note", "options": {"delimiter": ":", "index": random.u8(..3)}})
        }
        _ => rule["source"] = json!({"name": name, "fieldPath": random.choice(SCALARS)}),
    }
    rule
}

#[test]
#[ignore = "needs kustomize"]
fn the_compatible_kind_agrees_with_the_built_in() {
    let (mut agreed, mut both_failed) = (0, 0);
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let resources = ["a", "ab", "b"]
            .map(|name| serde_yaml::to_string(&resource(name, random)).unwrap())
            .join("---\n");
        let rules: Vec<_> = (0..random.usize(1..3)).map(|_| rule(random)).collect();
        let config = format!(
            "apiVersion: example.com/v1\nkind: ReplacementTransformer\nmetadata:\n  name: rules\nreplacements: {}\n",
            json!(rules)
        );
        let files = super::package(&config, &resources);
        files.write("kustomization.yaml", files.read("kustomization.yaml") + "namePrefix: p-\n");
        let ours = files.run(super::BUILD, "");

        let kustomization = json!({"resources": ["resources.yaml"], "namePrefix": "p-", "sortOptions": {"order": "fifo"}, "replacements": rules});
        let theirs = Sandbox::with(&[
            ("resources.yaml", &resources),
            ("kustomization.yaml", &kustomization.to_string()),
        ])
        .run("kustomize build", "");
        let context = format!("seed {seed}: {}\n{}\n{}", json!(rules), ours.err, theirs.err);
        assert_eq!(ours.code, theirs.code, "{context}");
        assert_eq!(values(&ours.out), values(&theirs.out), "{context}");
        *if ours.code == Some(0) { &mut agreed } else { &mut both_failed } += 1;
    }
    assert!(agreed > 100 && both_failed > 20, "{agreed} agreed and {both_failed} failed in both");
}
