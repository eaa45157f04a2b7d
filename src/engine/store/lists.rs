//! Indexes long lists, so that many `[name=x]` rules need not each read the whole list.

use std::collections::BTreeMap;
use std::ops::Bound;

use ecow::EcoString;
use foldhash::HashMap;

use crate::path::{Change, Op, Step, Test};
use crate::text::is_same_word;
use crate::tree::Node;

/// A shorter list is read faster than it is indexed.
const SHORTEST_INDEXED: usize = 64;

/// The indexes, by resource, then by the steps to the list, then by the matcher's key.
#[derive(Default)]
pub struct ListIndexes(HashMap<usize, BTreeMap<Vec<Step>, HashMap<String, ListIndex>>>);

/// It may list an element that no longer has the value, because candidates are checked.
#[derive(Default)]
struct ListIndex {
    /// An element keeps its id when a removal moves it. They ascend, so a search gives its position.
    ids: Vec<usize>,
    next_id: usize,
    rows: HashMap<EcoString, Vec<usize>>,
    /// The elements whose value has yet to be recorded.
    edited: Vec<usize>,
}

impl ListIndexes {
    /// The positions in the list at `steps` that may satisfy `matchers`, if an index can tell.
    pub fn candidates(
        &mut self,
        resource: usize,
        steps: &[Step],
        items: &[Node],
        matchers: &[Test],
    ) -> Option<Vec<usize>> {
        let (matcher, (key, value)) = matchers.iter().find_map(|it| Some((it, it.equality()?)))?;
        if items.len() < SHORTEST_INDEXED {
            let differs = |item| {
                matcher
                    .own_field(item)
                    .and_then(Node::text)
                    .is_some_and(|it| !is_same_word(it, value))
            };
            return Some((0..items.len()).filter(|&at| !differs(&items[at])).collect());
        }
        let of_list = self.0.entry(resource).or_default().entry(steps.to_vec()).or_default();
        let index = of_list.entry(key.to_owned()).or_default();
        let added = index.next_id..index.next_id + items.len().saturating_sub(index.ids.len());
        index.next_id = added.end;
        index.ids.extend(added.clone());
        let position = |id: &usize| index.ids.binary_search(id).ok();
        for id in index.edited.drain(..).chain(added) {
            let compared =
                position(&id).and_then(|at| matcher.own_field(items.get(at)?)?.closed().ok());
            let Some(text) = compared.as_ref().and_then(Node::shared_text) else { continue };
            let row = index.rows.entry(text).or_default();
            if let Err(at) = row.binary_search(&id) {
                row.insert(at, id);
            }
        }
        Some(index.rows.get(value).into_iter().flatten().filter_map(position).collect())
    }

    /// Catches up with the changes that a resource has had.
    pub(super) fn follow(&mut self, resource: usize, changes: &[Change]) {
        for Change { place, op, .. } in changes {
            match (op, place.steps.last().and_then(Step::index)) {
                (Op::Remove, Some(index)) if changes.len() == 1 => {
                    self.remove(resource, place.parent(), index)
                }
                // After several removals, building an index again costs less than moving it for each.
                (Op::Remove, Some(_)) | (Op::Rename(_), _) => self.forget(resource, place.parent()),
                // An index notices the elements at the end of its list by itself.
                (Op::Insert(..), _) if place.appends => {}
                _ => self.forget(resource, &place.steps),
            }
        }
    }

    fn remove(&mut self, resource: usize, steps: &[Step], position: usize) {
        let own = self.0.get_mut(&resource).and_then(|lists| lists.remove(steps));
        // The lists inside later elements are now reached by other steps.
        self.forget(resource, steps);
        let Some(mut own) = own else { return };
        for index in own.values_mut().filter(|index| position < index.ids.len()) {
            index.ids.remove(position);
        }
        self.0.entry(resource).or_default().insert(steps.to_vec(), own);
    }

    fn forget(&mut self, resource: usize, steps: &[Step]) {
        let Some(lists) = self.0.get_mut(&resource) else { return };
        let from_here = lists.range::<[Step], _>((Bound::Included(steps), Bound::Unbounded));
        let inside = from_here.map(|(list, _)| list).take_while(|list| list.starts_with(steps));
        for list in inside.cloned().collect::<Vec<_>>() {
            lists.remove(&list);
        }
        for (depth, step) in steps.iter().enumerate() {
            let indexes = lists.get_mut(&steps[..depth]).into_iter().flat_map(HashMap::values_mut);
            indexes.for_each(|it| it.edited.extend(step.index().and_then(|at| it.ids.get(at))));
        }
    }
}
