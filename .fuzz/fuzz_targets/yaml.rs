//! Span recovery and editing, against libyaml.
#![no_main]

use krm_replace_fuzz::oracle::{Embedded, apply, read_yaml};

/// serde_yaml confuses anchors of the same name.
fn reuses_an_anchor(text: &str) -> bool {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    let mut seen = std::collections::HashSet::new();
    text.split('&').skip(1).any(|rest| !seen.insert(rest.split(|c| !is_in_name(c)).next()))
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let unedited = apply(&[], text);
    if let Ok(unedited) = &unedited {
        assert_eq!(unedited, text);
    }
    // Where go-yaml, which the hosts use, and libyaml differ, we follow go-yaml.
    let differ =
        text.contains(['%', '!', '\u{feff}']) || text.contains("<<\"") || text.contains("<<'");
    if differ || reuses_an_anchor(text) || read_yaml(text).is_none() {
        return;
    }
    if let Err(error) = unedited {
        assert!(
            ["duplicate key", "the limit on"]
                .iter()
                .any(|reason| error.to_string().contains(reason)),
            "{error}\n{text:?}"
        );
        return;
    }
    let mut random = krm_replace_fuzz::random_for(text);
    for _ in 0..3 {
        Embedded { key: "fuzz.yaml", text }.check(&mut random);
    }
});
