//! Texts, and the documents in them.

use std::sync::Arc;

use super::read::{self, Parsed, Reader, Structures, SyntaxError};
use super::write::Proof;
use super::{Node, Rope};
use crate::diagnostic::{Result, Source};
use crate::limits::{Budget, Lease};
use crate::parallel;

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
        let mut parts = read::cut_at_markers(text);
        let mut documents = Vec::with_capacity(parts.len());
        let runs = parallel::runs(&mut parts, text.len(), |parts| {
            let (mut reader, mut documents) =
                (Reader::new(&structures, &lease), Vec::with_capacity(parts.len()));
            for part in parts {
                let (parsed, mut offset) = (reader.documents(&text[part.clone()]), part.start);
                for document in parsed.map_err(|error| error.after(offset))? {
                    offset += document.len;
                    documents.push((offset - document.len, document));
                }
            }
            Ok(documents)
        });
        runs.into_iter().try_for_each(|run| run.map(|run| documents.extend(run)))?;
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
        self.rewrite(edited.iter(), false)
    }

    /// The text with a final line break, so that more can follow. Its values stay the same, which
    /// for a final block scalar takes a change of spelling.
    pub fn terminated(&self) -> Result<Rope<'_>> {
        self.rewrite(self.documents().map(|document| document.root), true)
    }

    fn rewrite<'n>(
        &self,
        roots: impl Iterator<Item = &'n Node>,
        terminate: bool,
    ) -> Result<Rope<'_>> {
        let (text, documents) = (&self.source.text, self.documents.iter().zip(roots));
        Proof::each(&self.structures, documents, text.len(), |proof, ((start, parsed), root)| {
            let end = start + parsed.len;
            proof.document(&text[*start..end], parsed, root, terminate && end == text.len())
        })
    }
}
