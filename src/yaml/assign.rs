//! Putting a value in a node's place.
//!
//! The writer knows a node by its span: one that has a span is edited where it stands, and one
//! that has none is new. So the parts that two values have in common keep their spans here, and
//! with them their bytes and comments.

use std::collections::{HashMap, VecDeque};

use super::meta::{Meta, Respell};
use super::{Node, Style, Type, Value, scalar};

impl Node {
    /// A copy that belongs to no document, ready to be put into any.
    pub fn detached(&self) -> Node {
        let mut copy = match self.value() {
            Value::Scalar(kind, text) if self.as_nested().is_some() => Node::scalar(kind, text),
            Value::Scalar(..) => self.clone(),
            Value::List(items) => Node::list(items.iter().map(Node::detached)),
            Value::Map(map) => {
                Node::map(map.entries().map(|e| (e.key.clone(), e.value.detached())).collect())
            }
        };
        let style = if self.is_ambiguous() { Style::Plain } else { Style::New };
        *copy.meta_mut() =
            Meta { style, secret: self.is_secret(), encoded: self.encoded(), ..Meta::default() };
        copy
    }

    /// Whether this is a string such as a bare `on`, which other readers take for something else.
    pub fn is_ambiguous(&self) -> bool {
        self.style() == Style::Plain
            && self.meta().respell == Respell::No
            && self.is_retyped_string()
    }

    fn is_retyped_string(&self) -> bool {
        matches!(self.value(), Value::Scalar(Type::String, text) if scalar::is_retyped(text))
    }

    /// Gives this node the value of `new`, which must be detached.
    pub fn assign(&mut self, new: Node) {
        let mut meta = Meta { secret: new.is_secret(), encoded: new.encoded(), ..*self.meta() };
        if let (Some(map), Some(wanted)) = (self.map_mut(), new.as_map()) {
            map.retain(|key| wanted.get(key).is_some());
            wanted.entries().for_each(|entry| map.set(entry.key.clone(), entry.value.clone()));
        } else if let (Some(old), Some(wanted)) = (self.as_list(), new.as_list()) {
            *self = Node::list(align(old, wanted));
        } else if self.as_nested().is_some() || *self != new {
            let needs_quotes = meta.style == Style::Plain && new.is_retyped_string();
            meta.respell = if needs_quotes { Respell::Quoted } else { Respell::No };
            *self = new;
        } else if self.is_ambiguous() && !new.is_ambiguous() {
            meta.respell = Respell::Quoted;
        }
        *self.meta_mut() = meta;
    }
}

/// The elements of `new`, each in the place of an equal element of `old` where the order allows.
/// Between those, runs of the same length are taken to be the same elements, edited.
fn align(old: &[Node], new: &[Node]) -> Vec<Node> {
    #[expect(
        clippy::mutable_key_type,
        reason = "a nested string caches its text, which does not change its value"
    )]
    let mut positions: HashMap<&Node, VecDeque<usize>> = HashMap::new();
    for (position, item) in old.iter().enumerate() {
        positions.entry(item).or_default().push_back(position);
    }
    let mut aligned = Vec::with_capacity(new.len());
    let mut extend = |old: &[Node], new: &[Node]| {
        if old.len() != new.len() {
            return aligned.extend_from_slice(new);
        }
        for (old, new) in old.iter().zip(new) {
            let mut item = old.clone();
            item.assign(new.clone());
            aligned.push(item);
        }
    };
    let (mut old_done, mut new_done) = (0, 0);
    for (at, item) in new.iter().enumerate() {
        let unused = |queue: &mut VecDeque<usize>| {
            std::iter::from_fn(|| queue.pop_front()).find(|&p| p >= old_done)
        };
        if let Some(position) = positions.get_mut(item).and_then(unused) {
            extend(&old[old_done..position], &new[new_done..at]);
            extend(&old[position..=position], &new[at..=at]);
            (old_done, new_done) = (position + 1, at + 1);
        }
    }
    extend(&old[old_done..], &new[new_done..]);
    aligned
}
