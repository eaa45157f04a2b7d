//! serde over a YAML tree.
//!
//! Unlike most deserializers it does not stop at the first fault: it reports the fault, hands serde
//! an empty value of the type that was wanted, and goes on.

use serde::de::value::{Error, MapDeserializer, SeqDeserializer};
use serde::de::{Deserialize, Deserializer, IntoDeserializer, Visitor};

use super::cursor::Cursor;
use super::json_schema::homes;
use crate::diagnostic::{Diagnostic, message, nearest, quoted};
use crate::tree::{Map, Node, Oddity, ScalarType, Value};

pub fn decode<'a, T: Deserialize<'a>>(at: &Cursor<'a>) -> Option<T> {
    at.check(
        T::deserialize(Decoder(at.clone())).map_err(|error| Diagnostic::error(error.to_string())),
    )
}

struct Decoder<'a>(Cursor<'a>);

impl<'a> Decoder<'a> {
    fn value(&self) -> Value<'a> {
        self.0.node.map_or(Value::Scalar(ScalarType::Null, ""), Node::value)
    }

    /// The value may be on its way to a Secret, so only its shape is named.
    fn mismatch(&self, expected: &str, help: Option<&str>) {
        let found = match self.value() {
            Value::Scalar(ScalarType::String, _) => message!("a string"),
            Value::Scalar(ScalarType::Int | ScalarType::Float, _) => message!("a number"),
            Value::Scalar(ScalarType::Bool, _) => message!("a boolean"),
            _ => message!("{}", self.0.node.unwrap_or(&Node::null()).shape()),
        };
        let fault = Diagnostic::error(message!("expected {}, found {}", expected, found));
        self.0.report(help.into_iter().fold(fault, Diagnostic::help));
        self.0.silence();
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
        let known = fields.iter().copied().find(|field| self.0.kind().is_same_key(key, field));
        if known.is_none() {
            self.unknown_key(key, fields);
        }
        known
    }

    fn unknown_key(&self, key: &str, fields: &[&str]) {
        let meant = match key {
            "value" if fields.contains(&"sourceValue") => Some("sourceValue"),
            _ => nearest(key, fields.iter().copied()),
        };
        let help = match homes(key) {
            _ if key == "apiVersion" => {
                Some("give it in two parts: `group: apps`, `version: v1`".into())
            }
            homes if !homes.is_empty() => Some(format!("`{key}` belongs {}", homes.join(", or "))),
            _ => meant.is_none().then(|| format!("the keys here are {}", fields.join(", "))),
        };
        let fault = Diagnostic::error(format!("unknown key {}", quoted(key)));
        let fault = help.into_iter().fold(fault, Diagnostic::help);
        self.0.report_at(&self.0.key(key), fault.suggest(meant.map(|it| format!("`{it}`"))));
        // That the key which was meant is missing is the same fault.
        meant
            .map(|meant| self.0.key(meant))
            .filter(|it| it.node.is_none())
            .iter()
            .for_each(Cursor::silence);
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
        match self.0.node.map_or(Oddity::None, |node| node.meta().oddity) {
            Oddity::None => {}
            Oddity::Tag => self
                .0
                .fail("a YAML tag cannot be written", "text that starts with `!` needs quotes"),
            Oddity::Template => self.0.fail(
                "an unquoted template cannot be written",
                "text that starts with `{{` needs quotes",
            ),
        }
        match self.value() {
            Value::Scalar(ScalarType::String, text) => visitor.visit_str(text),
            Value::Scalar(_, spelling) => visitor.visit_bytes(spelling.as_bytes()),
            Value::List(_) => self.deserialize_seq(visitor),
            Value::Map(_) | Value::Open(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let is_unset = self.0.node.is_none_or(|node| {
            let key = self.0.last_key().unwrap_or_default();
            let is_off =
                key == "coerce" && matches!(node.value(), Value::Scalar(ScalarType::Bool, "false"));
            node.is_null() || is_off || self.0.kind().is_unset(key, node)
        });
        if is_unset { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if !matches!(self.value(), Value::Scalar(ScalarType::Bool | ScalarType::Null, _)) {
            self.mismatch("true or false", None);
        }
        visitor.visit_bool(matches!(
            self.value(),
            Value::Scalar(ScalarType::Bool, "true" | "True" | "TRUE")
        ))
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
            let choices = variants.join(", ");
            let fault = Diagnostic::error(format!("unknown value {}", quoted(text)))
                .help(format!("use one of {choices}"));
            self.0.report(fault.suggest(
                nearest(text, variants.iter().copied()).map(|meant| format!("`{meant}`")),
            ));
            self.0.silence();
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
