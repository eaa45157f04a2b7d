//! Walks the old tree beside the new one, and decides which nodes stay, which go and which are new.

use rayon::prelude::*;

use super::emit::{Dialect, Emitter, LONGEST_SIMPLE_KEY};
use super::quote;
use super::writer::{Nesting, Slot, Writer};
use crate::diagnostic::Result;
use crate::text::{Comments, Member, Members, lines};
use crate::tree::{Entry, Map, Node, Respell, ScalarType, Style, Successors, Value};
use crate::yaml::read::Extras;

/// A long list is written in parts on several threads. Each part may have to search the whole text
/// for its style of comments, so their number is limited.
const MOST_PARTS: usize = 32;
const LEAST_ITEMS_IN_A_PART: usize = 32;

/// An item as it was read and as it is now, and where it stands.
type EditedItem<'a, 'n> = (&'a Node, &'n Node, Slot<'a>);

/// How the members of one collection are laid out.
#[derive(Clone, Copy)]
struct Layout {
    /// The column of the members, unless they are between brackets.
    column: Option<usize>,
    dialect: Dialect,
}

impl Layout {
    fn comments(self) -> Comments {
        if self.dialect == Dialect::Json { Comments::Slash } else { Comments::Hash }
    }

    /// Between brackets, the comments go around a comma that only the splicer knows of.
    fn new_member(self, emitter: Emitter<'_>, node: &Node) -> Member {
        let decor = emitter.decor(node).filter(|_| self.column.is_none()).cloned();
        Member::Insert(emitter.out, decor)
    }
}

impl<'a> Writer<'a> {
    pub fn node(&mut self, old: &'a Node, new: &Node, slot: Slot<'a>) -> Result<()> {
        if self.is_untouched(old, new) {
            return Ok(());
        }
        if let Some(anchor) = self.properties(old).anchor {
            self.anchors.insert(&self.text[anchor.start() + 1..anchor.end()], new.clone());
        }
        match (old.value(), new.value()) {
            _ if old.style() == Style::Alias && self.aliased(old) == Some(new) => Ok(()),
            _ if old.style() == Style::Alias => self.replace(old, new, slot),
            (Value::List(_), Value::List(_)) | (Value::Map(_), Value::Map(_)) => {
                self.ancestors.push(old);
                let outer = self.indent_style.take();
                let written = self.collection(old, new, slot);
                self.indent_style = outer;
                self.ancestors.pop();
                written
            }
            _ if old == new && new.respell() == Respell::No => Ok(()),
            _ => self.replace(old, new, slot),
        }
    }

    /// `old` and `new` are both lists or both maps.
    fn collection(&mut self, old: &'a Node, new: &Node, slot: Slot<'a>) -> Result<()> {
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

        let floor = match slot.nesting {
            Nesting::Block { lead, .. } if column.is_some() => lead,
            // Comments at the top are about the whole document.
            _ => content,
        };
        let members = match (old.value(), new.value()) {
            _ if old.style() == Style::Pair
                && (old != new || self.extras.is_some_and(|extras| extras.has_aliases())) =>
            {
                return self.pair(old, new, slot, layout);
            }
            (Value::Map(_), Value::Map(new)) => self.entries(old, new, floor, layout)?,
            (Value::List(old), Value::List(new)) => self.items(old, new, content, layout)?,
            _ => Vec::new(),
        };
        if members.iter().all(Member::is_keep) {
            return Ok(());
        }
        // What touches the first element stays with it, even at the top of a document.
        let is_prepended = matches!(members[0], Member::Insert(..))
            && members
                .iter()
                .find(|it| !matches!(it, Member::Insert(..)))
                .is_some_and(Member::is_keep);
        let floor =
            if is_prepended && column.is_some() && self.ancestors.len() == 1 { 0 } else { floor };
        let splicer =
            Members { text: self.text, members: &members, floor, comments: layout.comments() };
        let inside = content + 1..old.span().end() - 1;
        match column {
            Some(column) if new.children().next().is_some() => {
                splicer.splice_block(column, &mut self.splices)
            }
            None if members.iter().any(Member::is_keep) => {
                let gap = self.gap(old);
                splicer.splice_flow(gap, &mut self.splices);
            }
            None if splicer.splice_around_comments(inside, &mut self.splices) => {}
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
                self.entries(old, map, old.span().start(), layout).map(drop)
            }
            _ => self.replace(old, new, slot),
        }
    }

    fn entries(
        &mut self,
        old: &'a Node,
        new: &Map,
        mut floor: usize,
        layout: Layout,
    ) -> Result<Vec<Member>> {
        let merge = self.extras.and_then(|extras| extras.merges.get(&old.span()));
        let (written, successors) =
            (Extras::written_entries(self.extras, old), Successors::new(new));
        let (mut members, mut inherited, mut last) =
            (Vec::with_capacity(written.len()), Map::default(), None);
        let (mut moved_comments, mut merge_indent) = (Vec::new(), None);
        for entry in written {
            let range = entry.span.start()..entry.value.span().end();
            let range = layout.comments().widen(self.text, range, floor);
            let is_merge = merge.is_some_and(|merge| merge.span == entry.span);
            let is_kept = if is_merge {
                self.merge(entry, new, layout)?.map(|brought| inherited = brought).is_some()
            } else if let Some(now) = successors.of(entry) {
                self.entry(entry, &now.key, &now.value, layout)?;
                true
            } else if let Some(key) = self.overridden_key(&entry.key, old, &successors) {
                self.entry(entry, key, &entry.value, layout)?;
                true
            } else {
                false
            };
            if is_merge && !is_kept {
                moved_comments = self.comments_of(entry, floor, layout.column);
                merge_indent = Some(self.indent(range.start).unwrap_or(" "));
            }
            (last, floor) = (Some(range.start), range.end);
            members.push(if is_kept { Member::Keep(range) } else { Member::Remove(range) });
        }
        // The comments of a merge key that is spelled out go along with the entries it brought.
        if layout.column.is_some() {
            members.extend(moved_comments.drain(..).map(|it| Member::Insert(it.into(), None)));
        }
        for entry in new
            .entries()
            .filter(|entry| entry.span.is_none() && inherited.get(&entry.key) != Some(&entry.value))
        {
            let style = self.indent_style();
            let mut emitter = self.emitter_in(style, &entry.value, layout.dialect);
            for comment in moved_comments.drain(..) {
                emitter.out.extend([comment, "\n", merge_indent.unwrap_or_default()]);
            }
            match layout.column {
                Some(column) => emitter.entry(entry, column)?,
                None => emitter.flow_entry(entry, last.and_then(|at| self.indent(at)))?,
            }
            members.push(layout.new_member(emitter, &entry.value));
        }
        Ok(members)
    }

    /// What the earlier entries of a repeated `key` are to be called. They stay unless the key itself
    /// is written or deleted.
    fn overridden_key<'n>(&self, key: &str, old: &Node, new: &Successors<'n>) -> Option<&'n str> {
        let was = old.as_map()?.entry(key)?;
        let now = new.of(was)?;
        let is_written = now.value.meta().hints.is_assigned() && was.value != now.value;
        (!is_written).then_some(&now.key)
    }

    fn entry(&mut self, old: &'a Entry, key: &str, new: &Node, layout: Layout) -> Result<()> {
        self.key(old, key, layout.column.is_none(), layout.dialect)?;
        if self.is_untouched(&old.value, new) {
            return Ok(());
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
        self.entry(merge, &merge.key, &value, layout)?;
        Ok(Some(brought))
    }

    fn items(
        &mut self,
        old: &'a [Node],
        new: &[Node],
        content: usize,
        layout: Layout,
    ) -> Result<Vec<Member>> {
        let (mut members, mut edited) = (Vec::with_capacity(old.len()), Vec::new());
        let mut survivors = new.iter().filter(|node| !node.span().is_none()).peekable();
        let mut new = new.iter();
        let (mut end, mut neighbour) = (content, None);
        for item in old {
            let start = if layout.column.is_some() {
                lines::skip_trivia(self.text, end)
            } else {
                item.span().start()
            };
            let range = layout.comments().widen(self.text, start..item.span().end(), end);
            (end, neighbour) = (range.end, Some((item, range.start)));
            let Some(kept) = survivors.next_if(|node| node.span() == item.span()) else {
                members.push(Member::Remove(range));
                continue;
            };
            for added in new.by_ref().take_while(|node| node.span().is_none()) {
                members.push(self.new_item(added, neighbour, layout)?);
            }
            if !self.is_untouched(item, kept) {
                edited.push((item, kept, self.slot(start, start + 1, true, layout)));
            }
            members.push(Member::Keep(range));
        }
        for added in new {
            members.push(self.new_item(added, neighbour, layout)?);
        }
        self.edited_items(&edited)?;
        Ok(members)
    }

    fn edited_items(&mut self, items: &[EditedItem<'a, '_>]) -> Result<()> {
        let write = |writer: &mut Self, part: &[EditedItem<'a, '_>]| {
            part.iter().try_for_each(|&(old, new, slot)| writer.node(old, new, slot))
        };
        let size = items.len().div_ceil(MOST_PARTS).max(LEAST_ITEMS_IN_A_PART);
        // How an alias is written depends on all that comes before it.
        if items.len() <= size || self.extras.is_some_and(Extras::has_aliases) {
            return write(self, items);
        }
        let write_apart = |part| {
            let mut writer = self.branch();
            write(&mut writer, part).map(|()| writer.splices)
        };
        // Gathering every result first makes the error that of the earliest item.
        let parts: Vec<_> = items.par_chunks(size).map(write_apart).collect();
        self.splices.append(parts.into_iter().collect::<Result<_>>()?);
        Ok(())
    }

    fn new_item(
        &mut self,
        node: &Node,
        neighbour: Option<(&Node, usize)>,
        layout: Layout,
    ) -> Result<Member> {
        let style = match (neighbour, node.value()) {
            (Some((other, _)), Value::Scalar(ScalarType::String, text))
                if other.style().is_quoted() =>
            {
                // Quotes are a style only where they are not needed, and `'yes'` is not ours to spell.
                let is_style = other
                    .text()
                    .is_some_and(|other| quote::can_be_plain(other, layout.column.is_none()));
                if is_style && quote::can_be_plain(text, false) {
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
            None => emitter.flow_member(
                node,
                style,
                neighbour.and_then(|(_, start)| self.indent(start)),
            )?,
        }
        Ok(layout.new_member(emitter, node))
    }

    fn slot(&self, start: usize, lead: usize, is_item: bool, layout: Layout) -> Slot<'a> {
        let nesting = match layout.column {
            Some(column) => Nesting::Block { column, lead, is_item },
            None => Nesting::Flow { indent: self.indent(start) },
        };
        Slot { nesting, dialect: layout.dialect }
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
            _ => self.indent_style().gap,
        }
    }
}
