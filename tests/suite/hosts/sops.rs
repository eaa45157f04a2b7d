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
fn an_encrypted_value_cannot_be_overwritten_and_another_edit_warns_only_in_a_pipe() {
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
            files.run(&edit, "").refused(&["checksum"]);
            let piped = files.run(&format!("krm-replace set {path} new"), files.read("a.yaml"));
            files.write("a.yaml", piped.exited(0, &["warning", "checksum"]).out);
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
                false => ran.refused(&["checksum"]),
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
        set("key_unencrypted").refused(&["checksum"]);
    }
}

const COMMENTED: &str = "\
# mark
first: {a: b}
plain: {a: b}
# other
# mark

apart:
  deep: {a: b}
beside: # mark
  a: b
nested:
  # mark
  inner: {a: b}
  next: {a: b}
  # mark
after: {a: b}
list:
  # mark
  - {a: b}
  - {a: b}
  # mark
  - inner: {a: b}
    next: {a: b}
# mark
blank: ''
unmarked: ''
# mark
empty: {}
# mark
none: []
a_unencrypted: {a: b}
# mark
";

/// Whether we refuse to write to `path` in the encrypted file `name`, for more than its checksum.
/// Then sops must fail to read that edit, and otherwise it must succeed.
fn is_refused_rightly(files: &Sandbox, name: &str, path: &str) -> bool {
    let encrypted = files.read(name);
    let set = |name: &str| files.run(&format!("krm-replace set --create {path} new {name}"), "");
    // Without its checksum a file is not known to be encrypted.
    let edited = format!("edited-{name}");
    let renamed = |text: &str, old: &str, new: &str| {
        let rename =
            |text: String, end| text.replace(&format!("{old}{end}"), &format!("{new}{end}"));
        [":", "\":", "=ENC", " "].into_iter().fold(text.to_owned(), rename)
    };
    files.write(&edited, renamed(&encrypted, "mac", "sum"));
    files.write(&edited, renamed(&set(&edited).succeeded().out, "sum", "mac"));
    let decrypted = sops(files, &format!("decrypt --ignore-mac {edited}"));
    let ran = set(name);
    let is_refused = ran.code != Some(0) && !ran.err.contains("checksum");
    assert_eq!(is_refused, decrypted.code != Some(0), "{path} in\n{encrypted}{}", ran.err);
    is_refused && ran.err.contains("SOPS")
}

#[test]
#[ignore = "needs sops and age"]
fn a_comment_covers_what_it_does_for_sops() {
    let maps = "first plain apart apart.deep beside nested nested.inner nested.next after list.0 \
                list.1 list.2 list.2.inner list.2.next empty a_unencrypted";
    let paths = maps.split(' ').map(|map| format!("{map}.new"));
    let paths: Vec<_> =
        paths.chain(["new", "blank", "unmarked", "none.-"].map(String::from)).collect();
    for setting in ["encrypted_comment_regex", "unencrypted_comment_regex"] {
        let files = with_key(&format!("{setting}: ^ ?mark$"));
        encrypt(&files, "a.yaml", COMMENTED);
        let refused = paths.iter().filter(|path| is_refused_rightly(&files, "a.yaml", path));
        assert!((5..paths.len() - 5).contains(&refused.count()), "{setting}");
        // sops moves a comment above its key, and somebody may have moved it back.
        let moved = files.read("a.yaml").replace("# mark\nbeside:", "beside: # mark");
        files.write("a.yaml", moved.replace("# mark\nblank: \"\"", "blank: \"\" # mark"));
        let refused = ["beside.new", "blank"].map(|it| is_refused_rightly(&files, "a.yaml", it));
        assert_eq!(refused, [setting.starts_with("encrypted"); 2]);

        encrypt(&files, "a.env", "# mark\nA=\nB=\n");
        let refused = ["A", "B"].map(|path| is_refused_rightly(&files, "a.env", path));
        assert_ne!(refused[0], refused[1]);
        encrypt(&files, "a.ini", "; mark\n[a]\nx =\n[b]\n; mark\nx =\n; mark\ny =\n");
        let refused = ["a.x", "a.new", "b.x", "b.y", "b.new"]
            .map(|path| is_refused_rightly(&files, "a.ini", path));
        assert!(refused.contains(&true) && refused.contains(&false));
    }
}

#[test]
#[ignore = "needs sops and age"]
fn the_prefix_of_the_settings_is_special_only_in_env_files() {
    let files = with_key("");
    for (name, plain) in [("a.json", r#"{"a": "b"}"#), ("a.yaml", "a: b\n")] {
        encrypt(&files, name, plain);
        assert!(is_refused_rightly(&files, name, "sops_token"));
    }
    encrypt(&files, "a.env", "a=b\n");
    assert!(is_refused_rightly(&files, "a.env", "sops"));
}

#[test]
#[ignore = "needs sops and age"]
fn a_comment_inside_a_map_that_is_written_whole_still_counts() {
    for setting in ["encrypted_comment_regex", "unencrypted_comment_regex"] {
        let files = with_key(&format!("{setting}: mark"));
        let encrypts = setting.starts_with("encrypted");
        for flags in ["--yaml", "--yaml --merge"] {
            for (key, is_marked) in [("a", true), ("b", false)] {
                encrypt(&files, "a.yaml", "map:\n  # mark\n  a: ''\n  b: ''\n");
                let value =
                    "{a: \"\", b: \"\"}".replace(&format!("{key}: \""), &format!("{key}: \"x"));
                let ran = files.shell(&format!(
                    "krm-replace set {flags} map '{value}' < a.yaml > b.yaml; mv b.yaml a.yaml"
                ));
                assert_eq!(ran.code != Some(0), is_marked == encrypts, "{setting} {flags} {key}");
                sops(&files, "decrypt --ignore-mac a.yaml").succeeded();
            }
        }
    }
}
