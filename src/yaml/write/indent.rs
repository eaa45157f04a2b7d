//! How the author of a document lays things out, so that new nodes look like their neighbours.

use std::collections::VecDeque;

use crate::text::lines;
use crate::tree::{Node, Style};

/// Enough to find an example in any real resource, and few enough to look again at each edit.
const MOST_NODES_SEARCHED: usize = 64;

#[derive(Clone, Copy)]
pub struct IndentStyle<'a> {
    /// How much further than its key a map is indented, and a list.
    pub map_step: usize,
    pub list_step: usize,
    /// What follows a comma or a colon between brackets.
    pub gap: &'a str,
    /// One level of indentation of JSON that is spread over lines.
    pub json_step: &'a str,
}

impl Default for IndentStyle<'_> {
    fn default() -> Self {
        Self { map_step: 2, list_step: 0, gap: " ", json_step: "  " }
    }
}

impl<'a> IndentStyle<'a> {
    /// Looks in the nearest of `ancestors`, which is the last, before the others.
    pub fn around(text: &'a str, ancestors: &[&Node]) -> Self {
        let (mut map_step, mut list_step, mut gap, mut json_step) = (None, None, None, None);
        for parent in ancestors.iter().rev().flat_map(|ancestor| nearby(ancestor)) {
            let entries =
                parent.as_map().into_iter().flat_map(|map| map.entries().take(MOST_NODES_SEARCHED));
            for entry in entries.filter(|entry| !entry.span.is_none()) {
                let (key, value) = (entry.span, &entry.value);
                let first_member =
                    value.as_map().and_then(|map| map.entries().next()).map(|entry| entry.span);
                let inner =
                    first_member.filter(|span| !span.is_none()).unwrap_or(value.span()).start();
                match (parent.style(), value.style()) {
                    (Style::Block, Style::Block) if lines::own_line(text, inner).is_some() => {
                        let step = lines::column(text, inner)
                            .checked_sub(lines::column(text, key.start()));
                        let known =
                            if value.as_map().is_some() { &mut map_step } else { &mut list_step };
                        *known = known.or(step);
                    }
                    (Style::Flow, _) => {
                        let is_tight = &text[key.end()..value.span().start().max(key.end())] == ":"
                            && !value.span().range().is_empty();
                        gap = gap.or(Some(if is_tight { "" } else { " " }));
                        let indent = |at| lines::own_line(text, at).map(|line| &text[line..at]);
                        let outer = indent(parent.span().end() - 1);
                        json_step = json_step.or_else(|| indent(key.start())?.strip_prefix(outer?));
                    }
                    _ => {}
                }
            }
            if map_step.is_some() && list_step.is_some() {
                break;
            }
        }
        let usual = Self::default();
        Self {
            map_step: map_step.unwrap_or(usual.map_step).max(1),
            list_step: list_step.unwrap_or(usual.list_step),
            gap: gap.unwrap_or(usual.gap),
            json_step: json_step.unwrap_or(usual.json_step),
        }
    }
}

/// The collections in `root`, shallowest first.
fn nearby(root: &Node) -> impl Iterator<Item = &Node> {
    let mut queue = VecDeque::from([root]);
    let next = move || {
        let node = queue.pop_front()?;
        let children = node.children().take(MOST_NODES_SEARCHED.saturating_sub(queue.len()));
        queue.extend(children.filter(|child| matches!(child.style(), Style::Block | Style::Flow)));
        Some(node)
    };
    std::iter::from_fn(next).take(MOST_NODES_SEARCHED)
}
