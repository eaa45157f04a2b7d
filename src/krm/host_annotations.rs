//! The annotations that kustomize, kpt and Helm put on items, and need to get back.
//!
//! Without them kustomize loses hash suffixes and prints local configs, and kpt renames files. A
//! rule touches one only by naming it: wildcards pass over them, copies of the map leave them out,
//! and writing or deleting the map keeps them.

use crate::diagnostic::{Diagnostic, Result};
use crate::path::Step;
use crate::tree::{Map, Node, Style, Value};

const ID_PAIR: [&str; 2] = ["internal.config.kubernetes.io/id", "config.k8s.io/id"];

fn is_of_a_host(key: &str) -> bool {
    const KEYS: [&str; 9] = [
        "config.kubernetes.io/index",
        "config.kubernetes.io/path",
        "config.kubernetes.io/origin",
        "config.kubernetes.io/local-config",
        "config.k8s.io/id",
        "kustomize.config.k8s.io/id",
        "alpha.config.kubernetes.io/transformations",
        "internal.kpt.dev/upstream-identifier",
        "postrenderer.helm.sh/postrender-filename",
    ];
    key.starts_with("internal.config.kubernetes.io/")
        || key.starts_with("internal.config.k8s.io/")
        || KEYS.contains(&key)
}

/// Only kpt records the indentation of lists, and `kpt fn source`, which shows no results, gives no ids.
pub fn is_sent_by_kpt(item: &Node) -> bool {
    let has = |key| item.get("metadata").and_then(|it| it.get("annotations")?.get(key)).is_some();
    has("internal.config.kubernetes.io/seqindent") && has(ID_PAIR[0])
}

/// The keys that lead on from `steps` to the annotations, if `steps` are on the way there.
fn way_from(steps: &[Step]) -> Option<&'static [&'static str]> {
    let (taken, rest) = ["metadata", "annotations"].split_at_checked(steps.len())?;
    steps.iter().zip(taken).all(|(step, key)| step.key() == Some(key)).then_some(rest)
}

/// Whether `key` of the map at `steps` is one of them.
pub fn hides(steps: &[Step], key: &str) -> bool {
    way_from(steps).is_some_and(<[_]>::is_empty) && is_of_a_host(key)
}

/// `value`, which was read at `steps`, as the user wrote it; nothing if only a host put it there.
pub fn strip(steps: &[Step], value: Node) -> Option<Node> {
    fn strip_at(way: &[&str], mut value: Node) -> Option<Node> {
        let Some(map) = value.map_mut() else { return Some(value) };
        match way {
            [] if !map.is_empty() && map.keys().all(is_of_a_host) => return None,
            [] => map.retain(|key| !is_of_a_host(key)),
            [key, rest @ ..] => {
                match map.get(key).and_then(|inner| strip_at(rest, inner.clone())) {
                    Some(inner) => map.set(*key, inner),
                    None => map.remove(key),
                }
            }
        }
        Some(value)
    }
    match way_from(steps) {
        Some(way) => strip_at(way, value),
        None => Some(value),
    }
}

/// Puts back, in their old places, the annotations that `before` had and `root` has lost.
pub fn restore(before: &Node, root: &mut Node) -> Result<()> {
    let annotations = |root: &Node| Some(root.get("metadata")?.get("annotations")?.detached());
    let (old, now) = (annotations(before), annotations(root).filter(|now| !now.is_null()));
    let mut wanted = now.as_ref().and_then(Node::as_map).cloned().unwrap_or_default();
    let own = old.iter().filter_map(Node::as_map).flat_map(Map::iter);
    let lost: Vec<_> =
        own.filter(|(key, _)| is_of_a_host(key) && wanted.get(key).is_none()).collect();
    let (Some(mut metadata), Some(edited), false) =
        (before.get("metadata").cloned(), root.get_mut("metadata"), lost.is_empty())
    else {
        return Ok(());
    };
    if now.is_some_and(|now| now.as_map().is_none()) {
        return Err(Diagnostic::error(
            "the annotations must stay a map, because the host has its own there",
        ));
    }
    lost.into_iter().for_each(|(key, value)| wanted.set(key, value.clone()));
    let mut whole = edited.detached();
    whole.map_mut().into_iter().for_each(|map| map.set("annotations", Node::map(wanted.clone())));
    metadata.assign(whole);
    *edited = metadata;
    Ok(())
}

/// A host pairs each item with its old self by these ids, to copy comments back position by
/// position. That fails on a field that changed shape and misplaces comments in a list that shifted.
/// Without the ids it takes the item as we wrote it, comments included.
pub fn unpair_if_reshaped(before: &Node, item: &mut Node) {
    let is_paired = |item: &Node| {
        item.get("metadata")
            .and_then(|metadata| metadata.get("annotations")?.get(ID_PAIR[0]))
            .is_some()
    };
    if is_paired(item) && before != item && is_reshaped(before, item) {
        let annotations = item
            .get_mut("metadata")
            .and_then(|metadata| metadata.get_mut("annotations")?.map_mut());
        annotations
            .into_iter()
            .for_each(|annotations| annotations.retain(|key| !ID_PAIR.contains(&key)));
    }
}

fn is_reshaped(before: &Node, now: &Node) -> bool {
    match (before.value(), now.value()) {
        // An edit elsewhere may have this spelled out, which to a host is another kind of node.
        _ if before.style() == Style::Alias => true,
        (Value::Scalar(..), Value::Scalar(..)) => false,
        (Value::List(before), Value::List(now)) => {
            before.len() > now.len()
                || before
                    .iter()
                    .zip(now)
                    .any(|(before, now)| before.span() != now.span() || is_reshaped(before, now))
        }
        (Value::Map(before), Value::Map(now)) => before.entries().any(|entry| {
            entry.span.is_none()
                || now.get(&entry.key).is_some_and(|now| is_reshaped(&entry.value, now))
        }),
        _ => !before.is_null() && !now.is_null(),
    }
}
