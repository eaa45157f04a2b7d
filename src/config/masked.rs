//! What a quoted line of a config must not show.

use std::ops::Range;
use std::sync::Arc;

use crate::yaml::{Map, Node};

/// Where the inline values of a rule are written, if they may be bound for a Secret. The rule may
/// be malformed, so this goes by its words, and takes whatever is under an unknown key for a value.
pub fn masked(rule: &Node, offset: usize) -> Arc<[Range<usize>]> {
    const HARMLESS: &str = "source sources targets select reject options fieldPath fieldPaths \
        group version kind name namespace labelSelector annotationSelector self path \
        create optional merge delimiter index placeholder pattern encoding coerce";
    fn mentions(node: &Node, is_sign: &impl Fn(&str) -> bool) -> bool {
        node.text().is_some_and(is_sign) || node.children().any(|child| mentions(child, is_sign))
    }
    fn collect(node: &Node, keys_are_names: bool, spans: &mut Vec<Range<usize>>) {
        node.as_list().into_iter().flatten().for_each(|item| collect(item, false, spans));
        for (key, value) in node.as_map().into_iter().flat_map(Map::iter) {
            let is_misplaced = matches!(key, "source" | "sources") && value.kind().is_some();
            if (keys_are_names && value.kind().is_none())
                || (HARMLESS.split(' ').any(|harmless| harmless == key) && !is_misplaced)
            {
                collect(value, key == "sources", spans);
            } else if !value.span().is_none() {
                spans.push(value.span().range());
            }
        }
    }
    let names_secret = mentions(rule, &|text| {
        ["Secret", "stringData", "base64"].iter().any(|word| text.contains(word))
    });
    let may_hit_data = mentions(rule, &|text| text.trim_start_matches('.').starts_with("data"))
        && !rule.get("targets").and_then(Node::as_list).is_some_and(|targets| {
            targets.iter().all(|target| mentions(target, &|text| text == "ConfigMap"))
        });
    let mut spans = Vec::new();
    if names_secret || may_hit_data {
        collect(rule, false, &mut spans);
    }
    spans.into_iter().map(|span| offset + span.start..offset + span.end).collect()
}
