//! The tree.

use std::sync::Arc;

use ecow::{EcoString, EcoVec};

use super::meta::Meta;
use super::scalar::{self, Type};
use super::{Map, Nested};
use crate::diagnostic::{MASK, Result, quoted};

/// A value, and where it was read from. Clones share their contents until one is changed, which
/// is also how an alias shares the contents of its anchor without seeing edits to it.
#[derive(Clone, Debug)]
pub struct Node(Repr);

/// `Meta` is packed, and in each variant beside the tag, so that a node takes 32 bytes and not 40.
#[derive(Clone, Debug)]
enum Repr {
    Scalar(Type, Meta, EcoString),
    List(Meta, EcoVec<Node>),
    Map(Meta, Map),
    Nested(Meta, Arc<Nested>),
}

const _: () = assert!(size_of::<Node>() <= 32, "peak memory depends on it");

/// A node's value, for matching on. A scalar's text is spelled as it was written: `1.10`, `0x1F`.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Scalar(Type, &'a str),
    List(&'a [Node]),
    Map(&'a Map),
}

impl Node {
    /// What a node counts for in the limits on size, besides its text.
    pub const OVERHEAD: usize = 32;

    pub fn scalar(kind: Type, text: impl Into<EcoString>) -> Self {
        Self(Repr::Scalar(kind, Meta::default(), text.into()))
    }

    pub fn string(text: impl Into<EcoString>) -> Self {
        Self::scalar(Type::String, text)
    }

    pub fn null() -> Self {
        Self::scalar(Type::Null, "null")
    }

    pub fn list(items: impl IntoIterator<Item = Node>) -> Self {
        Self(Repr::List(Meta::default(), items.into_iter().collect()))
    }

    pub fn map(map: Map) -> Self {
        Self(Repr::Map(Meta::default(), map))
    }

    pub(super) fn meta(&self) -> &Meta {
        let (Repr::Scalar(_, meta, _)
        | Repr::List(meta, _)
        | Repr::Map(meta, _)
        | Repr::Nested(meta, _)) = &self.0;
        meta
    }

    pub(super) fn meta_mut(&mut self) -> &mut Meta {
        let (Repr::Scalar(_, meta, _)
        | Repr::List(meta, _)
        | Repr::Map(meta, _)
        | Repr::Nested(meta, _)) = &mut self.0;
        meta
    }

    pub fn value(&self) -> Value<'_> {
        match &self.0 {
            Repr::Scalar(kind, _, text) => Value::Scalar(*kind, text),
            Repr::List(_, items) => Value::List(items),
            Repr::Map(_, map) => Value::Map(map),
            Repr::Nested(_, nested) => {
                Value::Scalar(Type::String, nested.text().unwrap_or_default())
            }
        }
    }

    /// The type, if this is a scalar.
    pub fn kind(&self) -> Option<Type> {
        match &self.0 {
            Repr::Scalar(kind, ..) => Some(*kind),
            Repr::Nested(..) => Some(Type::String),
            Repr::List(..) | Repr::Map(..) => None,
        }
    }

    pub fn is_null(&self) -> bool {
        self.kind() == Some(Type::Null)
    }

    /// The text of a scalar other than null.
    pub fn text(&self) -> Option<&str> {
        match self.value() {
            Value::Scalar(kind, text) if kind != Type::Null => Some(text),
            _ => None,
        }
    }

    /// The text of a scalar, without copying it.
    pub(super) fn shared_text(&self) -> Option<EcoString> {
        if let Repr::Scalar(_, _, text) = &self.0 { Some(text.clone()) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Node]> {
        if let Repr::List(_, items) = &self.0 { Some(items) } else { None }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Repr::Map(_, map) = &self.0 { Some(map) } else { None }
    }

    pub fn as_nested(&self) -> Option<&Nested> {
        if let Repr::Nested(_, nested) = &self.0 { Some(nested) } else { None }
    }

    pub fn list_mut(&mut self) -> Option<&mut EcoVec<Node>> {
        if let Repr::List(_, items) = &mut self.0 { Some(items) } else { None }
    }

    pub fn map_mut(&mut self) -> Option<&mut Map> {
        if let Repr::Map(_, map) = &mut self.0 { Some(map) } else { None }
    }

    pub fn nested_mut(&mut self) -> Option<&mut Nested> {
        if let Repr::Nested(_, nested) = &mut self.0 { Some(Arc::make_mut(nested)) } else { None }
    }

    /// Holds this string in its parsed form from now on.
    pub fn open(&mut self, nested: Nested) {
        self.0 = Repr::Nested(*self.meta(), Arc::new(nested));
    }

    #[inline]
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.as_map()?.get(key)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        self.map_mut()?.get_mut(key)
    }

    /// The text under a key of this map.
    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    /// The elements of a list, or the values of a map.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Node> {
        let values = self.as_map().into_iter().flat_map(Map::entries).map(|entry| &entry.value);
        self.as_list().into_iter().flatten().chain(values)
    }

    pub fn children_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        let (items, map) = match &mut self.0 {
            Repr::List(_, items) => (Some(items.make_mut()), None),
            Repr::Map(_, map) => (None, Some(map)),
            _ => (None, None),
        };
        items
            .into_iter()
            .flatten()
            .chain(map.into_iter().flat_map(Map::iter_mut).map(|(_, value)| value))
    }

    /// A copy with each scalar other than null replaced by what `change` makes of it.
    pub fn map_scalars(
        &self,
        change: &mut impl FnMut(&Node, &str) -> Result<Node>,
    ) -> Result<Node> {
        if let Some(text) = self.text() {
            return change(self, text);
        }
        let mut copy = self.clone();
        for child in copy.children_mut() {
            *child = child.map_scalars(change)?;
        }
        Ok(copy)
    }

    /// Whether the two are clones that neither has changed, which is quicker to tell than equality.
    pub fn shares_contents(&self, other: &Node) -> bool {
        match (&self.0, &other.0) {
            (Repr::List(_, a), Repr::List(_, b)) => std::ptr::eq(a.as_slice(), b.as_slice()),
            (Repr::Map(_, a), Repr::Map(_, b)) => a.shares_contents(b),
            (Repr::Scalar(kind, _, a), Repr::Scalar(other, _, b)) => kind == other && a == b,
            _ => false,
        }
    }

    /// Roughly the bytes that the value takes, with aliases spelled out.
    pub fn size(&self) -> usize {
        Self::OVERHEAD
            + match self.value() {
                Value::Scalar(_, text) => text.len(),
                Value::List(items) => items.iter().map(Node::size).sum(),
                Value::Map(map) => {
                    map.iter().map(|(key, value)| Self::OVERHEAD + key.len() + value.size()).sum()
                }
            }
    }

    pub fn depth(&self) -> usize {
        self.children().map(|child| child.depth() + 1).max().unwrap_or(0)
    }

    /// "a list", "a map", "null" or "a scalar".
    pub fn shape(&self) -> &'static str {
        match &self.0 {
            Repr::List(..) => "a list",
            Repr::Map(..) => "a map",
            Repr::Scalar(Type::Null, ..) => "null",
            _ => "a scalar",
        }
    }

    /// The value as a message may show it. This is the only way that values get into messages.
    pub fn describe(&self) -> String {
        match self.value() {
            Value::List(_) | Value::Map(_) | Value::Scalar(Type::Null, _) => {
                self.shape().to_owned()
            }
            _ if self.is_secret() => format!("{MASK} (a Secret's value)"),
            Value::Scalar(Type::String, text) => quoted(text),
            Value::Scalar(_, text) => quoted(text).replace('"', ""),
        }
    }
}

/// Equality of values: spelling, position and the order of keys do not count.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.shares_contents(other)
            || match (self.value(), other.value()) {
                (Value::Scalar(kind, a), Value::Scalar(other, b)) => {
                    kind == other && scalar::same(kind, a, b)
                }
                (Value::List(a), Value::List(b)) => a == b,
                (Value::Map(a), Value::Map(b)) => a == b,
                _ => false,
            }
    }
}

/// Every value equals itself: `.nan` is compared by its spelling.
impl Eq for Node {}

impl std::hash::Hash for Node {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        match self.value() {
            Value::Scalar(Type::Float, text) => {
                scalar::float(text).map(|n| n.abs().to_bits()).hash(state)
            }
            Value::Scalar(kind, text) => scalar::portable(kind, text).hash(state),
            Value::List(items) => items.hash(state),
            Value::Map(map) => {
                let mut entries: Vec<_> = map.iter().collect();
                entries.sort_unstable_by_key(|&(key, _)| key);
                entries.hash(state);
            }
        }
    }
}
