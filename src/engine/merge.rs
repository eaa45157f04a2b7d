//! `merge: true`, and appending with `-`.

use std::collections::{HashMap, HashSet};

use crate::yaml::{Map, Node};

/// Comparing with more than these would take quadratic time.
const MOST_NAMESAKES: usize = 1000;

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
    let mut names: HashMap<String, Vec<usize>> = HashMap::new();
    for (position, name) in old
        .iter()
        .enumerate()
        .filter_map(|(position, item)| Some((position, item.text_of("name")?)))
    {
        names.entry(name.to_owned()).or_default().push(position);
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
        let (namesakes, is_repeated) =
            (names.entry(name.to_owned()).or_default(), given.get(name) > Some(&1));
        // Two mounts of one volume have one name, and are told apart by their other keys.
        let agreeing = namesakes.iter().take(MOST_NAMESAKES).filter(|&&at| agrees(&list[at], item));
        let mut chosen: Vec<_> = agreeing.copied().collect();
        if is_repeated {
            chosen.truncate(1);
            namesakes.retain(|at| !chosen.contains(at));
        } else if chosen.is_empty() {
            chosen = std::mem::take(namesakes);
        }
        if chosen.is_empty() {
            chosen.push(list.len());
            list.push(Node::null());
        }
        chosen.into_iter().for_each(|at| patch(&mut list.make_mut()[at], item));
    }
}

/// Whether no key of both has two values.
fn agrees(old: &Node, item: &Node) -> bool {
    let mut entries = item.as_map().into_iter().flat_map(Map::iter);
    entries.all(|(key, value)| value.is_null() || old.get(key).is_none_or(|was| was == value))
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
