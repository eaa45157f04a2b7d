//! One change to a tree, as a value.

use ecow::EcoVec;

use super::syntax::spell_key;
use super::terms::{Change, Op};
use super::terms::{Place, Step};
use crate::diagnostic::{Diagnostic, Result};
use crate::tree::{Map, Node};

impl Change {
    pub fn new(place: Place, op: Op) -> Self {
        Self { place, op, keeps_text: false }
    }

    /// What it brings into the tree.
    pub fn removes_root(&self) -> bool {
        matches!(self.op, Op::Remove) && self.place.steps.is_empty()
    }

    pub fn node(&self) -> Option<&Node> {
        if let Op::Set(node) | Op::Insert(_, node) = &self.op { Some(node) } else { None }
    }

    /// Adds the changes that turn `old` into `new` at `place`, key by key.
    pub fn between(place: Place, old: Option<&Node>, new: Option<&Node>, all: &mut Vec<Self>) {
        match (old.and_then(Node::as_map), new.and_then(Node::as_map)) {
            _ if old == new => {}
            (Some(was), Some(now)) => {
                let keys = now.keys().chain(was.keys().filter(|key| now.get(key).is_none()));
                for key in keys.filter(|key| was.get(key) != now.get(key)) {
                    Self::between(place.child(key), was.get(key), now.get(key), all);
                }
            }
            _ => all.push(Self::new(place, new.map_or(Op::Remove, |it| Op::Set(it.detached())))),
        }
    }
}

/// Makes `changes`, which were all worked out from `root` as it is now and are in its order. Those
/// that move other fields come last and go backwards, so that each place is still right in its turn.
pub fn make_all(root: &mut Node, changes: &[Change]) -> Result<()> {
    let lost = || Diagnostic::bug("the field cannot be reached");
    for change in changes {
        if let Op::Set(node) = &change.op {
            change.place.make(root).ok_or_else(lost)?.assign(node.clone());
        }
    }
    let moving: Vec<_> = changes.iter().filter(|it| !matches!(it.op, Op::Set(_))).collect();
    let is_one_removal = |a: &&Change, b: &&Change| {
        matches!((&a.op, &b.op), (Op::Remove, Op::Remove)) && a.place.parent() == b.place.parent()
    };
    for run in moving.chunk_by(is_one_removal).rev() {
        let Change { place, op, .. } = run[0];
        match op {
            Op::Insert(index, new) => {
                let list = place.make(root).and_then(Node::list_mut).ok_or_else(lost)?;
                let rest = EcoVec::from(list.get(*index..).ok_or_else(lost)?);
                list.truncate(*index);
                list.extend(new.children().cloned().chain(rest));
            }
            Op::Rename(new) => {
                let parent = Place::at(place.parent()).make(root).and_then(Node::map_mut);
                rename(parent.ok_or_else(lost)?, place.last_key().ok_or_else(lost)?, new)?;
            }
            Op::Remove | Op::Set(_) => {
                let parent = Place::at(place.parent()).make(root).ok_or_else(lost)?;
                remove(parent, run.iter().filter_map(|it| it.place.steps.last()));
            }
        }
    }
    Ok(())
}

fn rename(map: &mut Map, old: &str, new: &str) -> Result<()> {
    match map.get(new) {
        _ if old == new => {}
        None => map.rename(old, new),
        Some(taken) if map.get(old) == Some(taken) => map.remove(old),
        Some(_) => return Err(key_is_taken(new)),
    }
    Ok(())
}

pub(super) fn key_is_taken(key: &str) -> Diagnostic {
    Diagnostic::error(format!("the key {} is there already, with another value", spell_key(key)))
        .help("delete the one that is to go, and then rename")
}

fn remove<'a>(parent: &mut Node, members: impl Iterator<Item = &'a Step>) {
    if let Some(map) = parent.map_mut() {
        return members.filter_map(Step::key).for_each(|key| map.remove(key));
    }
    let Some(items) = parent.list_mut() else { return };
    match Vec::from_iter(members.filter_map(Step::index)).as_slice() {
        // Moving the rest in one piece is many times faster than sifting it, but pays only once.
        &[only] if only < items.len() => drop(items.remove(only)),
        ascending => {
            let mut positions = 0..;
            items.retain(|_| {
                positions.next().is_some_and(|it| ascending.binary_search(&it).is_err())
            });
        }
    }
}
