//! Marks the inline values of a config that may be bound for a Secret.
//!
//! A config is quoted even when it is too malformed to run. So this goes by the words of each rule,
//! and takes whatever is under an unknown key for a value.

use super::keys::{SELECTOR_KEYS, TARGET_OPTIONS};
use crate::tree::Node;

const STRUCTURE: &str =
    "source sources targets select reject options fieldPath fieldPaths self counterpart param path";

fn is_harmless(key: &str) -> bool {
    STRUCTURE.split(' ').any(|it| it == key)
        || SELECTOR_KEYS.iter().chain(&*TARGET_OPTIONS).any(|it| it.name == key)
}

/// `root` is a config, a list of rules or one rule.
pub fn marked(root: &Node) -> Node {
    let mut root = root.clone();
    let has_rules = root.get("replacements").is_some();
    let rules = if has_rules { root.get_mut("replacements") } else { Some(&mut root) };
    match rules {
        Some(rules) if rules.as_list().is_some() => rules.children_mut().for_each(mark_rule),
        rule => rule.into_iter().for_each(mark_rule),
    }
    root
}

fn mark_rule(rule: &mut Node) {
    let mentions =
        |node: &Node, is_sign: fn(&str) -> bool| node.holds(&|it| it.text().is_some_and(is_sign));
    let names_secret = mentions(rule, |text| {
        ["Secret", "stringData", "base64"].iter().any(|word| text.contains(word))
    });
    let is_for_config_maps = rule.get("targets").and_then(Node::as_list).is_some_and(|targets| {
        targets.iter().all(|target| mentions(target, |text| text == "ConfigMap"))
    });
    let names_data = mentions(rule, |text| text.trim_start_matches('.').starts_with("data"));
    if names_secret || (names_data && !is_for_config_maps) {
        mark_values(rule, false);
    }
}

fn mark_values(node: &mut Node, keys_are_names: bool) {
    let Some(map) = node.map_mut() else {
        return node.children_mut().for_each(|item| mark_values(item, false));
    };
    for (key, value) in map.iter_mut() {
        let is_misplaced =
            (keys_are_names || matches!(key, "source" | "sources")) && value.is_scalar();
        if (keys_are_names || is_harmless(key)) && !is_misplaced {
            mark_values(value, key == "sources");
        } else {
            value.mark_secret();
        }
    }
}
