//! Turns the difference between two trees into splices of a TOML text.

use std::ops::Range;

use foldhash::HashSet;
use toml_edit::{ArrayOfTables, InlineTable, Item, Table, Value};

use super::keys::Renames;
use super::spell;
use crate::diagnostic::Result;
use crate::embedded::assignments::{line_start, next_line};
use crate::text::{Comments, Member, Members, Splices, lines};
use crate::tree::{Entry, Map, Node, Successors};

pub fn document(
    root: &Table,
    old: &Node,
    new: &Node,
    text: &str,
    splices: &mut Splices,
) -> Result<()> {
    let mut editor =
        TomlEditor { text, splices, statements: Vec::new(), renames: Renames::default() };
    editor.statements = editor.lines_of_table(root);
    editor.statements.sort_by_key(|lines| lines.start);
    editor.table(root, old, new, &[], 0)?;
    editor.renames.splice(splices);
    Ok(())
}

struct TomlEditor<'a> {
    text: &'a str,
    splices: &'a mut Splices,
    /// The lines of every header and assignment, in order.
    statements: Vec<Range<usize>>,
    renames: Renames,
}

/// What each entry of `old` has become, and then the entries of `new` that stem from none.
fn pair<'a>(old: &'a Node, new: &'a Map) -> (Vec<(&'a Entry, Option<&'a Entry>)>, Vec<&'a Entry>) {
    let successors = Successors::new(new);
    // A key that was deleted and written again keeps its place.
    let successor =
        |was: &Entry| successors.of(was).or(new.entry(&was.key).filter(|it| it.span.is_none()));
    let entries = old.as_map().into_iter().flat_map(Map::entries);
    let pairs: Vec<_> = entries.map(|was| (was, successor(was))).collect();
    let taken: HashSet<_> = pairs.iter().filter_map(|(_, now)| Some(&now.as_ref()?.key)).collect();
    let added = new.entries().filter(|now| !taken.contains(&now.key)).collect();
    (pairs, added)
}

fn dotted(value: &Value) -> Option<&InlineTable> {
    value.as_inline_table().filter(|inner| inner.is_dotted())
}

/// Whether an inline table, with its dotted keys, neither gains nor loses an entry.
fn keeps_its_entries(table: &InlineTable, old: &Node, new: &Node) -> bool {
    let Some((pairs, added)) = new.as_map().map(|map| pair(old, map)) else { return false };
    added.is_empty()
        && table.iter().zip(pairs).all(|((_, value), (was, now))| {
            now.is_some_and(|now| {
                dotted(value).is_none_or(|inner| keeps_its_entries(inner, &was.value, &now.value))
            })
        })
}

