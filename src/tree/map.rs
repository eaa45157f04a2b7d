//! A map that keeps its order.

use std::sync::Arc;

use ecow::EcoString;
use foldhash::HashMap;

use crate::text::{Span, is_same_word};

/// Up to this many entries, a scan is quicker and smaller than an index.
const FEW: usize = 32;

#[derive(Clone, Debug)]
pub struct KeyValue<V> {
    pub key: EcoString,
    /// Where the key is written. It is nowhere if an edit or a merge key brought the entry.
    pub span: Span,
    pub value: V,
}

impl<V> KeyValue<V> {
    #[inline]
    fn is(&self, key: &str) -> bool {
        is_same_word(&self.key, key)
    }
}

#[derive(Clone, Debug)]
pub struct OrderedMap<V>(Storage<V>);

#[derive(Clone, Debug)]
enum Storage<V> {
    Few(Arc<[KeyValue<V>]>),
    Many(Arc<Indexed<V>>),
}

#[derive(Clone, Debug, Default)]
struct Indexed<V> {
    /// A removed entry leaves a hole, so that the positions of the others stay right.
    slots: Vec<Option<KeyValue<V>>>,
    positions: HashMap<EcoString, usize>,
}

impl<V> Indexed<V> {
    // Hashing is kept out of the scan of a small map, which is the commonest call of all.
    #[inline(never)]
    fn position(&self, key: &str) -> Option<usize> {
        self.positions.get(key).copied()
    }

    #[inline(never)]
    fn entry(&self, key: &str) -> Option<&KeyValue<V>> {
        self.slots[self.position(key)?].as_ref()
    }

    fn push(&mut self, entry: KeyValue<V>) {
        self.positions.insert(entry.key.clone(), self.slots.len());
        self.slots.push(Some(entry));
    }
}

impl<V: Clone + Default> OrderedMap<V> {
    /// Of entries with one key the last counts, and the others are given back.
    pub fn from_entries(entries: std::vec::Drain<'_, KeyValue<V>>) -> (Self, Vec<KeyValue<V>>) {
        if are_few_and_distinct(entries.as_slice()) {
            return (Self(Storage::Few(entries.collect())), Vec::new());
        }
        let (mut indexed, mut overridden) = (Indexed::default(), Vec::new());
        for entry in entries {
            overridden.extend(indexed.position(&entry.key).and_then(|at| indexed.slots[at].take()));
            indexed.push(entry);
        }
        (Self(Storage::Many(Arc::new(indexed))), overridden)
    }

