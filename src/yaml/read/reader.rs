//! Takes a text through the lexer, the parser and the builder.

use std::ops::Range;

use super::error::{Result, SyntaxError};
use super::extras::Parsed;
use super::outline::Outline;
use super::structure::Structures;
use super::{build, flow_scalar, lexer};
use crate::text::{Lease, Limit, lines};

/// Reads documents one after the other, with the same buffers.
pub struct Reader<'a> {
    structures: &'a Structures,
    lease: &'a Lease,
    outline: Outline,
    scratch: build::Scratch,
}

impl<'a> Reader<'a> {
    pub fn new(structures: &'a Structures, lease: &'a Lease) -> Self {
        Self { structures, lease, outline: Outline::default(), scratch: build::Scratch::default() }
    }

    /// The documents of a text that has no `---` line but its first. That is one document, unless
    /// they are JSON or end with `...`. A document of only comments is null.
    pub fn documents(&mut self, text: &str) -> Result<Vec<Parsed>> {
        let fits = self.lease.budget().check(Limit::OutputSize, text.len());
        fits.map_err(|limit| SyntaxError::past(limit, 0))?;

        let (mut documents, mut offset) = (Vec::with_capacity(1), 0);
        while offset < text.len() || documents.is_empty() {
            let parsed = self.document(&text[offset..]).map_err(|error| error.after(offset))?;
            offset += parsed.len;
            documents.push(parsed);
        }
        Ok(documents)
    }

    /// The tabs in a document that we accept and the hosts do not.
    pub fn stray_tabs(&mut self, text: &str) -> Vec<Range<usize>> {
        let has_some = text.contains('\t') && lexer::scan(text, &mut self.outline).is_ok();
        if has_some { std::mem::take(&mut self.outline.stray_tabs) } else { Vec::new() }
    }

    fn document(&mut self, text: &str) -> Result<Parsed> {
        lexer::scan(text, &mut self.outline)?;
        self.lease.spend_nodes(self.outline.nodes).map_err(|limit| SyntaxError::past(limit, 0))?;
        build::build(
            text,
            &self.outline,
            &self.structures.of(&self.outline)?,
            &mut self.scratch,
            self.lease,
        )
    }
}

/// Cuts `text` before each `---` line that has content before it. Nothing can span such a line.
pub fn cut_at_markers(text: &str) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    let content = lines::skip_trivia(text, text.len() - text.trim_start_matches(lines::BOM).len());
    for at in memchr::memmem::find_iter(text.as_bytes(), "\n---").map(|at| at + 1) {
        if at > content && flow_scalar::is_document_marker(text, at) {
            parts.push(std::mem::replace(&mut start, at)..at);
        }
    }
    parts.push(start..text.len());
    parts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Budget;

    fn read(text: &str) -> Result<Vec<Parsed>> {
        Reader::new(&Structures::default(), &Budget::default().lease()).documents(text)
    }

    #[test]
    fn a_span_covers_the_anchor_and_the_value_but_no_comment() {
        let text = "a: &x [1, 2] # c\nb: |\n  t\n\nc:\n  d: 'e'\n";
        let spans = read(text).unwrap()[0]
            .root
            .children()
            .map(|it| &text[it.span().range()])
            .collect::<Vec<_>>();
        assert_eq!(spans, ["&x [1, 2]", "|\n  t", "d: 'e'"]);
    }

    #[test]
    fn the_last_of_a_repeated_key_counts() {
        let root = read("a: 1\nb: 2\na: 3\n").unwrap().remove(0).root;
        assert_eq!((root.text_of("a"), root.children().count()), (Some("3"), 2));
    }

    #[test]
    fn an_error_is_where_its_cause_is() {
        for (text, offset) in [("a: 'x\n", 3), ("a:\n\tb: 1\n", 3), ("a: *x\n", 3), ("a: b: c", 4)]
        {
            assert_eq!(read(text).unwrap_err().offset, offset, "{text:?}");
        }
    }

    #[test]
    fn a_text_is_cut_only_at_markers_that_follow_content() {
        assert_eq!(cut_at_markers("# c\n---\na\n----\n--- b\n"), [0..15, 15..21]);
    }
}
