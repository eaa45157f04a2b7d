//! Under and beside the real kustomize, kpt, kubectl, Helm, envsubst and sops.

mod builds;
mod compatible;
mod container;
mod differential;
mod edits;
mod helm;
mod images;
mod kustomization;
mod launch;
mod law;
mod quirks;
mod sops;
mod trees;
mod variables;

use crate::support::{BUILD, RENDER, Ran, Sandbox, package, values};
use crate::{dialect, examples};

fn stream(resources: &[serde_json::Value]) -> String {
    let documents = resources.iter().map(|resource| serde_yaml::to_string(resource).unwrap());
    documents.collect::<Vec<_>>().join("---\n")
}

/// Runs kustomize on its own over `resources`, with these fields in its kustomization.
fn build_with(mut kustomization: serde_json::Value, resources: &str) -> Ran {
    kustomization["resources"] = serde_json::json!(["resources.yaml"]);
    kustomization["sortOptions"] = serde_json::json!({"order": "fifo"});
    let files = Sandbox::with(&[
        ("resources.yaml", resources),
        ("kustomization.yaml", &kustomization.to_string()),
    ]);
    files.run("kustomize build", "")
}

fn built_with(kustomization: serde_json::Value, resources: &str) -> Vec<serde_yaml::Value> {
    values(&build_with(kustomization, resources).succeeded().out)
}

#[test]
#[ignore = "needs kustomize and kpt"]
fn the_examples_run_as_exec_functions() {
    for example in examples::all() {
        let files = Sandbox::copy_of(&example);
        let expected = files.read("expected.yaml");
        assert_eq!(values(&files.run(BUILD, "").succeeded().out), values(&expected), "{example:?}");
        for _ in 0..2 {
            files.run(RENDER, "").succeeded();
            assert_eq!(files.read("resources.yaml"), expected, "{example:?}");
        }
    }
}

#[test]
#[ignore = "needs kustomize"]
fn kustomize_reads_the_dialect_as_we_say_it_does() {
    // kustomize refuses an alias as a key only after it has parsed it.
    for (fields, value) in
        dialect::samples().into_iter().filter(|(fields, _)| !fields.contains("*k:"))
    {
        let files = Sandbox::with(&[
            ("kustomization.yaml", "resources: [a.yaml]"),
            ("a.yaml", &format!("{}{fields}", dialect::HEAD)),
        ]);
        assert_eq!(
            serde_json::to_value(
                &values(&files.run("kustomize build", "").succeeded().out)[0]["a"]
            )
            .unwrap(),
            value,
            "{fields:?}"
        );
    }
}

#[test]
#[ignore = "needs kustomize"]
fn prefixes_hashes_and_references_survive() {
    let rules = "- {sourceValue: {a: b}, targets: [{select: {name: settings}, fieldPaths: [metadata.annotations]}]}\n\
                 - {sourceValue: new, targets: [{select: {name: settings}, fieldPaths: [data.k]}]}";
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec: {volumes: [{name: v, configMap: {name: settings}}]}\n";
    let files = package(&crate::support::config(rules), pod);
    files.write(
        "kustomization.yaml",
        files.read("kustomization.yaml")
            + "namePrefix: x-\nconfigMapGenerator: [{name: settings, literals: [k=old]}]\n",
    );
    let built = values(&files.run(BUILD, "").succeeded().out);
    let name = &built[1]["metadata"]["name"];
    assert!(name.as_str().unwrap().starts_with("x-settings-"), "{name:?}");
    assert_eq!(&built[0]["spec"]["volumes"][0]["configMap"]["name"], name);
    assert_eq!(
        (&built[1]["metadata"]["annotations"], &built[1]["data"]),
        (&values("a: b")[0], &values("k: new")[0])
    );
}

#[test]
#[ignore = "needs kpt"]
fn kpt_reads_krmignore_as_we_say_it_does() {
    let all = ["a.yaml", "sub/a.yaml", "sub/deep/a.yaml", "sub/keep.yaml", "package/b.yaml"];
    // The file, its patterns, the argument, and the files that only one of the two reads.
    for (ignore, patterns, directory, disputed) in [
        (".krmignore", "/a.yaml\ndeep/\nk*.yaml\n", ".", &[][..]),
        ("package/.krmignore", "b.yaml", ".", &[]),
        ("sub/.krmignore", "keep.yaml", ".", &["sub/keep.yaml"]),
        (".krmignore", "keep.yaml", "sub", &["sub/keep.yaml"]),
        (".krmignore", "b.yaml", ".", &["package/b.yaml"]),
        (".krmignore", "deep/a.yaml", ".", &["sub/deep/a.yaml"]),
        (".krmignore", "**/a.yaml", ".", &["a.yaml"]),
        (".krmignore", "sub/**/a.yaml", ".", &["sub/a.yaml"]),
        (".krmignore", "!keep.yaml\nk*.yaml", ".", &["sub/keep.yaml"]),
        (".krmignore", "[!a]eep.yaml", ".", &["sub/keep.yaml"]),
        (".krmignore", "\u{feff}keep.yaml", ".", &["sub/keep.yaml"]),
        (".krmignore", "{keep,other}.yaml", ".", &["sub/keep.yaml"]),
    ] {
        let kptfile = "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: p}\n";
        let files = Sandbox::with(&[
            ("Kptfile", kptfile),
            ("package/Kptfile", kptfile),
            (ignore, patterns),
        ]);
        for name in all {
            files.write(name, format!("apiVersion: v1\nkind: A\nmetadata:\n  name: <{name}>\n"));
        }
        let [theirs, ours] = ["kpt fn source", "krm-replace get metadata.name"]
            .map(|command| files.run(&format!("{command} {directory}"), "").succeeded().out);
        let differs = |name: &&str| {
            theirs.contains(&format!("<{name}>")) != ours.contains(&format!("<{name}>"))
        };
        assert_eq!(Vec::from_iter(all.into_iter().filter(differs)), disputed, "{patterns}");
    }
}
