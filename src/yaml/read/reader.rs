//! Takes a text through the lexer, the parser and the builder.

use std::cmp::min_by_key;
use std::ops::Range;

use rayon::prelude::*;

use super::build::{self, BuiltItem};
use super::error::{Result, SyntaxError};
use super::extras::Parsed;
use super::flow_scalar;
use super::items::Item;
use super::lexer::Lexer;
use super::outline::Outline;
use super::structure::Structures;
use crate::text::{Lease, Limit, lines};
use crate::tree::Node;

/// Fewer items are read sooner than another thread wakes up.
const LEAST_ITEMS_FOR_A_THREAD: usize = 8;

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
        self.read(text, None)
    }

    /// The same for a text that should hold `expected`. The trees share the items that they have in
    /// common with it, so that a long list is not in memory twice. Their spans are then of no use.
    pub fn read_back(&mut self, text: &str, expected: &Node) -> Result<Vec<Parsed>> {
        self.read(text, Some(expected))
    }

    fn read(&mut self, text: &str, expected: Option<&Node>) -> Result<Vec<Parsed>> {
        let fits = self.lease.budget().check(Limit::OutputSize, text.len());
        fits.map_err(|limit| SyntaxError::past(limit, 0))?;

        let (mut documents, mut offset) = (Vec::with_capacity(1), 0);
        while offset < text.len() || documents.is_empty() {
            let parsed =
                self.document(&text[offset..], expected).map_err(|error| error.after(offset))?;
            offset += parsed.len;
            documents.push(parsed);
        }
        Ok(documents)
    }

    /// The tabs in a document that we accept and the hosts do not.
    pub fn stray_tabs(&mut self, text: &str) -> Vec<Range<usize>> {
        if !text.contains('\t') {
            return Vec::new();
        }
        let mut lexer = Lexer::new(text, &mut self.outline);
        while !lexer.is_done() {
            if lexer.next_batch().is_err() {
                return Vec::new();
            }
        }
        std::mem::take(&mut self.outline.stray_tabs)
    }

    fn document(&mut self, text: &str, expected: Option<&Node>) -> Result<Parsed> {
        let (structures, lease) = (self.structures, self.lease);
        let mut lexer = Lexer::new(text, &mut self.outline);
        let mut batch = lexer.next_batch()?;
        let reader =
            ItemReader { text, is_json: lexer.outline().is_json, expected, structures, lease };
        let (mut items, mut spent) = (Vec::new(), 0);
        loop {
            let nodes = lexer.outline().nodes;
            lease.spend_nodes(nodes - spent).map_err(|limit| SyntaxError::past(limit, 0))?;
            spent = nodes;
            if lexer.is_done() {
                reader.read(batch, &mut items);
                break;
            }
            // Only the lexer can tell where an item ends, so it runs one batch ahead.
            batch = rayon::join(|| lexer.next_batch(), || reader.read(batch, &mut items)).0?;
        }
        let (events, items) =
            match (structures.of_document(&self.outline), items.into_iter().collect()) {
                (Ok(events), Ok(items)) => (events, items),
                (Err(outer), Err(inner)) => return Err(min_by_key(inner, outer, |it| it.offset)),
                (Err(error), _) | (_, Err(error)) => return Err(error),
            };
        build::document(text, &self.outline, &events, items, &mut self.scratch, lease)
    }
}

/// Reads the items that were cut out of one document.
struct ItemReader<'a> {
    text: &'a str,
    is_json: bool,
    expected: Option<&'a Node>,
    structures: &'a Structures,
    lease: &'a Lease,
}

impl ItemReader<'_> {
    /// The outer error is one of grammar, which comes before any other in the document.
    fn read(&self, batch: Vec<Item>, items: &mut Vec<Result<Result<BuiltItem>>>) {
        if batch.is_empty() {
            return;
        }
        let read = |scratch: &mut build::Scratch, item: Item| {
            let events = self.structures.of_item(&item)?;
            let built = build::item(self.text, self.is_json, &item, &events, scratch, self.lease);
            Ok(built.map(|built| self.shared(&item, built)))
        };
        let batch = batch.into_par_iter().with_min_len(LEAST_ITEMS_FOR_A_THREAD);
        items.par_extend(batch.map_init(build::Scratch::default, read));
    }

    /// `built`, with the expected item in place of its own tree if the two are equal.
    fn shared(&self, item: &Item, mut built: BuiltItem) -> BuiltItem {
        let key = self.text[item.key.range()].trim_matches(['"', '\'']);
        let expected = self.expected.and_then(|root| root.get(key)?.as_list()?.get(item.index));
        if let Some(expected) = expected.filter(|it| **it == built.node) {
            built.node = expected.clone();
        }
        built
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
