//! Builds the tree from yaml-rust2's events and the lexer's tokens, which come in the same order.

use std::borrow::Cow;
use std::collections::HashMap;

use ecow::EcoString;

use super::block_scalar::{self, Header};
use super::error::{Result, SyntaxError};
use super::extras::{Extras, NodeProperties, Parsed};
use super::flow_scalar;
use super::items::Item;
use super::outline::{Outline, Token, TokenKind};
use super::structure::{Event, MISPLACED};
use super::tags::{admits, standard_name, typed};
use crate::text::{Lease, Limit, Span};
use crate::tree::{Entry, Map, Node, Oddity, Style};

/// The children of the open collections, gathered here so that each is allocated once.
#[derive(Default)]
pub struct Scratch {
    items: Vec<Node>,
    entries: Vec<Entry>,
}

/// The tree of an item that was cut out of its document.
pub struct BuiltItem {
    pub node: Node,
    extras: Option<Box<Extras>>,
}

/// `items` are those that were cut out of `outline`, in their order.
pub fn document(
    text: &str,
    outline: &Outline,
    events: &[Event],
    items: Vec<Result<BuiltItem>>,
    scratch: &mut Scratch,
    lease: &Lease,
) -> Result<Parsed> {
    let Outline { len, is_json, .. } = *outline;
    let mut builder = Builder {
        end: outline.tokens.first().map_or(outline.content_end, |token| token.span.start()),
        items: items.into_iter(),
        ..Builder::new(&text[..len], is_json, &outline.tokens, events, scratch, lease)
    };
    let root = builder.only_node(false)?;
    Ok(Parsed { root, len, is_json, extras: builder.extras })
}

pub fn item(
    text: &str,
    is_json: bool,
    item: &Item,
    events: &[Event],
    scratch: &mut Scratch,
    lease: &Lease,
) -> Result<BuiltItem> {
    // The root and the list are above it, and the first event is that of the list.
    let mut builder =
        Builder { depth: 2, ..Builder::new(text, is_json, &item.tokens, events, scratch, lease) };
    builder.event();
    let in_flow = builder.take_indicator(b'-').is_none();
    Ok(BuiltItem { node: builder.only_node(in_flow)?, extras: builder.extras })
}

struct Builder<'a> {
    text: &'a str,
    is_json: bool,
    events: std::slice::Iter<'a, Event>,
    /// The tokens that no event has claimed yet, and the end of the last one claimed.
    tokens: &'a [Token],
    end: usize,
    depth: usize,
    items: std::vec::IntoIter<Result<BuiltItem>>,
    /// Nothing stands for an anchor whose node is still open.
    anchors: HashMap<&'a str, Option<Node>>,
    extras: Option<Box<Extras>>,
    scratch: &'a mut Scratch,
    lease: &'a Lease,
}

impl<'a> Builder<'a> {
    fn new(
        text: &'a str,
        is_json: bool,
        tokens: &'a [Token],
        events: &'a [Event],
        scratch: &'a mut Scratch,
        lease: &'a Lease,
    ) -> Self {
        // An error leaves its open collections behind.
        scratch.items.clear();
        scratch.entries.clear();
        Self {
            text,
            is_json,
            events: events.iter(),
            tokens,
            end: 0,
            depth: 0,
            items: Default::default(),
            anchors: HashMap::new(),
            extras: None,
            scratch,
            lease,
        }
    }

    /// The node that all the tokens belong to.
    fn only_node(&mut self, in_flow: bool) -> Result<Node> {
        let event = self.event();
        let node = self.node(event, in_flow)?;
        if self.tokens.is_empty() { Ok(node) } else { Err(self.error(MISPLACED)) }
    }

    fn event(&mut self) -> Event {
        self.events.next().copied().unwrap_or(Event::End)
    }

    /// Where the next token starts.
    fn start(&self) -> usize {
        self.tokens.first().map_or(self.end, |token| token.span.start())
    }

    fn error(&self, reason: &str) -> SyntaxError {
        SyntaxError::new(self.start(), reason)
    }

    fn take(&mut self, wanted: impl Fn(TokenKind) -> bool) -> Option<Token> {
        let (token, rest) = self.tokens.split_first().filter(|(token, _)| wanted(token.kind))?;
        (self.tokens, self.end) = (rest, token.span.end());
        Some(*token)
    }

    fn take_indicator(&mut self, indicator: u8) -> Option<Token> {
        self.take(|kind| matches!(kind, TokenKind::Indicator(found) if found == indicator))
    }

