//! A map that keeps its order.

use std::sync::Arc;

use ecow::EcoString;
use foldhash::HashMap;

use super::{Node, Span};

/// Up to this many entries, a scan is quicker and smaller than an index.
const FEW: usize = 32;

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: EcoString,
    /// Where the key is written: nowhere, if an edit or a merge key brought the entry.
    pub span: Span,
    pub value: Node,
}

#[derive(Clone, Debug)]
pub struct Map(Repr);

#[derive(Clone, Debug)]
enum Repr {
    Few(Arc<[Entry]>),
    Many(Arc<Indexed>),
}

#[derive(Clone, Debug, Default)]
struct Indexed {
    /// A removed entry leaves a hole, so that the positions of the others stay right.
    slots: Vec<Option<Entry>>,
    positions: HashMap<EcoString, usize>,
}

impl Indexed {
    /// Out of line, so that a lookup in a small map stays small.
    #[inline(never)]
    fn position(&self, key: &str) -> Option<usize> {
        self.positions.get(key).copied()
    }

    fn push(&mut self, entry: Entry) {
        self.positions.insert(entry.key.clone(), self.slots.len());
        self.slots.push(Some(entry));
    }
}

impl Map {
    /// Fails with the first entry whose key is taken.
    pub fn from_entries(mut entries: std::vec::Drain<'_, Entry>) -> Result<Self, Entry> {
        if are_few_and_distinct(entries.as_slice()) {
            return Ok(Self(Repr::Few(entries.collect())));
        }
        let mut map = Self(Repr::Many(Arc::default()));
        entries.try_for_each(|entry| map.push(entry))?;
        Ok(map)
    }

