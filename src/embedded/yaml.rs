//! YAML and JSON inside a string.

use std::sync::Arc;

use super::syntax::{ParsedText, Syntax, with_switches_as_booleans};
use crate::diagnostic::Result;
use crate::text::{Budget, Decors, Text};
use crate::tree::Node;
use crate::yaml::{self, Extras, Stream, SyntaxError};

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
    let parse = if must_be_json { Stream::parse_json } else { Stream::parse };
    let stream = parse(source, budget)?;
    if let Some(other) = stream.documents().find(|it| must_be_json && !it.is_json) {
        let reason = "expected an object or an array, without `#` comments";
        return Err(SyntaxError::new(other.offset, reason));
    }
    let documents = stream.roots();
    Ok((Box::new(stream), documents))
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

    fn decors(&self, _: &[Node]) -> Vec<Decors> {
        let read =
            |it: yaml::StreamDocument<'_>| yaml::decors(it.content, it.root, it.extras, it.is_json);
        self.documents().map(read).collect()
    }

    fn extras(&self, document: usize) -> Option<&Extras> {
        self.documents().nth(document)?.extras
    }
}
