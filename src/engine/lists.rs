//! Indexes long lists, so that many `[name=x]` rules need not each read the whole list.

use std::collections::BTreeMap;
use std::ops::Bound;

use ecow::EcoString;
use foldhash::HashMap;

use crate::path::{Matcher, Step};
use crate::tree::Node;

/// A shorter list is read faster than it is indexed.
const SHORTEST_INDEXED: usize = 64;

/// They are kept by the resource, by the steps to the list and by the key of the matcher.
#[derive(Default)]
pub struct ListIndexes(HashMap<usize, BTreeMap<Vec<Step>, HashMap<String, ListIndex>>>);

/// It may list an element that no longer has the value, because candidates are checked.
#[derive(Default)]
struct ListIndex {
    rows: HashMap<EcoString, Vec<usize>>,
    /// The elements from here on, and those that were edited, have yet to be recorded.
    len: usize,
    edited: Vec<usize>,
}

impl ListIndexes {
    /// The positions in the list at `steps` that may satisfy `matchers`, if an index can tell.
    pub fn candidates(
        &mut self,
        resource: usize,
        steps: &[Step],
        items: &[Node],
        matchers: &[Matcher],
    ) -> Option<Vec<usize>> {
        let mut usable = matchers.iter().filter(|_| items.len() >= SHORTEST_INDEXED);
        let (matcher, (key, value)) = usable.find_map(|it| Some((it, it.equality()?)))?;
        let of_list = self.0.entry(resource).or_default().entry(steps.to_vec()).or_default();
        let index = of_list.entry(key.to_owned()).or_default();
        let added = std::mem::replace(&mut index.len, items.len())..items.len();
        for position in index.edited.drain(..).chain(added) {
            let compared = items.get(position).and_then(|item| matcher.compared(item));
            let Some(text) = compared.as_ref().and_then(Node::shared_text) else { continue };
            let row = index.rows.entry(text).or_default();
            if let Err(at) = row.binary_search(&position) {
                row.insert(at, position);
            }
        }
        Some(index.rows.get(value).cloned().unwrap_or_default())
    }

    /// This has to be called when the field at `steps` has changed, other than by an append.
    pub fn forget(&mut self, resource: usize, steps: &[Step]) {
        let Some(lists) = self.0.get_mut(&resource) else { return };
        let from_here = lists.range::<[Step], _>((Bound::Included(steps), Bound::Unbounded));
        let inside = from_here.map(|(list, _)| list).take_while(|list| list.starts_with(steps));
        for list in inside.cloned().collect::<Vec<_>>() {
            lists.remove(&list);
        }
        for (depth, step) in steps.iter().enumerate() {
            let indexes = lists.get_mut(&steps[..depth]).into_iter().flat_map(HashMap::values_mut);
            indexes.for_each(|index| index.edited.extend(step.index()));
        }
    }
}
