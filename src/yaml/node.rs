//! The tree.

use std::ops::Range;
use std::sync::Arc;

use ecow::{EcoString, EcoVec};

use super::scalar::{self, Type};
use super::{Map, Nested};
use crate::diagnostic::{MASK, Result, quoted};

/// A value, and where it was read from. Clones share their contents until one is changed, which
/// is also how an alias shares the contents of its anchor without seeing edits to it.
#[derive(Clone, Debug)]
pub struct Node(Repr);

/// `Meta` is in each variant, beside the tag, because that makes a node 32 bytes instead of 40.
#[derive(Clone, Debug)]
enum Repr {
    Scalar(Type, Meta, EcoString),
    List(Meta, EcoVec<Node>),
    Map(Meta, Map),
    Nested(Meta, Arc<Nested>),
}

/// A node's value, for matching on. A scalar's text is spelled as it was written: `1.10`, `0x1F`.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Scalar(Type, &'a str),
    List(&'a [Node]),
    Map(&'a Map),
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Meta {
    pub span: Span,
    pub style: Style,
    pub respell: Respell,
    pub secret: bool,
    pub encoded: Encoded,
}

/// A range of a document's text. A node's span includes its anchor and tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

/// How a node was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// It was not: an edit made it.
    #[default]
    New,
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Literal,
    Folded,
    Alias,
    Block,
    Flow,
    /// The map in `[key: value]`, which has no braces.
    Pair,
}

/// Asks for a string to be written again although its value has not changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Respell {
    #[default]
    No,
    Afresh,
    Quoted,
}

/// Whether a string is known to be base64.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoded {
    #[default]
    No,
    /// It was copied, unchanged, from a field that holds base64.
    Copied,
    /// It stands for bytes that are not text, and so was left undecoded.
    Binary,
}

impl Span {
    pub const NONE: Self = Self { start: u32::MAX, end: u32::MAX };

    /// The limit on input size keeps offsets within 32 bits.
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    pub fn is_none(self) -> bool {
        self == Self::NONE
    }
}

impl Default for Span {
    fn default() -> Self {
        Self::NONE
    }
}

impl Style {
    pub fn is_block_scalar(self) -> bool {
        matches!(self, Self::Literal | Self::Folded)
    }

    pub fn is_quoted(self) -> bool {
        matches!(self, Self::SingleQuoted | Self::DoubleQuoted)
    }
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

    /// Records where and how the node was written.
    pub fn written(mut self, span: Span, style: Style) -> Self {
        let meta = self.meta_mut();
        (meta.span, meta.style) = (span, style);
        self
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

    pub fn span(&self) -> Span {
        self.meta().span
    }

    pub fn style(&self) -> Style {
        self.meta().style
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

    /// Whether this node, and not just one inside it, must stay out of messages.
    pub fn is_secret(&self) -> bool {
        self.meta().secret
            || self
                .as_nested()
                .is_some_and(|nested| nested.documents().iter().any(Node::holds_secret))
    }

    /// The same, but not for an open string that has only been given a secret.
    pub fn is_marked_secret(&self) -> bool {
        self.meta().secret
    }

    pub fn holds_secret(&self) -> bool {
        self.is_secret() || self.children().any(Node::holds_secret)
    }

    pub fn mark_secret(&mut self) {
        self.meta_mut().secret = true;
        self.children_mut().for_each(Node::mark_secret);
    }

    /// Marks a value that was computed from a secret one.
    pub fn secret_if(mut self, secret: bool) -> Self {
        if secret {
            self.mark_secret();
        }
        self
    }

    pub fn encoded(&self) -> Encoded {
        self.meta().encoded
    }

    pub fn mark_encoded(&mut self, encoded: Encoded) {
        self.meta_mut().encoded = encoded;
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
