//! Putting a value in a node's place.
//!
//! The writer knows a node by its span: one that has a span is edited where it stands, and one
//! that has none is new. So the parts that two values have in common keep their spans here, and
//! with them their bytes and comments.

use std::collections::{HashMap, VecDeque};

use ecow::EcoString;

use super::meta::{Meta, Oddity, Respell, Style};
use super::node::{Entry, Map, Node, Value};
use crate::text::Span;

impl Node {
    /// A copy that belongs to no document, ready to be put into any.
    pub fn detached(&self) -> Node {
        let mut copy = match self.value() {
            Value::Scalar(..) | Value::Open(_) => self.clone(),
            Value::List(items) => Node::list(items.iter().map(Node::detached)),
            Value::Map(map) => {
                Node::map(map.entries().map(|it| (it.key.clone(), it.value.detached())).collect())
            }
        };
        let Meta { oddity, secrecy, encoded, .. } = *self.meta();
        let (style, respell) = match self.respell() {
            Respell::Date => (Style::New, Respell::Date),
            _ if self.as_switch().is_some() => (Style::Plain, Respell::Bare),
            _ => (if self.is_ambiguous() { Style::Plain } else { Style::New }, Respell::No),
        };
        *copy.meta_mut() = Meta { style, oddity, secrecy, encoded, ..Meta::default() };
        copy.meta_mut().hints.set_respell(respell);
        copy.set_decor(None);
        copy
    }

    /// Gives this node the value of `new`, which must be detached.
    pub fn assign(&mut self, new: Node) {
        let Meta { secrecy, encoded, .. } = *new.meta();
        let mut meta = Meta { secrecy, encoded, ..*self.meta() };
        // A field that is there keeps its own comments.
        let is_new = self.is_null() && self.span().is_none();
        let decor = self.decor().or(new.decor().filter(|_| is_new)).cloned();
        // A null becomes a list or a map on the way to something below it.
        if !self.is_null() || new.is_scalar() {
            meta.hints.set_assigned(true);
        }
        if self.is_template() {
            meta.oddity = Oddity::None;
        }
        if let (Some(map), Some(wanted)) = (self.map_mut(), new.as_map()) {
            map.retain(|key| wanted.get(key).is_some());
            wanted.entries().for_each(|entry| map.set(entry.key.clone(), entry.value.clone()));
        } else if let (Some(old), Some(wanted)) = (self.as_list(), new.as_list()) {
            *self = Node::list(align(old, wanted));
        } else if new.as_switch().is_some() {
            if *self != new || !self.is_ambiguous() {
                meta.hints.set_respell(Respell::Bare);
                *self = new;
            }
        } else if *self != new {
            let kept = if new.respell() == Respell::Date { Respell::Date } else { Respell::No };
            let needs_quotes = meta.style == Style::Plain && new.is_retyped_string();
            meta.hints.set_respell(if needs_quotes { Respell::Quoted } else { kept });
            *self = new;
        } else if self.is_ambiguous() && !new.is_ambiguous() && self.respell() != Respell::Date {
            meta.hints.set_respell(Respell::Quoted);
        }
        *self.meta_mut() = meta;
        self.set_decor(decor);
    }
}

impl Map {
    /// Adds an entry at the end, or assigns to the one that is there.
    pub fn set(&mut self, key: impl Into<EcoString>, value: Node) {
        if let Err(Entry { key, value, .. }) =
            self.push(Entry { key: key.into(), span: Span::NONE, value })
            && let Some(existing) = self.get_mut(&key)
        {
            existing.assign(value);
        }
    }

    /// Whether `merged` is what a `<<` key takes: a map or a list of maps.
    pub fn can_inherit(merged: &Node) -> bool {
        merged
            .as_list()
            .unwrap_or(std::slice::from_ref(merged))
            .iter()
            .all(|node| node.as_map().is_some())
    }

    /// Adds what `<<: merged` brings. A key that is there already wins.
    pub fn inherit(&mut self, merged: &Node) {
        let maps = merged
            .as_list()
            .unwrap_or(std::slice::from_ref(merged))
            .iter()
            .filter_map(Node::as_map);
        for entry in maps.flat_map(Map::entries) {
            self.push(Entry { span: Span::NONE, ..entry.clone() }).ok();
        }
    }
}

/// The elements of `new`, each in the place of its namesake or an equal element of `old` where the
/// order allows. Between those, runs of the same length are taken to be the same elements, edited.
fn align(old: &[Node], new: &[Node]) -> Vec<Node> {
    let mut positions: HashMap<&Node, VecDeque<usize>> = HashMap::new();
    let mut namesakes: HashMap<&str, Vec<usize>> = HashMap::new();
    for (position, item) in old.iter().enumerate() {
        positions.entry(item).or_default().push_back(position);
        item.text_of("name")
            .into_iter()
            .for_each(|it| namesakes.entry(it).or_default().push(position));
    }
    let mut aligned = Vec::with_capacity(new.len());
    let mut extend = |old: &[Node], new: &[Node]| {
        if old.len() != new.len() {
            return aligned.extend_from_slice(new);
        }
        for (old, new) in old.iter().zip(new) {
            // What comes with comments and another name is another element.
            let is_other =
                old.get("name") != new.get("name") && new.holds(&|it| it.decor().is_some());
            let mut item = if is_other { Node::null() } else { old.clone() };
            item.assign(new.clone());
            aligned.push(item);
        }
    };
    let (mut old_done, mut new_done) = (0, 0);
    for (at, item) in new.iter().enumerate() {
        let unused = |queue: &mut VecDeque<usize>| {
            std::iter::from_fn(|| queue.pop_front()).find(|&p| p >= old_done)
        };
        let namesake =
            match item.text_of("name").and_then(|it| namesakes.get(it)).map(Vec::as_slice) {
                Some(&[only]) if only >= old_done => Some(only),
                _ => None,
            };
        if let Some(position) = positions.get_mut(item).and_then(unused).or(namesake) {
            extend(&old[old_done..position], &new[new_done..at]);
            extend(&old[position..=position], &new[at..=at]);
            (old_done, new_done) = (position + 1, at + 1);
        }
    }
    extend(&old[old_done..], &new[new_done..]);
    aligned
}
