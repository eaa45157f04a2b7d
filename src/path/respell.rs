//! Guesses what was meant by a path that lacks brackets, or is in the syntax of JSONPath, JSON Pointer or yq.

use super::syntax::{Path, Segment, spell, spell_key};
use crate::tree::Node;

impl Path {
    /// The path with brackets around the segments from `at` on that spell a key like one of `map`:
    /// the same one, one with the same prefix such as `prometheus.io/`, or one with as many dots.
    pub(super) fn with_dotted_key(&self, at: usize, map: &Node) -> Option<String> {
        let is_plain = |it: &&Segment| it.key() == Some(it.spelling.as_str());
        let rest = &self.segments[at..];
        let rest = &rest[..rest.iter().take_while(is_plain).count()];
        let start = spell(rest.get(..2).filter(|_| !self.syntax.is_lenient)?);
        let start = start.split_inclusive('/').next()?;
        let is_alike = |key: &&str| {
            key.strip_prefix(start)
                .is_some_and(|it| start.ends_with('/') || it.is_empty() || it.starts_with('.'))
        };
        let alike = map.as_map().filter(|_| !map.is_secret())?.keys().filter(is_alike);
        let lengths = alike.map(|key| {
            let len = rest.len().min(key.split('.').count());
            (spell(&rest[..len]) == key, len)
        });
        let len = match lengths.max()? {
            (false, _) if spell(rest).contains('/') => rest.len(),
            (_, len) => len,
        };
        let key = spell_key(&spell(&rest[..len]));
        let parts = [spell(&self.segments[..at]), key, spell(&self.segments[at + len..])];
        Some(Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join("."))
    }
}

/// Whether a first segment is how one of those starts a path.
pub fn is_foreign_start(spelling: &str) -> bool {
    spelling.starts_with(['/', '{']) || spelling == "$"
}

/// Whether `rest` starts with a key in quotes, as yq has one with dots.
pub fn is_quoted_key(rest: &str) -> bool {
    quoted_key(rest).is_some()
}

fn quoted_key(rest: &str) -> Option<(&str, &str)> {
    let quote = rest.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    rest[1..].split_once(quote).filter(|(key, after)| {
        !key.is_empty() && (after.is_empty() || after.starts_with(['.', '[']))
    })
}

fn with_brackets_for_quotes(mut rest: &str) -> String {
    let mut ours = String::new();
    while !rest.is_empty() {
        if let Some((key, after)) = quoted_key(rest) {
            ours += &spell_key(key);
            rest = after;
        }
        let (plain, after) = rest.split_at(rest.find('.').map_or(rest.len(), |dot| dot + 1));
        ours += plain;
        rest = after;
    }
    ours
}

pub fn respelled(path: &str) -> String {
    if let Some(pointer) = path.strip_prefix('/') {
        let keys = pointer.split('/').map(|key| key.replace("~1", "/").replace("~0", "~"));
        let spell = |key: String| if key == "-" { key } else { spell_key(&key) };
        return keys.map(spell).collect::<Vec<_>>().join(".");
    }
    let path = path.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(path);
    let path = &with_brackets_for_quotes(
        path.strip_prefix("$.").or(path.strip_prefix('.')).unwrap_or(path),
    );
    let path = path.as_str();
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
