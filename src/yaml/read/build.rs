//! Builds the tree from yaml-rust2's events and the lexer's tokens, which come in the same order.

use std::collections::HashMap;
use std::str::Chars;

use ecow::EcoString;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{ScanError, TScalarStyle};

use super::lexer::{Kind, Outline, Token};
use super::{Header, Parsed, Properties, Rarities, Result, SyntaxError, block_scalar, flow_scalar};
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
    scratch: &mut Scratch,
    lease: &Lease,
) -> Result<Parsed> {
    let mut builder = Builder {
        text: &text[..outline.len],
        outline,
        parser: Parser::new_from_str(&outline.text),
        tokens: &outline.tokens,
        end: outline.tokens.first().map_or(outline.content_end, |token| token.span.start()),
        depth: 0,
        anchors: HashMap::new(),
        rarities: None,
        scratch,
        lease,
    };
    let root = builder.document()?;
    Ok(Parsed { root, len: outline.len, is_json: outline.is_json, rarities: builder.rarities })
}

struct Builder<'a> {
    text: &'a str,
    outline: &'a Outline,
    parser: Parser<Chars<'a>>,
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
    fn document(&mut self) -> Result<Node> {
        // Past the lexer's primer, to the start of the document.
        while self.event()? != Event::DocumentEnd {}
        self.event()?;
        let event = self.event()?;
        let root = self.node(event, false)?;
        match self.event()? {
            Event::DocumentEnd if self.tokens.is_empty() => Ok(root),
            _ => Err(self.error(MISPLACED)),
        }
    }

    fn event(&mut self) -> Result<Event> {
        match self.parser.next_token() {
            Ok((event, _)) => Ok(event),
            Err(error) => {
                Err(SyntaxError::new(self.outline.offset(error.marker().index()), reason(&error)))
            }
        }
    }

    fn error(&self, reason: impl ToString) -> SyntaxError {
        SyntaxError::new(self.tokens.first().map_or(self.end, |token| token.span.start()), reason)
    }

    fn take(&mut self, wanted: impl Fn(Kind) -> bool) -> Option<Token> {
        let (token, rest) = self.tokens.split_first().filter(|(token, _)| wanted(token.kind))?;
        (self.tokens, self.end) = (rest, token.span.end());
        Some(*token)
    }

    fn take_indicator(&mut self, indicator: u8) -> Option<Token> {
        self.take(|kind| kind == Kind::Indicator(indicator))
    }

    fn rarities(&mut self) -> &mut Rarities {
        self.rarities.get_or_insert_default()
    }

    fn node(&mut self, event: Event, in_flow: bool) -> Result<Node> {
        let (Event::Scalar(_, _, anchor, tag)
        | Event::SequenceStart(anchor, tag)
        | Event::MappingStart(anchor, tag)) = &event
        else {
            return Err(self.error(MISPLACED));
        };
        match usize::from(*anchor > 0) + usize::from(tag.is_some()) {
            0 => self.content(&event, in_flow, None),
            count => self.with_properties(&event, in_flow, count),
        }
    }

    fn with_properties(&mut self, event: &Event, in_flow: bool, count: usize) -> Result<Node> {
        let start = self.tokens.first().map_or(self.end, |token| token.span.start());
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
        let content = self.content(event, in_flow, properties.tag.map(|tag| &text[tag.range()]))?;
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
        let node = content.written(span, style);
        if let Some(unset @ None) = name.and_then(|name| self.anchors.get_mut(name)) {
            *unset = Some(node.clone());
        }
        Ok(node)
    }

    fn content(&mut self, event: &Event, in_flow: bool, tag: Option<&str>) -> Result<Node> {
        match event {
            // The outline has no plain scalars, so this is the absence of a node.
            Event::Scalar(_, TScalarStyle::Plain, ..) => Ok(typed("".into(), Style::Plain, tag)
                .written(Span::new(self.end..self.end), Style::Plain)),
            Event::Scalar(..) => self.scalar(tag),
            _ => {
                self.depth += 1;
                Limit::Depth
                    .check(self.depth)
                    .map_err(|limit| SyntaxError::past(limit, self.end))?;
                let node = if matches!(event, Event::SequenceStart(..)) {
                    self.list()
                } else {
                    self.map(in_flow)
                };
                self.depth -= 1;
                node
            }
        }
    }

    fn scalar(&mut self, tag: Option<&str>) -> Result<Node> {
        let Token { kind, span, .. } = self.take(|_| true).ok_or_else(|| self.error(MISPLACED))?;
        let unquoted = |style: Style| {
            let quote = usize::from(style.is_quoted());
            &self.text[span.start() + quote..span.end() - quote]
        };
        let (text, style) = match kind {
            Kind::Verbatim(style) => (unquoted(style).into(), style),
            Kind::Escaped(style) => {
                match flow_scalar::decode(unquoted(style), style, self.outline.is_json) {
                    Ok(text) => (text.into(), style),
                    Err(error) => {
                        return Err(SyntaxError::new(span.start() + 1 + error.offset, error.reason));
                    }
                }
            }
            Kind::Block { indent } => {
                let header = Header::read(self.text, span.start());
                let style = if header.is_folded { Style::Folded } else { Style::Literal };
                (block_scalar::decode(self.text, header, indent as usize).into(), style)
            }
            Kind::Alias => return self.alias(span),
            _ => return Err(SyntaxError::new(span.start(), MISPLACED)),
        };
        Ok(typed(text, style, tag).written(span, style))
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
        self.rarities().has_aliases = true;
        Ok(node.written(span, Style::Alias))
    }

    fn list(&mut self) -> Result<Node> {
        let start = self.tokens.first().map_or(self.end, |token| token.span.start());
        let style = if self.take_indicator(b'[').is_some() { Style::Flow } else { Style::Block };
        let first = self.scratch.items.len();
        loop {
            let event = self.event()?;
            if event == Event::SequenceEnd {
                break;
            }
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

    fn map(&mut self, in_flow: bool) -> Result<Node> {
        let start = self.tokens.first().map_or(self.end, |token| token.span.start());
        let style = match self.take_opening_brace() {
            true => Style::Flow,
            false if in_flow => Style::Pair,
            false => Style::Block,
        };
        let first = self.scratch.entries.len();
        let mut merge = None;
        loop {
            let event = self.event()?;
            if event == Event::MappingEnd {
                break;
            }
            let (entry, is_merge) = self.entry(event, style != Style::Block)?;
            if !is_merge {
                self.scratch.entries.push(entry);
            } else if let Some(second) = merge.replace(entry).and(merge.clone()) {
                return Err(duplicate(second));
            }
        }
        if style == Style::Flow {
            self.take_indicator(b'}');
        }
        let span = Span::new(start..self.end);
        let mut map = Map::with_capacity(self.scratch.entries.len() - first);
        self.scratch
            .entries
            .drain(first..)
            .try_for_each(|entry| map.push(entry))
            .map_err(duplicate)?;
        if let Some(merge) = merge {
            map.inherit(&merge.value);
            self.rarities().merges.insert(span, merge);
        }
        Ok(Node::map(map).written(span, style))
    }

    /// Takes the `{` of the map that starts here, unless it opens that map's first key.
    fn take_opening_brace(&mut self) -> bool {
        let Some(Token { kind: Kind::Indicator(b'{'), at, .. }) = self.tokens.first() else {
            return false;
        };
        let opens_key = matches!(self.parser.peek(), Ok((Event::MappingStart(..), marker)) if marker.index() == *at as usize);
        !opens_key && self.take_indicator(b'{').is_some()
    }

    /// An entry, and whether it is a merge.
    fn entry(&mut self, event: Event, in_flow: bool) -> Result<(Entry, bool)> {
        let question = self.take_indicator(b'?');
        let is_absent = matches!(event, Event::Scalar(_, TScalarStyle::Plain, 0, None));
        if is_absent && question.is_none() {
            return Err(self.error("a `:` has no key before it"));
        }
        let key = self.node(event, in_flow)?;
        let span =
            Span::new(question.map_or(key.span(), |token| token.span).start()..key.span().end());
        self.take_indicator(b':');
        let event = self.event()?;
        let value = self.node(event, in_flow)?;

        let name = key.shared_text().unwrap_or_else(|| self.text[key.span().range()].into());
        let is_merge = name == "<<" && key.style() == Style::Plain && Map::can_inherit(&value);
        let has_properties =
            self.rarities.as_ref().is_some_and(|rare| rare.properties.contains_key(&key.span()));
        if has_properties || key.style() == Style::Alias || key.kind().is_none() {
            self.rarities().keys.insert(span, key);
        }
        Ok((Entry { key: name, span, value }, is_merge))
    }
}

const MISPLACED: &str = "this does not belong here: check the indentation and the quotes";

/// yaml-rust2's complaint is about the outline, so it is reworded to fit the text.
fn reason(error: &ScanError) -> &'static str {
    match error.info() {
        info if info.contains("simple key") => "a key needs a `:` after it",
        info if info.contains("flow") => "a `,` or a closing bracket is missing",
        _ => MISPLACED,
    }
}

fn duplicate(entry: Entry) -> SyntaxError {
    SyntaxError {
        key: Some(entry.key.into()),
        ..SyntaxError::new(entry.span.start(), "duplicate key")
    }
}

fn typed(text: EcoString, style: Style, tag: Option<&str>) -> Node {
    let Some(tag) = tag else {
        return Node::scalar(
            if style == Style::Plain { scalar::resolve(&text) } else { Type::String },
            text,
        );
    };
    let name = tag
        .strip_prefix("!!")
        .or_else(|| tag.strip_prefix("!<tag:yaml.org,2002:")?.strip_suffix('>'));
    match (name, scalar::resolve(&text)) {
        (Some("binary"), _) => match binary::decode(&text).map(String::from_utf8) {
            Some(Ok(decoded)) => Node::string(decoded),
            _ => Node::string(text),
        },
        (Some("null" | "bool" | "int" | "float"), kind) => Node::scalar(kind, text),
        _ => Node::string(text),
    }
}
