//! The steps of `transforms`.

use std::fmt::Write;
use std::ops::Range;

use sha2::{Digest, Sha256};

use crate::config::plan::Transform;
use crate::diagnostic::{Diagnostic, Message, Result, listed, message};
use crate::engine::typing::coerce;
use crate::text::{Limit, base64};
use crate::tree::{Encoded, Map, Node, ScalarType, Value, scalar};

/// The value after one step, or else which entry a `map` lacks.
pub fn apply(step: &Transform, node: &Node) -> Result<Result<Node, Message>> {
    // An entry of a `map` may be null, which deletes whatever follows.
    if node.is_null() {
        return Ok(Ok(node.clone()));
    }
    Ok(Ok(match step {
        Transform::Map(entries) => return look_up(entries, node),
        Transform::Sha256 => {
            let text = node.text().map_or_else(|| sorted_json(node), |text| Ok(text.to_owned()))?;
            node.derive_string(&hex(&Sha256::digest(text)))
        }
        Transform::Base64 if node.holds(&|it| it.encoded().is_copied()) => {
            return Err(Diagnostic::error("the value is base64 already, and would be encoded again").help(
                "give the source `encoding: base64`; list `base64` twice after that if twice is meant",
            ));
        }
        Transform::Base64 => coerce::each(node, |it| {
            Ok(change(it, |text| Ok(base64::encode(text)))?.with_encoded(Encoded::Made))
        })?,
        Transform::Lower => each(node, str::to_lowercase)?,
        Transform::Upper => each(node, str::to_uppercase)?,
        Transform::Trim => coerce::each(node, |it| {
            Ok(change(it, |text| Ok(text.trim().to_owned()))?.with_encoded(it.encoded()))
        })?,
        Transform::Truncate(most) => each(node, |text| text.chars().take(*most).collect())?,
        Transform::Hex => each(node, |text| hex(text.as_bytes()))?,
        Transform::UrlEncode => each(node, url_encoded)?,
        Transform::Replace(pattern, with) => {
            let replace = |text: &str| {
                let replaced = replace_all(text, pattern.find_all(text), with)?;
                Ok(replaced.unwrap_or_else(|| text.to_owned()))
            };
            let mut size = 0;
            coerce::each(node, |it| {
                let changed = change(it, replace)?;
                size += changed.size();
                Limit::ValueSize.check(size)?;
                Ok(changed)
            })?
        }
    }))
}

/// It gives nothing if there are no ranges.
pub fn replace_all(
    text: &str,
    ranges: impl Iterator<Item = Range<usize>>,
    new: &str,
) -> Result<Option<String>> {
    let (mut edited, mut done) = (String::new(), None);
    for range in ranges {
        edited.extend([&text[done.unwrap_or(0)..range.start], new]);
        Limit::ValueSize.check(edited.len())?;
        done = Some(range.end);
    }
    Ok(done.map(|done| edited + &text[done..]))
}

fn each(node: &Node, step: impl Fn(&str) -> String) -> Result<Node> {
    coerce::each(node, |scalar| change(scalar, |text| Ok(step(text))))
}

fn change(scalar: &Node, step: impl Fn(&str) -> Result<String>) -> Result<Node> {
    Ok(scalar.derive_string(&step(coerce::text_for(scalar, "transforms")?)?))
}

fn look_up(entries: &Map, node: &Node) -> Result<Result<Node, Message>> {
    let (mut found, mut size) = (Vec::new(), 0);
    for scalar in node.as_list().unwrap_or(std::slice::from_ref(node)) {
        let Some(entry) = entries.get(coerce::text_for(scalar, "transforms")?) else {
            let keys = listed(entries.keys()).unwrap_or_else(|| message!("none"));
            return Ok(Err(message!("`map` has no entry for {} (it has {})", scalar, keys)));
        };
        size += entry.size();
        Limit::ValueSize.check(size)?;
        found.push(entry.clone().secret_if(scalar.is_secret()));
    }
    Ok(Ok(if node.as_list().is_some() {
        Node::list(found)
    } else {
        found.pop().unwrap_or_default()
    }))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut text, byte| {
        write!(text, "{byte:02x}").ok();
        text
    })
}

/// Only the unreserved characters of RFC 3986 stay as they are.
fn url_encoded(text: &str) -> String {
    let spell = |byte: u8| match byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    text.bytes().map(spell).collect()
}

/// Compact JSON that does not depend on the order of keys, and has only the escapes that it must.
fn sorted_json(node: &Node) -> Result<String> {
    let string = |text: &str| serde_json::Value::from(text).to_string();
    Ok(match node.value() {
        Value::Open(_) => sorted_json(&node.closed()?)?,
        Value::Scalar(ScalarType::String, text) => string(text),
        Value::Scalar(kind, text) => scalar::portable(kind, text)
            .ok_or_else(|| Diagnostic::error(message!("{} cannot be written as JSON", node)))?
            .into_owned(),
        Value::List(items) => {
            format!("[{}]", items.iter().map(sorted_json).collect::<Result<Vec<_>>>()?.join(","))
        }
        Value::Map(map) => {
            let mut entries: Vec<_> = map.iter().collect();
            entries.sort_unstable_by_key(|&(key, _)| key);
            let entries =
                entries.into_iter().map(|(key, it)| Ok(string(key) + ":" + &sorted_json(it)?));
            format!("{{{}}}", entries.collect::<Result<Vec<_>>>()?.join(","))
        }
    })
}
