//! Makes the merge patch that turns one resource into another, and folds it into a patch that there is.

use foldhash::{HashMap, HashSet};

use crate::build::scope::ListScope;
use crate::build::steps::merge::{DIRECTIVE, identity};
use crate::path::CONTAINER_LISTS;
use crate::tree::{Map, Node};

/// What a merge patch has to say to make `goal` of `now`. Stamps are kept, and nothing is said if they are equal.
pub fn between(now: Option<&Node>, goal: Option<&Node>, scope: ListScope<'_>) -> Option<Node> {
    let Some(goal) = goal.filter(|it| !it.is_null()) else {
        return now.filter(|it| !it.is_null()).map(|_| Node::null());
    };
    match (now, scope.merge_keys()) {
        (Some(now), _) if now == goal => None,
        (Some(now), _) if now.as_map().is_some() && goal.as_map().is_some() => {
            let [old, new] = [now, goal].map(|it| it.as_map().into_iter().flat_map(Map::keys));
            let keys = new.chain(old.filter(|key| goal.get(key).is_none()));
            let entries = keys.filter_map(|key| {
                Some((key, between(now.get(key), goal.get(key), scope.key(key))?))
            });
            Some(Node::map(entries.collect()))
        }
        (Some(now), Some(keys)) if now.as_list().is_some() && goal.as_list().is_some() => {
            Some(elements(now, goal, keys, scope))
        }
        _ => Some(goal.clone()),
    }
}

fn elements(now: &Node, goal: &Node, keys: &[&str], scope: ListScope<'_>) -> Node {
    let directive = |it: &str| (DIRECTIVE, Node::string(it));
    let old = HashMap::from_iter(now.children().map(|it| (identity(it, keys), it)));
    let kept = HashSet::from_iter(goal.children().map(|it| identity(it, keys)));
    let removed = Vec::from_iter(now.children().filter(|it| !kept.contains(&identity(it, keys))));
    if keys.is_empty() && !removed.is_empty() {
        return Node::list(
            goal.children().cloned().chain([Node::map(Map::from_iter([directive("replace")]))]),
        );
    }
    let named = |item: &Node| {
        Map::from_iter(keys.iter().filter_map(|key| Some((*key, item.get(key)?.detached()))))
    };
    let changed = Vec::from_iter(goal.children().map(|item| {
        let Some(partner) = old.get(&identity(item, keys)) else { return Some(item.clone()) };
        let (mut map, patch) = (named(item), between(Some(partner), Some(item), scope)?);
        patch.as_map()?.iter().for_each(|(key, it)| map.set(key, it.clone()));
        Some(Node::map(map))
    }));
    // kustomize puts the elements of a patch first. Where the order matters, those before them are named too.
    let has_references = goal.holds(&|it| it.text().is_some_and(|text| text.contains("$(")));
    let is_new = |item: &&Node| !old.contains_key(&identity(item, keys));
    let has_new_before_old = goal.children().skip_while(|it| !is_new(it)).any(|it| !is_new(&it));
    let is_ordered = has_new_before_old
        || CONTAINER_LISTS.iter().any(|it| scope.is_at(it))
        || (scope.is_at("env") && has_references);
    let last = changed.iter().rposition(Option::is_some).filter(|_| is_ordered).unwrap_or(0);
    let said = changed.into_iter().zip(goal.children()).enumerate();
    let said = said.filter_map(|(at, (patch, item))| {
        patch.or_else(|| (at < last).then(|| Node::map(named(item))))
    });
    let deleted = removed.into_iter().map(|item| {
        let mut map = named(item);
        map.set(DIRECTIVE, directive("delete").1);
        Node::map(map)
    });
    Node::list(said.chain(deleted))
}

/// The patch that does what `first` and then `second` do.
pub fn folded(first: &Node, second: &Node, scope: ListScope<'_>) -> Node {
    if let Some((map, more)) = first.as_map().zip(second.as_map()).filter(|_| {
        first.get(DIRECTIVE).or(second.get(DIRECTIVE)).is_none_or(|it| it.text() == Some("replace"))
    }) {
        let own = map.iter().map(|(key, it)| {
            (key, more.get(key).map_or_else(|| it.clone(), |new| folded(it, new, scope.key(key))))
        });
        return Node::map(
            own.chain(
                more.iter()
                    .filter(|(key, _)| map.get(key).is_none())
                    .map(|(key, it)| (key, it.clone())),
            )
            .collect(),
        );
    }
    let (Some((items, more)), Some(keys)) =
        (first.as_list().zip(second.as_list()), scope.merge_keys())
    else {
        return second.clone();
    };
    if more.iter().any(|it| it.text_of(DIRECTIVE) == Some("replace") && it.children().count() == 1)
    {
        return second.clone();
    }
    let mut all = items.to_vec();
    // Each goes before the next of `second` that is there already, so that an order which that asks for holds.
    let mut next = all.len();
    for item in more.iter().rev() {
        match all.iter().position(|it| identity(it, keys) == identity(item, keys)) {
            Some(at) => (all[at], next) = (folded(&all[at], item, scope), at),
            None => all.insert(next, item.clone()),
        }
    }
    Node::list(all)
}
