//! Parses YAML that may hold Secrets, and says why it does not parse.

use std::sync::Arc;

use crate::diagnostic::{Datum, Diagnostic, Result, Site};
use crate::secrets::spells_a_secret;
use crate::text::{Budget, Text, lines};
use crate::yaml::earlier_entries;
use crate::yaml::{Cause, Stream, SyntaxError};

/// Without a tree, only such words can tell that a text may hold a Secret, or a rule that writes to one.
const SIGNS_OF_A_SECRET: [&str; 5] = ["Secret", "secretGenerator", "stringData", "base64", "data."];

/// Parses `text`, which errors call `name` unless it is a file.
pub fn parse_stream(text: &Arc<Text>, name: &str, budget: &Budget) -> Result<Stream> {
    Stream::parse(text, budget).map_err(|error| syntax_fault(&error, text, name))
}

/// Fails if two resources run together, since only the second would count.
pub(super) fn check_separators(stream: &Stream, name: &str) -> Result<()> {
    for document in stream.documents().filter(|it| it.root.as_map().is_some()) {
        let second = |key: &'static str| {
            let earlier = earlier_entries(document, document.root).filter(|it| it.key == key);
            let second = earlier.chain(document.root.as_map()?.entry(key)).nth(1)?;
            Some((document.offset + second.span.start(), key))
        };
        if let Some((offset, key)) = ["apiVersion", "kind"].into_iter().filter_map(second).min() {
            let text = stream.text();
            let (name, (line, _)) = (text.path.as_deref().unwrap_or(name), text.position(offset));
            let fault = format!("{name} has a second `{key}` in line {line}: a `---` is missing");
            return Err(Diagnostic::error(fault)
                .at(Site::new(text, offset))
                .help("put a line `---` between the two resources, or remove one of the keys"));
        }
    }
    Ok(())
}

pub fn syntax_fault(error: &SyntaxError, text: &Arc<Text>, name: &str) -> Diagnostic {
    let name = text.path.as_deref().unwrap_or(name);
    let verdict = match *error.cause {
        Cause::Past(_) => "is too large",
        Cause::Invalid(_) => "is not valid YAML",
    };
    let mut site = Site::new(text, error.offset);
    let has_sign = SIGNS_OF_A_SECRET.iter().any(|sign| text.content.contains(sign));
    if !has_sign && !spells_a_secret(&text.content) {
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
