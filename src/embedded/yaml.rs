//! YAML and JSON inside a string.

use std::sync::Arc;

use super::Syntax;
use crate::diagnostic::{Result, Source};
use crate::limits::Budget;
use crate::yaml::{self, Cause, Node, Stream, Style, SyntaxError, lines};

pub fn parse(
    source: &Arc<Source>,
    must_be_json: bool,
    budget: &Budget,
) -> Result<(Box<dyn Syntax>, Vec<Node>), SyntaxError> {
    let is_blank = source.text.trim().is_empty();
    let source = if must_be_json && is_blank {
        &Source::new(None, format!("{{}}{}", source.text))
    } else {
        source
    };
    let stream = match Stream::parse(Arc::clone(source), budget) {
        Ok(stream) if must_be_json && !stream.is_json() => return Err(json_error(&source.text)),
        Err(error) if must_be_json && matches!(*error.cause, Cause::Invalid(_)) => {
            return Err(json_error(&source.text));
        }
        Ok(stream)
            if stream.documents().any(|document| {
                document.root.style() == Style::Flow && has_slash_comment(document.root)
            }) && !stream.is_json() =>
        {
            return Err(json_error(&source.text));
        }
        parsed => parsed?,
    };
    let documents = stream.documents().map(|document| document.root.clone()).collect();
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

    fn conform(&self, _: &[&str], value: Node, _: bool) -> Result<Node> {
        if self.is_json() {
            yaml::to_json(&value)?;
        }
        Ok(value)
    }
}
