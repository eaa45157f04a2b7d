//! Puts several texts into one stream, in which each document keeps its value.

use super::read::{cut_at_markers, is_document_marker, json};
use super::stream::{Stream, StreamDocument};
use crate::diagnostic::{Diagnostic, Result};
use crate::text::{Budget, Rope, Text, lines};
use crate::tree::Node;

/// So many are read back together, which is enough to keep every core busy.
const DOCUMENTS_AT_ONCE: usize = 1000;

/// kubectl reads JSON values that follow each other, and anything else with `---` between.
pub fn join(texts: &[&Rope<'_>]) -> Result<String> {
    let budget = Budget::for_input(texts.iter().map(|it| it.len()).sum());
    let read = |text: &str| read(text, &budget.afresh());
    // Reading each text anew takes less than keeping the trees of all.
    let streams = || texts.iter().map(|text| read(text.joined().trim_start_matches(lines::BOM)));
    let is_json = streams().all(|stream| stream.is_ok_and(|it| it.is_json()));
    let (mut joined, mut ends_in_block_scalar) = (String::new(), false);
    for (position, stream) in streams().enumerate() {
        let (stream, is_last) = (stream?, position + 1 == texts.len());
        let text = if is_last { stream.text().content.clone() } else { stream.terminated()? };
        if is_json {
            joined += &text;
            continue;
        }
        if stream.documents().any(has_json_comments) {
            let fault = "JSON with comments cannot be printed in one stream with YAML";
            return Err(Diagnostic::error(fault)
                .help("edit the files with --in-place, or give the JSON in a run of its own"));
        }
        let has_json = stream.documents().any(|document| document.is_json);
        let text = if has_json { with_json_as_yaml(&read(&text)?) } else { text };
        let separator = separator(&text, &joined, ends_in_block_scalar);
        joined.extend([separator.replace('\n', lines::newline(&text)), text]);
        if let Some(last) = roots(&stream).last() {
            ends_in_block_scalar = last_scalar(last).style().is_block_scalar();
        }
    }
    let parts = cut_at_markers(&joined);
    let pieces = parts.chunks(DOCUMENTS_AT_ONCE).map(|it| it[0].start..it[it.len() - 1].end);
    if values(pieces.map(|piece| read(&joined[piece]))).eq(values(streams())) {
        Ok(joined)
    } else {
        Err(Diagnostic::bug("the inputs did not read back as one stream, so nothing was written"))
    }
}

fn read(text: &str, budget: &Budget) -> Result<Stream> {
    let text = Text::unnamed(text);
    Stream::parse(&text, budget)
        .map_err(|error| Diagnostic::error(error.describe(&text)).context("the output"))
}

/// The roots of all the streams, with nothing for one that could not be read.
fn values(streams: impl Iterator<Item = Result<Stream>>) -> impl Iterator<Item = Option<Node>> {
    streams.flat_map(|it| it.map_or(vec![None], |it| roots(&it).cloned().map(Some).collect()))
}

/// A reader of YAML would take them for parts of keys and values.
fn has_json_comments(document: StreamDocument<'_>) -> bool {
    document.is_json && json::has_comments(document.content, document.root.span().start())
}

fn roots(stream: &Stream) -> impl Iterator<Item = &Node> {
    stream.documents().map(|document| document.root).filter(|root| !root.is_null())
}

fn last_scalar(node: &Node) -> &Node {
    let written = node.children().filter(|child| !child.span().is_none());
    written.max_by_key(|child| child.span().start()).map_or(node, last_scalar)
}

fn separator(text: &str, before: &str, follows_block_scalar: bool) -> &'static str {
    let content = &text[lines::skip_trivia(text, 0)..];
    let has_marker =
        is_document_marker(text, text.len() - content.len()) && content.starts_with('-');
    match content.chars().next() {
        // kubectl takes a stream that starts with a brace for JSON.
        first if before.is_empty() && first != Some('{') => "",
        Some('%') if lines::skip_trivia(before, 0) == before.len() => "",
        Some('%') => "...\n",
        // A block scalar would take in the blank lines and indented comments that follow it.
        _ if follows_block_scalar && text.starts_with(char::is_whitespace) => "---\n",
        None => "",
        Some(_) if has_marker => "",
        Some(_) => "---\n",
    }
}

/// The text with `---` between its JSON values, and with only those escapes that YAML has too.
fn with_json_as_yaml(stream: &Stream) -> String {
    let text = &stream.text().content;
    let mut marked = cut_at_markers(text).into_iter().map(|part| part.start).peekable();
    let (mut result, newline) = (String::new(), lines::newline(text));
    for document in stream.documents() {
        let has_marker = marked.next_if_eq(&document.offset).is_some();
        if !document.is_json {
            result += document.content;
            continue;
        }
        if !has_marker {
            let line_break = if result.ends_with(lines::BREAKS) { "" } else { newline };
            result.extend([line_break, "---", newline]);
        }
        let (before, rest) = document.content.split_at(document.root.span().start());
        let (json, after) = rest.split_at(document.root.span().range().len());
        result.extend([before, &respelled(json), after]);
    }
    result
}

fn respelled(mut json: &str) -> String {
    let mut respelled = String::new();
    while let Some(c) = json.chars().next() {
        let is_pair = json.get(..4).is_some_and(|start| {
            ["\\ud8", "\\ud9", "\\uda", "\\udb"].iter().any(|high| start.eq_ignore_ascii_case(high))
        });
        let pair = json.get(..12).filter(|_| is_pair);
        let decoded = pair.and_then(|it| serde_json::from_str::<char>(&format!("\"{it}\"")).ok());
        let (spelling, len) = match (decoded, c) {
            (Some(decoded), _) => (decoded.to_string(), 12),
            (_, '\\') if json.starts_with("\\\\") => ("\\\\".to_owned(), 2),
            // YAML refuses these, or takes them for line breaks.
            (_, '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}') => {
                (format!("\\u{:04x}", u32::from(c)), c.len_utf8())
            }
            _ => (c.to_string(), c.len_utf8()),
        };
        respelled += &spelling;
        json = &json[len..];
    }
    respelled
}