    pub fn len(&self) -> usize {
        match &self.0 {
            Repr::Few(entries) => entries.len(),
            Repr::Many(indexed) => indexed.positions.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> + Clone {
        let (few, many): (&[Entry], &[Option<Entry>]) = match &self.0 {
            Repr::Few(entries) => (entries, &[]),
            Repr::Many(indexed) => (&[], &indexed.slots),
        };
        few.iter().chain(many.iter().flatten())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Node)> + Clone {
        self.entries().map(|entry| (entry.key.as_str(), &entry.value))
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> + Clone {
        self.iter().map(|(key, _)| key)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Node)> {
        let (few, many): (&mut [Entry], &mut [Option<Entry>]) = match &mut self.0 {
            Repr::Few(entries) => (Arc::make_mut(entries), &mut []),
            Repr::Many(indexed) => (&mut [], &mut Arc::make_mut(indexed).slots),
        };
        few.iter_mut()
            .chain(many.iter_mut().flatten())
            .map(|entry| (entry.key.as_str(), &mut entry.value))
    }

    fn position(&self, key: &str) -> Option<usize> {
        match &self.0 {
            Repr::Few(entries) => entries.iter().position(|entry| entry.key == key),
            Repr::Many(indexed) => indexed.position(key),
        }
    }

    fn value_at(&mut self, position: usize) -> Option<&mut Node> {
        let entry = match &mut self.0 {
            Repr::Few(entries) => Arc::make_mut(entries).get_mut(position),
            Repr::Many(indexed) => Arc::make_mut(indexed).slots.get_mut(position)?.as_mut(),
        };
        entry.map(|entry| &mut entry.value)
    }

    #[inline]
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        match &self.0 {
            Repr::Few(entries) => entries.iter().find(|entry| entry.key == key),
            Repr::Many(indexed) => indexed.slots[indexed.position(key)?].as_ref(),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        self.value_at(self.position(key)?)
    }

    /// The value under `key`, which is null if it had to be added.
    pub fn get_or_add(&mut self, key: &str) -> Option<&mut Node> {
        if let Some(position) = self.position(key) {
            return self.value_at(position);
        }
        self.set(key, Node::null());
        self.get_mut(key)
    }

    /// Adds an entry at the end, or gives it back if its key is taken.
    pub fn push(&mut self, entry: Entry) -> Result<(), Entry> {
        if self.entry(&entry.key).is_some() {
            return Err(entry);
        }
        match &mut self.0 {
            Repr::Few(entries) if entries.len() < FEW => {
                *entries = entries.iter().cloned().chain([entry]).collect()
            }
            Repr::Few(entries) => {
                let mut indexed = Indexed::default();
                entries.iter().cloned().chain([entry]).for_each(|entry| indexed.push(entry));
                self.0 = Repr::Many(Arc::new(indexed));
            }
            Repr::Many(indexed) => Arc::make_mut(indexed).push(entry),
        }
        Ok(())
    }

    /// Adds an entry at the end, or assigns to the one that is there.
    pub fn set(&mut self, key: impl Into<EcoString>, value: Node) {
        if let Err(Entry { key, value, .. }) =
            self.push(Entry { key: key.into(), span: Span::NONE, value })
            && let Some(existing) = self.get_mut(&key)
        {
            existing.assign(value);
        }
    }

    pub fn remove(&mut self, key: &str) {
        match &mut self.0 {
            Repr::Few(entries) => {
                *entries = entries.iter().filter(|entry| entry.key != key).cloned().collect()
            }
            Repr::Many(indexed) => {
                let indexed = Arc::make_mut(indexed);
                if let Some(position) = indexed.positions.remove(key) {
                    indexed.slots[position] = None;
                }
            }
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        let unwanted: Vec<_> =
            self.entries().map(|entry| &entry.key).filter(|key| !keep(key)).cloned().collect();
        unwanted.iter().for_each(|key| self.remove(key));
    }

    /// Whether `merged` is what a `<<` key takes: a map or a list of maps.
    pub(super) fn can_inherit(merged: &Node) -> bool {
        merged
            .as_list()
            .unwrap_or(std::slice::from_ref(merged))
            .iter()
            .all(|node| node.as_map().is_some())
    }

    /// Adds what `<<: merged` brings. A key that is there already wins.
    pub(super) fn inherit(&mut self, merged: &Node) {
        let maps = merged
            .as_list()
            .unwrap_or(std::slice::from_ref(merged))
            .iter()
            .filter_map(Node::as_map);
        for entry in maps.flat_map(Map::entries) {
            self.push(Entry { span: Span::NONE, ..entry.clone() }).ok();
        }
    }

    pub(super) fn shares_contents(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Repr::Few(a), Repr::Few(b)) => Arc::ptr_eq(a, b),
            (Repr::Many(a), Repr::Many(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Default for Map {
    fn default() -> Self {
        Self(Repr::Few(Arc::default()))
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        if let (Repr::Few(a), Repr::Few(b)) = (&self.0, &other.0)
            && a.len() == b.len()
            && a.iter().zip(b.iter()).all(|(a, b)| a.key == b.key)
        {
            return a.iter().zip(b.iter()).all(|(a, b)| a.value == b.value);
        }
        self.len() == other.len() && self.iter().all(|(key, value)| other.get(key) == Some(value))
    }
}

impl<K: Into<EcoString>> FromIterator<(K, Node)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, Node)>>(entries: I) -> Self {
        let entry = |(key, value): (K, Node)| Entry { key: key.into(), span: Span::NONE, value };
        let entries: Vec<_> = entries.into_iter().map(entry).collect();
        if are_few_and_distinct(&entries) {
            return Self(Repr::Few(entries.into()));
        }
        let mut map = Self(Repr::Many(Arc::default()));
        entries.into_iter().for_each(|entry| map.set(entry.key, entry.value));
        map
    }
}

fn are_few_and_distinct(entries: &[Entry]) -> bool {
    let is_new = |at: usize| !entries[..at].iter().any(|earlier| earlier.key == entries[at].key);
    entries.len() <= FEW && (1..entries.len()).all(is_new)
}
