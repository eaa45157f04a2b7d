//! Writes edited documents, and reads each back to prove that it holds what was meant.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Splices;
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::{Budget, Limit};
use crate::parallel;
use crate::yaml::meta::Respell;
use crate::yaml::read::{Cause, Parsed, Reader, Structures};
use crate::yaml::{Node, Rope, Span, Style, Type, lines};

pub struct Proof<'a, 't> {
    structures: &'a Structures,
    reader: Reader<'a>,
    output: Rope<'t>,
    /// That of the output of all threads.
    size: &'a AtomicUsize,
}

/// The end of a text, from `start` on, that reads as a document of its own.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub text: &'a str,
    pub start: usize,
    pub root: &'a Node,
    /// The document that it is, or is an item of.
    pub document: &'a Parsed,
}

impl<'t> Proof<'_, 't> {
    /// Gathers what `write` adds to the output for each of `items`, which are `bytes` of text together.
    pub fn each<T: Copy + Send>(
        structures: &Structures,
        items: impl Iterator<Item = T>,
        bytes: usize,
        write: impl Fn(&mut Proof<'_, 't>, T) -> Result<()> + Sync,
    ) -> Result<Rope<'t>> {
        let size = AtomicUsize::new(0);
        let runs = parallel::runs(&mut items.collect::<Vec<_>>(), bytes, |items| {
            let lease = Budget::default().lease();
            let reader = Reader::new(structures, &lease);
            let mut proof = Proof { structures, reader, output: Rope::default(), size: &size };
            items.iter().try_for_each(|item| write(&mut proof, *item)).map(|()| proof.output)
        });
        let mut output = Rope::default();
        runs.into_iter().try_for_each(|run| run.map(|run| output.append(run)))?;
        Ok(output)
    }

    /// Adds `text`, which was read as `document`, changed to hold `edited` and perhaps to end with a
    /// line break.
    pub fn document(
        &mut self,
        text: &'t str,
        document: &Parsed,
        edited: &Node,
        terminate: bool,
    ) -> Result<()> {
        if !terminate && let Some(written) = self.by_items(text, document, edited) {
            self.count(written.len())?;
            self.output.append(written);
            return Ok(());
        }
        let written = self.piece(
            Piece { text, start: 0, root: &document.root, document },
            edited,
            terminate,
        )?;
        self.add(written.map_or(text.into(), Cow::from))
    }

    fn add(&mut self, part: Cow<'t, str>) -> Result<()> {
        self.count(part.len())?;
        self.output.push(part);
        Ok(())
    }

    fn count(&self, len: usize) -> Result<()> {
        Ok(Limit::OutputSize.check(self.size.fetch_add(len, Ordering::Relaxed) + len)?)
    }

    /// A list that was read item by item is written that way too, if nothing but its items changed.
    fn by_items(&self, text: &'t str, document: &Parsed, edited: &Node) -> Option<Rope<'t>> {
        let ranges = &document.rarities.as_ref().filter(|rare| !rare.has_aliases)?.items;
        let (start, end) = (ranges.first()?.start, ranges.last()?.end);
        let (old, new) = (document.root.as_map()?, edited.as_map()?);
        let is_envelope_kept = old.len() == new.len()
            && old.iter().all(|(key, value)| {
                key == "items" || new.get(key).is_some_and(|now| value.shares_contents(now))
            });
        let (old, new) = (old.get("items")?.as_list()?, new.get("items")?.as_list()?);
        if !is_envelope_kept || !old.iter().map(Node::span).eq(new.iter().map(Node::span)) {
            return None;
        }
        let starts = ranges.iter().skip(1).map(|next| next.start).chain([end]);
        let items = ranges.iter().zip(starts).zip(old.iter().zip(new));
        let written = Proof::each(
            self.structures,
            items,
            text.len(),
            |proof, ((range, next), (old, new))| {
                let written = proof.item(text, range, document, old, new)?;
                proof.add(written.map_or(text[range.clone()].into(), Cow::from))?;
                proof.add(text[range.end..next].into())
            },
        );
        let mut whole = Rope::default();
        whole.push(&text[..start]);
        whole.append(written.ok()?);
        whole.push(&text[end..]);
        Some(whole)
    }

    /// Nothing, if the item at `range` stays as it is.
    fn item(
        &mut self,
        text: &str,
        range: &Range<usize>,
        document: &Parsed,
        old: &Node,
        new: &Node,
    ) -> Result<Option<String>> {
        if old.shares_contents(new) {
            return Ok(None);
        }
        // With its dash, an item reads as a list of one.
        let as_document = |item: &Node| {
            let span = Span::new(lines::skip_spaces(text, range.start)..item.span().end());
            if document.is_json {
                item.clone()
            } else {
                Node::list([item.clone()]).written(span, Style::Block)
            }
        };
        let piece = Piece {
            text: &text[..range.end],
            start: range.start,
            root: &as_document(old),
            document,
        };
        self.piece(piece, &as_document(new), false)
    }

    /// Nothing, if the piece stays as it is.
    fn piece(
        &mut self,
        piece: Piece<'_>,
        edited: &Node,
        terminate: bool,
    ) -> Result<Option<String>> {
        let Piece { text, start, root, document } = piece;
        let is_open_ended =
            !text.is_empty() && !text.ends_with(lines::BREAKS) && (terminate || !document.is_json);
        if edited.shares_contents(root) && !(terminate && is_open_ended) {
            return Ok(None);
        }
        // Whole lines are simpler to edit.
        let whole_lines = if is_open_ended {
            [text, lines::newline(text)].concat().into()
        } else {
            Cow::from(text)
        };
        let mut intended = edited.clone();
        // A block scalar takes in what follows it, such as a line break or an indented comment. If
        // an edit brings the two together, the scalar is spelled again, at worst in quotes.
        for respell in [Respell::Afresh, Respell::Quoted, Respell::No] {
            let mut written = super::splice(Piece { text: &whole_lines, ..piece }, &intended)?;
            if is_open_ended && !terminate {
                written.truncate(lines::chomp(&written).len());
            }
            let written = self.without_new_stray_tabs(written, &text[start..])?;
            if written == text[start..] && intended == *root {
                return Ok(None);
            } else if self.reader.plainly_holds(&written, &intended, document.is_json) {
                return Ok(Some(written));
            }
            match self.reader.documents(&written).as_deref() {
                Ok([read]) if read.is_json >= document.is_json && read.root == intended => {
                    return Ok(Some(written));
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

    /// An edit can take away the plain scalar after which the hosts accepted a tab.
    fn without_new_stray_tabs(&mut self, written: String, original: &str) -> Result<String> {
        let tabs = self.reader.stray_tabs(&written);
        if tabs.is_empty() || !self.reader.stray_tabs(original).is_empty() {
            return Ok(written);
        }
        let mut splices = Splices::default();
        tabs.into_iter().for_each(|range| splices.remove(range));
        splices.apply(&written, 0)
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
