//! `delete .`, in the layouts that a stream can have.

use crate::support::{Sandbox, config, resource_list};

const DELETE: &str = "krm-replace delete --kind B .";

#[test]
fn the_other_documents_keep_their_text() {
    for (input, output) in [
        ("kind: B\n", ""),
        ("---\nkind: B\n---\nkind: C\n", "---\nkind: C\n"),
        ("# Licence\n\n# B\nkind: B\n---\n# C\nkind: C\n", "# Licence\n\n# C\nkind: C\n"),
        ("# Licence\n---\n# B\nkind: B\n---\nkind: C\n", "# Licence\n---\nkind: C\n"),
        ("kind: B\n# B\n\n# C\n---\nkind: C\n", "# C\nkind: C\n"),
        (
            "kind: A\n---\nkind: B\n\n# ---\n# kind: C\n\n# D\n",
            "kind: A\n# ---\n# kind: C\n\n# D\n",
        ),
        ("kind: A\n---\nkind: B\na: |\n  x\n\n  # y\n", "kind: A\n"),
        ("kind: B\n--- # C\nkind: C\n", "--- # C\nkind: C\n"),
        ("kind: B\n---\n{kind: C}\n", "---\n{kind: C}\n"),
        ("kind: B\n---\nkind: B\n---\nkind: C\n---\nkind: B", "kind: C"),
        ("a: |\n  x\n---\nkind: B", "a: |\n  x\n"),
        ("kind: A\n---\nkind: B\n...\nkind: C\n", "kind: A\n---\nkind: C\n"),
        ("kind: A\n...\n%YAML 1.1\n---\nkind: B\n", "kind: A\n...\n"),
        (
            "{\"kind\": \"A\"}\n{\"kind\": \"B\"}\n{\"kind\": \"C\"}\n",
            "{\"kind\": \"A\"}\n{\"kind\": \"C\"}\n",
        ),
        ("kind: List\nitems:\n# B\n- kind: B\n- kind: C\n", "kind: List\nitems:\n- kind: C\n"),
        ("kind: List\nitems:\n- kind: B\n", "kind: List\nitems: []\n"),
        (
            "kind: List\nitems:\n- {kind: B, a: &a 1}\n- {kind: C, a: *a}\n",
            "kind: List\nitems:\n- {kind: C, a: 1}\n",
        ),
    ] {
        assert_eq!(Sandbox::new().run(DELETE, input).succeeded().out, output, "{input:?}");
    }
}

#[test]
fn a_file_stays_when_its_last_document_goes() {
    let files = Sandbox::with(&[("a.yaml", "kind: A\n"), ("b.yaml", "kind: B\n")]);
    files.run(&format!("{DELETE} --check ."), "").exited(3, &["would be removed", "b.yaml:1"]);
    assert_eq!(files.run(&format!("{DELETE} ."), "").succeeded().out, "kind: A\n");
    files.run(&format!("{DELETE} -i ."), "").succeeded();
    assert_eq!([files.read("a.yaml"), files.read("b.yaml")], ["kind: A\n", ""]);
    files.run(&format!("{DELETE} -i ."), "").exited(0, &["selects no resource"]);
    files.run("krm-replace delete . -i .", "").refused(&["names nothing"]);
}

#[test]
fn a_deleted_secret_is_not_shown() {
    let secret = "kind: Secret\nstringData: {a: hunter2}\n";
    let item = "kind: List\nitems:\n- {kind: Secret, stringData: {a: hunter2}}\n- kind: A\n";
    let files = Sandbox::with(&[("a.yaml", &format!("{secret}---\n{item}"))]);
    let ran =
        files.run("krm-replace delete --kind Secret . --diff --explain a.yaml", "").succeeded();
    assert!(
        ran.out.contains("-kind: Secret") && ran.out.contains("-- {kind: Secret"),
        "{}",
        ran.out
    );
    assert!(!(ran.out + &ran.err).contains("hunter2"));
}

#[test]
fn a_resource_list_keeps_at_least_one_item() {
    let rules = config("- {sourceValue: null, targets: [{select: {kind: B}, fieldPaths: [.]}]}\n");
    let input = resource_list(&rules, "kind: B\n");
    let ran = Sandbox::new().run("krm-replace", &input).exited(1, &["every item"]);
    assert!(ran.out.starts_with(&input), "{}", ran.out);
}
