//! Writes a new value over an old one, keeping its anchor, its comment and if possible its style.

use super::emit::{Dialect, Lead};
use super::quote;
use super::writer::{Nesting, Slot, Writer};
use crate::diagnostic::Result;
use crate::text::{Comments, foot, lines};
use crate::tree::{Node, Respell, ScalarType, Style, Value};
use crate::yaml::read::Header;

impl<'a> Writer<'a> {
    pub(super) fn replace(&mut self, old: &Node, new: &Node, slot: Slot<'a>) -> Result<()> {
        if self.patch(old, new, slot.dialect) {
            return Ok(());
        }
        let properties = self.kept_properties(old, new);
        let mut emitter = self.emitter(new, slot.dialect);
        let style = if old.is_scalar() && !new.is_scalar() { Style::New } else { old.style() };
        match slot.nesting {
            Nesting::Block { column, lead, is_item } => {
                if self.rewrite_block_scalar(old, new, column, &properties)? {
                    return Ok(());
                }
                let after = if is_item { Lead::Dash } else { Lead::Colon };
                emitter.value(
                    new,
                    style,
                    column,
                    if properties.is_empty() { after } else { after.with_properties() },
                )?;
                self.replace_in_block(old, column, lead, properties + &emitter.out);
                return Ok(());
            }
            Nesting::Flow { indent } => emitter.flow(new, style, indent)?,
            Nesting::Root if style == Style::Flow || slot.dialect == Dialect::Json => {
                let is_spread = self.text[old.span().range()].contains('\n');
                emitter.flow(new, style, is_spread.then_some(""))?;
            }
            Nesting::Root => emitter.root(new)?,
        }
        let range = old.span().range();
        let mut text = format!("{properties} {}", emitter.out);
        if matches!(slot.nesting, Nesting::Root) && old.is_null() {
            let starts_line = lines::own_line(self.text, range.start) == Some(range.start);
            let before = if starts_line { "" } else { "\n" };
            text = [before, &emitter.out, if range.is_empty() { "\n" } else { "" }].concat();
        } else if !range.is_empty() {
            text.remove(0);
        }
        self.replace_inline(range, text);
        Ok(())
    }

    /// The anchor and the tag, each after a space. A tag stays for as long as it is true.
    fn kept_properties(&self, old: &Node, new: &Node) -> String {
        let properties = self.properties(old);
        let tag = properties.tag.filter(|tag| self.tag_holds(&self.text[tag.range()], old, new));
        let mut kept: Vec<_> = properties.anchor.into_iter().chain(tag).collect();
        kept.sort_by_key(|span| span.start());
        kept.iter().flat_map(|span| [" ", &self.text[span.range()]]).collect()
    }

    fn replace_inline(&mut self, range: std::ops::Range<usize>, mut text: String) {
        // `"x"#comment` is a comment, but `1#comment` is not.
        if self.text[range.end..].starts_with('#') && !text.ends_with(['"', '\'', ']', '}']) {
            text.push(' ');
        }
        self.splices.replace(range, text);
    }

    /// `text` is all that follows the colon or dash. Its first line goes before any comment that
    /// shared a line with the old value, and the rest after that comment.
    fn replace_in_block(&mut self, old: &Node, column: usize, lead: usize, text: String) {
        let (head, body) = text.split_at(text.find('\n').unwrap_or(text.len()));
        let (span, content) = (old.span(), self.properties(old).content);
        let is_own_line = lines::own_line(self.text, content).is_some();
        // The old value as a part on one line and a part made of whole lines.
        let (inline, below) = match old.style() {
            Style::Block if is_own_line => {
                let first = Comments::Hash.head(self.text, content, lead);
                let properties = self.properties(old);
                let end = properties
                    .anchor
                    .into_iter()
                    .chain(properties.tag)
                    .map(|span| span.end())
                    .max();
                let inline = end.map_or(lead..lead, |end| span.start()..end);
                (
                    inline,
                    Some(first..foot(self.text, span.end(), lines::column(self.text, content))),
                )
            }
            Style::Literal | Style::Folded => {
                let header_end = Header::read(self.text, content).end;
                let below = lines::next_line(self.text, header_end)
                    ..lines::next_line(self.text, span.end());
                (span.start()..header_end, Some(below))
            }
            Style::Block => (span.start()..lines::line_end(self.text, span.end()), None),
            _ => (span.range(), None),
        };
        let line_end = lines::line_end(self.text, inline.end);
        let is_adjacent = self.text[lead..inline.start].trim_ascii().is_empty();
        // The lines of a collection were laid out for a first line that directly follows the indicator.
        let starts_collection = !body.is_empty() && !head.starts_with(" |");
        // Only a block scalar may start in the column of its key.
        let is_outdented = lines::own_line(self.text, inline.start)
            .is_some_and(|line| inline.start - line <= column);
        match head.strip_prefix(' ') {
            Some(head) if !inline.is_empty() && !starts_collection && !is_outdented => {
                self.replace_inline(inline, head.to_owned())
            }
            _ if is_adjacent => self.replace_inline(lead..inline.end, head.to_owned()),
            // A comment stands between the indicator and the old value.
            _ => {
                self.splices.remove(lead..inline.start);
                let comments = self.text[lead..inline.start].trim_end().replace('\r', "");
                self.replace_inline(inline, format!("{head}{comments}"));
            }
        }
        self.splices.insert(line_end, body);
        self.splices.remove(below.unwrap_or_default());
    }

    /// Keeps a block scalar as one, with its header and indentation, if it can hold the new value.
    fn rewrite_block_scalar(
        &mut self,
        old: &Node,
        new: &Node,
        column: usize,
        properties: &str,
    ) -> Result<bool> {
        let (Some(was), Value::Scalar(ScalarType::String, text)) = (old.text(), new.value()) else {
            return Ok(false);
        };
        if !old.style().is_block_scalar()
            || matches!(new.respell(), Respell::Quoted | Respell::Bare)
        {
            return Ok(false);
        }
        let content = self.properties(old).content;
        let header = Header::read(self.text, content);
        if !quote::can_be_block(text, header.increment.is_some()) {
            return Ok(false);
        }
        if quote::chomping(was) != quote::chomping(text)
            || was.is_empty()
            || new.respell() == Respell::Afresh
        {
            let increment =
                header.increment.map(|increment| increment.to_string()).unwrap_or_default();
            self.splices.replace(content + 1..header.end, increment + quote::chomping(text));
        }
        if let Some(tag) = self.properties(old).tag
            && !properties.contains(&self.text[tag.range()])
        {
            self.splices.remove(tag.start()..lines::skip_blanks(self.text, tag.end()));
        }
        let body =
            lines::line_end(self.text, header.end)..lines::line_end(self.text, old.span().end());
        let indent = match header.indent(self.text, column + 1) {
            _ if was.trim_start_matches('\n').is_empty() && header.increment.is_none() => {
                column + self.indent_style().map_step
            }
            indent => indent,
        };
        let blanks = self.text[body.clone()]
            .lines()
            .skip(1)
            .filter(|line| line.len() <= indent && line.bytes().all(|b| b == b' '));
        let mut emitter = self.emitter(&Node::null(), Dialect::Yaml);
        emitter.block_lines(quote::block_lines(text, header.is_folded), indent, blanks)?;
        self.splices.replace(body, emitter.out);
        Ok(true)
    }
}
