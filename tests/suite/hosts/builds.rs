//! What we work out that a kustomization builds is what kustomize builds.

use serde_json::Value;

use super::trees::{BUILDS, build, by_id, seeds, tree};

#[test]
#[ignore = "needs kustomize"]
fn a_build_is_what_kustomize_builds() {
    let mut compared = 0;
    for seed in seeds(50) {
        let files = tree(seed);
        for directory in BUILDS {
            let ours = files
                .run(&format!("krm-replace get --built -o json . {directory}"), "")
                .succeeded();
            let Some(theirs) = build(&files, directory) else {
                assert!(
                    ours.err.contains("go on without"),
                    "seed {seed}: {directory} does not build, and we do not say so"
                );
                continue;
            };
            assert_eq!(ours.err, "", "seed {seed}: {directory}");
            let ours =
                by_id(ours.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
            assert_eq!(
                Vec::from_iter(ours.keys()),
                Vec::from_iter(theirs.keys()),
                "seed {seed}: {directory}"
            );
            for (id, resource) in theirs {
                assert!(
                    ours[&id] == resource,
                    "seed {seed}: {directory}\n{}\n{resource}",
                    ours[&id]
                );
            }
            compared += 1;
        }
    }
    assert!(compared >= 120, "{compared}");
}
