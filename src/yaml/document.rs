//! Texts, and the documents in them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::read::{self, Parsed, Reader, Structures, SyntaxError};
use super::write;
use super::{Node, Rope};
use crate::diagnostic::{Result, Source};
use crate::limits::{Budget, Lease, Limit};

/// The documents of one text, which together hold every byte of it. There is at least one.
#[derive(Debug)]
pub struct Stream {
    source: Arc<Source>,
    /// Each with the offset at which it starts.
    documents: Vec<(usize, Parsed)>,
    structures: Structures,
    _lease: Lease,
}

#[derive(Clone, Copy)]
pub struct Document<'a> {
    /// Where the document starts in the stream. The spans of its tree count from there.
    pub offset: usize,
    /// Null, if the document has only comments.
    pub root: &'a Node,
}

impl Stream {
    pub fn parse(source: Arc<Source>, budget: &Budget) -> Result<Self, SyntaxError> {
        let (text, lease, structures) = (&source.text, budget.lease(), Structures::default());
        let parts: Vec<_> = read::cut_at_markers(text)
            .into_par_iter()
            .map_init(
                || Reader::new(&structures, &lease),
                |reader, part| reader.documents(&text[part]),
            )
            .collect();
        let (mut documents, mut offset) = (Vec::with_capacity(parts.len()), 0);
        for part in parts {
            for document in part.map_err(|error| error.after(offset))? {
                offset += document.len;
                documents.push((offset - document.len, document));
            }
        }
        Ok(Self { documents, source, structures, _lease: lease })
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub fn documents(&self) -> impl ExactSizeIterator<Item = Document<'_>> + Clone {
        self.documents
            .iter()
            .map(|(offset, parsed)| Document { offset: *offset, root: &parsed.root })
    }

    pub fn is_json(&self) -> bool {
        self.documents.iter().all(|(_, parsed)| parsed.is_json)
    }

    /// The text with `edited`, one tree for each document, in place of what was read.
    pub fn write(&self, edited: &[Node]) -> Result<Rope<'_>> {
        self.rewrite(edited, false)
    }

    /// The text with a final line break, so that more can follow. Its values stay the same, which
    /// for a final block scalar takes a change of spelling.
    pub fn terminated(&self) -> Result<Rope<'_>> {
        self.rewrite(&Vec::from_iter(self.documents().map(|it| it.root.clone())), true)
    }

    fn rewrite(&self, roots: &[Node], terminate: bool) -> Result<Rope<'_>> {
        let (text, size) = (&self.source.text, AtomicUsize::new(0));
        let write = |((start, parsed), root): (&(usize, Parsed), &Node)| {
            let (end, lease) = (start + parsed.len, Budget::default().lease());
            let reader = &mut Reader::new(&self.structures, &lease);
            let terminate = terminate && end == text.len();
            let written = write::rewrite(&text[*start..end], parsed, root, terminate, reader)?;
            Limit::OutputSize
                .check(size.fetch_add(written.len(), Ordering::Relaxed) + written.len())?;
            Ok(written)
        };
        let parts: Vec<Result<_>> = self.documents.par_iter().zip(roots).map(write).collect();
        parts.into_iter().collect::<Result<_>>().map(Rope)
    }
}
