//! Documents, and the proof that what was written is what was meant.

use std::borrow::Cow;
use std::sync::Arc;

use super::node::Respell;
use super::read::{self, Cause, Parsed, Reader, Structures, SyntaxError};
use super::{Node, Type, lines, write};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::{Budget, Lease, Limit};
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
    /// Where `text` starts in the stream. The spans of the tree count from there.
    pub offset: usize,
    pub text: &'a str,
    parsed: &'a Parsed,
}

impl Stream {
    pub fn parse(source: Arc<Source>, budget: &Budget) -> Result<Self, SyntaxError> {
        let (text, lease, structures) = (&source.text, budget.lease(), Structures::default());
        let runs = parallel::try_runs(&read::cut_at_markers(text), text.len(), |parts| {
            let (mut reader, mut documents) =
                (Reader::new(&structures, &lease), Vec::with_capacity(parts.len()));
            for part in parts {
                let parsed = reader.documents(&text[part.clone()]);
                let mut offset = part.start;
                for document in parsed
                    .map_err(|error| SyntaxError { offset: offset + error.offset, ..error })?
                {
                    offset += document.len;
                    documents.push((offset - document.len, document));
                }
            }
            Ok(documents)
        })?;
        Ok(Self {
            documents: runs.into_iter().flatten().collect(),
            source,
            structures,
            _lease: lease,
        })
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
        let pairs: Vec<_> = self.documents().zip(edited).collect();
        let runs = parallel::try_runs(&pairs, self.source.text.len(), |pairs| {
            let lease = Budget::default().lease();
            let (mut reader, mut text) = (Reader::new(&self.structures, &lease), String::new());
            text.reserve(
                pairs.iter().map(|(document, _)| document.text.len()).sum::<usize>() * 9 / 8,
            );
            for (document, root) in pairs {
                text.push_str(&document.write(root, false, &mut reader)?);
                Limit::OutputSize.check(text.len())?;
            }
            Ok::<_, Diagnostic>(text)
        })?;
        Limit::OutputSize.check(runs.iter().map(String::len).sum())?;
        Ok(runs.into_iter().reduce(|text, run| text + &run).unwrap_or_default())
    }

    /// The text with a final line break, so that more can follow. Its values stay the same, which
    /// for a final block scalar takes a change of spelling.
    pub fn terminated(&self) -> Result<String> {
        let Some(last) = self.documents().next_back() else { return Ok(String::new()) };
        let text = last.write(
            last.root(),
            true,
            &mut Reader::new(&self.structures, &Budget::default().lease()),
        )?;
        Ok([&self.source.text[..last.offset], &text].concat())
    }
}

impl<'a> Document<'a> {
    /// Null, if the document has only comments.
    pub fn root(&self) -> &'a Node {
        &self.parsed.root
    }

    fn write(
        &self,
        edited: &Node,
        terminate: bool,
        reader: &mut Reader<'_>,
    ) -> Result<Cow<'a, str>> {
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
            match reader.documents(&text).as_deref() {
                Ok([read]) if read.is_json >= self.parsed.is_json && read.root == intended => {
                    return Ok(text.into());
                }
                Ok([read]) => respell_differences(&mut intended, Some(&read.root), respell),
                failed => match failed.err().map(|error| &*error.cause) {
                    Some(&Cause::Past(limit)) => return Err(limit.into()),
                    _ => respell_differences(&mut intended, None, respell),
                },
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
