//! The spellings of a Secret's value outside a Secret, and files that SOPS has encrypted.

use crate::support::Sandbox;

const OPERATION: &str = "{op: add, path: /data/a, value: hunter2}";

fn diff(files: &[(&str, &str)], edit: &str) -> String {
    let ran = Sandbox::with(files)
        .run(&format!("krm-replace set --diff --explain {edit}"), "")
        .succeeded();
    assert!(!ran.out.is_empty());
    ran.out + &ran.err
}

#[test]
fn an_inline_patch_is_masked_unless_it_is_for_another_kind() {
    let whole = "{op: add, path: /stringData, value: {a: hunter2}}";
    for (target, patch, is_shown) in [
        ("kind: Secret", format!("'[{OPERATION}]'"), false),
        ("name: db", format!("'[{whole}]'"), false),
        ("kind: Secret|ConfigMap", format!("[{OPERATION}]"), false),
        ("kind: Secret", "'{kind: Any, data: {a: hunter2}}'".to_owned(), false),
        ("kind: ConfigMap", format!("'[{OPERATION}]'"), true),
        ("kind: ConfigMap", format!("[{OPERATION}]"), true),
        ("name: db", "'[{op: add, path: /database, value: hunter2}]'".to_owned(), true),
    ] {
        let text = format!("a: 1\npatches: [{{target: {{{target}}}, patch: {patch}}}]\n");
        let shown = diff(&[("kustomization.yaml", &text)], "a 2 .");
        assert_eq!(shown.contains("hunter2"), is_shown, "{shown}");
    }
}

#[test]
fn so_is_a_patch_in_a_file() {
    let operations = format!("[{OPERATION}]\n");
    for (kind, patch, path, is_shown) in [
        ("Secret", &*operations, "0.value", false),
        ("''", &*operations, "0.value", false),
        ("Secret", "kind: Any\ndata: {a: hunter2}\n", "--coerce keep data.a", false),
        ("ConfigMap", &*operations, "0.value", true),
    ] {
        let listing = format!("patches: [{{target: {{kind: {kind}}}, path: p.yaml}}]\n");
        let files = [("kustomization.yaml", &*listing), ("p.yaml", patch)];
        let shown = diff(&files, &format!("{path} hunter3 p.yaml"));
        assert_eq!(shown.contains("hunter"), is_shown, "{shown}");
    }
}

#[test]
fn the_literals_and_files_of_a_secret_generator_are_masked() {
    let generator = "{kind: SecretGenerator, literals: [A=hunter2], envs: [a.env], B: 1}";
    let (listing, env) =
        (format!("B: 1\ngenerators:\n- |\n  {generator}\n"), ("a.env", "A=hunter2\nB=1\n"));
    for (files, inputs) in [
        (&[("g.yaml", generator), env][..], "g.yaml a.env"),
        (&[("kustomization.yaml", "generators: [g.yaml]"), ("g.yaml", generator), env], "a.env"),
        (&[("kustomization.yaml", &listing), env], "kustomization.yaml a.env"),
    ] {
        let shown = diff(files, &format!("B 2 {inputs}"));
        assert!(!shown.contains("hunter2"), "{shown}");
    }
}

#[test]
fn so_is_a_file_that_a_kustomization_lists_from_elsewhere() {
    let listing =
        ("app/kustomization.yaml", "secretGenerator: [{name: s, files: [../shared/c.yaml]}]");
    let shown = diff(&[listing, ("shared/c.yaml", "user: a\npin: hunter2\n")], "user b .");
    assert!(shown.contains("pin") && !shown.contains("hunter2"), "{shown}");
}

fn encrypted(name: &str) -> String {
    format!(
        "kind: Secret\nmetadata: {{name: {name}}}\ndata: {{a: 'ENC[AES256_GCM,data:abc]'}}\n\
         sops: {{mac: m, encrypted_regex: ^data$, kms: [{{role: old}}]}}\n"
    )
}

#[test]
fn only_a_file_that_we_opened_is_kept_from_losing_its_checksum() {
    let files = Sandbox::with(&[("s.yaml", &encrypted("a")), ("c.yaml", "metadata: {name: c}\n")]);
    let edit = "krm-replace set metadata.name b";
    files.run(&format!("{edit} -i ."), "").refused(&["checksum", "--exclude s.yaml"]);
    files.run(&format!("{edit} s.yaml"), "").refused(&["checksum", "do not name s.yaml"]);
    files.run(&format!("{edit} -i . --exclude s.yaml"), "").succeeded();
    files.run(edit, encrypted("a")).exited(0, &["warning", "checksum"]);
    files.run("krm-replace set sops.kms.0.role new s.yaml", "").succeeded();
}

#[test]
fn a_checksum_of_only_the_encrypted_values_still_depends_on_the_date() {
    let settings = "mac: m, mac_only_encrypted: true, lastmodified: today";
    let files = Sandbox::with(&[("s.yaml", &encrypted("a").replace("mac: m", settings))]);
    files.run("krm-replace set --strict metadata.name b s.yaml", "").succeeded();
    files.run("krm-replace set sops.lastmodified never s.yaml", "").refused(&["checksum"]);
}

#[test]
fn the_documents_of_an_encrypted_file_can_be_deleted_only_together() {
    let files = Sandbox::with(&[("s.yaml", &[encrypted("a"), encrypted("b")].join("---\n"))]);
    files.run("krm-replace delete --name a . s.yaml", "").refused(&["checksum"]);
    files.run("krm-replace delete --strict --kind Secret . s.yaml", "").succeeded();
}
