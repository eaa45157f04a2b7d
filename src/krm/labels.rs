//! Label and annotation selectors, such as `tier in (web, api), !canary`.

use std::fmt;

use crate::diagnostic::{Diagnostic, Result, quoted};
use crate::yaml::{Map, Node};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Vocabulary {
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
    pub fn parse(source: &str, vocabulary: Vocabulary) -> Result<Self> {
        let (mut all, mut rest) = (Vec::new(), Some(source));
        while let Some(text) = rest {
            let (requirement, after) =
                requirement(text.trim_start(), vocabulary).map_err(|reason| {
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
    vocabulary: Vocabulary,
) -> Result<((String, Condition), Option<&str>), &'static str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let value = |text: &str| match text.trim() {
        value if vocabulary == Vocabulary::Annotations || value.chars().all(is_word) => {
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
