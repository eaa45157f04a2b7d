//! A list of strings as a map: `--level=info`, `--workers 8` and `MODE=fast`, each by its key.

use std::sync::Arc;

use super::change::key_is_taken;
use super::terms::{Change, Op};
use super::terms::{PartWrite, Room, View};
use super::terms::{Place, Step};
use super::words::literal;
use super::words::{Form, Occurrence, Words, is_flag, is_one_letter};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::tree::Node;

/// The words for false and true. A program may know only one pair.
const BOOLEANS: [[&str; 2]; 3] = [["false", "true"], ["no", "yes"], ["off", "on"]];

#[derive(Debug)]
pub struct Flags {
    words: Words,
    parts: Node,
    /// A flag that is there twice is one setting, which a patch has overridden.
    is_layered: bool,
}

impl Flags {
    pub fn of(words: Words, is_layered: bool) -> Arc<dyn View> {
        // The keys of a secret list are part of the secret.
        let mut parts = Node::map(words.assignments().map(|it| (it.key, it.value)).collect());
        parts.meta_mut().secrecy =
            words.items().iter().map(|it| it.meta().secrecy).max().unwrap_or_default();
        Arc::new(Self { words, parts, is_layered })
    }

    fn all(&self, key: &str) -> Vec<Occurrence<'_>> {
        self.words.assignments().filter(|it| it.key == key).collect()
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
        let all = self.all(key);
        if !self.is_layered && all.iter().any(|it| it.value != all[0].value) {
            return Err(Diagnostic::error(format!(
                "{key} is there several times, with different values"
            ))
            .help(format!(
                "choose one as an element, with [~=^{}=...] or its index, and write it whole",
                key.replace('.', "\\.")
            )));
        } else if all.is_empty() {
            return self.add(list, key, text, new);
        }
        let mut changes = Vec::new();
        for it in &all {
            let (count, words) = self.rewritten(it, text)?;
            changes.extend(self.replace(list, it.index, count, &words, new));
        }
        Ok(changes)
    }

    fn add(&self, list: &Place, key: &str, text: &str, new: &Node) -> Result<Vec<Change>> {
        let room = self.words.room_for(key)?;
        let words = match text {
            "true" if is_one_letter(key) => vec![key.to_owned()],
            "false" if is_one_letter(key) => return Ok(Vec::new()),
            _ => {
                let flag = self.flag_of_settings().filter(|_| !key.starts_with('-'));
                flag.map(str::to_owned).into_iter().chain(self.spelled(key, text)?).collect()
            }
        };
        let new = Node::list(words.iter().map(|word| new.derive_string(word)));
        let op = if self.words.list.is_some() { Op::Insert(room, new) } else { Op::Set(new) };
        Ok(vec![Change::new(list.clone(), op)])
    }

    /// The flag that stands before each `k=v` of the list, if one does.
    fn flag_of_settings(&self) -> Option<&str> {
        let is_setting = |it: &Occurrence<'_>| it.form == Form::Joined && !is_flag(it.key);
        let settings = self.words.assignments().filter(is_setting);
        let mut flags = settings.map(|it| self.words.flag_of(it.index));
        flags.next()?.filter(|first| flags.all(|it| it == Some(first)))
    }

    /// How many of the elements of `old` give way for it to have the value `text`, and to which words.
    fn rewritten(&self, old: &Occurrence<'_>, text: &str) -> Result<(usize, Vec<String>)> {
        let (key, was) = (old.key, old.value.text().unwrap_or_default());
        let given = boolean(text).filter(|_| key.starts_with('-'));
        if let Some((_, is_on)) = given.filter(|(pair, _)| is_switch(old, *pair)) {
            return Ok(match is_on {
                true => (0, Vec::new()),
                false if is_one_letter(key) => (1, Vec::new()),
                false => (1, vec![format!("{key}=false")]),
            });
        }
        let text = match given.zip(boolean(was)) {
            Some(((own, is_on), (pair, _))) if own != pair => BOOLEANS[pair][usize::from(is_on)],
            _ => text,
        };
        Ok(match old.form {
            Form::Joined => {
                let item = self.words.items()[old.index].text().unwrap_or_default();
                (1, vec![self.joined(key, text, &item[key.len() + 1..])])
            }
            Form::Split if !is_flag(text) => (2, vec![key.to_owned(), text.to_owned()]),
            _ => (old.indexes().len(), self.spelled(key, text)?),
        })
    }

    /// The words of an assignment that has no form to keep.
    fn spelled(&self, key: &str, text: &str) -> Result<Vec<String>> {
        match is_one_letter(key) {
            true if is_flag(text) => {
                Err(Diagnostic::error(format!("the value would be read as a flag after {key}"))
                    .help("use the long name of the flag, or write the elements by their index"))
            }
            true => Ok(vec![key.to_owned(), text.to_owned()]),
            false => Ok(vec![self.joined(key, text, "")]),
        }
    }

    fn joined(&self, key: &str, text: &str, old: &str) -> String {
        if self.words.are_literals { literal(key, text, old) } else { format!("{key}={text}") }
    }

    /// Puts `words`, which are as secret as `source`, in the place of `count` elements from `start`.
    fn replace(
        &self,
        list: &Place,
        start: usize,
        count: usize,
        words: &[String],
        source: &Node,
    ) -> Vec<Change> {
        let change = |number: usize| {
            let (index, word) = (start + number, words.get(number));
            let op = word.map_or(Op::Remove, |it| Op::Set(source.derive_string(it)));
            let is_same = self.words.items()[index].text() == word.map(String::as_str);
            (!is_same).then(|| Change::new(list.then(Step::Index(index)), op))
        };
        let more = (words.len() > count).then(|| {
            let more = Node::list(words[count..].iter().map(|it| source.derive_string(it)));
            Change::new(list.clone(), Op::Insert(start + count, more))
        });
        (0..count).filter_map(change).chain(more).collect()
    }

    /// The flag before a `k=v` goes with it, or it would take the next word for its value.
    fn remove(&self, list: &Place, key: &str) -> Vec<Change> {
        let indexes = self.all(key).into_iter().flat_map(|it| {
            it.index - usize::from(self.words.flag_of(it.index).is_some())..it.indexes().end
        });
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

    fn is_also(&self, key: &str, text: &str) -> bool {
        let value = self.parts.text_of(key).and_then(boolean).filter(|_| is_flag(key));
        value.is_some_and(|(_, is_on)| boolean(text) == Some((0, is_on)))
    }

    fn has_inner_views(&self) -> bool {
        true
    }

    fn rename(&self, holder: &[Step], old: &str, new: &str) -> Result<Vec<Change>> {
        let (list, mut changes) = (Place::at(holder), Vec::new());
        match self.parts.get(new) {
            _ if old == new => return Ok(changes),
            taken @ Some(_) if taken == self.parts.get(old) => return Ok(self.remove(&list, old)),
            Some(_) => return Err(key_is_taken(new)),
            None if new.contains('=') => {
                return Err(Diagnostic::error("a key in a list cannot have a `=`"));
            }
            None => {}
        }
        for it in self.all(old) {
            let item = &self.words.items()[it.index];
            let rest = &item.text().unwrap_or_default()[old.len()..];
            let words = match rest.strip_prefix('=') {
                Some(value) if is_one_letter(new) && !is_one_letter(old) => match value {
                    "true" => vec![new.to_owned()],
                    "false" => Vec::new(),
                    _ => self.spelled(new, value)?,
                },
                _ => vec![[new, rest].concat()],
            };
            changes.extend(self.replace(&list, it.index, 1, &words, item));
        }
        Ok(changes)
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

/// The number of the pair of [`BOOLEANS`] that has `text`, and its value.
fn boolean(text: &str) -> Option<(usize, bool)> {
    let at = BOOLEANS.as_flattened().iter().position(|it| text.eq_ignore_ascii_case(it))?;
    Some((at / 2, at % 2 == 1))
}

/// Whether a flag that is given a boolean of this `pair` has no value, so that the word after it is
/// an argument. `no` and `off` may also be one mode among several, as in `--appendfsync everysec`.
fn is_switch(flag: &Occurrence<'_>, pair: usize) -> bool {
    let next = flag.value.text().unwrap_or_default();
    match flag.form {
        Form::Joined => false,
        Form::Lone => true,
        Form::Split if boolean(next).is_some() || matches!(next, "0" | "1") => false,
        Form::Split => pair == 0 || next.contains(['/', '.', ':']),
    }
}
