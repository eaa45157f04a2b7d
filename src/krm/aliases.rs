//! Works out the changes that aliases and merge keys are due when their anchor has changed.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::resource::Resource;
use crate::diagnostic::Result;
use crate::path::{Change, Op, Place, Step};
use crate::text::Span;
use crate::tree::{Node, Style};
use crate::yaml::{Borrower, Extras};

/// A document is known by the address of its [`Extras`]. The items of a list share one.
type DocumentId = usize;

#[derive(Default)]
pub struct Aliases {
    /// The anchors whose borrowers have yet to follow. Inner documents come first, and in each the
    /// anchor that ends first, since nothing that it borrows from can change after it.
    pending: BTreeMap<(Reverse<usize>, usize, DocumentId, Span), Anchor>,
    /// The changes that have been worked out, for the last resource first.
    due: Vec<(usize, Vec<Change>)>,
    /// The value that the borrowers of each edited anchor have last taken.
    taken: HashMap<(DocumentId, Span), Node>,
    borrowers: HashMap<DocumentId, HashMap<Span, Vec<Borrower>>>,
    /// The steps to the linked nodes of a resource. They are checked on use, and found again if stale.
    ways: HashMap<(usize, DocumentId), HashMap<Span, Vec<Step>>>,
}

struct Anchor {
    position: usize,
    /// The root of its document.
    root: Place,
    old: Node,
}

impl Aliases {
    /// Remembers the anchored nodes that `changes` are about to alter.
    pub fn watch(&mut self, position: usize, resource: &Resource<'_>, changes: &[Change]) {
        for Change { place, op, .. } in changes {
            for (depth, root) in place.documents(&resource.root) {
                let (way, rest) = place.steps.split_at(depth);
                let Some(extras) = extras(resource, way) else { continue };
                let mut note = |node: &Node| {
                    let key = (Reverse(depth), node.span().end(), id(extras), node.span());
                    let anchor = || Anchor { position, root: Place::at(way), old: node.clone() };
                    if node.style() != Style::Alias && extras.is_aliased(node.span()) {
                        self.pending.entry(key).or_insert_with(anchor);
                    }
                };
                let on_the_way = |node, step| {
                    note(node);
                    written_child(node, step)
                };
                let Some(field) = rest.iter().try_fold(root, on_the_way) else { continue };
                match op {
                    Op::Set(_) if extras.has_aliased_within(field.span()) => {
                        visit_written(field, &mut Vec::new(), &mut |_, node| note(node));
                    }
                    _ => note(field),
                }
            }
        }
    }

