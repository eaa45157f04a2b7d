//! The types in `src/krm/schema/kustomize.txt`, against those that kustomize reads.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::support::{Sandbox, project};

/// The part of Kubernetes' ObjectMeta that a kustomization has.
const METADATA: &str =
    "meta.v1.ObjectMeta annotations:{}string labels:{}string name:string namespace:string";

type Table<'a> = BTreeMap<&'a str, Vec<(&'a str, &'a str)>>;

/// A value that has 1.5, which suits no field, in the place of one scalar.
struct Probe<'a> {
    value: Value,
    scalar: &'a str,
}

fn table(text: &str) -> Table<'_> {
    let lines = text.lines().filter(|line| !line.starts_with('#')).chain([METADATA]);
    lines
        .map(|line| {
            let (name, fields) = line.split_once(' ').unwrap();
            let fields = fields.split(' ').map(|field| field.split_once(':').unwrap());
            (name, fields.filter(|(field, _)| *field != "*").collect())
        })
        .collect()
}

/// The table has some of kustomize's structs as maps, and those take only their own keys.
fn keys_of(field: &str) -> &'static [&'static str] {
    match field {
        "helmGlobals" => &["chartHome", "configHome"],
        "options" => &["allowKindChange", "allowNameChange"],
        "target" => &["group", "version", "kind", "name", "namespace", "labelSelector"],
        _ => &["key"],
    }
}

fn probes<'a>(
    table: &Table<'a>,
    field: &str,
    spelling: &'a str,
    seen: &mut BTreeSet<&'a str>,
) -> Vec<Probe<'a>> {
    if let Some((_, element)) = spelling.split_once(']') {
        let probes = probes(table, field, element, seen).into_iter();
        return probes.map(|probe| Probe { value: json!([probe.value]), ..probe }).collect();
    }
    let members = match (spelling.strip_prefix("{}"), table.get(spelling)) {
        (Some(entry), _) => keys_of(field).iter().map(|key| (*key, entry)).collect(),
        (None, Some(fields)) => fields.clone(),
        (None, None) => return vec![Probe { value: json!(1.5), scalar: spelling }],
    };
    seen.insert(spelling);
    // Both generators share a line of the table, but only a Secret has a type.
    let members =
        members.into_iter().filter(|(key, _)| (field, *key) != ("configMapGenerator", "type"));
    members
        .flat_map(|(key, spelling)| {
            let probes = probes(table, key, spelling, seen).into_iter();
            probes.map(move |probe| Probe { value: json!({key: probe.value}), ..probe })
        })
        .collect()
}

#[test]
#[ignore = "needs kustomize"]
fn each_field_has_the_type_that_kustomize_asks_for() {
    let text = std::fs::read_to_string(project().join("src/krm/schema/kustomize.txt")).unwrap();
    let (table, mut seen) = (table(&text), BTreeSet::new());
    let files = Sandbox::new();
    let mut wrong = Vec::new();
    // kustomize names the Go type of the first value that it cannot read, so each needs a run.
    for Probe { value, scalar } in probes(&table, "", "kustomize.Kustomization", &mut seen) {
        files.write("kustomization.yaml", value.to_string());
        let complaint = files.run("kustomize build", "").refused(&["cannot unmarshal number"]).err;
        let wanted = match complaint.trim_end().rsplit_once(" of type ").unwrap().1 {
            "bool" => "boolean",
            "types.PatchStrategicMerge" => "string",
            other => other,
        };
        if wanted != scalar {
            wrong.push(format!("{value}: the table has {scalar} and kustomize {wanted}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(table.keys().all(|name| seen.contains(name)), "only these were reached: {seen:?}");
}

#[test]
#[ignore = "needs kustomize"]
fn kustomize_builds_what_we_wrote_into_a_kustomization() {
    let files = Sandbox::with(&[(
        "kustomization.yaml",
        "kind: Kustomization\nresources: [pod.yaml]\nimages:\n- name: app\n",
    )]);
    files.write(
        "pod.yaml",
        "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec: {containers: [{image: app}]}\n",
    );
    for edit in ["images.[name=app].newTag 7", "nameSuffix 2"] {
        files
            .run(&format!("krm-replace set --create {edit} -i kustomization.yaml"), "")
            .succeeded();
    }
    let built = files.run("kustomize build", "").succeeded().out;
    assert!(built.contains("name: p2\n") && built.contains("image: app:7\n"), "{built}");
}
