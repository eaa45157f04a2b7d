//! What has to leave a map for Kubernetes to accept what a merge brings.

use crate::krm::{FieldType, Schema};
use crate::path::Step;
use crate::tree::Node;

/// The keys of `old`, the map at `steps`, that exclude what `value` brings: a probe's other handler,
/// a volume's other source, or the settings of another `type` of strategy.
pub fn displaced<'n>(schema: &Schema, steps: &[Step], old: &'n Node, value: &Node) -> Vec<&'n str> {
    let (Some(was), Some(new)) = (old.as_map(), value.as_map()) else { return Vec::new() };
    let lacking = was.keys().filter(|key| new.get(key).is_none());
    if let Some(sort) = value.text_of("type").filter(|_| old.get("name").is_none()) {
        let is_other =
            schema.retains_keys() && old.text_of("type").unwrap_or("RollingUpdate") != sort;
        return lacking.filter(|key| is_other || schema.is_for_other_type(key, sort)).collect();
    }
    let has_sources = schema.retains_keys() && old.get("name").is_some();
    let alternatives = schema.alternatives(steps);
    let is_alternative = |key: &str| {
        alternatives.contains(&key) || (has_sources && schema.key(key).field() == FieldType::Map)
    };
    let is_brought = |(key, it): (&str, &Node)| {
        !it.is_null() && was.get(key).is_none_or(Node::is_null) && is_alternative(key)
    };
    let has_other = new.iter().any(is_brought);
    // In a patch or in a chart's values, a null is what removes the key elsewhere.
    lacking
        .filter(|key| has_other && is_alternative(key) && !was.get(key).is_some_and(Node::is_null))
        .collect()
}
