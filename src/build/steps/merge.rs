//! A strategic merge patch, as kustomize applies it.
//!
//! The `merge` of a rule is another thing. That gives what Kubernetes would accept, and this gives
//! what kustomize does: it pairs fewer lists, puts new elements first, and reads `$patch`.

use foldhash::{HashMap, HashSet};

use super::twins;
use crate::build::draft::Draft;
use crate::build::scope::ListScope;
use crate::build::setter::{Role, Setters};
use crate::krm::Selectable;
use crate::krm::kustomization::field;
use crate::tree::{Map, Node};

pub const DIRECTIVE: &str = "$patch";

pub fn apply(draft: &mut Draft<'_>, position: usize, patch: &Node, options: Option<&Node>) {
    let allows = |key| {
        options
            .and_then(|it| field(it, key)?.text())
            .is_some_and(|it| it.eq_ignore_ascii_case("true"))
    };
    let (renames, retypes, setters) =
        (allows("allowNameChange"), allows("allowKindChange"), draft.setters);
    // The ids in a patch say what it is for, and set nothing.
    let mut patch = patch.clone();
    if let Some(map) = patch.map_mut() {
        map.retain(|key| key != "apiVersion" && (key != "kind" || retypes));
        let metadata = map.get_mut("metadata").and_then(Node::map_mut);
        metadata
            .into_iter()
            .for_each(|it| it.retain(|key| key != "namespace" && (key != "name" || renames)));
    }
    draft.edit(position, |built| {
        let old = built.root.clone();
        let scope = ListScope::root(built.api_version(), old.text_of("kind").unwrap_or_default());
        built.root = merged(setters, Some(&old), &patch, scope).unwrap_or_default();
        twins::follow(setters, built, &old);
        if patch.get("metadata").is_some_and(|it| it.get("name").is_some()) {
            built.affixes = Default::default();
        }
        if patch.text_of(DIRECTIVE) == Some("replace") {
            keep_ids(&old, &mut built.root);
        }
    });
}

fn keep_ids(old: &Node, new: &mut Node) {
    fn keep(old: Option<&Node>, new: Option<&mut Node>, keys: [&str; 2]) -> Option<()> {
        let (old, new) = (old?, new?.map_mut()?);
        for (key, value) in keys.into_iter().filter_map(|key| Some((key, old.get(key)?))) {
            new.get_or_add(key)
                .filter(|it| it.is_null())
                .into_iter()
                .for_each(|it| *it = value.clone());
        }
        Some(())
    }
    keep(Some(old), Some(new), ["apiVersion", "kind"]);
    keep(old.get("metadata"), new.get_mut("metadata"), ["name", "namespace"]);
}

/// What `patch` makes of `old`. It gives nothing if the field is removed.
pub fn merged(
    setters: &Setters,
    old: Option<&Node>,
    patch: &Node,
    scope: ListScope<'_>,
) -> Option<Node> {
    let old = old.filter(|it| !it.is_null());
    let is_directive =
        |it: &&Node| it.as_map().is_some_and(|map| map.len() == 1 && map.get(DIRECTIVE).is_some());
    let keys = scope.merge_keys().filter(|_| patch.as_list().is_some());
    let in_list = keys.and_then(|_| patch.children().find(is_directive));
    let directive = in_list.unwrap_or(patch).text_of(DIRECTIVE);
    if patch.is_null() || directive == Some("delete") {
        return None;
    }
    let base = old.filter(|it| directive != Some("replace") && it.shape() == patch.shape());
    let (mut new, base) = match (patch.as_map(), keys) {
        (Some(map), _) => (merged_map(setters, base, map, scope), base),
        (_, Some(keys)) => {
            let items = Vec::from_iter(patch.children().filter(|it| !is_directive(it)));
            (
                merged_list(
                    setters,
                    base.and_then(Node::as_list).unwrap_or_default(),
                    &items,
                    keys,
                    scope,
                ),
                base,
            )
        }
        _ => (patch.clone(), None),
    };
    *new.meta_mut() = *patch.meta();
    Some(match old {
        Some(old) => setters.set(
            new,
            patch,
            if base.is_some() { Role::Merged } else { Role::Plain },
            Some(old),
        ),
        None => new,
    })
}

fn merged_map(setters: &Setters, old: Option<&Node>, patch: &Map, scope: ListScope<'_>) -> Node {
    let mut map = old.and_then(Node::as_map).cloned().unwrap_or_default();
    for (key, child) in patch.iter().filter(|(key, _)| *key != DIRECTIVE) {
        match merged(setters, map.get(key), child, scope.key(key)) {
            Some(new) => map.get_or_add(key).into_iter().for_each(|slot| *slot = new.clone()),
            None => map.remove(key),
        }
    }
    for (key, child) in old.and_then(Node::as_map).into_iter().flat_map(Map::iter) {
        if let Some(tidy) =
            patch.get(key).is_none().then(|| tidied(child, scope.key(key))).flatten()
        {
            replace(&mut map, key, tidy);
        }
    }
    Node::map(map)
}