    fn extras(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    #[inline]
    fn node(&mut self, event: Event, in_flow: bool) -> Result<Node> {
        match event {
            Event::Properties(count) => self.with_properties(count, in_flow),
            _ => self.content(event, in_flow, None),
        }
    }

    fn with_properties(&mut self, count: u8, in_flow: bool) -> Result<Node> {
        let (start, event) = (self.start(), self.event());
        let mut properties = NodeProperties::default();
        for _ in 0..count {
            match self.take(|kind| matches!(kind, TokenKind::Anchor | TokenKind::Tag)) {
                Some(Token { kind: TokenKind::Anchor, span, .. }) => properties.anchor = Some(span),
                token => properties.tag = token.map(|token| token.span),
            }
        }
        let text = self.text;
        let name = properties.anchor.map(|anchor| &text[anchor.start() + 1..anchor.end()]);
        self.anchors.extend(name.map(|name| (name, None)));
        let tag = properties.tag.map(|tag| &text[tag.range()]);
        let is_placeholder = match (tag, event, self.tokens.first()) {
            (Some(tag), Event::Scalar, Some(token)) => {
                token.scalar(text, false)?.is_some_and(|(text, _)| !admits(tag, &text))
            }
            _ => false,
        };
        let content = self.content(event, in_flow, tag)?;
        if content.style() == Style::Alias {
            return Err(SyntaxError::new(start, "an alias cannot have an anchor or a tag"));
        }
        let (span, style) = (Span::new(start..self.end), content.style());
        properties.content = content.span().start();
        let extras = self.extras();
        extras.properties.insert(span, properties);
        if let Some(merge) = extras.merges.remove(&content.span()) {
            extras.merges.insert(span, merge);
        }
        if let Some(entries) = extras.overridden.remove(&content.span()) {
            extras.overridden.insert(span, entries);
        }
        let mut node = content.written(span, style);
        node.meta_mut().is_quoted |= tag.is_some();
        if tag.is_some_and(|tag| tag != "!" && standard_name(tag).is_none()) {
            node.meta_mut().oddity = Oddity::Tag;
        }
        if is_placeholder {
            self.extras().placeholders.insert(span, node.clone());
        }
        if let Some(unset @ None) = name.and_then(|name| self.anchors.get_mut(name)) {
            *unset = Some(node.clone());
        }
        Ok(node)
    }

    fn content(&mut self, event: Event, in_flow: bool, tag: Option<&str>) -> Result<Node> {
        self.depth += 1;
        let node =
            match event {
                Event::Absent => Ok(typed("", Style::Plain, tag)
                    .written(Span::new(self.end..self.end), Style::Plain)),
                Event::Scalar => self.scalar(tag),
                _ if Limit::Depth.check(self.depth).is_err() => {
                    Err(SyntaxError::past(Limit::Depth, self.end))
                }
                Event::List => self.list(),
                Event::Map { has_braces: true } => self.map(Style::Flow),
                Event::Map { has_braces: false } => {
                    self.map(if in_flow { Style::Pair } else { Style::Block })
                }
                Event::Properties(_) | Event::End => Err(self.error(MISPLACED)),
            };
        self.depth -= 1;
        node
    }

    fn scalar(&mut self, tag: Option<&str>) -> Result<Node> {
        let token = self.take(|_| true).ok_or_else(|| self.error(MISPLACED))?;
        match token.scalar(self.text, self.is_json)? {
            Some((text, style)) => Ok(typed(&text, style, tag).written(token.span, style)),
            None if token.kind == TokenKind::Alias => self.alias(token.span),
            None if token.kind == TokenKind::Item => self.next_item(),
            None => Err(SyntaxError::new(token.span.start(), MISPLACED)),
        }
    }

    fn next_item(&mut self) -> Result<Node> {
        let BuiltItem { node, extras } =
            self.items.next().ok_or_else(|| self.error(MISPLACED))??;
        if let Some(extras) = extras {
            self.extras().absorb(*extras);
        }
        Ok(node)
    }

    fn alias(&mut self, span: Span) -> Result<Node> {
        let Some(Some(node)) = self.anchors.get(&self.text[span.start() + 1..span.end()]).cloned()
        else {
            return Err(SyntaxError::new(
                span.start(),
                "this alias has no complete anchor before it; text that starts with `*` needs quotes",
            ));
        };
        let within_limits = self
            .lease
            .spend_aliased(node.size())
            .and_then(|()| Limit::Depth.check(self.depth + node.depth()));
        within_limits.map_err(|limit| SyntaxError::past(limit, span.start()))?;
        let extras = self.extras();
        extras.aliases.insert(span, node.span());
        extras.aliased.insert(node.span());
        if extras.placeholders.contains_key(&node.span()) {
            extras.placeholders.insert(span, node.clone());
        }
        if let Some(tag) = extras.properties.get(&node.span()).and_then(|anchored| anchored.tag) {
            extras.properties.insert(
                span,
                NodeProperties { anchor: None, tag: Some(tag), content: span.start() },
            );
        }
        Ok(node.written(span, Style::Alias))
    }

    fn list(&mut self) -> Result<Node> {
        let (start, first) = (self.start(), self.scratch.items.len());
        let style = if self.take_indicator(b'[').is_some() { Style::Flow } else { Style::Block };
        while let event = self.event()
            && event != Event::End
        {
            if style == Style::Block {
                self.take_indicator(b'-');
            }
            let item = self.node(event, style == Style::Flow)?;
            self.scratch.items.push(item);
        }
        if style == Style::Flow {
            self.take_indicator(b']');
        }
        Ok(Node::list(self.scratch.items.drain(first..)).written(Span::new(start..self.end), style))
    }

    fn map(&mut self, style: Style) -> Result<Node> {
        let (start, first, mut merge) = (self.start(), self.scratch.entries.len(), None);
        if style == Style::Flow {
            self.take_indicator(b'{');
        }
        while let event = self.event()
            && event != Event::End
        {
            let (key, span, is_plain) = self.key(event, style != Style::Block)?;
            self.take_indicator(b':');
            let event = self.event();
            let entry = Entry { key, span, value: self.node(event, style != Style::Block)? };
            match &merge {
                _ if !(is_plain && entry.key == "<<" && Map::can_inherit(&entry.value)) => {
                    self.scratch.entries.push(entry)
                }
                Some(_) => {
                    let reason = "a map has one `<<`; merge several with `<<: [*a, *b]`";
                    return Err(SyntaxError::new(entry.span.start(), reason));
                }
                None => merge = Some(entry),
            }
        }
        if style == Style::Flow {
            self.take_indicator(b'}');
        }
        let span = Span::new(start..self.end);
        let (mut map, overridden) = Map::from_entries(self.scratch.entries.drain(first..));
        if !overridden.is_empty() {
            self.extras().overridden.insert(span, overridden);
        }
        if let Some(merge) = merge {
            map.inherit(&merge.value);
            self.extras().merges.insert(span, merge);
        }
        let mut node = Node::map(map).written(span, style);
        if style == Style::Flow && self.text[start..].starts_with("{{") {
            node.meta_mut().oddity = Oddity::Template;
        }
        Ok(node)
    }

    /// The text of a key, its span, and whether it is written without quotes.
    fn key(&mut self, event: Event, in_flow: bool) -> Result<(EcoString, Span, bool)> {
        let start = self.start();
        if self.take_indicator(b'?').is_none() && event == Event::Absent {
            return Err(self.error("a `:` has no key before it"));
        }
        // A bare word, as nearly every key is, needs no node.
        let is_word = |kind| event == Event::Scalar && kind == TokenKind::Verbatim(Style::Plain);
        if let Some(word) = self.take(is_word) {
            return Ok((self.text[word.span.range()].into(), Span::new(start..self.end), true));
        }
        let key = self.node(event, in_flow)?;
        let (span, is_plain) = (Span::new(start..self.end), key.style() == Style::Plain);
        let text = key.shared_text().unwrap_or_else(|| self.text[key.span().range()].into());
        if event != Event::Scalar || key.style() == Style::Alias {
            self.extras().keys.insert(span, key);
        }
        Ok((text, span, is_plain))
    }
}

impl Token {
    /// The value and style of a scalar in the document `text`; nothing for any other token.
    fn scalar<'a>(&self, text: &'a str, is_json: bool) -> Result<Option<(Cow<'a, str>, Style)>> {
        let (start, end) = (self.span.start(), self.span.end());
        let unquoted = |style: Style| {
            let quote = usize::from(style.is_quoted());
            &text[start + quote..end - quote]
        };
        Ok(match self.kind {
            TokenKind::Verbatim(style) => Some((unquoted(style).into(), style)),
            TokenKind::Escaped(style) => {
                let value = flow_scalar::decode(unquoted(style), style, is_json);
                Some((value.map_err(|error| error.after(start + 1))?.into(), style))
            }
            TokenKind::Block { indent } => {
                let header = Header::read(text, start);
                let style = if header.is_folded { Style::Folded } else { Style::Literal };
                Some((block_scalar::decode(text, header, indent as usize).into(), style))
            }
            _ => None,
        })
    }
}
