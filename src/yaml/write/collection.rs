//! Decides which members of a list or map stay, which go and which are new.

use super::emit::{Dialect, Emitter, LONGEST_SIMPLE_KEY};
use super::{Fate, Members, Position, Slot, Writer, quote};
use crate::diagnostic::Result;
use crate::yaml::{Entry, Map, Node, Style, Type, Value, lines};

/// How the members of one collection are laid out.
#[derive(Clone, Copy)]
struct Layout {
    /// The column of the members, unless they are between brackets.
    column: Option<usize>,
    dialect: Dialect,
}

impl<'a> Writer<'a> {
    /// `old` and `new` are both lists or both maps.
    pub(super) fn collection(&mut self, old: &'a Node, new: &Node, slot: Slot<'a>) -> Result<()> {
        let content = self.properties(old).content;
        let column = (old.style() == Style::Block).then(|| lines::column(self.text, content));
        let first_key =
            old.as_map().and_then(|map| map.entries().next()).filter(|entry| !entry.span.is_none());
        let is_like_json = column.is_none()
            && first_key.is_some_and(|entry| self.text[entry.span.range()].starts_with('"'));
        let layout = Layout {
            column,
            dialect: if is_like_json { slot.dialect.max(Dialect::LikeJson) } else { slot.dialect },
        };

        let fates = match (old.value(), new.value()) {
            _ if old.style() == Style::Pair
                && (old != new || self.rarities.is_some_and(|rare| rare.has_aliases)) =>
            {
                return self.pair(old, new, slot, layout);
            }
            (Value::Map(_), Value::Map(new)) => self.entries(old, new, layout)?,
            (Value::List(old), Value::List(new)) => self.items(old, new, content, layout)?,
            _ => Vec::new(),
        };
        if fates.iter().all(Fate::is_keep) {
            return Ok(());
        }
        let floor = match slot.position {
            _ if column.is_none() => content,
            Position::Block { lead, .. } => lead,
            // Comments at the top are about the whole document.
            _ => content,
        };
        let members = Members { text: self.text, fates: &fates, floor };
        match column {
            Some(column) if new.children().next().is_some() => {
                members.splice_block(column, &mut self.splices)
            }
            None if fates.iter().any(Fate::is_keep) => {
                let gap = self.gap(old);
                members.splice_flow(gap, &mut self.splices);
            }
            _ => self.replace(old, new, Slot { dialect: layout.dialect, ..slot })?,
        }
        Ok(())
    }

    /// A pair has no braces to hold more entries, or none.
    fn pair(&mut self, old: &'a Node, new: &Node, slot: Slot<'a>, layout: Layout) -> Result<()> {
        let only_key = |node: &Node| {
            node.as_map().filter(|map| map.len() == 1)?.entries().next().map(|entry| entry.span)
        };
        match new.as_map() {
            Some(map)
                if only_key(old) == only_key(new)
                    && only_key(old).is_some_and(|span| !span.is_none()) =>
            {
                self.entries(old, map, layout).map(drop)
            }
            _ => self.replace(old, new, slot),
        }
    }

    fn entries(&mut self, old: &'a Node, new: &Map, layout: Layout) -> Result<Vec<Fate>> {
        let merge = self.rarities.and_then(|rare| rare.merges.get(&old.span()));
        let kept = old
            .as_map()
            .filter(|old| merge.is_none() && old.len() == new.len())
            .map(|old| old.entries().zip(new.entries()));
        if let Some(mut pairs) =
            kept.filter(|pairs| pairs.clone().all(|(old, new)| old.span == new.span))
        {
            return pairs
                .try_for_each(|(old, new)| self.entry(old, &new.value, layout))
                .map(|()| Vec::new());
        }
        let written =
            old.as_map().into_iter().flat_map(Map::entries).filter(|entry| !entry.span.is_none());
        let mut written: Vec<&'a Entry> = written.chain(merge).collect();
        written.sort_by_key(|entry| entry.span.start());

        let (mut fates, mut inherited, mut last) =
            (Vec::with_capacity(written.len()), Map::default(), None);
        for entry in written {
            let range = entry.span.start()..entry.value.span().end();
            let is_kept = if merge.is_some_and(|merge| merge.span == entry.span) {
                self.merge(entry, new, layout)?.map(|brought| inherited = brought).is_some()
            } else if let Some(now) = new.entry(&entry.key).filter(|now| now.span == entry.span) {
                self.entry(entry, &now.value, layout)?;
                true
            } else {
                false
            };
            last = Some(range.start);
            fates.push(if is_kept { Fate::Keep(range) } else { Fate::Remove(range) });
        }
        for entry in new
            .entries()
            .filter(|entry| entry.span.is_none() && inherited.get(&entry.key) != Some(&entry.value))
        {
            let mut emitter =
                Emitter::new(self.habits(), layout.dialect).beside(self.text, self.rarities);
            match layout.column {
                Some(column) => emitter.entry(entry, column)?,
                None => emitter.flow_entry(entry, last.and_then(|at| self.indent(at)))?,
            }
            fates.push(Fate::Insert(emitter.out));
        }
        Ok(fates)
    }

