//! Spells out nodes that the text does not have yet.

use std::sync::Arc;

use super::indent::IndentStyle;
use super::quote;
use crate::diagnostic::{Diagnostic, Result, message};
use crate::text::{Comments, Decor, Limit};
use crate::tree::{Entry, Node, Respell, ScalarType, Style, Value, scalar};
use crate::yaml::read::Extras;

/// Readers look no further than 1,024 characters for the colon of a key that has no `?`.
pub const LONGEST_SIMPLE_KEY: usize = 1000;

/// Compact JSON.
pub fn to_json(node: &Node) -> Result<String> {
    let mut emitter =
        Emitter::new(IndentStyle { gap: "", ..IndentStyle::default() }, Dialect::Json);
    emitter.flow(node, Style::New, None)?;
    Ok(emitter.out)
}

/// A YAML document in block style.
pub fn to_yaml(node: &Node) -> Result<String> {
    let mut emitter = Emitter::new(IndentStyle::default(), Dialect::Yaml);
    emitter.root(node)?;
    Ok(emitter.out + "\n")
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    Yaml,
    /// YAML with keys and strings in double quotes.
    LikeJson,
    Json,
}

/// What a value in a block collection follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lead {
    Colon,
    Dash,
    /// A collection cannot start on this line, where the anchor or tag would go to its first member.
    DashAndProperties,
}

impl Lead {
    pub fn with_properties(self) -> Self {
        if self == Self::Colon { self } else { Self::DashAndProperties }
    }
}

pub struct Emitter<'a> {
    pub out: String,
    indent_style: IndentStyle<'a>,
    dialect: Dialect,
    /// The document that nodes with a span were read from. Those are an alias being spelled out,
    /// and must mean to every reader what they meant before: `yes` stays bare, and a tag stays.
    text: &'a str,
    extras: Option<&'a Extras>,
    /// Without this the decor of nodes is left out, as it must be from a value that becomes a string.
    comments: Option<Comments>,
}

fn quote_style(quote: Option<char>) -> Option<Style> {
    quote.map(|quote| if quote == '"' { Style::DoubleQuoted } else { Style::SingleQuoted })
}

fn has_members(node: &Node) -> bool {
    node.children().next().is_some()
}

/// Spelled out as the map that it reads as, it would no longer be a template.
fn refuse_template(node: &Node) -> Result<()> {
    let fault = || Diagnostic::error("an unquoted template such as {{ ... }} cannot be copied");
    if node.is_template() { Err(fault().help("put the template in quotes")) } else { Ok(()) }
}

impl<'a> Emitter<'a> {
    pub fn new(indent_style: IndentStyle<'a>, dialect: Dialect) -> Self {
        Self { out: String::new(), indent_style, dialect, text: "", extras: None, comments: None }
    }

    pub fn beside(
        self,
        text: &'a str,
        extras: Option<&'a Extras>,
        comments: Option<Comments>,
    ) -> Self {
        Self { text, extras, comments, ..self }
    }

