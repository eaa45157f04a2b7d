//! The keys of labels and annotations, and selectors such as `tier in (web, api), !canary`.

use std::fmt;

use crate::diagnostic::{Diagnostic, Result, quoted};
use crate::path::spell_key;
use crate::tree::{Map, Node};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MetadataMap {
    Labels,
    /// Their values are any text.
    Annotations,
}

#[derive(Clone, Debug)]
pub struct Requirements {
    source: String,
    all: Vec<(String, Condition)>,
}

#[derive(Clone, Debug)]
enum Condition {
    Exists,
    Absent,
    In(Vec<String>),
    NotIn(Vec<String>),
    Above(i64),
    Below(i64),
}

impl Requirements {
    pub fn parse(source: &str, map_kind: MetadataMap) -> Result<Self> {
        let (mut all, mut rest) = (Vec::new(), Some(source));
        while let Some(text) = rest {
            let (requirement, after) =
                requirement(text.trim_start(), map_kind).map_err(|reason| {
                    Diagnostic::error(format!(
                        "{} is not a valid selector: {reason}",
                        quoted(source)
                    ))
                    .help(
                        "write k=v, k!=v, k in (a,b), k notin (a,b), k or !k, with commas between",
                    )
                })?;
            all.push(requirement);
            rest = after;
        }
        Ok(Self { source: source.to_owned(), all })
    }

    pub fn matches(&self, map: Option<&Map>) -> bool {
        self.all.iter().all(|(key, condition)| {
            let value = map.and_then(|map| map.get(key)).map(text);
            let is_among = |values: &[String]| {
                value.is_some_and(|value| values.iter().any(|other| other == value))
            };
            let number = || value?.parse::<i64>().ok();
            match condition {
                Condition::Exists => value.is_some(),
                Condition::Absent => value.is_none(),
                Condition::In(values) => is_among(values),
                Condition::NotIn(values) => !is_among(values),
                Condition::Above(bound) => number().is_some_and(|number| number > *bound),
                Condition::Below(bound) => number().is_some_and(|number| number < *bound),
            }
        })
    }

    /// The keys that must have one exact value, with that value.
    pub(super) fn equalities(&self) -> impl Iterator<Item = (&str, &str)> {
        self.all.iter().filter_map(|(key, condition)| match condition {
            Condition::In(values) if values.len() == 1 => Some((key.as_str(), values[0].as_str())),
            _ => None,
        })
    }
}

pub(super) fn text(value: &Node) -> &str {
    value.text().unwrap_or_default()
}

impl fmt::Display for Requirements {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source)
    }
}

/// The requirement that `text` starts with, and what follows its comma.
fn requirement(
    text: &str,
    map_kind: MetadataMap,
) -> Result<((String, Condition), Option<&str>), &'static str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let value = |text: &str| match text.trim() {
        value if map_kind == MetadataMap::Annotations || value.chars().all(is_word) => {
            Ok(value.to_owned())
        }
        _ => Err("a label value has only letters, digits and -_."),
    };
    let number = |text: &str| text.trim().parse().map_err(|_| "`<` and `>` compare whole numbers");

    let negated = text.strip_prefix('!').map(str::trim_start);
    let text = negated.unwrap_or(text);
    let (key, rest) = text.split_at(text.find(|c| !is_word(c) && c != '/').unwrap_or(text.len()));
    let rest = rest.trim_start();
    let set = ["in", "notin"]
        .into_iter()
        .find_map(|word| Some((word, rest.strip_prefix(word)?.trim_start().strip_prefix('(')?)));
    let (set, rest) = match set {
        Some((word, inside)) => {
            let (values, rest) = inside.split_once(')').ok_or("a `(` is never closed")?;
            (Some((word, values.split(',').map(value).collect::<Result<_, _>>()?)), rest)
        }
        None => (None, rest),
    };
    let (operation, after) =
        rest.split_once(',').map_or((rest, None), |(operation, after)| (operation, Some(after)));
    let operator_len = ["==", "!=", "=", ">", "<"]
        .into_iter()
        .find(|operator| operation.starts_with(operator))
        .map_or(0, str::len);
    let (operator, operand) = operation.split_at(operator_len);
    let condition = match (negated, set, operator, operand.trim()) {
        _ if key.is_empty() => return Err("a key is missing"),
        (Some(_), None, "", "") => Condition::Absent,
        (None, None, "", "") => Condition::Exists,
        (None, Some(("in", values)), "", "") => Condition::In(values),
        (None, Some((_, values)), "", "") => Condition::NotIn(values),
        (None, None, "=" | "==", operand) => Condition::In(vec![value(operand)?]),
        (None, None, "!=", operand) => Condition::NotIn(vec![value(operand)?]),
        (None, None, ">", operand) => Condition::Above(number(operand)?),
        (None, None, "<", operand) => Condition::Below(number(operand)?),
        _ => return Err("a key must be followed by an operator or a comma"),
    };
    Ok(((key.to_owned(), condition), after))
}

