//! A list of strings as a map: `--level=info`, `--workers 8` and `MODE=fast`, each by its key.

use std::sync::Arc;

use super::change::{Change, Op, key_is_taken};
use super::place::{Place, Step};
use super::view::{PartWrite, Room, View};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::tree::Node;

/// What follows this is no flag, whatever it looks like.
const END_OF_FLAGS: &str = "--";

#[derive(Debug)]
pub struct Flags {
    /// There is none if the list is yet to be created.
    list: Option<Node>,
    parts: Node,
}

/// One place where a list has a key.
struct Assignment<'l> {
    index: usize,
    key: &'l str,
    value: Node,
    /// The value is the next element.
    is_split: bool,
    is_lone: bool,
}

/// Whether `text` is a flag whose value, if it has one, is the next element.
pub fn is_lone_flag(text: &str) -> bool {
    text.starts_with('-') && !text.contains('=')
}

impl Flags {
    pub fn of(list: Option<&Node>) -> Arc<dyn View> {
        let items = list.and_then(Node::as_list).unwrap_or_default();
        // The keys of a secret list are part of the secret.
        let mut parts = Node::map(assignments(items).map(|it| (it.key, it.value)).collect());
        parts.meta_mut().secrecy =
            items.iter().map(|it| it.meta().secrecy).max().unwrap_or_default();
        Arc::new(Self { list: list.cloned(), parts })
    }

    fn items(&self) -> &[Node] {
        self.list.as_ref().and_then(Node::as_list).unwrap_or_default()
    }

    fn set(&self, list: &Place, key: &str, new: &Node) -> Result<Vec<Change>> {
        let Some(text) = new.text() else {
            return Err(Diagnostic::error(message!(
                "{} takes text, but the value is {}",
                key,
                new.shape()
            ))
            .help("join a list with `delimiter`, or serialise it with `coerce: json`"));
        };
        let joined = || new.derive_string(&format!("{key}={text}"));
        let all = Vec::from_iter(assignments(self.items()).filter(|it| it.key == key));
        if all.iter().any(|it| it.value != all[0].value) {
            return Err(Diagnostic::error(format!(
                "{key} is there several times, with different values"
            ))
            .help(format!(
                "choose one as an element, with [~=^{}=...] or its index, and write it whole",
                key.replace('.', "\\.")
            )));
        } else if all.is_empty() {
            let (end, new) = (end_of_flags(self.items()), Node::list([joined()]));
            let op = if self.list.is_some() { Op::Insert(end, new) } else { Op::Set(new) };
            return Ok(vec![Change::new(list.clone(), op)]);
        }
        let is_boolean =
            |text: &str| ["true", "false"].iter().any(|it| text.eq_ignore_ascii_case(it));
        let change = |it: &Assignment<'_>| {
            let old = it.value.text().unwrap_or_default();
            // What follows a switch is an argument of its own, and not its value.
            let is_switch = is_boolean(text) && !is_boolean(old);
            let (index, node) = match it.is_split && !is_switch && !text.starts_with('-') {
                true => (it.index + 1, new.derive_string(text)),
                false => (it.index, joined()),
            };
            let set = Change::new(list.then(Step::Index(index)), Op::Set(node));
            let has_old_value = it.is_split && !is_switch && index == it.index;
            let removal =
                has_old_value.then(|| Change::new(list.then(Step::Index(index + 1)), Op::Remove));
            [set].into_iter().chain(removal)
        };
        Ok(all
            .iter()
            .filter(|it| it.is_lone || it.value.text() != Some(text))
            .flat_map(change)
            .collect())
    }

    fn remove(&self, list: &Place, key: &str) -> Vec<Change> {
        let all = assignments(self.items()).filter(|it| it.key == key);
        let indexes = all.flat_map(|it| it.index..=it.index + usize::from(it.is_split));
        indexes.map(|index| Change::new(list.then(Step::Index(index)), Op::Remove)).collect()
    }
}

impl View for Flags {
    fn parts(&self) -> &Node {
        &self.parts
    }

    fn room(&self, _: &str) -> Room {
        Room::WithCreate
    }

    fn has_inner_views(&self) -> bool {
        true
    }

    fn rename(&self, holder: &[Step], old: &str, new: &str) -> Result<Vec<Change>> {
        let list = Place::at(holder);
        match self.parts.get(new) {
            _ if old == new => return Ok(Vec::new()),
            taken @ Some(_) if taken == self.parts.get(old) => return Ok(self.remove(&list, old)),
            Some(_) => return Err(key_is_taken(new)),
            None if new.contains('=') => {
                return Err(Diagnostic::error("a key in a list cannot have a `=`"));
            }
            None => {}
        }
        let renamed = |it: Assignment<'_>| {
            let item = &self.items()[it.index];
            let text = [new, &item.text().unwrap_or_default()[old.len()..]].concat();
            Change::new(list.then(Step::Index(it.index)), Op::Set(item.derive_string(&text)))
        };
        Ok(assignments(self.items()).filter(|it| it.key == old).map(renamed).collect())
    }

    fn write(&self, holder: &[Step], writes: &[PartWrite<'_>]) -> Result<Vec<Change>> {
        let (list, mut changes) = (Place::at(holder), Vec::new());
        for PartWrite { key, value, .. } in writes {
            let key =
                key.ok_or_else(|| Diagnostic::error("the path has to end at one key of the list"))?;
            changes.extend(
                value
                    .map_or_else(|| Ok(self.remove(&list, key)), |new| self.set(&list, key, new))?,
            );
        }
        Ok(changes)
    }
}

fn end_of_flags(items: &[Node]) -> usize {
    items.iter().position(|it| it.text() == Some(END_OF_FLAGS)).unwrap_or(items.len())
}

/// A flag that stands alone, and before another flag, reads as `true`. Any other word reads as null.
fn assignments(items: &[Node]) -> impl Iterator<Item = Assignment<'_>> {
    let items = &items[..end_of_flags(items)];
    items.iter().enumerate().filter_map(|(index, item)| {
        let text = item.text()?;
        let next = items
            .get(index + 1)
            .and_then(|it| Some((it, it.text().filter(|text| !text.starts_with('-'))?)));
        let previous = index.checked_sub(1).and_then(|it| items[it].text());
        let follows_lone_flag = previous.is_some_and(is_lone_flag);
        let (key, value, is_split, is_lone) = match (text.split_once('='), next) {
            (Some((key, value)), _) => (key, item.derive_string(value), false, false),
            (None, _) if !text.starts_with('-') && follows_lone_flag => return None,
            (None, _) if !text.starts_with('-') => (text, Node::null(), false, true),
            (None, Some((next, value))) => (text, next.derive_string(value), true, false),
            (None, None) => (text, item.derive_string("true"), false, true),
        };
        Some(Assignment { index, key, value, is_split, is_lone })
    })
}
