//! Compares a document with a tree, without building a second tree.

use std::borrow::Cow;
use std::slice::Iter;

use super::build::untagged_type;
use super::outline::{Kind, Outline, Token};
use super::structure::Event;
use crate::yaml::{Node, Style, Type, Value, same_text};

/// Whether `text` plainly holds `expected`. It does not if it has anchors, tags, aliases, keys in
/// another order or numbers in another spelling, so only a yes is final.
pub fn plainly_holds(text: &str, outline: &Outline, events: &[Event], expected: &Node) -> bool {
    let mut reading = Reading {
        text: &text[..outline.len],
        is_json: outline.is_json,
        events: events.iter(),
        tokens: outline.tokens.iter(),
    };
    reading.is(expected) && reading.token().is_none()
}

struct Reading<'a> {
    text: &'a str,
    is_json: bool,
    events: Iter<'a, Event>,
    tokens: Iter<'a, Token>,
}

impl<'a> Reading<'a> {
    fn is(&mut self, expected: &Node) -> bool {
        match (self.events.next(), expected.value()) {
            (Some(Event::Absent), Value::Scalar(kind, _)) => kind == Type::Null,
            (Some(Event::Scalar), Value::Scalar(kind, text)) => {
                self.scalar().is_some_and(|(read, style)| {
                    same_text(&read, text) && kind == untagged_type(text, style)
                })
            }
            (Some(Event::List), Value::List(items)) => {
                items.iter().all(|item| self.is(item)) && self.next_is(Event::End)
            }
            (Some(Event::Map { .. }), Value::Map(map)) => {
                map.iter().all(|(key, value)| self.is_key(key) && self.is(value))
                    && self.next_is(Event::End)
            }
            _ => false,
        }
    }

    fn is_key(&mut self, key: &str) -> bool {
        self.next_is(Event::Scalar)
            && self.scalar().is_some_and(|(read, _)| same_text(&read, key))
            && key != "<<"
    }

    fn next_is(&mut self, event: Event) -> bool {
        self.events.next() == Some(&event)
    }

    /// The next token that the events do not imply.
    fn token(&mut self) -> Option<&'a Token> {
        self.tokens.find(|token| !matches!(token.kind, Kind::Indicator(sign) if sign != b'?'))
    }

    #[inline]
    fn scalar(&mut self) -> Option<(Cow<'a, str>, Style)> {
        match self.token()? {
            Token { kind: Kind::Verbatim(Style::Plain), span, .. } => {
                Some((self.text.get(span.range())?.into(), Style::Plain))
            }
            token => token.scalar(self.text, self.is_json).ok()?,
        }
    }
}
