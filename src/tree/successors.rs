//! Finds what an entry or an element has become. An edit keeps the span of what it keeps.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::node::{Entry, Map, Node};
use crate::text::Span;

/// The entries of an edited map. One that is renamed is known by its span.
pub struct Successors<'a> {
    map: &'a Map,
    by_span: OnceCell<HashMap<Span, &'a Entry>>,
}

impl<'a> Successors<'a> {
    pub fn new(map: &'a Map) -> Self {
        Self { map, by_span: OnceCell::new() }
    }

    /// `old` must have a span. It gives nothing if that entry was removed.
    pub fn of(&self, old: &Entry) -> Option<&'a Entry> {
        let by_span = || self.map.entries().map(|entry| (entry.span, entry)).collect();
        let namesake = self.map.entry(&old.key).filter(|now| now.span == old.span);
        namesake.or_else(|| self.by_span.get_or_init(by_span).get(&old.span).copied())
    }
}

/// For each of `items`, its position in `list`, which is the same list before or after an edit.
pub fn positions_in(list: &[Node], items: &[Node]) -> Vec<Option<usize>> {
    let known = list.iter().map(Node::span).zip(0..).filter(|(span, _)| !span.is_none());
    let positions = HashMap::from_iter(known);
    items.iter().map(|item| positions.get(&item.span()).copied()).collect()
}
