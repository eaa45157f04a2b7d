//! A text, and the documents in it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::read::{self, Cause, Extras, Parsed, Reader, Structures, SyntaxError, json};
use super::write::{self, WriteOptions};
use crate::diagnostic::Result;
use crate::text::Span;
use crate::text::{Budget, Lease, Limit, Rope, Text};
use crate::tree::Entry;
use crate::tree::Node;

/// The documents of one text, which together hold every byte of it. There is at least one.
#[derive(Debug)]
pub struct Stream {
    text: Arc<Text>,
    /// Each comes with the offset at which it starts.
    documents: Vec<(usize, Parsed)>,
    structures: Arc<Structures>,
    lease: Lease,
}

#[derive(Clone, Copy)]
pub struct StreamDocument<'a> {
    /// Where the document starts in the stream. The spans of its tree count from there.
    pub offset: usize,
    pub content: &'a str,
    /// It is null if the document has only comments.
    pub root: &'a Node,
    pub is_json: bool,
    pub extras: Option<&'a Extras>,
}

impl Stream {
    /// A file whose name says that it is JSON is read by [`Self::parse_json`].
    pub fn parse(text: &Arc<Text>, budget: &Budget) -> Result<Self, SyntaxError> {
        let ending = text.path.as_deref().and_then(|path| path.rsplit_once('.'));
        match ending.map(|(_, ending)| ending.to_ascii_lowercase()).as_deref() {
            Some("json" | "jsonc" | "json5") => Self::parse_json(text, budget),
            _ => Self::parse_any(text, budget),
        }
    }

    /// Refuses what starts like JSON and is not. YAML would misread `{a:1}` of JSON5, and write into
    /// it what JSON5 cannot read.
    pub fn parse_json(text: &Arc<Text>, budget: &Budget) -> Result<Self, SyntaxError> {
        let stream = Self::parse_any(text, budget).map_err(|error| match *error.cause {
            Cause::Invalid(_) => json::fault(&text.content).unwrap_or(error),
            Cause::Past(_) => error,
        })?;
        let others = stream.documents().filter(|document| !document.is_json);
        let fault = others.filter_map(|it| Some(json::fault(it.content)?.after(it.offset))).next();
        fault.map_or(Ok(stream), Err)
    }

    fn parse_any(text: &Arc<Text>, budget: &Budget) -> Result<Self, SyntaxError> {
        let (lease, structures) = (budget.lease(), Structures::shared());
        let parts: Vec<_> = read::cut_at_markers(&text.content)
            .into_par_iter()
            .map_init(
                || Reader::new(&structures, &lease),
                |reader, part| reader.documents(&text.content[part]),
            )
            .collect();
        let (mut documents, mut offset) = (Vec::with_capacity(parts.len()), 0);
        for part in parts {
            for document in part.map_err(|error| error.after(offset))? {
                offset += document.len;
                documents.push((offset - document.len, document));
            }
        }
        Ok(Self { documents, text: Arc::clone(text), structures, lease })
    }

    pub fn text(&self) -> &Arc<Text> {
        &self.text
    }

    pub fn documents(&self) -> impl ExactSizeIterator<Item = StreamDocument<'_>> + Clone {
        self.documents.iter().map(|(offset, parsed)| StreamDocument {
            offset: *offset,
            content: &self.text.content[*offset..offset + parsed.len],
            root: &parsed.root,
            is_json: parsed.is_json,
            extras: parsed.extras.as_deref(),
        })
    }

    pub fn roots(&self) -> Vec<Node> {
        self.documents().map(|document| document.root.clone()).collect()
    }

    pub fn is_json(&self) -> bool {
        self.documents().all(|document| document.is_json)
    }

    /// The text with `edited`, one tree for each document, in place of what was read.
    pub fn write(&self, edited: &[Node]) -> Result<Rope<'_>> {
        self.rewrite(edited, WriteOptions::default())
    }

    /// The text with a final line break, so that more can follow. Its values stay the same, which
    /// for a final block scalar takes a change of spelling.
    pub(super) fn terminated(&self) -> Result<String> {
        let options = WriteOptions { terminates: true };
        Ok(self.rewrite(&self.roots(), options)?.joined())
    }

    fn rewrite(&self, roots: &[Node], options: WriteOptions) -> Result<Rope<'_>> {
        let (text, size) = (&self.text.content, AtomicUsize::new(0));
        let write = |((start, parsed), root): (&(usize, Parsed), &Node)| {
            let (end, lease) = (start + parsed.len, self.lease.budget().afresh().lease());
            let terminates = options.terminates && end == text.len();
            let written = write::rewrite(
                &text[*start..end],
                parsed,
                root,
                WriteOptions { terminates },
                &mut Reader::new(&self.structures, &lease),
            )?;
            let so_far = size.fetch_add(written.len(), Ordering::Relaxed);
            self.lease.budget().check(Limit::OutputSize, so_far + written.len())?;
            Ok(written)
        };
        // Gathering every result first makes the error that of the earliest document.
        let parts: Vec<Result<_>> = self.documents.par_iter().zip(roots).map(write).collect();
        parts.into_iter().collect::<Result<_>>().map(Rope)
    }
}

/// The entries of `map` itself that a repeated key overrides.
pub fn earlier_entries<'a>(
    document: StreamDocument<'a>,
    map: &Node,
) -> impl Iterator<Item = &'a Entry> + use<'a> {
    // The maps below it start later.
    let start = Span::new(map.span().start()..map.span().start() + 1);
    document.extras.into_iter().flat_map(move |extras| extras.overridden_within(start))
}