    pub fn len(&self) -> usize {
        match &self.0 {
            Storage::Few(entries) => entries.len(),
            Storage::Many(indexed) => indexed.positions.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &KeyValue<V>> + Clone {
        let (few, many): (&[KeyValue<V>], &[Option<KeyValue<V>>]) = match &self.0 {
            Storage::Few(entries) => (entries, &[]),
            Storage::Many(indexed) => (&[], &indexed.slots),
        };
        few.iter().chain(many.iter().flatten())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &V)> + Clone {
        self.entries().map(|entry| (entry.key.as_str(), &entry.value))
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> + Clone {
        self.iter().map(|(key, _)| key)
    }

    /// The keys must not be changed.
    pub fn entries_mut(&mut self) -> impl Iterator<Item = &mut KeyValue<V>> {
        let (few, many): (&mut [KeyValue<V>], &mut [Option<KeyValue<V>>]) = match &mut self.0 {
            Storage::Few(entries) => (Arc::make_mut(entries), &mut []),
            Storage::Many(indexed) => (&mut [], &mut Arc::make_mut(indexed).slots),
        };
        few.iter_mut().chain(many.iter_mut().flatten())
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut V)> {
        self.entries_mut().map(|entry| (entry.key.as_str(), &mut entry.value))
    }

    /// A number that grows with the order of the entries.
    pub fn position(&self, key: &str) -> Option<usize> {
        match &self.0 {
            Storage::Few(entries) => entries.iter().position(|entry| entry.is(key)),
            Storage::Many(indexed) => indexed.position(key),
        }
    }

    fn value_at(&mut self, position: usize) -> Option<&mut V> {
        let entry = match &mut self.0 {
            Storage::Few(entries) => Arc::make_mut(entries).get_mut(position),
            Storage::Many(indexed) => Arc::make_mut(indexed).slots.get_mut(position)?.as_mut(),
        };
        entry.map(|entry| &mut entry.value)
    }

    #[inline]
    pub fn entry(&self, key: &str) -> Option<&KeyValue<V>> {
        match &self.0 {
            Storage::Few(entries) => entries.iter().find(|entry| entry.is(key)),
            Storage::Many(indexed) => indexed.entry(key),
        }
    }

    #[inline]
    pub fn has_any<const N: usize>(&self, keys: [&str; N]) -> bool {
        match &self.0 {
            Storage::Few(entries) => entries.iter().any(|entry| keys.contains(&entry.key.as_str())),
            Storage::Many(indexed) => keys.iter().any(|key| indexed.position(key).is_some()),
        }
    }

    #[inline]
    pub fn get(&self, key: &str) -> Option<&V> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut V> {
        self.value_at(self.position(key)?)
    }

    /// The value under `key`, which is the default if it had to be added.
    pub fn get_or_add(&mut self, key: &str) -> Option<&mut V> {
        if let Some(position) = self.position(key) {
            return self.value_at(position);
        }
        self.push(KeyValue { key: key.into(), span: Span::NONE, value: V::default() }).ok();
        self.get_mut(key)
    }

    /// Adds an entry at the end, or gives it back if its key is taken.
    pub fn push(&mut self, entry: KeyValue<V>) -> Result<(), KeyValue<V>> {
        if self.entry(&entry.key).is_some() {
            return Err(entry);
        }
        match &mut self.0 {
            Storage::Few(entries) if entries.len() < FEW => {
                *entries = entries.iter().cloned().chain([entry]).collect()
            }
            Storage::Few(entries) => {
                let mut indexed = Indexed::default();
                entries.iter().cloned().chain([entry]).for_each(|entry| indexed.push(entry));
                self.0 = Storage::Many(Arc::new(indexed));
            }
            Storage::Many(indexed) => Arc::make_mut(indexed).push(entry),
        }
        Ok(())
    }

    pub fn remove(&mut self, key: &str) {
        match &mut self.0 {
            Storage::Few(entries) => {
                *entries = entries.iter().filter(|entry| entry.key != key).cloned().collect()
            }
            Storage::Many(indexed) => {
                let indexed = Arc::make_mut(indexed);
                if let Some(position) = indexed.positions.remove(key) {
                    indexed.slots[position] = None;
                }
            }
        }
    }

    /// The entry keeps its position, its span and its value. `new` must be free.
    pub fn rename(&mut self, old: &str, new: &str) {
        let Some(position) = self.position(old) else { return };
        let entry = match &mut self.0 {
            Storage::Few(entries) => Arc::make_mut(entries).get_mut(position),
            Storage::Many(indexed) => {
                let indexed = Arc::make_mut(indexed);
                indexed.positions.remove(old);
                indexed.positions.insert(new.into(), position);
                indexed.slots[position].as_mut()
            }
        };
        entry.into_iter().for_each(|entry| entry.key = new.into());
    }

    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        let unwanted: Vec<_> =
            self.entries().map(|entry| &entry.key).filter(|key| !keep(key)).cloned().collect();
        unwanted.iter().for_each(|key| self.remove(key));
    }

    pub(super) fn shares_contents(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Storage::Few(a), Storage::Few(b)) => Arc::ptr_eq(a, b),
            (Storage::Many(a), Storage::Many(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl<V> Default for OrderedMap<V> {
    fn default() -> Self {
        Self(Storage::Few(Arc::default()))
    }
}

impl<V: Clone + Default + PartialEq> PartialEq for OrderedMap<V> {
    fn eq(&self, other: &Self) -> bool {
        if let (Storage::Few(a), Storage::Few(b)) = (&self.0, &other.0)
            && a.len() == b.len()
            && a.iter().zip(b.iter()).all(|(a, b)| a.is(&b.key))
        {
            return a.iter().zip(b.iter()).all(|(a, b)| a.value == b.value);
        }
        self.len() == other.len() && self.iter().all(|(key, value)| other.get(key) == Some(value))
    }
}

impl<K: Into<EcoString>, V: Clone + Default> FromIterator<(K, V)> for OrderedMap<V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let entry = |(key, value): (K, V)| KeyValue { key: key.into(), span: Span::NONE, value };
        let mut entries: Vec<_> = entries.into_iter().map(entry).collect();
        Self::from_entries(entries.drain(..)).0
    }
}

fn are_few_and_distinct<V>(entries: &[KeyValue<V>]) -> bool {
    let is_new = |at: usize| !entries[..at].iter().any(|earlier| earlier.is(&entries[at].key));
    entries.len() <= FEW && (1..entries.len()).all(is_new)
}
