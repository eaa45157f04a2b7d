//! Checks the keys that sources and targets have in common.

use super::cursor::Cursor;
use super::plan::{Index, StringOptions};
use super::syntax::{FieldEncoding, SelectorSpec, StringFormat};
use crate::diagnostic::{Diagnostic, message};
use crate::embedded::Format;
use crate::krm::{FileGlob, IdTest, MetadataMap, Requirements, Selector};
use crate::path::Path;
use crate::text::Pattern;
use crate::tree::{Node, scalar};

/// `id` makes the test for the text under a key.
pub fn selector(
    spec: SelectorSpec,
    at: &Cursor<'_>,
    id: impl Fn(&str, String) -> Option<IdTest>,
) -> Selector {
    let id = |key, text: Option<String>| id(key, text.filter(|text| !text.is_empty())?);
    let requirements = |key, text: Option<String>, map| {
        at.key(key).check(Requirements::parse(&text.filter(|text| !text.trim().is_empty())?, map))
    };
    Selector {
        group: id("group", spec.group),
        version: id("version", spec.version),
        kind: id("kind", spec.kind),
        name: id("name", spec.name),
        namespace: id("namespace", spec.namespace),
        labels: requirements("labelSelector", spec.label_selector, MetadataMap::Labels),
        annotations: requirements(
            "annotationSelector",
            spec.annotation_selector,
            MetadataMap::Annotations,
        ),
        file: spec.file.and_then(|glob| at.key("file").check(FileGlob::parse(&glob))).map(Box::new),
        tests: spec.tests.and_then(|it| tests(&it, &at.key("where"))).map(Box::new),
    }
}

fn tests(given: &Node, at: &Cursor<'_>) -> Option<Path> {
    let texts = given.as_list().unwrap_or(std::slice::from_ref(given)).iter().map(Node::text);
    let texts = texts.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty());
    if texts.is_none() {
        at.fail("expected a test or a list of tests", "write one as text: spec.type=LoadBalancer");
    }
    let texts = texts?;
    at.with_patterns(|patterns| Path::of_tests(&texts, patterns))
}

pub fn strings(encoding: Option<&FieldEncoding>, named: Option<StringFormat>) -> StringOptions {
    let format = named.and_then(|named| match named {
        StringFormat::Image => None,
        StringFormat::Json => Some(Format::Json),
        StringFormat::Yaml => Some(Format::Yaml),
        StringFormat::Toml => Some(Format::Toml),
        StringFormat::Properties => Some(Format::Properties),
        StringFormat::Env => Some(Format::Env),
        StringFormat::EnvLiteral => Some(Format::EnvLiteral),
        StringFormat::Ini => Some(Format::Ini),
    });
    StringOptions {
        is_base64: encoding.is_some(),
        format,
        is_image: named == Some(StringFormat::Image),
    }
}

pub fn pattern(pattern: Option<String>, options: &Cursor<'_>) -> Option<Pattern> {
    let source = not_empty(pattern, "pattern", options)?;
    options.key("pattern").with_patterns(|patterns| patterns.unanchored(&source))
}

pub fn not_empty(text: Option<String>, key: &str, options: &Cursor<'_>) -> Option<String> {
    if text.as_deref() == Some("") {
        let help = "give some text, in quotes, or remove the option";
        options.key(key).fail(format!("`{key}` is empty"), help);
    }
    text.filter(|text| !text.is_empty())
}

pub fn delimiter_and_index(
    delimiter: Option<String>,
    index: Option<Node>,
    options: &Cursor<'_>,
) -> (Option<String>, Option<Index>) {
    if delimiter.is_none() && index.is_some() {
        options
            .key("delimiter")
            .fail("`index` needs a `delimiter`", "say what separates the pieces");
    }
    let index = index.map(|index| match (index.text(), index.text().and_then(scalar::integer)) {
        (Some("last"), _) => Index::Last,
        (_, Some(..0)) => Index::BeforeFirst,
        (_, Some(number)) => Index::At(usize::try_from(number).unwrap_or(usize::MAX)),
        _ => {
            let fault = message!("{} is not an index", index);
            options.key("index").fail(fault, "write a whole number, or `last`");
            Index::Last
        }
    });
    (not_empty(delimiter, "delimiter", options), index)
}

/// A blank is what a template leaves of a variable that was not set.
pub fn note_if_blank(value: Option<&Node>, key: &str, at: &Cursor<'_>) {
    if value
        .is_some_and(|value| value.is_null() && value.shared_text().is_some_and(|it| it.is_empty()))
    {
        let note = Diagnostic::note(format!("`{key}` is left blank, which deletes"));
        at.report(
            note.help(format!("write `{key}: null` if that is meant, or \"\" for empty text")),
        );
    }
}
