//! Who borrows from each anchored node.
//!
//! In the tree an alias is a copy of its anchor, so an edit reaches it only if it is made there too.

use foldhash::HashMap;

use super::read::Extras;
use crate::text::Span;
use crate::tree::{Map, Node, Style};

#[derive(Clone, Copy)]
pub enum Borrower {
    Alias(Span),
    /// The map at this span, through its `<<` entry.
    Heir(Span),
}

impl Borrower {
    pub fn span(self) -> Span {
        let (Self::Alias(span) | Self::Heir(span)) = self;
        span
    }
}

impl Extras {
    /// The borrowers of each anchored node, by its span and in the order of the text.
    pub fn borrowers(&self) -> HashMap<Span, Vec<Borrower>> {
        let mut all: HashMap<_, Vec<_>> = HashMap::default();
        let mut aliases = self.aliases.clone();
        for (map, merge) in &self.merges {
            for anchor in parts(&merge.value).iter().filter_map(|it| aliases.remove(&it.span())) {
                all.entry(anchor).or_default().push(Borrower::Heir(*map));
            }
        }
        for (alias, anchor) in aliases {
            all.entry(anchor).or_default().push(Borrower::Alias(alias));
        }
        all.values_mut().for_each(|borrowers| borrowers.sort_by_key(|it| it.span()));
        all
    }

    /// Whether the node is anchored or borrows from one that is.
    pub fn is_linked(&self, node: &Node) -> bool {
        let span = node.span();
        node.style() == Style::Alias || self.is_aliased(span) || self.merges.contains_key(&span)
    }

    /// What the `<<` of the map at `heir` brings. `edited` gives the anchors that have a new value.
    pub fn inherited<'n>(&'n self, heir: Span, edited: impl Fn(Span) -> Option<&'n Node>) -> Map {
        let mut inherited = Map::default();
        for part in self.merges.get(&heir).into_iter().flat_map(|merge| parts(&merge.value)) {
            inherited
                .inherit(self.aliases.get(&part.span()).and_then(|it| edited(*it)).unwrap_or(part));
        }
        inherited
    }
}

fn parts(merged: &Node) -> &[Node] {
    let list = merged.as_list().filter(|_| merged.style() != Style::Alias);
    list.unwrap_or(std::slice::from_ref(merged))
}
