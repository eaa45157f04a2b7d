//! Makes the JSON patch that turns one resource into another, where a merge patch would not serve.

use crate::build::scope::ListScope;
use crate::build::steps::merge::pairs_by_two_keys;
use crate::tree::{Map, Node, positions_in};

/// Whether a merge patch would have to repeat elements of a list, and so hide later changes of the
/// base, or would have to name one that kustomize cannot tell from the others.
pub fn are_needed(now: &Node, goal: &Node, scope: ListScope<'_>) -> bool {
    if now == goal {
        return false;
    }
    let Some((old, new)) = now.as_list().zip(goal.as_list()) else {
        let mut entries = goal.as_map().into_iter().flat_map(Map::iter);
        return entries
            .any(|(key, it)| now.get(key).is_some_and(|old| are_needed(old, it, scope.key(key))));
    };
    let mut kept =
        new.iter().zip(positions_in(old, new)).filter_map(|(it, at)| Some((&old[at?], it)));
    let all = || old.iter().chain(new);
    match scope.merge_keys() {
        None => kept.any(|(_, it)| !it.is_scalar()),
        Some(keys @ [_, second])
            if pairs_by_two_keys(all(), keys) && all().any(|it| it.get(second).is_none()) =>
        {
            true
        }
        Some(_) => kept.any(|(old, it)| are_needed(old, it, scope)),
    }
}

pub fn between(now: &Node, goal: &Node) -> Vec<Node> {
    let mut all = Vec::new();
    gather(now, goal, "", &mut all);
    all
}

fn operation(op: &str, path: &str, value: Option<&Node>) -> Node {
    let given = [("op", Node::string(op)), ("path", Node::string(path))];
    Node::map(given.into_iter().chain(value.map(|it| ("value", it.detached()))).collect())
}

pub fn token(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

fn gather(now: &Node, goal: &Node, path: &str, all: &mut Vec<Node>) {
    if now == goal {
        return;
    } else if let Some((old, new)) = now.as_list().zip(goal.as_list()) {
        return gather_in_list(old, new, path, all);
    }
    let Some((old, new)) = now.as_map().zip(goal.as_map()) else {
        return all.push(operation("replace", path, Some(goal)));
    };
    let below = |key| format!("{path}/{}", token(key));
    for (key, value) in new.iter() {
        match old.get(key) {
            Some(was) => gather(was, value, &below(key), all),
            None => all.push(operation("add", &below(key), Some(value))),
        }
    }
    let removed = old.keys().filter(|key| new.get(key).is_none());
    all.extend(removed.map(|key| operation("remove", &below(key), None)));
}

/// The last is removed first, so that every index holds.
fn gather_in_list(old: &[Node], new: &[Node], path: &str, all: &mut Vec<Node>) {
    let removed = positions_in(new, old).into_iter().enumerate().filter(|(_, it)| it.is_none());
    all.extend(removed.rev().map(|(at, _)| operation("remove", &format!("{path}/{at}"), None)));
    let predecessors = positions_in(old, new);
    let last_kept = predecessors.iter().rposition(Option::is_some);
    for (at, (item, predecessor)) in new.iter().zip(predecessors).enumerate() {
        match predecessor {
            Some(was) => gather(&old[was], item, &format!("{path}/{at}"), all),
            None if Some(at) > last_kept => {
                all.push(operation("add", &format!("{path}/-"), Some(item)))
            }
            None => all.push(operation("add", &format!("{path}/{at}"), Some(item))),
        }
    }
}
