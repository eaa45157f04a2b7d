//! How a node gets into a diagnostic. It always goes there as a value, with its mark.

use std::ops::Range;
use std::sync::Arc;

use super::meta::Style;
use super::node::{Node, Value};
use super::scalar::ScalarType;
use crate::diagnostic::{Datum, Message, Notation, Phrase, Site, quoted};
use crate::text::Text;

/// A list or map is spelled out up to about this many bytes.
const LONGEST_JSON: usize = 200;

/// A scalar is mentioned by its value, and anything else by its shape.
impl Phrase for Node {
    fn add_to(&self, message: &mut Message) {
        match self.text() {
            Some(_) => message.push_value(self.datum(), Notation::Prose),
            None => message.push(self.shape()),
        }
    }
}

impl Node {
    fn datum(&self) -> Datum {
        Datum {
            text: self.shared_text().unwrap_or_default(),
            is_string: self.kind() == Some(ScalarType::String),
            is_secret: self.is_secret(),
        }
    }

    /// A scalar without quotes.
    pub fn show_bare(&self) -> Message {
        let mut message = Message::default();
        message.push_value(self.datum(), Notation::Bare);
        message
    }

    /// Any value, in the notation of JSON.
    pub fn show_whole(&self) -> Message {
        let (mut message, mut room) = (Message::default(), LONGEST_JSON);
        self.add_json(&mut message, &mut room);
        message
    }

    fn add_json(&self, message: &mut Message, room: &mut usize) {
        let (open, close) = match self.value() {
            Value::Scalar(ScalarType::Null, _) => return message.push("null"),
            Value::List(_) if !self.is_secret() => ("[", "]"),
            Value::Map(_) if !self.is_secret() => ("{", "}"),
            _ => {
                // The length of a secret is not to be told by where the rest is cut.
                let len = self.text().filter(|_| !self.is_secret()).map_or(0, str::len);
                *room = room.saturating_sub(len);
                return message.push_value(self.datum(), Notation::Json);
            }
        };
        message.push(open);
        let mut keys = self.as_map().into_iter().flat_map(|map| map.keys());
        for (position, child) in self.children().enumerate() {
            message.push(if position > 0 { "," } else { "" });
            if *room == 0 {
                message.push("...");
                break;
            }
            let key = keys.next().map(|key| quoted(key) + ":").unwrap_or_default();
            *room = room.saturating_sub(key.len() + 3);
            message.push(key);
            child.add_json(message, room);
        }
        message.push(close);
    }

    /// The position `at` in this tree, which was read from `text` with spans that count from `base`.
    pub fn site(&self, text: &Arc<Text>, base: usize, at: usize) -> Option<Site> {
        let values = |quoted: Range<usize>| {
            let mut values = Vec::new();
            self.values_within(&quoted, base, &mut values);
            // What shares a line with a flow map may be another resource, about which nothing is known.
            if self.style() == Style::Flow {
                let unknown = Node::null().secret_if(true).datum();
                let outside = [
                    quoted.start..base + self.span().start(),
                    base + self.span().end()..quoted.end,
                ];
                let has_words = |range: &Range<usize>| {
                    text.content
                        .get(range.clone())
                        .is_some_and(|it| it.contains(char::is_alphanumeric))
                };
                values
                    .extend(outside.into_iter().filter(has_words).map(|it| (it, unknown.clone())));
            }
            values
        };
        Site::new(text, base + at).map(|site| site.quoting(values))
    }

    fn values_within(
        &self,
        quoted: &Range<usize>,
        base: usize,
        values: &mut Vec<(Range<usize>, Datum)>,
    ) {
        let range = base + self.span().start()..base + self.span().end();
        if range.end < quoted.start || quoted.end < range.start || self.style() == Style::Alias {
            return;
        }
        if self.is_secret() || self.text().is_some() {
            return values.push((range, self.datum()));
        }
        self.children().for_each(|child| child.values_within(quoted, base, values));
    }
}