fn replace(map: &mut Map, key: &str, value: Option<Node>) {
    match value {
        Some(value) => map.get_mut(key).into_iter().for_each(|slot| *slot = value.clone()),
        None => map.remove(key),
    }
}

/// kustomize walks even what a patch leaves alone. There it drops keys without a value, and all but the
/// last of the elements that pair with each other. This gives nothing where that changes nothing.
fn tidied(node: &Node, scope: ListScope<'_>) -> Option<Option<Node>> {
    let mut new = None;
    if node.is_null() {
        return node.shared_text().is_some_and(|it| it.is_empty()).then_some(None);
    }
    for (key, child) in node.as_map().into_iter().flat_map(Map::iter) {
        if let Some(tidy) = tidied(child, scope.key(key)) {
            replace(new.get_or_insert_with(|| node.clone()).map_mut()?, key, tidy);
        }
    }
    if let Some((items, keys)) = node.as_list().zip(scope.merge_keys()) {
        let kept = unpatched(items, keys, scope, &HashSet::default());
        if kept.len() != items.len() || kept.iter().zip(items).any(|(a, b)| !a.shares_contents(b)) {
            *new.insert(node.clone()).list_mut()? = kept.into();
        }
    }
    new.map(Some)
}

/// What tells an element of a list from the others.
pub fn identity<'n>(item: &'n Node, keys: &[&str]) -> Vec<&'n str> {
    let own = keys.is_empty().then(|| item.text().unwrap_or_default());
    own.into_iter().chain(keys.iter().map(|key| item.text_of(key).unwrap_or_default())).collect()
}

fn unpatched(
    old: &[Node],
    keys: &[&str],
    scope: ListScope<'_>,
    patched: &HashSet<Vec<&str>>,
) -> Vec<Node> {
    let (mut kept, mut positions) = (Vec::new(), HashMap::default());
    for (at, item) in old.iter().enumerate() {
        let id = identity(item, keys);
        // A port without a `protocol` takes the place of all before it that have its number.
        let is_displaced = keys.len() == 2
            && !id[1].is_empty()
            && old[at..].iter().any(|later| identity(later, keys) == [id[0], ""]);
        if !patched.contains(&id) && !is_displaced {
            let item = tidied(item, scope).flatten().unwrap_or_else(|| item.clone());
            let at = if id.concat().is_empty() {
                kept.len()
            } else {
                *positions.entry(id).or_insert(kept.len())
            };
            match kept.get_mut(at) {
                Some(earlier) => *earlier = item,
                None => kept.push(item),
            }
        }
    }
    kept
}

/// Whether kustomize pairs these elements by two keys, as it does ports once one has a `protocol`.
/// It then moves none of them, and cannot delete one that lacks the second key.
pub fn pairs_by_two_keys<'n>(mut items: impl Iterator<Item = &'n Node>, keys: &[&str]) -> bool {
    matches!(keys, [_, second] if items.any(|it| it.text_of(second).is_some()))
}

fn merged_list(
    setters: &Setters,
    old: &[Node],
    patch: &[&Node],
    keys: &[&str],
    scope: ListScope<'_>,
) -> Node {
    let all = || old.iter().chain(patch.iter().copied());
    let by_two_keys = pairs_by_two_keys(all(), keys);
    let partners = HashMap::from_iter(old.iter().rev().map(|it| (identity(it, keys), it)));
    // kustomize loses an element that it cannot tell from one which spells the second key otherwise.
    let is_ignored = |item: &Node, id: &[&str]| match id {
        [first, ""] if by_two_keys => {
            let is_fuller =
                |it| matches!(identity(it, keys)[..], [a, b] if a == *first && !b.is_empty());
            item.text_of(DIRECTIVE) == Some("delete") || all().any(is_fuller)
        }
        [first, _] => !partners.contains_key(id) && partners.contains_key(&[*first, ""][..]),
        _ => false,
    };
    let (mut first, mut in_place, mut patched) =
        (Vec::new(), HashMap::default(), HashSet::default());
    for item in patch {
        let id = identity(item, keys);
        if is_ignored(item, &id) || patched.contains(&id) {
            continue;
        }
        let partner = partners.get(&id).copied();
        // The old element takes the place of one that was to replace it.
        let stays = partner.filter(|_| item.text_of(DIRECTIVE) == Some("replace") && !by_two_keys);
        match stays.cloned().or_else(|| merged(setters, partner, item, scope)) {
            Some(new) if by_two_keys && partner.is_some() => _ = in_place.insert(id, new),
            new => {
                first.extend(new);
                patched.insert(id);
            }
        }
    }
    let rest = unpatched(old, keys, scope, &patched).into_iter();
    let rest =
        rest.map(|it| in_place.get(&identity(&it, keys)).cloned().unwrap_or_else(|| it.clone()));
    Node::list(first.into_iter().chain(rest))
}
