//! Files that the real sops has encrypted, with an age key that is made for the test.

use crate::support::{Ran, Sandbox, values};

const PLAIN: &str = "\
db:
  password: hunter2
  host_unencrypted: db.example.com
  token_secret: abc
public_unencrypted:
  port: 80
stringData:
  users: [ann]
";
const FIELDS: [&str; 5] = [
    "db.password",
    "db.host_unencrypted",
    "db.token_secret",
    "public_unencrypted.port",
    "stringData.users.0",
];
/// Each way to say what is encrypted. The first is sops's default.
const SETTINGS: [&str; 5] = [
    "",
    "unencrypted_suffix: _secret",
    "encrypted_suffix: _secret",
    "encrypted_regex: ^(stringData|password)$",
    "unencrypted_regex: ^(db|port)$",
];

/// A folder with a key, and a `.sops.yaml` that has `setting`.
fn with_key(setting: &str) -> Sandbox {
    let files = Sandbox::new();
    files.run("age-keygen -o key.txt", "").succeeded();
    let recipient = files.run("age-keygen -y key.txt", "").succeeded().out;
    files.write(".sops.yaml", format!("creation_rules:\n- age: {recipient}  {setting}\n"));
    files
}

fn sops(files: &Sandbox, arguments: &str) -> Ran {
    files.shell(&format!(
        "HOME=$PWD XDG_CONFIG_HOME=$PWD SOPS_AGE_KEY_FILE=key.txt sops {arguments}"
    ))
}

/// Encrypts `plain` into the file `name`, and gives what that then holds.
fn encrypt(files: &Sandbox, name: &str, plain: &str) -> String {
    files.write(name, plain);
    sops(files, &format!("encrypt --in-place {name}")).succeeded();
    files.read(name)
}

fn is_encrypted(document: &str, path: &str) -> bool {
    let document = &values(document)[0];
    let field = path.split('.').fold(document, |node, key| match key.parse::<usize>() {
        Ok(index) => &node[index],
        Err(_) => &node[key],
    });
    field.as_str().is_some_and(|text| text.starts_with("ENC["))
}

#[test]
#[ignore = "needs sops and age"]
fn an_encrypted_value_cannot_be_overwritten_and_another_edit_warns() {
    for setting in SETTINGS {
        let files = with_key(setting);
        let encrypted = encrypt(&files, "a.yaml", PLAIN);
        let (secret, open): (Vec<_>, Vec<_>) =
            FIELDS.into_iter().partition(|path| is_encrypted(&encrypted, path));
        assert!(!secret.is_empty() && !open.is_empty(), "{setting}");
        for path in secret {
            files.run(&format!("krm-replace set {path} new -i a.yaml"), "").refused(&["SOPS"]);
            assert_eq!(files.read("a.yaml"), encrypted);
        }
        sops(&files, "decrypt a.yaml").succeeded();
        for path in open {
            let edit = format!("krm-replace set {path} new -i a.yaml");
            files.run(&edit, "").exited(0, &["warning", "checksum"]);
        }
        assert!(sops(&files, "decrypt a.yaml").err.contains("MAC mismatch"), "{setting}");
    }
}

#[test]
#[ignore = "needs sops and age"]
fn a_new_field_is_refused_exactly_where_sops_would_encrypt_it() {
    for setting in SETTINGS {
        let files = with_key(setting);
        let whole = encrypt(&files, "whole.yaml", PLAIN);
        encrypt(&files, "a.yaml", "other: value\n");
        for path in FIELDS {
            let ran = files.run(&format!("krm-replace set --create {path} new a.yaml"), "");
            match is_encrypted(&whole, path) {
                true => ran.refused(&["plain text", "SOPS"]),
                false => ran.exited(0, &["warning", "checksum"]),
            };
        }
    }
}

#[test]
#[ignore = "needs sops and age"]
fn there_is_no_warning_if_the_checksum_still_matches() {
    let files = with_key("mac_only_encrypted: true");
    encrypt(&files, "a.yaml", PLAIN);
    files.run("krm-replace set --strict public_unencrypted.port 443 -i a.yaml", "").succeeded();
    let decrypted = sops(&files, "decrypt a.yaml").succeeded().out;
    assert_eq!(values(&decrypted), values(&PLAIN.replace("80", "443")));
}

#[test]
#[ignore = "needs sops and age"]
fn the_other_formats_of_sops_are_guarded_too() {
    let files = with_key("");
    for (name, plain, section) in [
        ("a.json", r#"{"key": "a", "key_unencrypted": "b"}"#, ""),
        ("a.env", "key=a\nkey_unencrypted=b\n", ""),
        ("a.ini", "[db]\nkey = a\nkey_unencrypted = b\n", "db."),
    ] {
        encrypt(&files, name, plain);
        let set = |key: &str| {
            files.run(&format!("krm-replace set --create {section}{key} new {name}"), "")
        };
        set("key").refused(&["SOPS", "overwritten"]);
        set("other").refused(&["SOPS", "plain text"]);
        set("key_unencrypted").exited(0, &["warning", "checksum"]);
    }
}
