//! Variables under standard tags that their values do not fit.

use crate::support::{Sandbox, config, replace};

fn filling(value: &str) -> String {
    let target = r#"{select: {}, fieldPaths: ["**"], options: {variables: "${NAME}"}}"#;
    format!("- {{sourceValue: {{A: {value}}}, targets: [{target}]}}")
}

#[test]
fn a_value_that_does_not_fit_its_tag_is_an_error() {
    for tag in ["int", "float", "bool", "null", "timestamp", "binary", "map", "seq", "set"] {
        let input = format!("kind: Widget\nsize: !!{tag} ${{A}}\n");
        replace(&filling("word"), input).refused(&["size", &format!("tag !!{tag}")]);
    }
}

#[test]
fn neither_that_error_nor_a_diff_shows_a_secret() {
    let secret = "kind: Secret\nstringData:\n  pin: !!int ${A}\n";
    let ran = replace(&filling("opensesame"), secret).refused(&["tag !!int"]);
    assert!(!ran.err.contains("opensesame"), "{}", ran.err);
    let files = Sandbox::with(&[("rules.yaml", &config(&filling("48151623")))]);
    let diff = files.run("krm-replace -c rules.yaml --diff", secret).out;
    assert!(diff.contains("+  pin: ") && !diff.contains("48151623"), "{diff}");
}
