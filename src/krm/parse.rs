//! Parses YAML that may hold Secrets, and says why it does not parse.

use std::sync::Arc;

use crate::diagnostic::{Datum, Diagnostic, Result, Site};
use crate::text::{Budget, Text, lines};
use crate::yaml::{Cause, Stream, SyntaxError};

/// Without a tree, only such words can tell that a text may hold a Secret, or a rule that writes to one.
const SIGNS_OF_A_SECRET: [&str; 4] = ["Secret", "stringData", "base64", "data."];

/// Parses `text`, which errors call `name` unless it is a file.
pub fn parse_stream(text: &Arc<Text>, name: &str, budget: &Budget) -> Result<Stream> {
    Stream::parse(text, budget).map_err(|error| syntax_fault(&error, text, name))
}

pub fn syntax_fault(error: &SyntaxError, text: &Arc<Text>, name: &str) -> Diagnostic {
    let name = text.path.as_deref().unwrap_or(name);
    let verdict = match *error.cause {
        Cause::Past(_) => "is too large",
        Cause::Invalid(_) => "is not valid YAML",
    };
    let mut site = Site::new(text, error.offset);
    if !SIGNS_OF_A_SECRET.iter().any(|sign| text.content.contains(sign)) {
        site = site.map(|site| {
            site.quoting(|range| {
                let text = text.content[range.clone()].into();
                vec![(range, Datum { text, is_string: true, is_secret: false })]
            })
        });
    }
    let fault = Diagnostic::error(format!("{name} {verdict}: {}", error.describe(text))).at(site);
    hidden_cause(text, error.offset).into_iter().fold(fault, Diagnostic::help)
}

/// Two causes upset their own line or the next: a no-break space from a web page, and a template.
fn hidden_cause(text: &Text, offset: usize) -> Option<String> {
    let (line, _) = text.position(offset);
    let numbered = (1..).zip(text.content.trim_start_matches(lines::BOM).lines());
    let near: Vec<_> = numbered.take(line).skip(line.saturating_sub(2)).collect();
    let last_with = |sign: &str| near.iter().rfind(|(_, line)| line.contains(sign)).map(|it| it.0);
    let space = last_with("\u{a0}")
        .map(|line| format!("line {line} has a no-break space (U+00A0); make it a plain space"));
    space
        .or(last_with("{{")
            .map(|line| format!("line {line} looks like a template; render it first")))
}
