//! The changes to lines that have been decided on, and who asked for each.

use std::collections::BTreeMap;

use ecow::EcoString;
use foldhash::{HashMap, HashSet};

use super::lessons::Lessons;
use crate::build::setter::{Document, Line, Setter};
use crate::diagnostic::Result;
use crate::path::{Change, Op, Place, Step, make_all};
use crate::text::Span;
use crate::tree::Node;
use crate::tree::Successors;

/// Stands for the stage of a change that no stage has asked for.
pub const NO_STAGE: usize = usize::MAX;

/// Changes to the document at `position`, the first of which is for the stage of this number.
pub struct Carried {
    pub position: usize,
    pub changes: Vec<Change>,
    pub stage: usize,
}

/// A stage has had a line changed for its node with this stamp.
#[derive(Clone, Copy)]
pub struct Claim {
    pub stage: usize,
    pub stamp: Span,
}

/// Where a new field goes: into the nearest line around it that was there before.
#[derive(PartialEq, Eq, Hash)]
pub struct Slot {
    pub line: Line,
    /// An element of a list has none.
    key: Option<EcoString>,
}

impl Slot {
    /// It is the same before and after the field at `place` is added.
    pub fn at(document: &Document, place: &Place) -> Self {
        let way = place.nodes(&document.root).zip(&place.steps);
        let step = way.filter(|(node, _)| !node.span().is_none()).map(|(_, step)| step).last();
        let line = Line::at(document, &Place::at(place.parent()));
        Self { line, key: step.and_then(Step::key).map(Into::into) }
    }
}

pub struct Ledger {
    /// The documents of the run, with the rounds so far.
    pub roots: Vec<Node>,
    carried: Vec<Carried>,
    pub claims: HashMap<Line, Vec<Claim>>,
    /// The stages that asked for each new field.
    pub additions: HashMap<Slot, Vec<usize>>,
    /// What the nodes with these stamps are to become.
    pub values: HashMap<Span, (usize, Node)>,
    pub lessons: Lessons,
    pending: BTreeMap<usize, Carried>,
    taken: HashSet<(usize, Vec<Step>, bool)>,
}

impl Ledger {
    pub fn new(roots: Vec<Node>, lessons: Lessons) -> Self {
        Self {
            roots,
            carried: Vec::new(),
            claims: HashMap::default(),
            additions: HashMap::default(),
            values: HashMap::default(),
            lessons,
            pending: BTreeMap::new(),
            taken: HashSet::default(),
        }
    }

    /// The position of a setter's document, if its line may be changed.
    pub fn writable(&self, setter: &Setter) -> Option<usize> {
        setter.document().position.filter(|_| {
            let shared = &self.lessons.shared;
            shared.is_empty() || !setter.enclosing_lines().any(|it| shared.contains(&it))
        })
    }

    /// Where a setter's line is now, and what it holds. The rules may have moved, changed or removed it.
    pub fn current(&self, setter: &Setter) -> Option<(Place, Node)> {
        let (document, mut place) = (setter.document(), setter.place());
        let (mut was, mut now) = (
            document.root.clone(),
            document.position.map_or(&document.root, |it| &self.roots[it]).clone(),
        );
        for step in &mut place.steps {
            let old = step.follow(&was)?.clone();
            match step {
                Step::Key(key) => *key = successor(&was, &now, key)?,
                Step::Index(index) => {
                    let items = now.as_list()?;
                    let mut candidates = [*index].into_iter().chain(0..items.len());
                    *index = candidates
                        .find(|&at| items.get(at).is_some_and(|it| it.span() == old.span()))?;
                }
                // A string that the rules have rewritten has other lines now.
                _ if now.as_open().is_none() && now != was => return None,
                _ => {}
            }
            (now, was) = (step.follow(&now)?.clone(), old);
        }
        Some((place, now))
            .filter(|(place, now)| !place.steps.is_empty() || !now.is_null() || was.is_null())
    }

    /// Whether a setter's line is no longer what it was.
    pub fn has_changed(&self, setter: &Setter) -> bool {
        let setter = setter.key_line();
        let old = setter.place();
        self.current(setter).is_none_or(|(place, now)| {
            place.last_key() != old.last_key() || Some(&now) != old.get(&setter.document().root)
        })
    }

    /// Adds a change, unless the field has one of its kind already.
    pub fn push(&mut self, position: usize, stage: usize, change: Change) {
        let key = (position, change.place.steps.clone(), matches!(change.op, Op::Rename(_)));
        if matches!(change.op, Op::Insert(..)) || self.taken.insert(key) {
            let carried = self.pending.entry(position).or_insert(Carried {
                position,
                changes: Vec::new(),
                stage,
            });
            carried.changes.push(change);
        }
    }

    /// Adds an element to the end of the list at `place`, which is made if it is not there.
    pub fn append(&mut self, position: usize, stage: usize, place: &Place, element: Node) {
        let len = place.get(&self.roots[position]).and_then(Node::as_list).map_or(0, <[_]>::len);
        let mut ends = (len..).map(|index| place.then(Step::Index(index)));
        let free = ends.find(|it| !self.taken.contains(&(position, it.steps.clone(), false)));
        free.into_iter()
            .for_each(|it| self.push(position, stage, Change::new(it, Op::Set(element.clone()))));
    }

    /// Each is worked out from its document as those before leave it.
    pub fn take_changes(&mut self) -> Vec<Carried> {
        std::mem::take(&mut self.carried)
    }

    pub fn claim(&mut self, line: Line, stage: usize, node: &Node) {
        self.claims.entry(line).or_default().push(Claim { stage, stamp: node.span() });
    }

    /// Makes the changes that were added since the last round, and says whether there were any.
    pub fn finish_round(&mut self) -> Result<bool> {
        self.taken.clear();
        let mut round = Vec::from_iter(std::mem::take(&mut self.pending).into_values());
        for Carried { position, changes, .. } in &mut round {
            // A new key goes after those that came before it, so only what moves fields is put in order.
            let index = |it: &Change| if let Op::Insert(index, _) = it.op { index } else { 0 };
            let moves = |it: &Change| {
                (!matches!(it.op, Op::Set(_))).then(|| (it.place.steps.clone(), index(it)))
            };
            changes.sort_by_cached_key(moves);
            match changes.iter().any(Change::removes_root) {
                true => self.roots[*position] = Node::null(),
                false => make_all(&mut self.roots[*position], changes)?,
            }
        }
        let has_changes = !round.is_empty();
        self.carried.extend(round);
        Ok(has_changes)
    }
}

/// The key that the entry under `key` of the map `was` has in `now`.
fn successor(was: &Node, now: &Node, key: &EcoString) -> Option<EcoString> {
    let (old, now) = (was.as_map()?.entry(key)?, now.as_map()?);
    let renamed = || Successors::new(now).of(old).filter(|_| !old.span.is_none());
    now.entry(key).or_else(renamed).map(|it| it.key.clone())
}
