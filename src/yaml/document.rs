//! Documents, and the proof that what was written is what was meant.

use std::borrow::Cow;
use std::sync::Arc;

use super::node::Respell;
use super::read::{Parsed, Reader, SyntaxError};
use super::{Node, Type, lines, write};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::{Budget, Lease, Limit};

/// The documents of one text, which together hold every byte of it. There is at least one.
#[derive(Debug)]
pub struct Stream {
    source: Arc<Source>,
    /// Each with the offset at which it starts.
    documents: Vec<(usize, Parsed)>,
    _lease: Lease,
}

#[derive(Clone, Copy)]
pub struct Document<'a> {
    /// Where `text` starts in the stream. The spans of the tree count from there.
    pub offset: usize,
    pub text: &'a str,
    parsed: &'a Parsed,
}

impl Stream {
    pub fn parse(source: Arc<Source>, budget: &Budget) -> Result<Self, SyntaxError> {
        let (lease, mut reader) = (budget.lease(), Reader::default());
        let (mut documents, mut offset) = (Vec::new(), 0);
        while offset < source.text.len() || documents.is_empty() {
            let parsed = reader.document(&source.text[offset..], &lease);
            let parsed =
                parsed.map_err(|error| SyntaxError { offset: offset + error.offset, ..error })?;
            let len = parsed.len;
            documents.push((offset, parsed));
            offset += len;
        }
        Ok(Self { source, documents, _lease: lease })
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub fn documents(
        &self,
    ) -> impl ExactSizeIterator<Item = Document<'_>> + DoubleEndedIterator + Clone {
        self.documents.iter().map(|(offset, parsed)| Document {
            offset: *offset,
            text: &self.source.text[*offset..offset + parsed.len],
            parsed,
        })
    }

    pub fn is_json(&self) -> bool {
        self.documents().all(|document| document.parsed.is_json)
    }

    /// The text with `edited`, one tree for each document, in place of what was read.
    pub fn write(&self, edited: &[Node]) -> Result<String> {
        let mut reader = Reader::default();
        let mut text = String::with_capacity(self.source.text.len());
        for (document, root) in self.documents().zip(edited) {
            text.push_str(&document.write(root, false, &mut reader)?);
            Limit::OutputSize.check(text.len())?;
        }
        Ok(text)
    }

    /// The text with a final line break, so that more can follow. Its values stay the same, which
    /// for a final block scalar takes a change of spelling.
    pub fn terminated(&self) -> Result<String> {
        let Some(last) = self.documents().next_back() else { return Ok(String::new()) };
        let text = last.write(last.root(), true, &mut Reader::default())?;
        Ok([&self.source.text[..last.offset], &text].concat())
    }
}

impl<'a> Document<'a> {
    /// Null, if the document has only comments.
    pub fn root(&self) -> &'a Node {
        &self.parsed.root
    }

    fn write(&self, edited: &Node, terminate: bool, reader: &mut Reader) -> Result<Cow<'a, str>> {
        let is_open_ended = !self.text.is_empty() && !self.text.ends_with(lines::BREAKS);
        if edited.shares_contents(self.root()) && !(terminate && is_open_ended) {
            return Ok(self.text.into());
        }
        // Whole lines are simpler to edit.
        let whole_lines = if is_open_ended {
            [self.text, lines::newline(self.text)].concat().into()
        } else {
            Cow::from(self.text)
        };
        let mut intended = edited.clone();
        // A block scalar takes in what follows it, such as a line break or an indented comment. If
        // an edit brings the two together, the scalar is spelled again, at worst in quotes.
        for respell in [Respell::Afresh, Respell::Quoted, Respell::No] {
            let mut text = write::splice(&whole_lines, self.parsed, &intended)?;
            if is_open_ended && !terminate {
                text.truncate(lines::chomp(&text).len());
            }
            if text == self.text && intended == *self.root() {
                return Ok(self.text.into());
            }
            let read = reader.document(&text, &Budget::default().lease());
            match &read {
                Ok(read)
                    if read.len == text.len()
                        && read.is_json >= self.parsed.is_json
                        && read.root == intended =>
                {
                    return Ok(text.into());
                }
                Err(SyntaxError { limit: Some(limit), .. }) => return Err((*limit).into()),
                _ => respell_differences(
                    &mut intended,
                    read.as_ref().ok().map(|read| &read.root),
                    respell,
                ),
            }
        }
        Err(Diagnostic::error(
            "an edited document did not read back as intended, so nothing was written",
        )
        .help("this is a bug in krm-replace; please report it with the input"))
    }
}

fn respell_differences(intended: &mut Node, read: Option<&Node>, respell: Respell) {
    if read == Some(intended) {
        return;
    }
    if intended.kind() == Some(Type::String) {
        if read.is_some()
            || intended.style().is_block_scalar()
            || intended.text().is_some_and(|text| text.contains('\n'))
        {
            intended.meta_mut().respell = respell;
        }
        return;
    }
    let counterparts: Vec<_> = match intended.as_map() {
        Some(map) => map.keys().map(|key| read?.get(key)).collect(),
        None => read.into_iter().flat_map(Node::children).map(Some).collect(),
    };
    for (child, read) in
        intended.children_mut().zip(counterparts.into_iter().chain(std::iter::repeat(None)))
    {
        respell_differences(child, read, respell);
    }
}
