//! The types that a tree is made of.

use std::any::Any;
use std::fmt::Debug;
use std::sync::{Arc, OnceLock};

use ecow::{EcoString, EcoVec};

use super::map::{KeyValue, OrderedMap};
use super::meta::Meta;
use super::scalar::ScalarType;
use crate::diagnostic::{Message, Phrase, Result};
use crate::text::Decor;

pub type Map = OrderedMap<Node>;
pub type Entry = KeyValue<Node>;

/// A value, and where it was read from. Clones share their contents until one is changed, which
/// is also how an alias shares the contents of its anchor without seeing edits to it.
#[derive(Clone, Debug)]
pub struct Node(Repr);

/// `Meta` is packed, and in each variant beside the tag, so that a node takes 32 bytes and not 40.
#[derive(Clone, Debug)]
enum Repr {
    Scalar(ScalarType, Meta, EcoString),
    List(Meta, EcoVec<Node>),
    Map(Meta, Map),
    Open(Meta, Arc<OpenString>),
    /// Only a copy that is on its way to another document has decor, so the others pay nothing for
    /// it. The inner node is of another variant, and its `Meta` does not count.
    Decorated(Meta, Arc<(Arc<Decor>, Node)>),
}

const _: () = assert!(size_of::<Node>() <= 32, "peak memory depends on it");

