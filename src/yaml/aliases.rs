//! Carries an edit to an anchored node over to its aliases and merge keys.
//!
//! In the tree an alias is a copy of its anchor, so an edit does not reach it unless this is done.

use foldhash::HashMap;

use super::read::Extras;
use crate::text::Span;
use crate::tree::{Entry, Map, Node, Style};

pub struct AliasUpdate<'a> {
    extras: &'a Extras,
    /// The value that each anchored node had before the edit, by its span.
    before: HashMap<Span, Node>,
    /// The new value of those that have changed.
    changed: HashMap<Span, Node>,
    /// Where the last alias of any of those starts.
    last_alias: Option<usize>,
}

impl<'a> AliasUpdate<'a> {
    pub fn new(extras: &'a Extras) -> Self {
        Self { extras, before: HashMap::default(), changed: HashMap::default(), last_alias: None }
    }

    /// Updates the aliases in `after`, which is `before` with edits. The trees of one document
    /// are given in their order.
    pub fn apply(&mut self, before: &Node, after: &mut Node) {
        self.record(before);
        self.update(after);
    }

    /// Whether the tree that was read at `span`, or a later one, may have aliases to update.
    pub fn reaches(&self, span: Span) -> bool {
        self.last_alias.is_some_and(|last| span.start() <= last)
    }

    fn record(&mut self, node: &Node) {
        if node.style() == Style::Alias {
            return;
        }
        if self.extras.is_aliased(node.span()) {
            self.before.insert(node.span(), node.clone());
        }
        let entries = node.as_map().into_iter().flat_map(Map::entries);
        let written = entries.filter(|entry| !entry.span.is_none()).map(|entry| &entry.value);
        written.chain(node.as_list().into_iter().flatten()).for_each(|child| self.record(child));
    }

    fn update(&mut self, node: &mut Node) {
        let span = node.span();
        if node.style() == Style::Alias {
            let [old, new] = self.old_and_new(node);
            if old != new && old == node {
                *node = new.clone().written(span, Style::Alias);
            }
            return;
        }
        if let Some(map) = node.map_mut() {
            let written = map.entries_mut().filter(|entry| !entry.span.is_none());
            written.for_each(|entry| self.update(&mut entry.value));
            if let Some(merge) = self.extras.merges.get(&span) {
                self.update_inherited(map, &merge.value);
            }
        } else {
            node.children_mut().for_each(|child| self.update(child));
        }
        if self.before.get(&span).is_some_and(|old| old != node) {
            self.changed.insert(span, node.clone());
            self.last_alias = self.last_alias.max(self.extras.aliased.get(&span).copied());
        }
    }

    /// What `node` stood for before the edit, and what it stands for now.
    fn old_and_new<'n>(&'n self, node: &'n Node) -> [&'n Node; 2] {
        let anchor = self.extras.aliases.get(&node.span());
        let old = anchor.and_then(|anchor| self.before.get(anchor)).unwrap_or(node);
        [old, anchor.and_then(|anchor| self.changed.get(anchor)).unwrap_or(old)]
    }

    fn update_inherited(&self, map: &mut Map, merged: &Node) {
        let parts = merged.as_list().filter(|_| merged.style() != Style::Alias);
        let (mut old, mut new) = (Map::default(), Map::default());
        for part in parts.unwrap_or(std::slice::from_ref(merged)) {
            let [was, now] = self.old_and_new(part);
            old.inherit(was);
            new.inherit(now);
        }
        for key in old.keys().chain(new.keys()).filter(|key| old.get(key) != new.get(key)) {
            let is_own = map.entry(key).is_some_and(|entry| !entry.span.is_none());
            if is_own || map.get(key) != old.get(key) {
                continue;
            }
            map.remove(key);
            if let Some(entry) = new.entry(key) {
                map.push(Entry::clone(entry)).ok();
            }
        }
    }
}