    /// The node that was written at `span` in the document at `root`, if it is still there.
    fn find(
        &mut self,
        (position, resource): (usize, &Resource<'_>),
        root: &Place,
        span: Span,
    ) -> Option<Place> {
        let (extras, top) = (extras(resource, &root.steps)?, root.get(&resource.root)?);
        let index = || {
            let mut ways = HashMap::default();
            visit_written(top, &mut Vec::new(), &mut |steps, node| {
                ways.extend(extras.is_linked(node).then(|| (node.span(), steps.to_vec())));
            });
            ways
        };
        let ways = self.ways.entry((position, id(extras))).or_insert_with(index);
        let found = ways.get(&span)?.iter().try_fold(top, written_child);
        if found.is_none_or(|node| node.span() != span) {
            *ways = index();
        }
        Some(Place::at(&[&root.steps[..], ways.get(&span)?].concat()))
    }

    /// The next resource whose aliases have to catch up, with the changes that they need.
    pub fn next_due(&mut self, resources: &[Resource<'_>]) -> Result<Option<(usize, Vec<Change>)>> {
        while self.due.is_empty()
            && let Some(((.., span), anchor)) = self.pending.pop_first()
        {
            let due = self.borrowed_changes(resources, span, &anchor)?;
            self.due = due.into_iter().rev().filter(|(_, changes)| !changes.is_empty()).collect();
        }
        Ok(self.due.pop())
    }

    /// What the borrowers of the anchor at `span` need, by their resource.
    fn borrowed_changes(
        &mut self,
        resources: &[Resource<'_>],
        span: Span,
        anchor: &Anchor,
    ) -> Result<BTreeMap<usize, Vec<Change>>> {
        let (home, mut all) = (&resources[anchor.position], BTreeMap::new());
        let found = self.find((anchor.position, home), &anchor.root, span);
        let new = found.as_ref().and_then(|place| place.get(&home.root));
        let Some((extras, new)) = extras(home, &anchor.root.steps).zip(new) else { return Ok(all) };
        let (old, new, document) = (anchor.old.closed()?, new.closed()?, id(extras));
        let borrowers = self.borrowers.entry(document).or_insert_with(|| extras.borrowers());
        for borrower in borrowers.get(&span).filter(|_| old != new).cloned().unwrap_or_default() {
            let found = self.find_borrower(resources, anchor, document, borrower.span());
            let Some((position, place)) = found else { continue };
            let Some(node) = place.get(&resources[position].root) else { continue };
            let changes = all.entry(position).or_default();
            // What a rule has written to a borrower itself stays.
            let Borrower::Heir(heir) = borrower else {
                if node.closed()? == old {
                    Change::between(place.clone(), Some(&old), Some(&new), changes);
                }
                continue;
            };
            let [was, now] = [&old, &new].map(|value| {
                let taken =
                    |it| if it == span { Some(value) } else { self.taken.get(&(document, it)) };
                extras.inherited(heir, taken)
            });
            for key in now.keys().chain(was.keys().filter(|key| now.get(key).is_none())) {
                let entry = node.as_map().and_then(|map| map.entry(key));
                if entry.is_none_or(|it| it.span.is_none()) && node.get(key) == was.get(key) {
                    Change::between(place.child(key), was.get(key), now.get(key), changes);
                }
            }
        }
        self.taken.insert((document, span), new);
        Ok(all)
    }

    /// A borrower may be in a later item of the anchor's list.
    fn find_borrower(
        &mut self,
        resources: &[Resource<'_>],
        anchor: &Anchor,
        document: DocumentId,
        span: Span,
    ) -> Option<(usize, Place)> {
        let is_before = |it: &Resource<'_>| {
            it.input.extras.map(id) == Some(document) && it.original.span().end() <= span.start()
        };
        let position = anchor.position + resources[anchor.position..].partition_point(is_before);
        let resource = resources.get(position)?;
        extras(resource, &anchor.root.steps).filter(|it| id(it) == document)?;
        Some((position, self.find((position, resource), &anchor.root, span)?))
    }
}

fn id(extras: &Extras) -> DocumentId {
    std::ptr::from_ref(extras).addr()
}

/// The syntax of the document whose root `way` leads to, if that has aliases.
fn extras<'e>(resource: &Resource<'e>, way: &'e [Step]) -> Option<&'e Extras> {
    let extras = match way.last() {
        Some(Step::Document { index, embedded }) => embedded.extras(*index),
        _ => resource.input.extras,
    };
    extras.filter(|extras| extras.has_aliases())
}

/// What an alias or a merge key brings has the spans of its anchor, and must not be taken for that.
fn written_child<'n>(node: &'n Node, step: &Step) -> Option<&'n Node> {
    match step {
        _ if node.style() == Style::Alias => None,
        Step::Key(key) => {
            node.as_map()?.entry(key).filter(|it| !it.span.is_none()).map(|it| &it.value)
        }
        Step::Index(index) => node.as_list()?.get(*index),
        _ => None,
    }
}

fn visit_written(node: &Node, steps: &mut Vec<Step>, visit: &mut impl FnMut(&[Step], &Node)) {
    visit(steps, node);
    for (step, _) in Step::to_children(node) {
        let Some(child) = written_child(node, &step) else { continue };
        steps.push(step);
        visit_written(child, steps, visit);
        steps.pop();
    }
}
