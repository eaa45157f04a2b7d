//! Builds the tree from yaml-rust2's events and the lexer's tokens, which come in the same order.

use std::collections::HashMap;

use ecow::EcoString;

use super::outline::{Kind, Outline, Token};
use super::structure::{Event, MISPLACED};
use super::{Cause, Parsed, Properties, Rarities, Result, SyntaxError};
use crate::limits::{Lease, Limit};
use crate::yaml::{Entry, Map, Node, Span, Style, Type, binary, scalar};

/// The children of the open collections, gathered here so that each is allocated once.
#[derive(Default)]
pub struct Scratch {
    items: Vec<Node>,
    entries: Vec<Entry>,
}

pub fn build(
    text: &str,
    outline: &Outline,
    events: &[Event],
    scratch: &mut Scratch,
    lease: &Lease,
) -> Result<Parsed> {
    // An error leaves its open collections behind.
    scratch.items.clear();
    scratch.entries.clear();
    let mut builder = Builder {
        text: &text[..outline.len],
        is_json: outline.is_json,
        events: events.iter(),
        tokens: &outline.tokens,
        end: outline.tokens.first().map_or(outline.content_end, |token| token.span.start()),
        depth: 0,
        anchors: HashMap::new(),
        rarities: None,
        scratch,
        lease,
    };
    let event = builder.event();
    let root = builder.node(event, false)?;
    if !builder.tokens.is_empty() {
        return Err(builder.error(MISPLACED));
    }
    Ok(Parsed { root, len: outline.len, is_json: outline.is_json, rarities: builder.rarities })
}

struct Builder<'a> {
    text: &'a str,
    is_json: bool,
    events: std::slice::Iter<'a, Event>,
    /// The tokens that no event has claimed yet, and the end of the last one claimed.
    tokens: &'a [Token],
    end: usize,
    depth: usize,
    /// Nothing stands for an anchor whose node is still open.
    anchors: HashMap<&'a str, Option<Node>>,
    rarities: Option<Box<Rarities>>,
    scratch: &'a mut Scratch,
    lease: &'a Lease,
}

impl<'a> Builder<'a> {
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

    fn take(&mut self, wanted: impl Fn(Kind) -> bool) -> Option<Token> {
        let (token, rest) = self.tokens.split_first().filter(|(token, _)| wanted(token.kind))?;
        (self.tokens, self.end) = (rest, token.span.end());
        Some(*token)
    }

    fn take_indicator(&mut self, indicator: u8) -> Option<Token> {
        self.take(|kind| matches!(kind, Kind::Indicator(found) if found == indicator))
    }

    /// The next token, if it is a plain scalar on one line, as most are.
    #[inline]
    fn word(&mut self) -> Option<(&'a str, Span)> {
        let Token { span, .. } = self.take(|kind| matches!(kind, Kind::Verbatim(Style::Plain)))?;
        Some((&self.text[span.range()], span))
    }

    fn rarities(&mut self) -> &mut Rarities {
        self.rarities.get_or_insert_default()
    }

    #[inline]
    fn node(&mut self, event: Event, in_flow: bool) -> Result<Node> {
        match event {
            Event::Scalar => match self.word() {
                Some((text, span)) => {
                    Ok(Node::scalar(scalar::resolve(text), text).written(span, Style::Plain))
                }
                None => self.scalar(None),
            },
            Event::Properties(count) => self.with_properties(count, in_flow),
            _ => self.content(event, in_flow, None),
        }
    }

