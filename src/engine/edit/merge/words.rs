//! Merges lists of strings whose elements are not each a thing of their own: flags, and literals.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use crate::diagnostic::Result;
use crate::path::{Form, Words, is_flag};
use crate::tree::Node;

/// What a list takes from a value.
#[derive(Default)]
pub struct Taken {
    /// The new element for each of some indexes.
    pub replaced: BTreeMap<usize, Node>,
    /// The elements to put before each of some indexes.
    pub added: BTreeMap<usize, Vec<Node>>,
}

/// It gives nothing if `items` are to be merged as any other elements are.
pub fn merged(old: &Words, items: &[Node]) -> Result<Option<Taken>> {
    if !old.items().iter().chain(items).all(|it| it.text().is_some()) {
        Ok(None)
    } else if old.are_literals {
        Ok(Some(literals(old, &old.like(items))))
    } else if items.iter().filter_map(Node::text).any(is_flag) {
        flags(old, &old.like(items)).map(Some)
    } else {
        Ok(None)
    }
}

/// kustomize rejects a name that is there twice, so a literal replaces its namesake.
fn literals(old: &Words, given: &Words) -> Taken {
    let known: HashMap<_, _> = old.assignments().map(|it| (it.key, it)).collect();
    let last: HashMap<_, _> = given.assignments().map(|it| (it.key, it.index)).collect();
    let mut taken = Taken::default();
    for it in given.assignments().filter(|it| last.get(it.key) == Some(&it.index)) {
        let item = given.items()[it.index].clone();
        match known.get(it.key) {
            Some(was) if was.value == it.value => {}
            Some(was) => drop(taken.replaced.insert(was.index, item)),
            None => taken.added.entry(old.items().len()).or_default().push(item),
        }
    }
    taken
}

/// A flag and its value are one element of the set, whether or not `=` joins them.
fn flags(old: &Words, given: &Words) -> Result<Taken> {
    let mut flags: HashSet<_> = old.assignments().map(|it| (it.key, it.value)).collect();
    let mut words: HashSet<_> = old.items().iter().filter_map(Node::text).collect();
    let mut given_flags = given.assignments().filter(|it| is_flag(it.key)).peekable();
    let (mut taken, mut rooms) = (Taken::default(), HashMap::default());
    let end = given.flags().end;
    for (index, item) in given.items().iter().enumerate() {
        let text = item.text().unwrap_or_default();
        let (room, new) = match given_flags.next_if(|it| it.index == index) {
            Some(it) => {
                let is_there = it.form == Form::Lone && !words.insert(text);
                if is_there || !flags.insert((it.key, it.value.clone())) {
                    continue;
                }
                // Only the sort of a flag decides where it goes, and finding that out takes a pass.
                let sort = (it.key.starts_with("--"), it.key.chars().count() == 2);
                let room = rooms.get(&sort).map_or_else(|| old.room_for(it.key), |it| Ok(*it))?;
                rooms.insert(sort, room);
                (room, it.indexes())
            }
            None if given.flag_of(index).is_some() && index < end => continue,
            None if words.insert(text) => (old.items().len(), index..index + 1),
            None => continue,
        };
        taken.added.entry(room).or_default().extend_from_slice(&given.items()[new]);
    }
    Ok(taken)
}
