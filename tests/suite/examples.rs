//! `examples/`, as files. `hosts` and `cluster` run them with the real tools.

use std::path::PathBuf;

use crate::support::{self, Sandbox, values};

/// The one for Helm is a chart instead, which `hosts` runs.
pub fn all() -> impl Iterator<Item = PathBuf> {
    let is_package = |path: &PathBuf| path.is_dir() && !path.ends_with("helm-post-renderer");
    support::entries("examples").into_iter().filter(is_package)
}

#[test]
fn each_gives_its_expected_output_and_then_changes_nothing() {
    let index = std::fs::read_to_string(support::project().join("examples/README.md")).unwrap();
    for example in all() {
        let files = Sandbox::copy_of(&example);
        assert_ne!(files.read("expected.yaml"), files.read("resources.yaml"));
        assert_eq!(
            files.run("krm-replace -c rules.yaml --strict resources.yaml", "").succeeded().out,
            files.read("expected.yaml")
        );
        files.run("krm-replace -c rules.yaml --strict --check expected.yaml", "").succeeded();
        assert!(
            index.contains(&format!("({})", example.file_name().unwrap().display())),
            "{example:?} is not in the index"
        );
    }
}

#[test]
fn the_json_schema_accepts_each_and_rejects_mistakes() {
    let schema: serde_json::Value =
        serde_json::from_str(&Sandbox::new().run("krm-replace schema", "").succeeded().out)
            .unwrap();
    let validator = jsonschema::validator_for(&schema).unwrap();
    let is_valid =
        |config: &str| validator.is_valid(&serde_json::to_value(&values(config)[0]).unwrap());
    for example in all() {
        let config = Sandbox::copy_of(&example).read("rules.yaml");
        assert!(is_valid(&config), "{example:?}");
        assert!(!is_valid(&config.replace("fieldPaths", "fieldPath")), "{example:?}");
    }
    for options in ["coerce: text", "index: first", "create: 1"] {
        assert!(
            !is_valid(&support::config(&format!(
                "- {{sourceValue: 1, targets: [{{select: {{}}, options: {{{options}}}}}]}}"
            ))),
            "{options}"
        );
    }
    assert!(!is_valid(&support::config("- {targets: [{select: {}}]}")), "a rule needs a value");
    assert!(!schema.to_string().contains("uint"), "validators do not know that format");
    for definition in schema["definitions"].as_object().unwrap().values().chain([&schema]) {
        for (key, property) in definition["properties"].as_object().into_iter().flatten() {
            assert!(property["description"].is_string(), "{key} has no description");
        }
    }
}
