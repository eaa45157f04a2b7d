//! Spells out new TOML.

use crate::diagnostic::{Diagnostic, Result, message};
use crate::text::{patched, spliced};
use crate::tree::{Node, Respell, ScalarType, Value, scalar};
use crate::yaml::double_quoted;

pub fn is_in_bare_key(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

pub fn can_be_literal(text: &str) -> bool {
    !text.contains(|c: char| c == '\'' || c.is_control())
}

pub fn keys(path: &[&str]) -> String {
    let is_bare = |key: &str| !key.is_empty() && key.chars().all(is_in_bare_key);
    path.iter()
        .map(|key| if is_bare(key) { (*key).to_owned() } else { double_quoted(key) })
        .collect::<Vec<_>>()
        .join(".")
}

/// The lines of an assignment.
pub fn assignment(path: &[&str], node: &Node, indent: &str) -> Result<String> {
    let line = format!("{} = {}", keys(path), value_at(node, Some(indent))?);
    Ok(format!("{indent}{}\n", commented(&line, node, indent)))
}

pub fn inline_entry(key: &str, node: &Node) -> Result<String> {
    Ok(format!("{} = {}", keys(&[key]), value(node)?))
}

fn commented(text: &str, node: &Node, indent: &str) -> String {
    node.decor().map_or_else(|| text.to_owned(), |it| it.spell_around(text, "#", indent))
}

fn apart(node: &Node, indent: &str) -> String {
    node.decor().map(|it| it.spell_apart("#", indent)).unwrap_or_default()
}

/// A value on a line that has `indent`. An array with comments is spread over lines, which TOML 1.0
/// does not allow for an inline table.
pub fn value_at(node: &Node, indent: Option<&str>) -> Result<String> {
    let Some((items, indent)) = node.as_list().zip(indent).filter(|_| node.has_comments_inside())
    else {
        return value(node);
    };
    let (mut text, inner) = ("[\n".to_owned(), format!("{indent}  "));
    for item in items {
        let element = commented(&(value_at(item, Some(&inner))? + ","), item, &inner);
        text.extend([&inner, &apart(item, &inner), &element, "\n"]);
    }
    Ok(text + indent + "]")
}

/// A value on one line.
pub fn value(node: &Node) -> Result<String> {
    let unwritable = || Diagnostic::error(message!("{} cannot be written as TOML", node));
    Ok(match node.value() {
        Value::Open(_) => value(&node.closed()?)?,
        Value::Scalar(ScalarType::Null, _) => return Err(unwritable()),
        Value::Scalar(ScalarType::String, text) if node.respell() == Respell::Date => {
            text.to_owned()
        }
        Value::Scalar(ScalarType::String, text)
            if node.decor().is_some_and(|it| it.value_quote == Some('\''))
                && can_be_literal(text) =>
        {
            format!("'{text}'")
        }
        Value::Scalar(ScalarType::String, text) => double_quoted(text),
        Value::Scalar(ScalarType::Int, text) => scalar::integer(text)
            .and_then(|n| i64::try_from(n).ok())
            .ok_or_else(unwritable)?
            .to_string(),
        Value::Scalar(kind, text) => match scalar::portable(kind, text) {
            Some(digits) if kind == ScalarType::Float && !digits.contains(['.', 'e', 'E']) => {
                return Err(unwritable());
            }
            Some(spelling) => spelling.into_owned(),
            None => text.replace('.', "").to_lowercase(),
        },
        Value::List(items) => {
            format!("[{}]", items.iter().map(value).collect::<Result<Vec<_>>>()?.join(", "))
        }
        Value::Map(map) if map.is_empty() => "{}".to_owned(),
        Value::Map(map) => {
            let entries = map.iter().map(|(key, node)| inline_entry(key, node));
            format!("{{ {} }}", entries.collect::<Result<Vec<_>>>()?.join(", "))
        }
    })
}

/// A value in the place of `old`: a string stays a string, and if they can, a date stays a date
/// and a literal string literal.
pub fn value_like(
    node: &Node,
    old: &toml_edit::Value,
    spelling: &str,
    indent: &str,
) -> Result<String> {
    match node.value() {
        Value::Scalar(ScalarType::String, text)
            if old.as_datetime().is_some_and(|old| can_follow(old, text)) =>
        {
            Ok(text.to_owned())
        }
        Value::Scalar(ScalarType::String, text)
            if spelling.starts_with('\'') && can_be_literal(text) =>
        {
            Ok(format!("'{text}'"))
        }
        Value::Scalar(ScalarType::String, text) if old.is_str() => Ok(double_quoted(text)),
        _ => value_at(node, Some(indent)),
    }
}

/// Only TOML 1.1 has times without seconds, so one is written only where there was one.
fn can_follow(old: &toml_edit::Datetime, text: &str) -> bool {
    let lacks_seconds =
        |it: &toml_edit::Datetime| it.time.is_some_and(|time| time.second.is_none());
    text.parse().is_ok_and(|new| !lacks_seconds(&new) || lacks_seconds(old))
}

/// An old string's `spelling` with only the changes made, so that the rest keeps its lines and escapes.
pub fn patch(node: &Node, old: &toml_edit::Value, spelling: &str) -> Option<String> {
    let text = node.text().filter(|_| node.kind() == Some(ScalarType::String))?;
    let patched = patched(spelling, old.as_str()?, text, |spelling, range, part| {
        let escaped = double_quoted(part);
        let part = if spelling.starts_with('"') { &escaped[1..escaped.len() - 1] } else { part };
        (!part.contains('\n')).then(|| spliced(spelling, range, part))
    })?;
    (patched.parse::<toml_edit::Value>().ok()?.as_str() == Some(text)).then_some(patched)
}

/// Whether a node is written as sections. Maps in a list are inline, unless they have comments.
pub fn has_header(node: &Node) -> bool {
    let are_maps = || node.children().all(|it| it.as_map().is_some());
    node.as_map().is_some() || (are_maps() && node.has_comments_inside())
}

/// The section of a map, or those of a list's elements.
pub fn sections(path: &[&str], node: &Node) -> Result<String> {
    let Some(items) = node.as_list() else { return section(path, node, false) };
    let own = node.decor().map(|it| it.all_above().spell_above("#", "")).unwrap_or_default();
    let spell = |item| Ok(format!("\n{}{}", apart(item, ""), &section(path, item, true)?[1..]));
    let all = items.iter().map(spell).collect::<Result<String>>()?;
    Ok(format!("\n{own}{}", &all[1..]))
}

/// A section with its header, and after it one for each map in it. Each starts with an empty line.
pub fn section(path: &[&str], node: &Node, is_element: bool) -> Result<String> {
    let (open, close) = if is_element { ("[[", "]]") } else { ("[", "]") };
    let (mut own, mut below) = (String::new(), String::new());
    for (key, node) in node.as_map().into_iter().flat_map(|map| map.iter()) {
        if has_header(node) {
            below.extend(["\n", &apart(node, ""), &sections(&[path, &[key]].concat(), node)?[1..]]);
        } else {
            own.extend([apart(node, ""), assignment(&[key], node, "")?]);
        }
    }
    let is_commented = node.decor().is_some_and(|it| it.has_comments());
    if own.is_empty() && !below.is_empty() && !is_element && !is_commented {
        return Ok(below);
    }
    let header = commented(&format!("{open}{}{close}", keys(path)), node, "");
    Ok(format!("\n{header}\n{own}{below}"))
}