impl TomlEditor<'_> {
    /// `path` leads to the table, and the keys from `dotted` on are written before each of its own.
    fn table(
        &mut self,
        table: &Table,
        old: &Node,
        new: &Node,
        path: &[&str],
        dotted: usize,
    ) -> Result<()> {
        let Some(map) = new.as_map().filter(|_| !old.shares_contents(new)) else { return Ok(()) };
        let mut added = Map::default();
        let (pairs, new_entries) = pair(old, map);
        for ((_, item), (was, now)) in table.iter().zip(pairs) {
            if let Some(now) = now
                && self.item(item, &was.value, &now.value, &[path, &[&now.key]].concat(), dotted)?
            {
                self.renames.add(self.text, table, &was.key, &now.key);
                continue;
            }
            self.lines_of(item).into_iter().for_each(|lines| self.remove(lines));
            now.into_iter().for_each(|now| added.set(now.key.clone(), now.value.clone()));
        }
        new_entries.into_iter().for_each(|now| added.set(now.key.clone(), now.value.clone()));
        if added.is_empty() { Ok(()) } else { self.add(table, &added, path, dotted) }
    }

    /// Edits an item where it stands, and returns whether its form allowed that.
    fn item(
        &mut self,
        item: &Item,
        old: &Node,
        new: &Node,
        path: &[&str],
        dotted: usize,
    ) -> Result<bool> {
        match (item, new.as_map(), new.as_list()) {
            (Item::Value(value), ..) => self.value(value, old, new)?,
            // A table without a header is written only by way of its keys.
            (Item::Table(table), Some(map), _)
                if !map.is_empty() || self.header(table).is_some() =>
            {
                self.table(
                    table,
                    old,
                    new,
                    path,
                    if table.is_dotted() { dotted } else { path.len() },
                )?;
            }
            (Item::ArrayOfTables(tables), _, Some(now))
                if !now.is_empty() && now.iter().all(|node| node.as_map().is_some()) =>
            {
                self.tables(tables, old, now, path)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn add(&mut self, table: &Table, added: &Map, path: &[&str], dotted: usize) -> Result<()> {
        let all_end = self
            .lines_of_table(table)
            .iter()
            .map(|lines| lines.end)
            .max()
            .unwrap_or(self.text.len());
        let body = self.body(table);
        let indent = body
            .as_ref()
            .map_or("", |last| &self.text[last.start..lines::skip_blanks(self.text, last.start)]);
        let (mut assignments, mut sections) = (String::new(), String::new());
        for (key, node) in added.iter() {
            if spell::has_header(node) && !table.is_dotted() {
                sections += &spell::sections(&[path, &[key]].concat(), node)?;
            } else {
                assignments +=
                    &spell::assignment(&[&path[dotted..], &[key]].concat(), node, indent)?;
            }
        }
        match body.or_else(|| self.header(table)) {
            Some(last) => self.splices.insert(last.end, assignments),
            None if path.is_empty() => {
                let at = self
                    .statements
                    .first()
                    .map_or(self.text.len(), |first| self.with_comments(first.start));
                self.splices.insert(at, assignments);
            }
            None if assignments.is_empty() => {}
            None => {
                self.splices.insert(all_end, format!("\n[{}]\n{assignments}", spell::keys(path)))
            }
        }
        self.splices
            .insert(all_end, if self.text.is_empty() { sections.trim_start() } else { &sections });
        Ok(())
    }

    fn tables(
        &mut self,
        tables: &ArrayOfTables,
        old: &Node,
        new: &[Node],
        path: &[&str],
    ) -> Result<()> {
        let mut old = tables.iter().zip(old.children());
        let mut at = tables
            .iter()
            .find_map(|first| self.header(first))
            .map_or(0, |header| self.with_comments(header.start));
        let mut is_first = new.iter().any(|it| !it.span().is_none());
        for now in new {
            if now.span().is_none() {
                let section = spell::section(path, now, true)?;
                // The empty line that sets the first one apart is there already.
                match is_first {
                    true => self.splices.insert(at, format!("{}\n", &section[1..])),
                    false => self.splices.insert(at, section),
                }
                continue;
            }
            is_first = false;
            for (table, was) in old.by_ref() {
                let lines = self.lines_of_table(table);
                at = lines.iter().map(|lines| lines.end).max().unwrap_or(at);
                if was.span() == now.span() {
                    self.table(table, was, now, path, path.len())?;
                    at = self.after_comments(at);
                    break;
                }
                lines.into_iter().for_each(|lines| self.remove(lines));
            }
        }
        old.for_each(|(table, _)| {
            self.lines_of_table(table).into_iter().for_each(|lines| self.remove(lines))
        });
        Ok(())
    }

    fn value(&mut self, value: &Value, old: &Node, new: &Node) -> Result<()> {
        if old == new {
            return Ok(());
        }
        let span = old.span().range();
        let mut members = Vec::new();
        match (value, new.as_map(), new.as_list()) {
            (Value::Array(items), _, Some(now)) => {
                let was_items = old.as_list().unwrap_or_default();
                let mut old = items.iter().zip(was_items);
                for now in now {
                    if now.span().is_none() {
                        let last = was_items.last().and_then(|it| self.indent(it.span().start()));
                        members.push(Member::Insert(
                            spell::value_at(now, last)?,
                            now.decor().cloned(),
                        ));
                        continue;
                    }
                    for (item, was) in old.by_ref() {
                        if was.span() == now.span() {
                            self.value(item, was, now)?;
                            members.push(Member::Keep(was.span().range()));
                            break;
                        }
                        members.push(Member::Remove(was.span().range()));
                    }
                }
                members.extend(old.map(|(_, was)| Member::Remove(was.span().range())));
            }
            (Value::InlineTable(table), Some(map), _) => {
                let has_dots = table.iter().any(|(_, inner)| dotted(inner).is_some());
                let is_same = keeps_its_entries(table, old, new);
                // The members of a table with dotted keys are not its entries.
                let (pairs, added) =
                    if is_same || !has_dots { pair(old, map) } else { Default::default() };
                for ((_, item), (was, now)) in table.iter().zip(pairs) {
                    let range = was.span.start()..was.value.span().end();
                    let Some(now) = now else {
                        members.push(Member::Remove(range));
                        continue;
                    };
                    self.value(item, &was.value, &now.value)?;
                    self.renames.add(self.text, table, &was.key, &now.key);
                    members.push(Member::Keep(range));
                }
                if is_same {
                    return Ok(());
                }
                for now in added {
                    let text = spell::inline_entry(&now.key, &now.value)?;
                    members.push(Member::Insert(text, now.value.decor().cloned()));
                }
            }
            _ => {}
        }
        let is_collection = !old.is_scalar() && old.shape() == new.shape();
        let collection = Members {
            text: self.text,
            members: &members,
            floor: span.start,
            comments: Comments::Hash,
        };
        let lists_members = !members.is_empty() && is_collection;
        if members.iter().any(Member::is_keep) {
            collection.splice_flow(" ", self.splices);
        } else if lists_members
            && collection.splice_around_comments(span.start + 1..span.end - 1, self.splices)
        {
            return Ok(());
        } else if let Some(patched) = spell::patch(new, value, &self.text[span.clone()]) {
            self.splices.replace_verbatim(span, patched);
        } else {
            // Looking for the start of a long line for each value in it would not be linear.
            let line = if new.has_comments_inside() {
                line_start(self.text, span.start)
            } else {
                span.start
            };
            let indent = &self.text[line..lines::skip_blanks(self.text, line)];
            self.splices
                .replace(span.clone(), spell::value_like(new, value, &self.text[span], indent)?);
        }
        Ok(())
    }

    fn whole_lines(&self, span: Range<usize>) -> Range<usize> {
        line_start(self.text, span.start)..next_line(self.text, span.end)
    }

    fn header(&self, table: &Table) -> Option<Range<usize>> {
        let start = table
            .span()
            .filter(|span| !span.is_empty() && !table.is_implicit() && !table.is_dotted())?
            .start;
        self.text[start..].starts_with('[').then(|| self.whole_lines(start..start))
    }

    /// The last assignment that belongs to the table's own section.
    fn body(&self, table: &Table) -> Option<Range<usize>> {
        let last = table.iter().filter_map(|(_, item)| match item {
            Item::Value(value) => value.span().map(|span| self.whole_lines(span)),
            Item::Table(inner) if inner.is_dotted() => self.body(inner),
            _ => None,
        });
        last.max_by_key(|lines| lines.end)
    }

    fn lines_of(&self, item: &Item) -> Vec<Range<usize>> {
        match item {
            Item::None => Vec::new(),
            Item::Value(value) => {
                value.span().map(|span| self.whole_lines(span)).into_iter().collect()
            }
            Item::Table(table) => self.lines_of_table(table),
            Item::ArrayOfTables(tables) => {
                tables.iter().flat_map(|table| self.lines_of_table(table)).collect()
            }
        }
    }

    fn lines_of_table(&self, table: &Table) -> Vec<Range<usize>> {
        self.header(table)
            .into_iter()
            .chain(table.iter().flat_map(|(_, item)| self.lines_of(item)))
            .collect()
    }

    fn with_comments(&self, line: usize) -> usize {
        let above = &self.statements[..self.statements.partition_point(|lines| lines.start < line)];
        lines::comments_above(
            self.text,
            line,
            above.last().map_or(0, |lines| lines.end),
            &['#'],
            0..usize::MAX,
        )
    }

    /// The line after the comments that start at `line`, unless they are those of what follows them.
    fn after_comments(&self, line: usize) -> usize {
        let mut end = line;
        while self.text[lines::skip_blanks(self.text, end)..].starts_with('#') {
            end = next_line(self.text, end);
        }
        if lines::is_line_end(self.text, lines::skip_blanks(self.text, end)) { end } else { line }
    }

    fn indent(&self, at: usize) -> Option<&str> {
        lines::own_line(self.text, at).map(|line| &self.text[line..at])
    }

    fn remove(&mut self, lines: Range<usize>) {
        self.splices.remove(self.with_comments(lines.start)..lines.end);
        self.renames.pass_over(lines);
    }
}
