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

/// jsonc-parser takes any white space, raw tabs and line breaks in a string, and a lone carriage
/// return in a comment. To us, a line that starts with `---` or `...` ends the document.
fn is_loose_jsonc(text: &str) -> bool {
    static BREAK_IN_STRING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^(?s:[^"/]|//[^\n]*\n|/\*([^*]|\*+[^*/])*\*+/|"([^"\\]|\\.)*")*"([^"\\]|\\.)*[\t\n\r]"#)
            .unwrap()
    });
    let is_odd = |c: char| (c.is_whitespace() || c.is_control()) && !" \t\n".contains(c);
    text.replace("\r\n", "\n").contains(is_odd)
        || text.lines().any(|line| line.starts_with("---") || line.starts_with("..."))
        || BREAK_IN_STRING.is_match(text)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Deleting the lines before a byte order mark would make it the file's.
    if text.contains('\u{feff}') {
        return;
    }
    let mut random = krm_replace_fuzz::random_for(text);
    for key in ["fuzz.json", "fuzz.toml", "fuzz.properties"] {
        Embedded { key, text }.check(&mut random);
    }
    let jsonc = Embedded { key: "fuzz.jsonc", text };
    if is_loose_jsonc(text) {
        jsonc.probe();
    } else {
        jsonc.check(&mut random);
        jsonc.check_merge(&mut random);
    }
    Embedded { key: "fuzz.toml", text }.check_merge(&mut random);
    for (key, dialect) in &*SHARED_DIALECTS {
        let file = Embedded { key, text };
        if dialect.is_match(text) {
            file.check(&mut random);
        } else {
            file.probe();
        }
    }
});
