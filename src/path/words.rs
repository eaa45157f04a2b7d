//! Reads a list of strings as a program reads its arguments, and says where a new one can go.

use std::ops::Range;

use super::shell::{self, Script};
use super::terms::{Place, Step};
use crate::diagnostic::{Diagnostic, Result};
use crate::tree::Node;

/// What follows this is no flag, whatever it looks like.
const END_OF_FLAGS: &str = "--";

#[derive(Debug)]
pub struct Words {
    /// There is none if the list is yet to be created.
    pub(super) list: Option<Node>,
    /// The list is a generator's `literals`, whose values may stand between quotes.
    pub are_literals: bool,
    starts_with_program: bool,
    script: Option<Script>,
}

/// One place where a list has a key.
pub struct Occurrence<'l> {
    pub index: usize,
    pub key: &'l str,
    pub value: Node,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// `KEY=value`.
    Joined,
    /// The value is the next element.
    Split,
    /// There is no value.
    Lone,
}

impl Occurrence<'_> {
    pub fn indexes(&self) -> Range<usize> {
        self.index..self.index + 1 + usize::from(self.form == Form::Split)
    }
}

/// Whether `text` cannot be the value of the flag before it, as `-` and a negative number can.
pub fn is_flag(text: &str) -> bool {
    let is_number = |it: &str| it.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit());
    text.strip_prefix('-').is_some_and(|rest| !rest.is_empty() && !is_number(rest))
}

/// Whether `text` is a flag whose value, if it has one, is the next element.
pub fn is_lone_flag(text: &str) -> bool {
    is_flag(text) && !text.contains('=')
}

/// getopt reads `-n=1` as the value `=1`, so such a flag is never joined to its value.
pub(super) fn is_one_letter(key: &str) -> bool {
    is_flag(key) && key.chars().count() == 2 && key != END_OF_FLAGS
}

/// The quote and the rest of a literal's value. kustomize removes one pair, and knows no escapes.
pub(super) fn unquoted(value: &str) -> (&str, &str) {
    let inside = |quote| Some((quote, value.strip_prefix(quote)?.strip_suffix(quote)?));
    inside("\"").or_else(|| inside("'")).unwrap_or(("", value))
}

impl Words {
    /// The `list` that is, or is to be, at `steps` below `root`.
    pub fn at(root: &Node, steps: &[Step], list: Option<&Node>) -> Self {
        let place = Place::at(steps);
        let (key, holder) = (place.last_key().unwrap_or_default(), Place::at(place.parent()));
        let command = holder.get(root).and_then(|it| it.get("command")).filter(|_| key == "args");
        let [command, items] = [command, list].map(|it| it.and_then(Node::as_list).unwrap_or(&[]));
        Self {
            list: list.cloned(),
            are_literals: Self::are_literals_at(steps),
            starts_with_program: key == "command",
            script: shell::script(command, items),
        }
    }

    pub fn are_literals_at(steps: &[Step]) -> bool {
        steps.last().and_then(Step::key).is_some_and(|key| key.eq_ignore_ascii_case("literals"))
    }

    /// Other words, such as those of a value, read by the same rules.
    pub fn like(&self, items: &[Node]) -> Self {
        Self { list: Some(Node::list(items.iter().cloned())), script: None, ..*self }
    }

    pub fn items(&self) -> &[Node] {
        self.list.as_ref().and_then(Node::as_list).unwrap_or_default()
    }

    /// The index of the first element that the program gets.
    fn start(&self) -> usize {
        if let Some(Script::PassesOn(start)) = self.script { start } else { 0 }
    }

    /// The elements among which flags count.
    pub fn flags(&self) -> Range<usize> {
        let (items, start) = (self.items(), self.start());
        let is_end = |at: &usize| items[*at].text() == Some(END_OF_FLAGS);
        start..(start..items.len()).find(is_end).unwrap_or(items.len())
    }

    /// A flag that stands alone, and before another flag, reads as `true`. Any other word reads as null.
    pub fn assignments(&self) -> impl Iterator<Item = Occurrence<'_>> {
        let (items, flags) = (self.items(), self.flags());
        flags.clone().filter_map(move |index| {
            let (item, text) = (&items[index], items[index].text()?);
            let next = items[..flags.end].get(index + 1).filter(|_| is_flag(text));
            let next = next.and_then(|it| Some((it, it.text().filter(|text| !is_flag(text))?)));
            let (key, value, form) = match (text.split_once('='), next) {
                (Some((key, value)), _) => {
                    let value = if self.are_literals { unquoted(value).1 } else { value };
                    (key, item.derive_string(value), Form::Joined)
                }
                (None, Some((next, value))) => (text, next.derive_string(value), Form::Split),
                _ if self.flag_of(index).is_some() => return None,
                _ if text.starts_with('-') => (text, item.derive_string("true"), Form::Lone),
                _ => (text, Node::null(), Form::Lone),
            };
            Some(Occurrence { index, key, value, form })
        })
    }

    /// The flag whose value is the element at `index`, as `-c` is for the `k=v` of `-c k=v`.
    pub fn flag_of(&self, index: usize) -> Option<&str> {
        let text = |at: usize| self.items().get(at)?.text();
        let previous = text(index.checked_sub(1).filter(|at| *at >= self.start())?)?;
        (is_lone_flag(previous) && previous != END_OF_FLAGS && !is_flag(text(index)?))
            .then_some(previous)
    }

    /// The index at which the program will see a new `key`.
    pub fn room_for(&self, key: &str) -> Result<usize> {
        if self.script == Some(Script::Ignores) {
            let fault = "the list runs a shell's script, which would not see another argument";
            return Err(Diagnostic::error(fault).help(
                "edit the script with `pattern`, or have it pass on \"$@\" and give it a $0",
            ));
        }
        let flags = self.flags();
        if !is_flag(key) || key.starts_with("--") || is_one_letter(key) {
            return Ok(flags.end);
        }
        // Go's flag stops at the first argument. A word before the first flag is a subcommand.
        let mut run = self.assignments().skip_while(|it| !is_flag(it.key)).peekable();
        let first = flags.start.max(usize::from(self.starts_with_program)).min(flags.end);
        let mut room = run.peek().map_or(first, |it| it.index);
        for it in run.take_while(|it| is_flag(it.key) || self.flag_of(it.index).is_some()) {
            // The word after the last flag may be an argument, and the flag a switch.
            let is_number = it.value.text().is_some_and(|text| text.parse::<f64>().is_ok());
            room = match it.form {
                _ if !is_flag(it.key) => it.index + 1,
                Form::Split if !is_number => it.index,
                _ => it.indexes().end,
            };
        }
        Ok(room)
    }
}

/// The value of a generator's literal, as kustomize reads it.
pub fn unquoted_literal(value: &str) -> &str {
    unquoted(value).1
}

/// A generator's literal. It keeps the quotes of its `old` value, and gets a pair if it would lose one of its own.
pub fn literal(key: &str, text: &str, old: &str) -> String {
    let quote = match (unquoted(old).0, unquoted(text).0) {
        ("", own) => own,
        (kept, _) => kept,
    };
    format!("{key}={quote}{text}{quote}")
}
