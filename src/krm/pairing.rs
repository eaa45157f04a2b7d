//! Says which elements of two lists stand for the same thing.

use foldhash::{HashMap, HashSet};

use super::schema::{ListKey, ListType, Schema};
use crate::tree::{Map, Node};

/// For each of `items`, the positions of the elements of `list` that it stands for. Those are the
/// ones with its values under the keys that the list's `schema` names, if it has them.
pub fn pair(list: &[Node], items: &[Node], schema: &Schema) -> Vec<Vec<usize>> {
    let mut partners = by_name_or_value(list, items);
    if let Some(ListType::Map(keys)) = schema.list_type() {
        let mut positions: HashMap<_, Vec<_>> = HashMap::default();
        for (position, element) in list.iter().enumerate() {
            positions.entry(identity(element, &keys)).or_default().push(position);
        }
        let mut given: HashMap<_, Vec<_>> = HashMap::default();
        for (item, partners) in items.iter().zip(&mut partners) {
            if let identity @ Some(_) = identity(item, &keys) {
                given.entry(identity).or_default().push(partners);
            }
        }
        for (identity, mut given) in given {
            let positions = positions.remove(&identity).unwrap_or_default();
            if let [only] = given.as_mut_slice() {
                **only = positions;
                continue;
            }
            // An env variable may be given twice, to extend itself. Those are paired in order.
            for (number, partners) in given.into_iter().enumerate() {
                *partners = Vec::from_iter(positions.get(number).copied());
            }
        }
    }
    partners
}

fn identity<'n>(element: &'n Node, keys: &'n [ListKey]) -> Option<Vec<&'n str>> {
    let text =
        |key: &'n ListKey| element.text_of(&key.name).or(key.default.as_ref().and_then(Node::text));
    keys.iter().map(text).collect()
}

/// The elements with an item's name, or if it has none the first that is equal to it.
fn by_name_or_value(list: &[Node], items: &[Node]) -> Vec<Vec<usize>> {
    let mut namesakes: HashMap<&str, SameName> = HashMap::default();
    for name in items.iter().filter_map(|item| item.text_of("name")) {
        namesakes.entry(name).or_default().given += 1;
    }
    let mut unnamed = HashMap::default();
    for (position, element) in list.iter().enumerate() {
        match element.text_of("name") {
            Some(name) => {
                namesakes.get_mut(name).into_iter().for_each(|it| it.positions.push(position))
            }
            None => drop(unnamed.entry(element).or_insert(position)),
        }
    }
    let partners = |item: &Node| match item.text_of("name").and_then(|it| namesakes.get_mut(it)) {
        Some(namesakes) => namesakes.choose(list, item),
        None => Vec::from_iter(unnamed.get(item).copied()),
    };
    items.iter().map(partners).collect()
}

/// The elements of a list that have one name. Two mounts of one volume do, and are told apart by
/// their other keys.
#[derive(Default)]
struct SameName {
    positions: Vec<usize>,
    /// How many elements of the value have the name.
    given: usize,
    taken: HashSet<usize>,
    /// For each key that has been asked about, the positions by the value that they have under it.
    by_key: HashMap<String, HashMap<Option<Node>, Vec<usize>>>,
}

impl SameName {
    /// The elements that `item` stands for.
    fn choose(&mut self, list: &[Node], item: &Node) -> Vec<usize> {
        if let ([only], 1) = (self.positions.as_slice(), self.given) {
            return vec![*only];
        }
        let entries =
            || item.as_map().into_iter().flat_map(Map::iter).filter(|(_, it)| !it.is_null());
        for (key, _) in entries() {
            self.by_key.entry(key.to_owned()).or_insert_with(|| {
                let mut rows: HashMap<_, Vec<_>> = HashMap::default();
                for &position in &self.positions {
                    rows.entry(list[position].get(key).cloned()).or_default().push(position);
                }
                rows
            });
        }
        // Only an element that has the item's value under a key, or lacks that key, can agree with it.
        let rows = entries().map(|(key, value)| {
            [Some(value.clone()), None]
                .map(|it| self.by_key[key].get(&it).map_or(&[][..], Vec::as_slice))
        });
        let agrees = |at: &usize| {
            entries().all(|(key, value)| list[*at].get(key).is_none_or(|was| was == value))
        };
        let fewest =
            rows.min_by_key(|[same, lacking]| same.len() + lacking.len()).unwrap_or_default();
        let agreeing = fewest
            .map(|row| row.iter().copied().filter(|at| !self.taken.contains(at) && agrees(at)));
        if self.given == 1 {
            return agreeing.into_iter().flatten().collect();
        }
        // Where the value repeats the name too, elements are paired one to one.
        let first = agreeing.into_iter().filter_map(|mut row| row.next()).min();
        self.taken.extend(first);
        Vec::from_iter(first)
    }
}
