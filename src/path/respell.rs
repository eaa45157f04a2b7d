//! Guesses what a path in the syntax of JSONPath, JSON Pointer or yq would be in ours.

use super::syntax::spell_key;

/// Whether a first segment is how one of those starts a path.
pub fn is_foreign_start(spelling: &str) -> bool {
    spelling.starts_with(['/', '{']) || spelling == "$"
}

pub fn respelled(path: &str) -> String {
    if let Some(pointer) = path.strip_prefix('/') {
        let keys = pointer.split('/').map(|key| key.replace("~1", "/").replace("~0", "~"));
        let spell = |key: String| if key == "-" { key } else { spell_key(&key) };
        return keys.map(spell).collect::<Vec<_>>().join(".");
    }
    let path = path.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(path);
    let path = path.strip_prefix("$.").or(path.strip_prefix('.')).unwrap_or(path);
    // There the brackets are part of a key.
    if let Some((file, key)) = path.split_once(".properties].") {
        return format!("{file}.properties].[{key}]");
    }
    let (mut ours, mut rest) = (String::new(), path);
    while let Some((before, (inside, after))) =
        rest.split_once('[').and_then(|(before, open)| Some((before, open.split_once(']')?)))
    {
        ours.push_str(before);
        if !ours.is_empty() && !ours.ends_with('.') {
            ours.push('.');
        }
        match (inside.trim_matches(['"', '\'']), inside.split_once('=')) {
            (_, Some((key, value))) => ours.push_str(&matcher(key, value)),
            ("" | "*", _) => ours.push('*'),
            (index, _) if index.bytes().all(|b| b.is_ascii_digit()) => ours.push_str(index),
            (key, _) => ours.extend(["[", key, "]"]),
        }
        rest = after;
    }
    ours + rest
}

/// Our spelling of a filter such as `?(@.name == "x")`, which has been cut at its first `=`.
pub fn matcher(key: &str, value: &str) -> String {
    let key = key.trim_start_matches(['?', '(', '@', '.']).replace(' ', "");
    format!("[{key}={}]", value.trim_matches(['=', ')', '"', '\'', ' ']))
}
