//! What goes to stdout and stderr.

use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::Context;

use crate::diagnostic::{Diagnostic, Result, Severity, Source};
use crate::krm::parse_stream;
use crate::limits::Budget;
use crate::yaml::lines;

pub fn print(bytes: &[u8]) -> anyhow::Result<()> {
    print_all([bytes])
}

/// A reader that has had enough, such as `head`, is no failure.
pub fn print_all(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> anyhow::Result<()> {
    const PIPE_SIZE: usize = 64 << 10;
    let mut stdout = BufWriter::with_capacity(PIPE_SIZE, io::stdout().lock());
    let written = parts.into_iter().try_for_each(|part| stdout.write_all(part.as_ref()));
    match written.and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

pub fn report(diagnostics: &[Diagnostic]) {
    const MOST_ERRORS: usize = 200;
    let (errors, others) =
        diagnostics.split_at(diagnostics.partition_point(|it| it.severity() == Severity::Error));
    let more = errors
        .len()
        .checked_sub(MOST_ERRORS)
        .filter(|&more| more > 0)
        .map(|more| Diagnostic::error(format!("{more} more errors are not shown")));
    let mut stderr = BufWriter::new(io::stderr().lock());
    // If stderr is gone there is nowhere to say so.
    errors
        .iter()
        .take(MOST_ERRORS)
        .chain(&more)
        .chain(others)
        .try_for_each(|diagnostic| writeln!(stderr, "{diagnostic}"))
        .ok();
}

/// Several files as one stream that kubectl reads: JSON values follow each other, and all else
/// has `---` between.
pub fn concatenate(texts: &[String], is_json: bool) -> Result<String> {
    let mut stream = String::new();
    for (position, text) in texts.iter().enumerate() {
        let text = text.trim_start_matches(lines::BOM);
        let content = &text[lines::skip_trivia(text, 0)..];
        let separator = match content {
            _ if is_json
                || content.is_empty()
                || content.starts_with("---\n")
                || content.starts_with("---\r") =>
            {
                ""
            }
            // kubectl takes a stream that starts with a brace for JSON.
            _ if position == 0 && !content.starts_with('{') => "",
            _ if content.starts_with('%') => "...\n",
            _ => "---\n",
        };
        stream.push_str(&separator.replace('\n', lines::newline(text)));
        if text.is_empty() || text.ends_with(lines::BREAKS) || position + 1 == texts.len() {
            stream.push_str(text);
        } else {
            let source = Source::new(None, text.to_owned());
            stream.extend(
                parse_stream(source, "the output", &Budget::default())?.terminated()?.parts(),
            );
        }
    }
    Ok(stream)
}
