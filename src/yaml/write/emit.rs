//! Spells out nodes that the text does not have yet.

use super::indent::IndentStyle;
use super::quote;
use crate::diagnostic::{Diagnostic, Result, message};
use crate::text::Limit;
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
        Self { out: String::new(), indent_style, dialect, text: "", extras: None }
    }

    pub fn beside(self, text: &'a str, extras: Option<&'a Extras>) -> Self {
        Self { text, extras, ..self }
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
    fn member_value(&mut self, node: &Node, column: usize, lead: Lead) -> Result<()> {
        let tag = self.tag(node);
        self.out.extend(tag.into_iter().flat_map(|tag| [" ", tag]));
        self.value(
            node,
            Style::New,
            column,
            if tag.is_some() { lead.with_properties() } else { lead },
        )
    }

    fn flow_member(&mut self, node: &Node, indent: Option<&str>) -> Result<()> {
        self.out.extend(self.tag(node).into_iter().flat_map(|tag| [tag, " "]));
        self.flow(node, Style::New, indent)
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
        if self.key(entry, false) {
            self.line(column)?;
        }
        self.out.push(':');
        self.member_value(&entry.value, column, Lead::Colon)
    }

    /// `- value`, with the dash in `column`.
    pub fn item(&mut self, value: &Node, style: Style, column: usize) -> Result<()> {
        self.out.push('-');
        if style == Style::New {
            self.member_value(value, column, Lead::Dash)
        } else {
            self.value(value, style, column, Lead::Dash)
        }
    }

    /// What follows the colon or the dash of a member that starts in `column`.
    pub fn value(&mut self, node: &Node, style: Style, column: usize, lead: Lead) -> Result<()> {
        if has_members(node) && style != Style::Flow {
            if lead == Lead::Dash {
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
            match entries.next() {
                Some(entry) => self.entry(entry, column)?,
                None => self.item(value, Style::New, column)?,
            }
        }
        Ok(())
    }

    /// Returns whether the key is explicit.
    fn key(&mut self, Entry { key, span, .. }: &Entry, in_flow: bool) -> bool {
        let style = if self.dialect == Dialect::Yaml { Style::Plain } else { Style::DoubleQuoted };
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
        self.flow_member(&entry.value, indent)
    }

    /// A node between brackets. JSON is spread over lines if `indent`, that of this line, is given.
    pub fn flow(&mut self, node: &Node, style: Style, indent: Option<&str>) -> Result<()> {
        if node.is_scalar() {
            return self.inline(node, style, true);
        }
        refuse_template(node)?;
        let indent = indent.filter(|_| self.dialect == Dialect::Json && has_members(node));
        let inner = indent.map(|indent| [indent, self.indent_style.json_step].concat());
        let (open, close) = if node.as_map().is_some() { ('{', '}') } else { ('[', ']') };
        let mut entries = node.as_map().into_iter().flat_map(|map| map.entries());
        self.out.push(open);
        for (position, value) in node.children().enumerate() {
            Limit::OutputSize.check(self.out.len())?;
            self.out.extend((position > 0).then_some(','));
            match &inner {
                Some(inner) => self.out.extend(["\n", inner]),
                None => self.out.extend((position > 0).then_some(self.indent_style.gap)),
            }
            match entries.next() {
                Some(entry) => self.flow_entry(entry, inner.as_deref())?,
                None => self.flow_member(value, inner.as_deref())?,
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
