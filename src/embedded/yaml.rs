//! YAML and JSON inside a string.

use std::sync::Arc;

use super::syntax::{ParsedText, Syntax, with_switches_as_booleans};
use crate::diagnostic::Result;
use crate::text::{Budget, Text, lines};
use crate::tree::{Node, Style};
use crate::yaml::{self, Cause, Extras, Stream, SyntaxError};

pub fn parse(
    source: &Arc<Text>,
    must_be_json: bool,
    budget: &Budget,
) -> Result<ParsedText, SyntaxError> {
    let is_blank = source.content.trim().is_empty();
    let source = if must_be_json && is_blank {
        &Text::unnamed(format!("{{}}{}", source.content))
    } else {
        source
    };
    let stream = match Stream::parse(source, budget) {
        Ok(stream) if must_be_json && !stream.is_json() => return Err(json_error(&source.content)),
        Err(error) if must_be_json && matches!(*error.cause, Cause::Invalid(_)) => {
            return Err(json_error(&source.content));
        }
        Ok(stream)
            if stream.documents().any(|document| {
                document.root.style() == Style::Flow && has_slash_comment(document.root)
            }) && !stream.is_json() =>
        {
            return Err(json_error(&source.content));
        }
        parsed => parsed?,
    };
    let documents = stream.roots();
    Ok((Box::new(stream), documents))
}

/// As YAML, a comment in would-be JSON becomes part of the key or value beside it.
fn has_slash_comment(node: &Node) -> bool {
    let is_commented = |text: &str| text.split(' ').any(|word| word == "//" || word == "/*");
    let opens_comment =
        |key: &str| (key.starts_with("//") || key.starts_with("/*")) && key.ends_with('"');
    (node.style() == Style::Plain && node.text().is_some_and(is_commented))
        || node
            .as_map()
            .is_some_and(|map| map.keys().any(|key| is_commented(key) || opens_comment(key)))
        || node.children().any(has_slash_comment)
}

fn json_error(text: &str) -> SyntaxError {
    let json = text.trim_start_matches(lines::BOM);
    let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(json) else {
        return SyntaxError::new(0, "expected an object or an array");
    };
    let line: usize =
        json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = text.len() - json.len() + line + error.column().saturating_sub(1);
    SyntaxError::new(offset, error.to_string().split(" at line ").next().unwrap_or_default())
}

impl Syntax for Stream {
    fn write(&self, _: &[Node], edited: &[Node]) -> Result<String> {
        Ok(Stream::write(self, edited)?.joined())
    }

    fn conform(&self, _: &[&str], value: Node) -> Result<Node> {
        if !self.is_json() {
            return Ok(value);
        }
        yaml::to_json(&value)?;
        with_switches_as_booleans(&value)
    }

    fn extras(&self, document: usize) -> Option<&Extras> {
        self.documents().nth(document)?.extras
    }
}