/// A node's value, for matching on. A scalar's text is spelled as it was written: `1.10`, `0x1F`.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Scalar(ScalarType, &'a str),
    List(&'a [Node]),
    Map(&'a Map),
    /// A string that has no text until it is [closed](Node::close).
    Open(&'a OpenString),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Null,
    Scalar,
    List,
    Map,
}

/// A string that is held as the documents in it.
#[derive(Clone, Debug)]
pub struct OpenString {
    pub(super) codec: Arc<dyn Codec>,
    pub(super) documents: Vec<Node>,
    /// What closing it gave, for as long as the documents stay the same.
    pub(super) text: OnceLock<Result<Node>>,
}

/// The parsed text of a string, in some format.
pub trait Codec: Any + Debug + Send + Sync {
    /// The documents as they were read. There is at least one.
    fn documents(&self) -> &[Node];

    /// The text that holds `edited` instead.
    fn render(&self, edited: &[Node]) -> Result<String>;
}

impl Node {
    /// What a node counts for in the limits on size, besides its text.
    pub const OVERHEAD: usize = 32;

    pub fn scalar(kind: ScalarType, text: impl Into<EcoString>) -> Self {
        Self(Repr::Scalar(kind, Meta::default(), text.into()))
    }

    pub fn string(text: impl Into<EcoString>) -> Self {
        Self::scalar(ScalarType::String, text)
    }

    pub fn null() -> Self {
        Self::scalar(ScalarType::Null, "null")
    }

    pub fn list(items: impl IntoIterator<Item = Node>) -> Self {
        Self(Repr::List(Meta::default(), items.into_iter().collect()))
    }

    pub fn map(map: Map) -> Self {
        Self(Repr::Map(Meta::default(), map))
    }

    pub fn meta(&self) -> &Meta {
        let (Repr::Scalar(_, meta, _)
        | Repr::List(meta, _)
        | Repr::Map(meta, _)
        | Repr::Open(meta, _)
        | Repr::Decorated(meta, _)) = &self.0;
        meta
    }

    pub fn meta_mut(&mut self) -> &mut Meta {
        let (Repr::Scalar(_, meta, _)
        | Repr::List(meta, _)
        | Repr::Map(meta, _)
        | Repr::Open(meta, _)
        | Repr::Decorated(meta, _)) = &mut self.0;
        meta
    }

    pub fn decor(&self) -> Option<&Arc<Decor>> {
        if let Repr::Decorated(_, inner) = &self.0 { Some(&inner.0) } else { None }
    }

    pub fn set_decor(&mut self, decor: Option<Arc<Decor>>) {
        if let Repr::Decorated(meta, inner) = &self.0 {
            let (meta, bare) = (*meta, inner.1.clone());
            *self = bare;
            *self.meta_mut() = meta;
        }
        if let Some(decor) = decor {
            self.0 = Repr::Decorated(*self.meta(), Arc::new((decor, std::mem::take(self))));
        }
    }

    /// The variant that holds the value.
    #[inline]
    fn bare(&self) -> &Repr {
        if let Repr::Decorated(_, inner) = &self.0 { &inner.1.0 } else { &self.0 }
    }

    #[inline]
    fn bare_mut(&mut self) -> &mut Repr {
        match &mut self.0 {
            Repr::Decorated(_, inner) => &mut Arc::make_mut(inner).1.0,
            bare => bare,
        }
    }

    pub fn value(&self) -> Value<'_> {
        match &self.0 {
            Repr::Scalar(kind, _, text) => Value::Scalar(*kind, text),
            Repr::List(_, items) => Value::List(items),
            Repr::Map(_, map) => Value::Map(map),
            Repr::Open(_, open) => Value::Open(open),
            Repr::Decorated(_, inner) => inner.1.value(),
        }
    }

    /// The type, if this is a scalar.
    pub fn kind(&self) -> Option<ScalarType> {
        match &self.0 {
            Repr::Scalar(kind, ..) => Some(*kind),
            Repr::Open(..) => Some(ScalarType::String),
            Repr::List(..) | Repr::Map(..) => None,
            Repr::Decorated(_, inner) => inner.1.kind(),
        }
    }

    pub fn is_scalar(&self) -> bool {
        self.kind().is_some()
    }

    pub fn is_null(&self) -> bool {
        self.kind() == Some(ScalarType::Null)
    }

    /// The text of a scalar other than null or an open string.
    pub fn text(&self) -> Option<&str> {
        match self.value() {
            Value::Scalar(kind, text) if kind != ScalarType::Null => Some(text),
            _ => None,
        }
    }

    /// The text of a scalar, without copying it.
    pub fn shared_text(&self) -> Option<EcoString> {
        if let Repr::Scalar(_, _, text) = self.bare() { Some(text.clone()) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Node]> {
        if let Repr::List(_, items) = self.bare() { Some(items) } else { None }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Repr::Map(_, map) = self.bare() { Some(map) } else { None }
    }

    pub fn as_open(&self) -> Option<&OpenString> {
        if let Repr::Open(_, open) = self.bare() { Some(open) } else { None }
    }

    pub fn list_mut(&mut self) -> Option<&mut EcoVec<Node>> {
        if let Repr::List(_, items) = self.bare_mut() { Some(items) } else { None }
    }

    pub fn map_mut(&mut self) -> Option<&mut Map> {
        if let Repr::Map(_, map) = self.bare_mut() { Some(map) } else { None }
    }

    pub fn open_mut(&mut self) -> Option<&mut OpenString> {
        if let Repr::Open(_, open) = self.bare_mut() { Some(Arc::make_mut(open)) } else { None }
    }

    /// Holds this string in its parsed form from now on.
    pub fn open(&mut self, open: OpenString) {
        *self.bare_mut() = Repr::Open(*self.meta(), Arc::new(open));
    }

    #[inline]
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.as_map()?.get(key)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        self.map_mut()?.get_mut(key)
    }

    /// The text under a key of this map.
    #[inline]
    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    /// The elements of a list, or the values of a map.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Node> {
        let values = self.as_map().into_iter().flat_map(Map::entries).map(|entry| &entry.value);
        self.as_list().into_iter().flatten().chain(values)
    }

    pub fn children_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        let (items, map) = match self.bare_mut() {
            Repr::List(_, items) => (Some(items.make_mut()), None),
            Repr::Map(_, map) => (None, Some(map)),
            _ => (None, None),
        };
        items
            .into_iter()
            .flatten()
            .chain(map.into_iter().flat_map(Map::iter_mut).map(|(_, value)| value))
    }

    /// Whether this node, or any below it, passes `test`.
    pub fn holds(&self, test: &impl Fn(&Node) -> bool) -> bool {
        test(self)
            || match self.value() {
                Value::List(items) => items.iter().any(|item| item.holds(test)),
                Value::Map(map) => map.entries().any(|entry| entry.value.holds(test)),
                Value::Scalar(..) | Value::Open(_) => false,
            }
    }

    /// Visits each scalar at or below this node, other than null.
    pub fn for_each_scalar<'a>(&'a self, visit: &mut impl FnMut(&'a Node, &'a str)) {
        match self.text() {
            Some(text) => visit(self, text),
            None => self.children().for_each(|child| child.for_each_scalar(visit)),
        }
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
        match (self.bare(), other.bare()) {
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
                Value::Open(open) => open.documents.iter().map(Node::size).sum(),
                Value::Map(map) => {
                    map.iter().map(|(key, value)| Self::OVERHEAD + key.len() + value.size()).sum()
                }
            }
    }

    pub fn depth(&self) -> usize {
        self.children().map(|child| child.depth() + 1).max().unwrap_or(0)
    }

    pub fn shape(&self) -> Shape {
        match &self.0 {
            Repr::List(..) => Shape::List,
            Repr::Map(..) => Shape::Map,
            Repr::Scalar(ScalarType::Null, ..) => Shape::Null,
            Repr::Scalar(..) | Repr::Open(..) => Shape::Scalar,
            Repr::Decorated(_, inner) => inner.1.shape(),
        }
    }
}

impl Default for Node {
    fn default() -> Self {
        Self::null()
    }
}

impl Phrase for Shape {
    fn add_to(&self, message: &mut Message) {
        message.push(match self {
            Self::Null => "null",
            Self::Scalar => "a scalar",
            Self::List => "a list",
            Self::Map => "a map",
        });
    }
}
