//! A document as it was read: its tree, and the syntax that the tree has no room for.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use crate::text::Span;
use crate::tree::{Entry, Map, Node};

/// One document. Its spans count from its own first byte.
#[derive(Debug)]
pub struct Parsed {
    pub root: Node,
    pub len: usize,
    pub is_json: bool,
    pub extras: Option<Box<Extras>>,
}

/// Few nodes have any of this, so it is kept beside the tree, by the span of the node.
#[derive(Debug, Default)]
pub struct Extras {
    /// The anchored node that each alias stands for.
    pub(in crate::yaml) aliases: HashMap<Span, Span>,
    /// Each such node.
    pub(in crate::yaml) aliased: BTreeSet<Span>,
    pub(in crate::yaml) properties: HashMap<Span, NodeProperties>,
    /// Scalars such as `!!int ${A}`, whose tag is meant for the value that is to replace them.
    pub(in crate::yaml) placeholders: HashMap<Span, Node>,
    /// A map's `<<` entry, which the map itself shows only as the entries that it brings.
    pub(in crate::yaml) merges: HashMap<Span, Entry>,
    /// A map's entries whose key comes again later, and which therefore do not count.
    pub(in crate::yaml) overridden: BTreeMap<Span, Vec<Entry>>,
    /// Keys that are more than a bare scalar, by the span of their entry's key.
    pub(in crate::yaml) keys: HashMap<Span, Node>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct NodeProperties {
    pub anchor: Option<Span>,
    pub tag: Option<Span>,
    /// Where the node goes on after them.
    pub content: usize,
}

impl Extras {
    /// Takes in those of another part of the same document.
    pub(super) fn absorb(&mut self, part: Self) {
        let Self { aliases, aliased, properties, placeholders, merges, overridden, keys } = part;
        self.aliases.extend(aliases);
        self.aliased.extend(aliased);
        self.properties.extend(properties);
        self.placeholders.extend(placeholders);
        self.merges.extend(merges);
        self.overridden.extend(overridden);
        self.keys.extend(keys);
    }

    pub(in crate::yaml) fn properties(extras: Option<&Self>, node: &Node) -> NodeProperties {
        let known = extras.and_then(|extras| extras.properties.get(&node.span()));
        known
            .copied()
            .unwrap_or(NodeProperties { content: node.span().start(), ..NodeProperties::default() })
    }

    /// The entries of a map as the text has them, with its `<<` and those that are overridden.
    pub(in crate::yaml) fn written_entries<'n>(
        extras: Option<&'n Self>,
        map: &'n Node,
    ) -> Vec<&'n Entry> {
        let merge = extras.and_then(|extras| extras.merges.get(&map.span()));
        let overridden = extras.and_then(|extras| extras.overridden.get(&map.span()));
        let own = map.as_map().into_iter().flat_map(Map::entries).filter(|it| !it.span.is_none());
        let mut written: Vec<_> =
            own.chain(merge).chain(overridden.into_iter().flatten()).collect();
        written.sort_by_key(|entry| entry.span.start());
        written
    }

    pub fn has_aliases(&self) -> bool {
        !self.aliases.is_empty()
    }

    /// Whether an alias stands for the node at `span`.
    pub fn is_aliased(&self, span: Span) -> bool {
        self.aliased.contains(&span)
    }

    /// Whether an alias stands for a node within `span`.
    pub fn has_aliased_within(&self, span: Span) -> bool {
        self.aliased.range(span.inner_spans()).next().is_some()
    }

    /// The earlier entries of the repeated keys within `span`.
    pub fn overridden_within(&self, span: Span) -> impl Iterator<Item = &Entry> {
        self.overridden.range(span.inner_spans()).flat_map(|(_, entries)| entries)
    }
}
