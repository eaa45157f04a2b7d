//! `merge: true`, and appending with `-`.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::yaml::{Map, Node};

/// Lists merge as sets; everything else as in RFC 7386, by which a list inside a map is replaced.
pub fn merge(target: &mut Node, value: &Node) {
    match value.as_list() {
        Some(items) => merge_lists(target, items),
        None => patch(target, value),
    }
}

fn patch(target: &mut Node, value: &Node) {
    let Some(entries) = value.as_map() else { return target.assign(value.clone()) };
    if target.as_map().is_none() {
        target.assign(Node::map(Map::default()));
    }
    let Some(map) = target.map_mut() else { return };
    for (key, value) in entries.iter() {
        if value.is_null() {
            map.remove(key);
        } else if let Some(field) = map.get_or_add(key) {
            patch(field, value);
        }
    }
}

#[expect(
    clippy::mutable_key_type,
    reason = "a nested string caches its text, which does not change its value"
)]
fn merge_lists(target: &mut Node, items: &[Node]) {
    let old = target.as_list().unwrap_or_default();
    let mut names: HashMap<String, VecDeque<usize>> = HashMap::new();
    for (position, name) in old
        .iter()
        .enumerate()
        .filter_map(|(position, item)| Some((position, item.text_of("name")?)))
    {
        names.entry(name.to_owned()).or_default().push_back(position);
    }
    let mut unnamed: HashSet<Node> =
        old.iter().filter(|item| item.text_of("name").is_none()).cloned().collect();
    let mut given: HashMap<&str, usize> = HashMap::new();
    items
        .iter()
        .filter_map(|item| item.text_of("name"))
        .for_each(|name| *given.entry(name).or_default() += 1);
    let Some(list) = as_list(target) else { return };
    for item in items {
        let Some(name) = item.text_of("name") else {
            list.extend(unnamed.insert(item.clone()).then(|| item.clone()));
            continue;
        };
        // A name that the value repeats, as two mounts of one volume do, is paired off in order.
        let most = if given.get(name) > Some(&1) { 1 } else { usize::MAX };
        let unpaired = names.entry(name.to_owned()).or_default();
        if unpaired.is_empty() {
            unpaired.push_back(list.len());
            list.push(Node::null());
        }
        for position in unpaired.drain(..most.min(unpaired.len())) {
            patch(&mut list.make_mut()[position], item);
        }
    }
}

/// Appends `run` unless the list has it already, which keeps a second run from doubling it and
/// still lets `--set` appear twice.
pub fn append(target: &mut Node, run: &[Node]) {
    if let Some(list) = as_list(target)
        .filter(|list| !run.is_empty() && !list.windows(run.len()).any(|window| window == run))
    {
        list.extend_from_slice(run);
    }
}

fn as_list(target: &mut Node) -> Option<&mut ecow::EcoVec<Node>> {
    if target.as_list().is_none() {
        target.assign(Node::list([]));
    }
    target.list_mut()
}