    pub fn decor<'n>(&self, node: &'n Node) -> Option<&'n Arc<Decor>> {
        node.decor().filter(|_| self.comments.is_some())
    }

    /// The quotes that a node brings, or else `style`.
    fn style_of(&self, node: &Node, style: Style) -> Style {
        let decor = self.decor(node).filter(|_| self.dialect == Dialect::Yaml);
        decor.and_then(|it| quote_style(it.value_quote)).unwrap_or(style)
    }

    /// Adds what `spell` makes of the comments of a member in `column`.
    fn comment(&mut self, node: &Node, column: usize, spell: fn(&Decor, &str, &str) -> String) {
        if let Some(decor) = self.decor(node) {
            self.out += &spell(decor, "#", &" ".repeat(column));
        }
    }

    fn tag(&self, node: &Node) -> Option<&'a str> {
        let tag = self.text.get(self.extras?.properties.get(&node.span())?.tag?.range())?;
        Some(tag).filter(|tag| {
            !tag.starts_with("!!")
                && !tag.starts_with("!<")
                && node.kind().is_none_or(|kind| kind == ScalarType::String)
        })
    }

    /// What follows the colon or dash of a member inside the node that is being written.
    fn member_value(&mut self, node: &Node, style: Style, column: usize, lead: Lead) -> Result<()> {
        let (tag, start) = (self.tag(node), self.out.len());
        let beside = self.decor(node).map(|it| it.spell_beside("#")).unwrap_or_default();
        self.out.extend(tag.into_iter().flat_map(|tag| [" ", tag]));
        let lead = if tag.is_some() || !beside.is_empty() { lead.with_properties() } else { lead };
        self.value(node, self.style_of(node, style), column, lead)?;
        if !beside.is_empty() {
            let line_end = self.out[start..].find('\n').map_or(self.out.len(), |len| start + len);
            self.out.insert_str(line_end, &beside);
        }
        self.comment(node, column, Decor::spell_below);
        Ok(())
    }

    pub fn flow_member(&mut self, node: &Node, style: Style, indent: Option<&str>) -> Result<()> {
        self.out.extend(self.tag(node).into_iter().flat_map(|tag| [tag, " "]));
        self.flow(node, self.style_of(node, style), indent)
    }

    fn line(&mut self, column: usize) -> Result<()> {
        Limit::OutputSize.check(self.out.len() + column)?;
        self.out.push('\n');
        self.out.extend(std::iter::repeat_n(' ', column));
        Ok(())
    }

    pub fn root(&mut self, node: &Node) -> Result<()> {
        if has_members(node) { self.members(node, 0) } else { self.inline(node, Style::New, false) }
    }

    /// `key: value`, with the key in `column`.
    pub fn entry(&mut self, entry: &Entry, column: usize) -> Result<()> {
        self.comment(&entry.value, column, Decor::spell_above);
        if self.key(entry, false) {
            self.line(column)?;
        }
        self.out.push(':');
        self.member_value(&entry.value, Style::New, column, Lead::Colon)
    }

    /// `- value`, with the dash in `column`.
    pub fn item(&mut self, value: &Node, style: Style, column: usize) -> Result<()> {
        self.comment(value, column, Decor::spell_above);
        self.out.push('-');
        self.member_value(value, style, column, Lead::Dash)
    }

    /// What follows the colon or the dash of a member that starts in `column`.
    pub fn value(&mut self, node: &Node, style: Style, column: usize, lead: Lead) -> Result<()> {
        if has_members(node) && (style != Style::Flow || self.needs_lines(node)) {
            // After the dash, a comment would be the element's and not its first member's.
            let first = node.children().next().and_then(|first| self.decor(first));
            if lead == Lead::Dash
                && first.is_none_or(|it| it.above.is_empty() && it.apart.is_empty())
            {
                self.out.push(' ');
                return self.members(node, column + 2);
            }
            let step = if node.as_map().is_some() {
                self.step(lead)
            } else if lead == Lead::Colon {
                self.indent_style.list_step
            } else {
                2
            };
            self.line(column + step)?;
            return self.members(node, column + step);
        }
        self.out.push(' ');
        match node.value() {
            Value::Scalar(ScalarType::String, text)
                if reads_better_as_block(text)
                    && !style.is_quoted()
                    && node.respell() != Respell::Quoted =>
            {
                self.out.extend(["|", quote::chomping(text)]);
                let indent = column + self.step(lead);
                self.block_lines(quote::block_lines(text, false), indent, std::iter::empty())
            }
            _ => self.inline(node, style, false),
        }
    }

    /// Whether a collection holds something that would be hard to read between brackets.
    fn needs_lines(&self, node: &Node) -> bool {
        let is_block = |it: &Node| it.text().is_some_and(reads_better_as_block);
        self.has_comments_inside(node) || (self.dialect == Dialect::Yaml && node.holds(&is_block))
    }

    fn has_comments_inside(&self, node: &Node) -> bool {
        self.comments.is_some() && node.has_comments_inside()
    }

    fn step(&self, lead: Lead) -> usize {
        if lead == Lead::Colon { self.indent_style.map_step } else { 2 }
    }

    /// The lines of a block scalar. `blanks` spell the empty ones for as long as they last.
    pub fn block_lines<'t>(
        &mut self,
        lines: impl Iterator<Item = &'t str>,
        indent: usize,
        mut blanks: impl Iterator<Item = &'t str>,
    ) -> Result<()> {
        for line in lines {
            self.line(if line.is_empty() { 0 } else { indent })?;
            self.out.push_str(if line.is_empty() {
                blanks.next().unwrap_or_default()
            } else {
                line
            });
        }
        Ok(())
    }

    fn members(&mut self, node: &Node, column: usize) -> Result<()> {
        refuse_template(node)?;
        let mut entries = node.as_map().into_iter().flat_map(|map| map.entries());
        for (position, value) in node.children().enumerate() {
            if position > 0 {
                self.line(column)?;
            }
            self.comment(value, column, Decor::spell_apart);
            match entries.next() {
                Some(entry) => self.entry(entry, column)?,
                None => self.item(value, Style::New, column)?,
            }
        }
        Ok(())
    }

    /// Returns whether the key is explicit.
    fn key(&mut self, Entry { key, span, value }: &Entry, in_flow: bool) -> bool {
        let brought = self.decor(value).and_then(|it| quote_style(it.key_quote));
        let style = match self.dialect {
            Dialect::Yaml => brought.unwrap_or(Style::Plain),
            _ => Style::DoubleQuoted,
        };
        let was_bare = key != "<<"
            && scalar::is_retyped(key)
            && !key.is_empty()
            && self.text.get(span.range()) == Some(key);
        let spelled =
            if was_bare { key.as_str().into() } else { quote::inline(key, style, in_flow) };
        let is_explicit = spelled.len() > LONGEST_SIMPLE_KEY && self.dialect != Dialect::Json;
        self.out.extend([if is_explicit { "? " } else { "" }, &spelled]);
        is_explicit
    }

    /// `key: value` between braces.
    pub fn flow_entry(&mut self, entry: &Entry, indent: Option<&str>) -> Result<()> {
        let is_bare = !self.key(entry, true) && !self.out.ends_with('"');
        self.out.extend([
            ":",
            if is_bare || self.dialect == Dialect::Yaml { " " } else { self.indent_style.gap },
        ]);
        self.flow_member(&entry.value, Style::New, indent)
    }

    /// A node between brackets. If `indent`, that of this line, is given, then JSON and what has
    /// comments in it are spread over lines.
    pub fn flow(&mut self, node: &Node, style: Style, indent: Option<&str>) -> Result<()> {
        if node.is_scalar() {
            return self.inline(node, style, true);
        }
        refuse_template(node)?;
        let is_spread = || self.dialect == Dialect::Json || self.has_comments_inside(node);
        let indent = indent.filter(|_| has_members(node) && is_spread());
        let inner = indent.map(|indent| [indent, self.indent_style.json_step].concat());
        let (open, close) = if node.as_map().is_some() { ('{', '}') } else { ('[', ']') };
        let mut entries = node.as_map().into_iter().flat_map(|map| map.entries());
        let (mut values, marker) =
            (node.children().peekable(), self.comments.map_or("", Comments::marker));
        self.out.push(open);
        while let Some(value) = values.next() {
            Limit::OutputSize.check(self.out.len())?;
            self.out.extend(inner.iter().flat_map(|inner| ["\n", inner]));
            let start = self.out.len();
            match entries.next() {
                Some(entry) => self.flow_entry(entry, inner.as_deref())?,
                None => self.flow_member(value, Style::New, inner.as_deref())?,
            }
            if values.peek().is_some() {
                self.out.extend([",", if inner.is_some() { "" } else { self.indent_style.gap }]);
            }
            if let Some((decor, inner)) = self.decor(value).zip(inner.as_deref()) {
                let member = decor.spell_around(&self.out.split_off(start), marker, inner);
                self.out.extend([decor.spell_apart(marker, inner), member]);
            }
        }
        self.out.extend(indent.into_iter().flat_map(|indent| ["\n", indent]));
        self.out.push(close);
        Ok(())
    }

    pub fn inline(&mut self, node: &Node, style: Style, in_flow: bool) -> Result<()> {
        match node.value() {
            Value::List(_) | Value::Map(_) => return self.flow(node, style, None),
            Value::Open(_) => return self.inline(&node.closed()?, style, in_flow),
            Value::Scalar(_, text)
                if node.respell() == Respell::Bare && self.dialect != Dialect::Json =>
            {
                self.out.push_str(text)
            }
            Value::Scalar(ScalarType::Null, _) => self.out.push_str("null"),
            Value::Scalar(_, text)
                if node.is_ambiguous()
                    && self
                        .text
                        .get(node.span().range())
                        .is_some_and(|was| was.ends_with(text)) =>
            {
                self.out.push_str(text)
            }
            Value::Scalar(ScalarType::String, text) => {
                let is_forced = self.dialect != Dialect::Yaml || node.respell() == Respell::Quoted;
                let style =
                    if is_forced && !style.is_quoted() { Style::DoubleQuoted } else { style };
                self.out += &quote::inline(text, style, in_flow);
            }
            Value::Scalar(kind, text) if self.dialect == Dialect::Json => {
                let unwritable =
                    || Diagnostic::error(message!("{} cannot be written as JSON", node));
                self.out.push_str(&scalar::portable(kind, text).ok_or_else(unwritable)?);
            }
            Value::Scalar(_, text) => self.out.push_str(text),
        }
        Ok(())
    }
}

/// Blank lines at either end would be invisible in a block, and go-yaml loses some at the start.
fn reads_better_as_block(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with('\n')
        && quote::chomping(text) != "+"
        && quote::can_be_block(text, false)
}
