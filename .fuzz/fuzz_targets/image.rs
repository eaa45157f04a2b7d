//! Image references, against a regular expression for their grammar.
#![no_main]

use std::sync::LazyLock;

use krm_replace_fuzz::oracle::apply;
use regex_lite::Regex;
use serde_json::{Value, json};

/// Its groups are the name, the tag and the digest. It takes more than is valid, since it knows
/// neither the lengths of digests and names nor which first component is a registry.
static GRAMMAR: LazyLock<Regex> = LazyLock::new(|| {
    let label = "[[:alnum:]](?:[[:alnum:]-]*[[:alnum:]])?";
    let registry = format!(r"(?:{label}(?:\.{label})*|\[[[:xdigit:]:]+\])(?::\d+)?");
    let component = "[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*";
    let name = format!("(?:{registry}/)?{component}(?:/{component})*");
    let digest = "[[:alpha:]][[:alnum:]+._-]*:[[:xdigit:]]{32,}";
    Regex::new(&format!(r"^({name})(?::(\w[\w.-]{{0,127}}))?(?:@({digest}))?$")).unwrap()
});

fn parts(image: &str) -> Option<[Option<&str>; 3]> {
    let groups = GRAMMAR.captures(image)?;
    Some([1, 2, 3].map(|group| groups.get(group).map(|it| it.as_str())))
}

fn written(image: &str, part: &str, value: &str) -> Option<String> {
    let target =
        json!({"select": {}, "fieldPaths": [format!("image.{part}")], "options": {"as": "image"}});
    let resource = json!({"kind": "A", "image": image}).to_string();
    match apply(&[json!({"sourceValue": value, "targets": [target]})], &resource) {
        Ok(text) => {
            let edited: Value = serde_json::from_str(&text).expect("JSON stays JSON");
            Some(edited["image"].as_str().expect("an image stays a string").to_owned())
        }
        Err(error) => {
            assert!(!error.to_string().contains("bug in"), "{error}\n{image:?} {value:?}");
            None
        }
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    // As an image: only a reference is edited, and one with nothing unusual always is.
    let edited = written(text, "tag", "new-tag");
    match (parts(text), &edited) {
        (Some([_, Some("new-tag"), _]), Some(edited)) => assert_eq!(edited, text),
        (Some([Some(name), ..]), Some(edited)) => assert_eq!(*edited, format!("{name}:new-tag")),
        (Some([Some(name), _, None]), None) => {
            assert!(name.len() >= 64 || name.contains('_'), "{text:?} was refused");
        }
        // A tag or a digest that has yet to be filled in leaves the name readable.
        (None, Some(_)) if text.contains(['$', '{', '<', '%', '(', '_']) => {}
        (None, Some(edited)) => panic!("{text:?} is no reference, but became {edited:?}"),
        _ => {}
    }

    // As a part: it is refused or stays in its place, and writing it again changes nothing.
    let digest = format!("sha256:{}", "0".repeat(64));
    let image = format!("host:1/a/b:old@{digest}");
    for (part, expected) in [
        ("registry", format!("{text}/a/b:old@{digest}")),
        ("repository", format!("host:1/{text}:old@{digest}")),
        ("name", format!("{text}:old@{digest}")),
        ("tag", format!("host:1/a/b:{text}")),
        ("digest", format!("host:1/a/b:old@{text}")),
    ] {
        let Some(edited) = written(&image, part, text) else { continue };
        let is_there = ["old", "host:1/a"].contains(&text) && edited == image;
        assert!(edited == expected || is_there, "{part} {text:?} gave {edited:?}");
        let [_, tag, _] = parts(&edited).expect(&edited);
        assert_eq!(tag, Some(if part == "tag" { text } else { "old" }));
        assert_eq!(written(&edited, part, text), Some(edited));
    }
});
