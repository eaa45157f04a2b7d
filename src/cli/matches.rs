//! What `get` prints.

use super::args::ValueFormat;
use crate::diagnostic::Result;
use crate::engine::Match;
use crate::text::lines;
use crate::tree::{Node, ScalarType};
use crate::yaml::{to_json, to_yaml};

/// What stands in a column of `wide` that does not apply.
const NOTHING: &str = "-";

pub fn spelled(matches: &[Match], format: ValueFormat, is_built: bool) -> Result<String> {
    let (mut text, mut follows_document) = (String::new(), false);
    for found in matches {
        let value = &found.value;
        let is_document = matches!(format, ValueFormat::Yaml) && value.text().is_none();
        if !text.is_empty() && (is_document || follows_document) {
            text += "---\n";
        }
        follows_document = is_document;
        text += &match (format, value.text()) {
            (ValueFormat::Yaml, Some(scalar)) => format!("{scalar}\n"),
            (ValueFormat::Yaml, None) => to_yaml(value)?,
            (ValueFormat::Json, _) => to_json(value)? + "\n",
            (ValueFormat::Wide, _) if is_built => {
                format!("{}\t{}\n", cell(build(found))?, row(found)?)
            }
            (ValueFormat::Wide, _) => row(found)? + "\n",
            (ValueFormat::Records, _) => to_json(&finite(&record(found, is_built))?)? + "\n",
        };
    }
    Ok(text)
}

fn line(found: &Match) -> Option<usize> {
    found.site.as_ref().map(|site| site.position().0)
}

fn row(found: &Match) -> Result<String> {
    let file = found.file.as_deref().unwrap_or(NOTHING);
    let place = line(found).map_or_else(|| file.to_owned(), |line| format!("{file}:{line}"));
    let resource = match (&*found.kind, &*found.name, &*found.namespace) {
        ("", ..) => NOTHING.to_owned(),
        (kind, name, "") => format!("{kind}/{name}"),
        (kind, name, namespace) => format!("{kind}/{name} (namespace {namespace})"),
    };
    let value = found.value.text().map_or_else(|| to_json(&finite(&found.value)?), cell)?;
    Ok([cell(&place)?, cell(&resource)?, cell(&found.path)?, value].join("\t"))
}

/// Text stands for itself unless it starts with a quote, so a reader can always tell which it has.
fn cell(text: &str) -> Result<String> {
    let needs_quotes = text.is_empty() || lines::upsets_a_row(text);
    if needs_quotes { to_json(&Node::string(text)) } else { Ok(text.to_owned()) }
}

/// A document that no build reads is its own.
fn build(found: &Match) -> &str {
    found.build.as_deref().or(found.file.as_deref()).unwrap_or(NOTHING)
}

fn record(found: &Match, is_built: bool) -> Node {
    let is_resource = !found.kind.is_empty();
    let identity = |text: &str| (is_resource && !text.is_empty()).then(|| Node::string(text));
    let entries = [
        ("build", is_built.then(|| Node::string(build(found)))),
        ("file", found.file.clone().map(Node::string)),
        ("line", line(found).map(|line| Node::scalar(ScalarType::Int, line.to_string()))),
        ("kind", identity(&found.kind)),
        ("name", identity(&found.name)),
        ("namespace", identity(&found.namespace)),
        ("path", Some(Node::string(&*found.path))),
        ("value", Some(found.value.clone())),
    ];
    Node::map(entries.into_iter().filter_map(|(key, value)| Some((key, value?))).collect())
}

/// JSON has no `.inf` or `.nan`, and one such value must not cost an audit all its lines.
fn finite(value: &Node) -> Result<Node> {
    value.map_scalars(&mut |scalar, text| {
        let has_no_json = scalar.kind() == Some(ScalarType::Float) && to_json(scalar).is_err();
        Ok(if has_no_json { Node::string(text) } else { scalar.clone() })
    })
}
