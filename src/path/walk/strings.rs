//! Goes on in the documents that a string holds.

use std::sync::Arc;

use super::walker::{Walk, Walker};
use crate::diagnostic::Result;
use crate::embedded::Embedded;
use crate::path::context::{Entrance, Inside, Mode};
use crate::path::place::{self};
use crate::path::syntax::{Search, Segment, SegmentKind};
use crate::path::terms::Step;
use crate::path::terms::View;
use crate::tree::Node;

impl Walker<'_> {
    /// Goes on inside a string, and returns whether it is more than text.
    pub fn enter(&mut self, string: Option<&Node>, at: usize) -> Result<bool> {
        let outer_view = self.here.view().map(|(view, _)| view.has_inner_views());
        if self.here.steps.last().is_none_or(Step::is_document) || outer_view == Some(false) {
            return Ok(false);
        }
        let rest = &self.path.segments[at..];
        let entrance = Entrance {
            is_by_wildcard: self.follows_wildcard(at),
            is_optional: matches!(
                rest,
                [Segment { kind: SegmentKind::Search(Search::Descendants), .. }]
            ),
            is_test: self.probe.is_some(),
            next_key: rest.first().and_then(Segment::first_key),
        };
        let embedded = match self.context.open(&self.here.steps, string, entrance)? {
            Some(Inside::Documents(embedded)) if outer_view.is_none() => embedded,
            Some(Inside::View(view)) => return self.view(&view, at).map(|()| true),
            _ => return Ok(false),
        };
        let documents = place::documents(string, &embedded);
        let chosen = match self.pinned(at).filter(|step| step.is_document()) {
            Some(step) => step.index().into_iter().filter(|&it| it < documents.len()).collect(),
            None if documents.len() > 1 && matches!(self.mode, Mode::Write { .. }) => {
                self.documents_to_write(&embedded, documents, at)?
            }
            None => Vec::from_iter(0..documents.len()),
        };
        for index in chosen {
            self.inner_document(&embedded, index, &documents[index], at)?;
        }
        Ok(true)
    }

    /// Goes on in the parts of a view, or ends at its whole.
    pub fn view(&mut self, view: &Arc<dyn View>, at: usize) -> Result<()> {
        let is_whole = self.path.segments[at..].iter().all(Segment::is_if)
            && !matches!(self.mode, Mode::Write { enters: true, .. });
        let node = if is_whole { view.whole() } else { view.parts() };
        self.descend(Step::View { view: Arc::clone(view), is_whole }, Some(node), at)
    }

    /// The documents that have the path, or else the first that is not empty. A search takes all.
    fn documents_to_write(
        &mut self,
        embedded: &Arc<Embedded>,
        documents: &[Node],
        at: usize,
    ) -> Result<Vec<usize>> {
        if self.path.segments[at..].iter().any(Segment::is_search) {
            return Ok((0..documents.len()).collect());
        }
        let trial = Walk { is_search: self.walk.is_search, ..Walk::default() };
        let (creates, walk) =
            (std::mem::take(&mut self.creates), std::mem::replace(&mut self.walk, trial));
        let mut chosen = Vec::new();
        for (index, root) in documents.iter().enumerate().filter(|(_, root)| !root.is_null()) {
            self.inner_document(embedded, index, root, at)?;
            chosen.extend(self.walk.places.drain(..).next().map(|_| index));
        }
        (self.creates, self.walk) = (creates, walk);
        if chosen.is_empty() {
            chosen.push(documents.iter().position(|root| !root.is_null()).unwrap_or(0));
        }
        Ok(chosen)
    }

    fn inner_document(
        &mut self,
        embedded: &Arc<Embedded>,
        index: usize,
        root: &Node,
        at: usize,
    ) -> Result<()> {
        let step = Step::Document { index, embedded: Arc::clone(embedded) };
        self.below(step, |walker| walker.document(root, embedded.format.is_flat(), at))
    }

    /// In a flat document, the rest of the path is one key.
    pub fn document(&mut self, root: &Node, is_flat: bool, at: usize) -> Result<()> {
        let rest = &self.path.segments[at..];
        let rest = &rest[..rest.len() - rest.iter().rev().take_while(|it| it.is_if()).count()];
        let keys = || rest.iter().map(Segment::key).collect::<Option<Vec<_>>>();
        match (is_flat && rest.len() > 1).then(keys).flatten() {
            Some(keys) => self.key(root, Step::Key(keys.join(".").into()), at, at + rest.len()),
            None => self.visit(Some(root), at),
        }
    }
}
