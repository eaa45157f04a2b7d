//! The other formats that a string can hold.
#![no_main]

use std::sync::LazyLock;

use krm_replace_fuzz::oracle::Embedded;
use regex_lite::Regex;

/// Env and INI files have no standard, so another reader can judge only what all dialects share.
static SHARED_DIALECTS: LazyLock<[(&str, Regex); 2]> = LazyLock::new(|| {
    let lines_of = |line: &str| Regex::new(&format!(r"^(({line})?\r?\n)*({line})?$")).unwrap();
    let env = r#"#[\w ]*|(export )?[A-Z]+=([\w./:]+|'[\w #"$]*'|"([\w #']|\\[n"$])*")( #[\w ]*)?"#;
    let ini = r#"[#;][\w ]*|\[[a-z]+\]|[A-Z]+ *(=|: ) *([\w./]+|"[\w #;]*")( ; [\w ]*)?"#;
    [("fuzz.env", lines_of(env)), ("fuzz.ini", lines_of(ini))]
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Deleting the lines before a byte order mark would make it the file's.
    if text.contains('\u{feff}') {
        return;
    }
    let mut random = krm_replace_fuzz::random_for(text);
    for key in ["fuzz.json", "fuzz.toml", "fuzz.properties"] {
        Embedded { key, text }.check(&mut random);
    }
    for (key, dialect) in &*SHARED_DIALECTS {
        let file = Embedded { key, text };
        if dialect.is_match(text) {
            file.check(&mut random);
        } else {
            file.probe();
        }
    }
});