    fn entry(&mut self, old: &'a Entry, new: &Node, layout: Layout) -> Result<()> {
        if self.is_untouched(&old.value, new) {
            return Ok(());
        }
        if let Some(key) = self.rarities.and_then(|rare| rare.keys.get(&old.span)) {
            self.node(
                key,
                key,
                Slot { position: Position::Flow { indent: None }, dialect: layout.dialect },
            )?;
        }
        let colon = lines::skip_trivia(self.text, old.span.end());
        let has_colon = old.value.span().end() > old.span.end();
        if !has_colon && old.value != *new {
            // `{a, b}` and `? a` have keys that are written without one.
            let colon = layout.column.map_or(":".to_owned(), |column| format!("\n{:column$}:", ""));
            self.splices.insert(old.span.end(), colon);
            let key = &self.text[old.span.range()];
            if !key.starts_with('?')
                && (key.contains(lines::BREAKS) || key.len() > LONGEST_SIMPLE_KEY)
            {
                self.splices.insert(old.span.start(), "? ");
            }
        }
        let lead = if has_colon { colon + 1 } else { old.span.end() };
        self.node(&old.value, new, self.slot(old.span.start(), lead, false, layout))
    }

    /// What a `<<` entry brings in the output; nothing if it must go, because it would bring a key
    /// that `new` does not have.
    fn merge(&mut self, merge: &'a Entry, new: &Map, layout: Layout) -> Result<Option<Map>> {
        let is_inline_list = merge.value.as_list().is_some() && merge.value.style() != Style::Alias;
        let parts = merge
            .value
            .as_list()
            .filter(|_| is_inline_list)
            .unwrap_or(std::slice::from_ref(&merge.value));
        let mut current = Vec::new();
        for part in parts {
            match if part.style() == Style::Alias { self.aliased(part) } else { Some(part) } {
                Some(value) if is_inline_list && value.as_map().is_none() => return Ok(None),
                Some(value) if Map::can_inherit(value) => current.push(value.clone()),
                _ => return Ok(None),
            }
        }
        let mut brought = Map::default();
        current.iter().for_each(|value| brought.inherit(value));
        if brought.keys().any(|key| new.get(key).is_none()) {
            return Ok(None);
        }
        // The entry stays as written, but may hold anchors and aliases of its own.
        let placed = current
            .into_iter()
            .zip(parts)
            .map(|(now, part)| now.written(part.span(), part.style()));
        let value = if is_inline_list {
            Node::list(placed)
        } else {
            placed.last().unwrap_or_else(Node::null)
        };
        self.entry(merge, &value, layout)?;
        Ok(Some(brought))
    }

    fn items(
        &mut self,
        old: &'a [Node],
        new: &[Node],
        content: usize,
        layout: Layout,
    ) -> Result<Vec<Fate>> {
        let mut fates = Vec::with_capacity(old.len());
        let mut survivors = new.iter().filter(|node| !node.span().is_none()).peekable();
        let mut new = new.iter();
        let (mut end, mut neighbour) = (content, None);
        for item in old {
            let start = if layout.column.is_some() {
                lines::skip_trivia(self.text, end)
            } else {
                item.span().start()
            };
            end = item.span().end();
            neighbour = Some((item, start));
            let Some(kept) = survivors.next_if(|node| node.span() == item.span()) else {
                fates.push(Fate::Remove(start..end));
                continue;
            };
            for added in new.by_ref().take_while(|node| node.span().is_none()) {
                fates.push(self.new_item(added, neighbour, layout)?);
            }
            if !self.is_untouched(item, kept) {
                self.node(item, kept, self.slot(start, start + 1, true, layout))?;
            }
            fates.push(Fate::Keep(start..end));
        }
        for added in new {
            fates.push(self.new_item(added, neighbour, layout)?);
        }
        Ok(fates)
    }

    fn new_item(
        &mut self,
        node: &Node,
        neighbour: Option<(&Node, usize)>,
        layout: Layout,
    ) -> Result<Fate> {
        let style = match (neighbour, node.value()) {
            (Some((other, _)), Value::Scalar(Type::String, text)) if other.style().is_quoted() => {
                // Quotes are a habit only where they are not needed, and `'yes'` is not ours to spell.
                let is_habit = other
                    .text()
                    .is_some_and(|other| quote::can_be_plain(other, layout.column.is_none()));
                if is_habit && quote::can_be_plain(text, false) {
                    other.style()
                } else {
                    Style::New
                }
            }
            (Some((other, _)), Value::List(_) | Value::Map(_)) if other.style() == Style::Flow => {
                Style::Flow
            }
            _ => Style::New,
        };
        let mut emitter = self.emitter(node, layout.dialect);
        match layout.column {
            Some(column) => emitter.item(node, style, column)?,
            None => {
                emitter.flow(node, style, neighbour.and_then(|(_, start)| self.indent(start)))?
            }
        }
        Ok(Fate::Insert(emitter.out))
    }

    fn slot(&self, start: usize, lead: usize, is_item: bool, layout: Layout) -> Slot<'a> {
        let position = match layout.column {
            Some(column) => Position::Block { column, lead, is_item },
            None => Position::Flow { indent: self.indent(start) },
        };
        Slot { position, dialect: layout.dialect }
    }

    fn indent(&self, at: usize) -> Option<&'a str> {
        lines::own_line(self.text, at).map(|line| &self.text[line..at])
    }

    /// What follows the commas of a collection between brackets.
    fn gap(&mut self, collection: &Node) -> &'a str {
        match collection.as_list() {
            Some([first, second, ..])
                if &self.text[first.span().end()..second.span().start()] == "," =>
            {
                ""
            }
            Some([_, _, ..]) => " ",
            _ => self.habits().gap,
        }
    }
}
