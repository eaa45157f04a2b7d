//! Decodes any YAML value as a node.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, Visitor};

use crate::tree::{Map, Node, scalar};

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