/// Fails if Kubernetes would reject `key`, which is a name after an optional DNS prefix and a slash.
pub fn check_key(key: &str, map_kind: MetadataMap) -> Result<()> {
    if is_valid_key(key, map_kind) {
        return Ok(());
    }
    let fault = Diagnostic::error(format!("Kubernetes rejects {} as a key here", quoted(key)));
    let unquoted = key.trim_matches(['"', '\'']);
    Err(if is_valid_key(unquoted, map_kind) {
        fault.help(format!("write it without quotes: {}", spell_key(unquoted)))
    } else if key.contains('*') {
        fault.help("to reach the keys that match a pattern, write [~=regex]")
    } else {
        fault.help("a key has up to 63 letters, digits and -_. after an optional prefix such as example.com/")
    })
}

pub fn is_valid_value(value: &str) -> bool {
    value.is_empty() || (value.len() <= 63 && is_word(value, "-_."))
}

/// Whether it has only letters and digits at its ends, and between them also `inner`.
fn is_word(word: &str, inner: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    word.starts_with(is_letter)
        && word.ends_with(is_letter)
        && word.chars().all(|c| is_letter(c) || inner.contains(c))
}

fn is_valid_key(key: &str, map_kind: MetadataMap) -> bool {
    // Only in an annotation does the letter case of the prefix not matter.
    let is_prefix = |prefix: &str| {
        prefix.len() <= 253
            && prefix.split('.').all(|label| is_word(label, "-"))
            && (map_kind == MetadataMap::Annotations || !prefix.contains(char::is_uppercase))
    };
    let (prefix, name) = key.split_once('/').map_or((None, key), |(a, b)| (Some(a), b));
    name.len() <= 63 && is_word(name, "-_.") && prefix.is_none_or(is_prefix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_requirement_of_a_selector_must_hold() {
        let labels = Map::from_iter([("tier", Node::string("web")), ("n", Node::string("3"))]);
        let holds =
            |text| Requirements::parse(text, MetadataMap::Labels).unwrap().matches(Some(&labels));
        assert!(
            ["tier in (a, web),!old", "tier==web, n>2", "old!=x", "n notin (4)"].map(holds)
                == [true; 4]
        );
        assert!(["tier=web,old", "n<3", "!tier"].map(holds) == [false; 3]);
        for text in ["tier in (a", "=a", "a b", "a=b c", "n>x"] {
            assert!(Requirements::parse(text, MetadataMap::Labels).is_err(), "{text}");
        }
    }

    #[test]
    fn a_key_is_a_name_after_an_optional_prefix() {
        let is_valid = |key| is_valid_key(key, MetadataMap::Labels);
        assert!(["a", "A_b.c", "example.com/team"].map(is_valid) == [true; 3]);
        assert!(
            ["", "a/", "/a", "a/b/c", "a/*", "-a", "A.com/b", "\"a\""].map(is_valid) == [false; 8]
        );
    }
}