    fn with_properties(&mut self, count: u8, in_flow: bool) -> Result<Node> {
        let (start, event) = (self.start(), self.event());
        let mut properties = Properties::default();
        for _ in 0..count {
            match self.take(|kind| matches!(kind, Kind::Anchor | Kind::Tag)) {
                Some(Token { kind: Kind::Anchor, span, .. }) => properties.anchor = Some(span),
                token => properties.tag = token.map(|token| token.span),
            }
        }
        let text = self.text;
        let name = properties.anchor.map(|anchor| &text[anchor.start() + 1..anchor.end()]);
        self.anchors.extend(name.map(|name| (name, None)));
        let tag = properties.tag.map(|tag| &text[tag.range()]);
        let content = self.content(event, in_flow, tag)?;
        if content.style() == Style::Alias {
            return Err(SyntaxError::new(start, "an alias cannot have an anchor or a tag"));
        }
        let (span, style) = (Span::new(start..self.end), content.style());
        properties.content = content.span().start();
        let rarities = self.rarities();
        rarities.properties.insert(span, properties);
        if let Some(merge) = rarities.merges.remove(&content.span()) {
            rarities.merges.insert(span, merge);
        }
        let mut node = content.written(span, style);
        node.meta_mut().has_own_tag =
            tag.is_some_and(|tag| tag != "!" && standard_name(tag).is_none());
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
            None if token.kind == Kind::Alias => self.alias(token.span),
            None => Err(SyntaxError::new(token.span.start(), MISPLACED)),
        }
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
        let rarities = self.rarities();
        rarities.has_aliases = true;
        if let Some(tag) = rarities.properties.get(&node.span()).and_then(|anchored| anchored.tag) {
            rarities
                .properties
                .insert(span, Properties { anchor: None, tag: Some(tag), content: span.start() });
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
                Some(_) => return Err(duplicate(entry)),
                None => merge = Some(entry),
            }
        }
        if style == Style::Flow {
            self.take_indicator(b'}');
        }
        let span = Span::new(start..self.end);
        let mut map = Map::from_entries(self.scratch.entries.drain(first..)).map_err(duplicate)?;
        if let Some(merge) = merge {
            map.inherit(&merge.value);
            self.rarities().merges.insert(span, merge);
        }
        Ok(Node::map(map).written(span, style))
    }

    /// The text of a key, its span, and whether it is written without quotes.
    fn key(&mut self, event: Event, in_flow: bool) -> Result<(EcoString, Span, bool)> {
        if event == Event::Scalar
            && let Some((text, span)) = self.word()
        {
            return Ok((text.into(), span, true));
        }
        let start = self.start();
        if self.take_indicator(b'?').is_none() && event == Event::Absent {
            return Err(self.error("a `:` has no key before it"));
        }
        let key = self.node(event, in_flow)?;
        let (span, is_plain) = (Span::new(start..self.end), key.style() == Style::Plain);
        let text = key.shared_text().unwrap_or_else(|| self.text[key.span().range()].into());
        if event != Event::Scalar || key.style() == Style::Alias {
            self.rarities().keys.insert(span, key);
        }
        Ok((text, span, is_plain))
    }
}

fn duplicate(entry: Entry) -> SyntaxError {
    SyntaxError {
        offset: entry.span.start(),
        cause: Box::new(Cause::DuplicateKey(entry.key.into())),
    }
}

/// The `str` of `!!str`.
fn standard_name(tag: &str) -> Option<&str> {
    tag.strip_prefix("!!").or_else(|| tag.strip_prefix("!<tag:yaml.org,2002:")?.strip_suffix('>'))
}

#[inline]
fn untagged_type(text: &str, style: Style) -> Type {
    if style == Style::Plain { scalar::resolve(text) } else { Type::String }
}

fn typed(text: &str, style: Style, tag: Option<&str>) -> Node {
    let Some(tag) = tag else {
        return Node::scalar(untagged_type(text, style), text);
    };
    match (standard_name(tag), scalar::resolve(text)) {
        (Some("binary"), _) => match binary::decode(text).map(String::from_utf8) {
            Some(Ok(decoded)) => Node::string(decoded),
            _ => Node::string(text),
        },
        (Some("null" | "bool" | "int" | "float"), kind) => Node::scalar(kind, text),
        _ => Node::string(text),
    }
}
