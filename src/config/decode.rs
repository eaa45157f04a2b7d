//! serde over a YAML tree.
//!
//! Unlike most deserializers it does not stop at the first fault: it reports the fault, hands serde
//! an empty value of the type that was wanted, and goes on.

use std::fmt;

use serde::de::value::{Error, MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserialize, Deserializer, IntoDeserializer, Visitor};

use super::location::At;
use crate::diagnostic::{Diagnostic, listed, nearest, quoted};
use crate::yaml::{Map, Node, Type, Value, scalar};

pub fn decode<'a, T: Deserialize<'a>>(at: &At<'a>) -> Option<T> {
    at.check(
        T::deserialize(Decoder(at.clone())).map_err(|error| Diagnostic::error(error.to_string())),
    )
}

struct Decoder<'a>(At<'a>);

impl<'a> Decoder<'a> {
    fn value(&self) -> Value<'a> {
        self.0.node.map_or(Value::Scalar(Type::Null, ""), Node::value)
    }

    /// The value may be on its way to a Secret, so only its shape is named.
    fn mismatch(&self, expected: &str, help: Option<&str>) {
        let found = match self.value() {
            Value::Scalar(Type::String, _) => "a string",
            Value::Scalar(Type::Int | Type::Float, _) => "a number",
            Value::Scalar(Type::Bool, _) => "a boolean",
            _ => self.0.node.map_or("null", Node::shape),
        };
        let fault = Diagnostic::error(format!("expected {expected}, found {found}"));
        self.0.report(help.into_iter().fold(fault, Diagnostic::help));
        self.0.spoil();
    }

    fn keys(&self) -> Vec<&'a str> {
        let map = self.0.node.and_then(Node::as_map);
        if map.is_none() {
            self.mismatch("a map", None);
        }
        map.into_iter().flat_map(Map::keys).collect()
    }

    /// The field that `key` names.
    fn field(&self, key: &str, fields: &'static [&'static str]) -> Option<&'static str> {
        let names = |field: &&str| {
            *field == key || (self.0.document.is_compatible && field.eq_ignore_ascii_case(key))
        };
        let known = fields.iter().copied().find(names);
        if known.is_none() {
            let meant = nearest(key, fields.iter().copied());
            let fault = Diagnostic::error(format!("unknown key {}", quoted(key)));
            let fault = match meant {
                _ if key == "apiVersion" => {
                    fault.help("give it in two parts: `group: apps`, `version: v1`")
                }
                Some(meant) => fault.suggest(Some(format!("`{meant}`"))),
                None => fault.help(format!("the keys here are {}", fields.join(", "))),
            };
            self.0
                .document
                .faults
                .all
                .borrow_mut()
                .push(self.0.origin_at(&self.0.key(key)).blame(fault));
            meant
                .map(|meant| self.0.key(meant))
                .filter(|meant| meant.node.is_none())
                .iter()
                .for_each(At::spoil);
        }
        known
    }
}

impl<'a> IntoDeserializer<'a> for Decoder<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'a> Deserializer<'a> for Decoder<'a> {
    type Error = Error;

    /// Only a [`Node`] asks for this. It gets scalars other than strings as the bytes of their
    /// spelling, which serde's own numbers would lose.
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.node.is_some_and(Node::has_own_tag) {
            self.0.fail("a YAML tag cannot be written", "text that starts with `!` needs quotes");
        }
        match self.value() {
            Value::Scalar(Type::String, text) => visitor.visit_str(text),
            Value::Scalar(_, spelling) => visitor.visit_bytes(spelling.as_bytes()),
            Value::List(_) => self.deserialize_seq(visitor),
            Value::Map(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value() {
            Value::Scalar(Type::Null, _) => visitor.visit_none(),
            Value::Scalar(Type::Bool, "false") if self.0.label().ends_with("options.coerce") => {
                visitor.visit_none()
            }
            Value::Scalar(_, "")
                if self.0.document.is_compatible
                    && self.0.label().ends_with("options.encoding") =>
            {
                visitor.visit_none()
            }
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if !matches!(self.value(), Value::Scalar(Type::Bool | Type::Null, _)) {
            self.mismatch("true or false", None);
        }
        visitor
            .visit_bool(matches!(self.value(), Value::Scalar(Type::Bool, "true" | "True" | "TRUE")))
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let text = self.0.node.and_then(Node::text);
        if text.is_none() {
            self.mismatch(
                "a string",
                Some("text with `[`, `{`, `: ` or `,` in it may need quotes"),
            );
        }
        visitor.visit_str(text.unwrap_or_default())
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let items = self.0.node.and_then(Node::as_list);
        if items.is_none() {
            self.mismatch("a list", Some("start each element with `- `, or put them in [ ]"));
        }
        visitor.visit_seq(SeqDeserializer::new(
            (0..items.map_or(0, <[_]>::len)).map(|index| Decoder(self.0.index(index))),
        ))
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(MapDeserializer::new(
            self.keys().into_iter().map(|key| (key, Decoder(self.0.key(key)))),
        ))
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let known = self
            .keys()
            .into_iter()
            .filter_map(|key| Some((self.field(key, fields)?, Decoder(self.0.key(key)))));
        visitor.visit_map(MapDeserializer::new(known))
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let text = self.0.node.and_then(Node::text).unwrap_or_default();
        let variant = variants.iter().copied().find(|variant| *variant == text).or_else(|| {
            let choices = listed(variants).unwrap_or_default();
            let fault = Diagnostic::error(format!("unknown value {}", quoted(text)))
                .help(format!("use one of {choices}"));
            self.0.report(fault.suggest(
                nearest(text, variants.iter().copied()).map(|meant| format!("`{meant}`")),
            ));
            self.0.spoil();
            variants.first().copied()
        });
        visitor.visit_enum(variant.unwrap_or_default().into_deserializer())
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit unit_struct newtype_struct
        tuple tuple_struct identifier ignored_any
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a YAML value")
    }

    fn visit_str<E>(self, text: &str) -> Result<Node, E> {
        Ok(Node::string(text))
    }

    fn visit_bytes<E: de::Error>(self, spelling: &[u8]) -> Result<Node, E> {
        let spelling = str::from_utf8(spelling).map_err(E::custom)?;
        Ok(Node::scalar(scalar::resolve(spelling), spelling))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<Vec<_>, _>>()
            .map(Node::list)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| entries.next_entry::<String, Node>().transpose())
            .collect::<Result<Map, _>>()
            .map(Node::map)
    }
}
