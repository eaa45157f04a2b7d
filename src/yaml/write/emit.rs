//! Spells out nodes that the text does not have yet.

use super::habits::Habits;
use super::quote;
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Limit;
use crate::yaml::node::Respell;
use crate::yaml::{Node, Style, Type, Value, scalar};

/// Readers look no further than 1,024 characters for the colon of a key that has no `?`.
const LONGEST_SIMPLE_KEY: usize = 1000;

/// Compact JSON.
pub fn to_json(node: &Node) -> Result<String> {
    let mut emitter = Emitter::new(Habits { gap: "", ..Habits::default() }, Dialect::Json);
    emitter.flow(node, Style::New, None)?;
    Ok(emitter.out)
}

/// A YAML document in block style.
pub fn to_yaml(node: &Node) -> Result<String> {
    let mut emitter = Emitter::new(Habits::default(), Dialect::Yaml);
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

pub struct Emitter<'a> {
    pub out: String,
    habits: Habits<'a>,
    dialect: Dialect,
}

fn has_members(node: &Node) -> bool {
    node.children().next().is_some()
}

impl<'a> Emitter<'a> {
    pub fn new(habits: Habits<'a>, dialect: Dialect) -> Self {
        Self { out: String::new(), habits, dialect }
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
    pub fn entry(&mut self, key: &str, value: &Node, column: usize) -> Result<()> {
        if self.key(key, false) {
            self.line(column)?;
        }
        self.out.push(':');
        self.value(value, Style::New, column, false)
    }

    /// `- value`, with the dash in `column`.
    pub fn item(&mut self, value: &Node, style: Style, column: usize) -> Result<()> {
        self.out.push('-');
        self.value(value, style, column, true)
    }

    /// What follows the colon or the dash of a member that starts in `column`.
    pub fn value(&mut self, node: &Node, style: Style, column: usize, is_item: bool) -> Result<()> {
        if has_members(node) && style != Style::Flow {
            if is_item {
                self.out.push(' ');
                return self.members(node, column + 2);
            }
            let step =
                if node.as_map().is_some() { self.habits.map_step } else { self.habits.list_step };
            self.line(column + step)?;
            return self.members(node, column + step);
        }
        self.out.push(' ');
        match node.value() {
            Value::Scalar(Type::String, text)
                if reads_better_as_block(text)
                    && !style.is_quoted()
                    && node.meta().respell != Respell::Quoted =>
            {
                self.out.extend(["|", quote::chomping(text)]);
                let indent = column + if is_item { 2 } else { self.habits.map_step };
                self.block_lines(quote::block_lines(text, false), indent, std::iter::empty())
            }
            _ => self.inline(node, style, false),
        }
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
        let mut keys = node.as_map().into_iter().flat_map(|map| map.keys());
        for (position, value) in node.children().enumerate() {
            if position > 0 {
                self.line(column)?;
            }
            match keys.next() {
                Some(key) => self.entry(key, value, column)?,
                None => self.item(value, Style::New, column)?,
            }
        }
        Ok(())
    }

    /// Returns whether the key is explicit.
    fn key(&mut self, key: &str, in_flow: bool) -> bool {
        let style = if self.dialect == Dialect::Yaml { Style::Plain } else { Style::DoubleQuoted };
        let spelled = quote::inline(key, style, in_flow);
        let is_explicit = spelled.len() > LONGEST_SIMPLE_KEY && self.dialect != Dialect::Json;
        self.out.extend([if is_explicit { "? " } else { "" }, &spelled]);
        is_explicit
    }

    /// `key: value` between braces.
    pub fn flow_entry(&mut self, key: &str, value: &Node, indent: Option<&str>) -> Result<()> {
        self.key(key, true);
        self.out.extend([":", if self.dialect == Dialect::Yaml { " " } else { self.habits.gap }]);
        self.flow(value, Style::New, indent)
    }

    /// A node between brackets. JSON is spread over lines if `indent`, that of this line, is given.
    pub fn flow(&mut self, node: &Node, style: Style, indent: Option<&str>) -> Result<()> {
        if node.kind().is_some() {
            return self.inline(node, style, true);
        }
        let indent = indent.filter(|_| self.dialect == Dialect::Json && has_members(node));
        let inner = indent.map(|indent| [indent, self.habits.json_step].concat());
        let (open, close) = if node.as_map().is_some() { ('{', '}') } else { ('[', ']') };
        let mut keys = node.as_map().into_iter().flat_map(|map| map.keys());
        self.out.push(open);
        for (position, value) in node.children().enumerate() {
            Limit::OutputSize.check(self.out.len())?;
            self.out.extend((position > 0).then_some(','));
            match &inner {
                Some(inner) => self.out.extend(["\n", inner]),
                None => self.out.extend((position > 0).then_some(self.habits.gap)),
            }
            match keys.next() {
                Some(key) => self.flow_entry(key, value, inner.as_deref())?,
                None => self.flow(value, Style::New, inner.as_deref())?,
            }
        }
        self.out.extend(indent.into_iter().flat_map(|indent| ["\n", indent]));
        self.out.push(close);
        Ok(())
    }

    fn inline(&mut self, node: &Node, style: Style, in_flow: bool) -> Result<()> {
        match node.value() {
            Value::List(_) | Value::Map(_) => return self.flow(node, style, None),
            Value::Scalar(Type::Null, _) => self.out.push_str("null"),
            Value::Scalar(Type::String, text) => {
                let is_forced =
                    self.dialect != Dialect::Yaml || node.meta().respell == Respell::Quoted;
                let style =
                    if is_forced && !style.is_quoted() { Style::DoubleQuoted } else { style };
                self.out.push_str(&quote::inline(text, style, in_flow));
            }
            Value::Scalar(kind, text) if self.dialect == Dialect::Json => {
                let unwritable =
                    || Diagnostic::error(format!("{} cannot be written as JSON", node.describe()));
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
