//! The three ways to change a field: set it, merge into it, and append to it.
//!
//! Each returns how much larger it has made the field.

use ecow::EcoVec;
use foldhash::{HashMap, HashSet};

use crate::tree::{Map, Node};

pub fn set(field: &mut Node, value: Node) -> isize {
    let growth = value.size() as isize - field.size() as isize;
    field.assign(value);
    growth
}

/// Lists merge as sets, and everything else as in RFC 7386, by which a list inside a map is
/// replaced. Unless it `overwrites`, it only fills in what is missing or null.
pub fn merge(field: &mut Node, value: &Node, overwrites: bool) -> isize {
    match value.as_list() {
        Some(_) if !overwrites && field.as_list().is_none() && !field.is_null() => 0,
        Some(items) => merge_lists(field, items, overwrites),
        None => patch(field, value, overwrites),
    }
}

fn patch(field: &mut Node, value: &Node, overwrites: bool) -> isize {
    let (is_kept, mut growth) = (!overwrites && !field.is_null(), 0);
    let Some(entries) = value.as_map() else {
        return if is_kept { 0 } else { set(field, value.clone()) };
    };
    if field.as_map().is_none() && !is_kept {
        growth += set(field, Node::map(Map::default()));
    }
    for (key, value) in entries.iter() {
        if !overwrites && (value.is_null() || has_rival(field, key)) {
            continue;
        }
        let Some(map) = field.map_mut() else { break };
        let key_size = (Node::OVERHEAD + key.len()) as isize;
        if value.is_null() {
            growth -= map.get(key).map_or(0, |old| key_size + old.size() as isize);
            map.remove(key);
            continue;
        }
        if map.get(key).is_none() {
            growth += key_size + Node::OVERHEAD as isize;
        }
        growth += map.get_or_add(key).map_or(0, |field| patch(field, value, overwrites));
    }
    growth
}

/// Whether an env variable has its value already, under the other of its two keys.
pub fn has_rival(map: &Node, key: &str) -> bool {
    let rival = match key {
        "value" => "valueFrom",
        "valueFrom" => "value",
        _ => return false,
    };
    map.get("name").is_some() && map.get(rival).is_some_and(|it| !it.is_null())
}

fn merge_lists(field: &mut Node, items: &[Node], overwrites: bool) -> isize {
    let old = field.as_list().unwrap_or_default();
    let mut namesakes: HashMap<&str, Namesakes> = HashMap::default();
    for name in items.iter().filter_map(|item| item.text_of("name")) {
        namesakes.entry(name).or_default().given += 1;
    }
    let mut unnamed = HashSet::default();
    for (position, element) in old.iter().enumerate() {
        match element.text_of("name") {
            Some(name) => {
                namesakes.get_mut(name).into_iter().for_each(|it| it.positions.push(position))
            }
            None => drop(unnamed.insert(element.clone())),
        }
    }
    let (Some(list), mut growth) = (as_list(field), 0) else { return 0 };
    for item in items {
        let Some(namesakes) = item.text_of("name").and_then(|name| namesakes.get_mut(name)) else {
            if unnamed.insert(item.clone()) {
                growth += item.size() as isize;
                list.push(item.clone());
            }
            continue;
        };
        let mut chosen = namesakes.choose(list, item);
        if chosen.is_empty() {
            chosen.push(list.len());
            list.push(Node::null());
        }
        growth += chosen
            .into_iter()
            .map(|at| patch(&mut list.make_mut()[at], item, overwrites))
            .sum::<isize>();
    }
    growth
}

/// The elements of a list that have one name. Two mounts of one volume do, and are told apart by
/// their other keys.
#[derive(Default)]
struct Namesakes {
    positions: Vec<usize>,
    /// How many elements of the value have the name.
    given: usize,
    taken: HashSet<usize>,
    /// For each key that has been asked about, the positions by the value that they have under it.
    by_key: HashMap<String, HashMap<Option<Node>, Vec<usize>>>,
}

impl Namesakes {
    /// The elements that `item` is merged into.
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

/// Appends `run` unless the list has it already, which keeps a second run from doubling it and
/// still lets `--set` appear twice.
pub fn append(field: &mut Node, run: &[Node]) -> isize {
    let Some(list) = as_list(field).filter(|list| !has_run(list, run)) else { return 0 };
    list.extend_from_slice(run);
    run.iter().map(Node::size).sum::<usize>() as isize
}

/// This is the search of Knuth, Morris and Pratt, which stays linear when the start of `run` repeats.
fn has_run(list: &[Node], run: &[Node]) -> bool {
    // After a mismatch, `fallback[n]` of `n` matched elements still count as matched.
    let mut fallback = vec![0; run.len() + 1];
    let advance = |fallback: &[usize], mut matched: usize, next: &Node| {
        while matched > 0 && run[matched] != *next {
            matched = fallback[matched];
        }
        matched + usize::from(run[matched] == *next)
    };
    for len in 1..run.len() {
        fallback[len + 1] = advance(&fallback, fallback[len], &run[len]);
    }
    let mut matched = 0;
    run.is_empty()
        || list.iter().any(|next| {
            matched = advance(&fallback, matched, next);
            matched == run.len()
        })
}

fn as_list(field: &mut Node) -> Option<&mut EcoVec<Node>> {
    if field.as_list().is_none() {
        field.assign(Node::list([]));
    }
    field.list_mut()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_found_wherever_a_plain_search_finds_it() {
        let bits = |number: u32, len: u32| {
            (0..len).map(|bit| Node::string((number >> bit & 1).to_string())).collect::<Vec<_>>()
        };
        for (list, run) in
            (0..256).flat_map(|list| (0..32).map(move |run| (bits(list, 8), bits(run, 5))))
        {
            assert_eq!(has_run(&list, &run), list.windows(5).any(|window| window == run));
        }
    }
}
