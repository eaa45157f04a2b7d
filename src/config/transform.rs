//! Checks a list of `transforms`.

use super::cursor::Cursor;
use super::decode::decode;
use super::options::{self, note_if_blank};
use super::plan::Transform;
use super::syntax::ReplaceSpec;
use crate::diagnostic::{Diagnostic, nearest, quoted};
use crate::tree::{Map, Node, scalar};

const NAMES: [&str; 10] = [
    "lower",
    "upper",
    "trim",
    "truncate",
    "replace",
    "map",
    "base64",
    "hex",
    "urlencode",
    "sha256",
];
const HELP: &str = "a step is lower, upper, trim, base64, hex, urlencode, sha256, {truncate: N}, \
                    {replace: {pattern: RE, with: TEXT}} or {map: {FROM: TO}}";

/// `owner` is the rule or the options that the steps are in.
pub fn transforms(steps: Option<Vec<Node>>, owner: &Cursor<'_>) -> Vec<Transform> {
    let steps = steps.iter().flatten().enumerate();
    steps
        .filter_map(|(index, step)| transform(step, &owner.key("transforms").index(index)))
        .collect()
}

fn transform(step: &Node, at: &Cursor<'_>) -> Option<Transform> {
    let only_entry = step.as_map().filter(|map| map.len() == 1).and_then(|map| map.iter().next());
    let (name, argument) = match (step.text(), only_entry) {
        (Some(name), _) => (name, None),
        (_, Some((name, argument))) => (name, Some(argument)),
        _ => {
            at.fail("a step is a word, or a map with one key", HELP);
            return None;
        }
    };
    let transform = match (name, argument) {
        ("lower", None) => Some(Transform::Lower),
        ("upper", None) => Some(Transform::Upper),
        ("trim", None) => Some(Transform::Trim),
        ("base64", None) => Some(Transform::Base64),
        ("hex", None) => Some(Transform::Hex),
        ("urlencode", None) => Some(Transform::UrlEncode),
        ("sha256", None) => Some(Transform::Sha256),
        ("truncate", Some(length)) => {
            let length = length.text().and_then(scalar::integer);
            length.and_then(|length| length.try_into().ok()).map(Transform::Truncate)
        }
        ("map", Some(entries)) => {
            for (key, entry) in entries.as_map().into_iter().flat_map(Map::iter) {
                note_if_blank(Some(entry), key, &at.key(name));
            }
            entries.as_map().cloned().map(Transform::Map)
        }
        ("replace", Some(_)) => return replace(&at.key(name)),
        _ => None,
    };
    if transform.is_none() && NAMES.contains(&name) {
        at.fail(format!("`{name}` is not written that way"), HELP);
    } else if transform.is_none() {
        let meant = nearest(name, NAMES).map(|meant| format!("`{meant}`"));
        at.report(
            Diagnostic::error(format!("unknown step {}", quoted(name))).help(HELP).suggest(meant),
        );
    }
    transform
}

fn replace(at: &Cursor<'_>) -> Option<Transform> {
    let ReplaceSpec { pattern, with } = decode(at)?;
    for (key, _) in [("pattern", &pattern), ("with", &with)].iter().filter(|(_, it)| it.is_none()) {
        at.key(key).fail(
            format!("`{key}` is missing"),
            "write {replace: {pattern: RE, with: TEXT}}; TEXT may be \"\"",
        );
    }
    Some(Transform::Replace(options::pattern(pattern, at)?, with?))
}
