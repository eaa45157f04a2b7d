//! Fills in the variables of a string, in one pass.

use std::ops::Range;

use crate::config::plan::VariableSyntax;
use crate::diagnostic::{Diagnostic, Result, message};
use crate::text::Limit;
use crate::tree::{Map, Node};

/// No key of a ConfigMap is longer, and a bound keeps the search for the end of a name linear.
const LONGEST_NAME: usize = 253;

pub struct Filler<'a> {
    syntax: &'a VariableSyntax,
    entries: &'a Map,
    /// The entries that were written, with their names.
    pub used: Vec<(String, &'a Node)>,
    /// Where each value stands in a text that had more than just its variable.
    pub ranges: Vec<Range<usize>>,
    /// The variables that have no entry and no default. They matter only to `exhaustive`.
    pub unknown: Vec<String>,
    /// The variables in a form of the shell that is not supported, such as `${NAME%x}`.
    pub unsupported: Vec<String>,
    /// A `${` that is never closed ends the search for closing braces.
    is_unclosed: bool,
}

pub enum Filled<'a> {
    /// The string was just one variable, which has this entry.
    Entry(&'a Node),
    /// It was just one variable, which has this default.
    Default(String),
    Text(String),
}

/// What a variable gives, and how much of the text it takes.
type Replacement<'a> = (Filled<'a>, usize);

impl<'a> Filler<'a> {
    pub fn new(syntax: &'a VariableSyntax, entries: &'a Map) -> Self {
        Self {
            syntax,
            entries,
            used: Vec::new(),
            ranges: Vec::new(),
            unknown: Vec::new(),
            unsupported: Vec::new(),
            is_unclosed: false,
        }
    }

    /// It gives nothing if nothing is replaced.
    pub fn fill(&mut self, text: &str) -> Result<Option<Filled<'a>>> {
        self.fill_at_depth(text, 0)
    }

    fn fill_at_depth(&mut self, text: &str, depth: usize) -> Result<Option<Filled<'a>>> {
        Limit::Depth.check(depth)?;
        let VariableSyntax { prefix, is_exhaustive, .. } = self.syntax;
        let (mut filled, mut done, mut from) = (String::new(), 0, 0);
        while let Some(start) = self.next_start(text, from) {
            from = start + text[start..].chars().next().map_or(1, char::len_utf8);
            if prefix.starts_with('$') && text[done..start].ends_with('$') {
                if *is_exhaustive && starts_a_name(&text[start + prefix.len()..]) {
                    filled += &text[done..start - 1];
                    done = start;
                }
                continue;
            }
            let Some((replacement, len)) = self.variable(&text[start + prefix.len()..], depth)?
            else {
                continue;
            };
            let end = start + prefix.len() + len;
            if (start, end) == (0, text.len()) {
                return Ok(Some(replacement));
            }
            filled.extend([&text[done..start], replacement.text()?]);
            let range = filled.len() - replacement.text()?.len()..filled.len();
            self.ranges.extend((depth == 0).then_some(range));
            Limit::ValueSize.check(filled.len())?;
            (done, from) = (end, end);
        }
        Ok((done > 0).then(|| Filled::Text(filled + &text[done..])))
    }

    /// Without a prefix, a variable starts where a word does.
    fn next_start(&self, text: &str, from: usize) -> Option<usize> {
        let rest = text.get(from..).filter(|rest| !rest.is_empty())?;
        let mut starts = rest.match_indices(self.syntax.prefix.as_str()).map(|(at, _)| from + at);
        starts.find(|&at| !self.syntax.prefix.is_empty() || !text[..at].ends_with(is_in_identifier))
    }

    /// Reads the variable whose name `rest` starts with.
    fn variable(&mut self, rest: &str, depth: usize) -> Result<Option<Replacement<'a>>> {
        let VariableSyntax { prefix, suffix, .. } = self.syntax;
        let name = match suffix.as_str() {
            "" => Some(run_of(rest, is_in_identifier)),
            suffix => {
                let most = run_of(rest, |c| is_in_identifier(c) || ".-".contains(c));
                let mut ends = most.char_indices().map(|(at, c)| at + c.len_utf8());
                ends.find(|&end| rest[end..].starts_with(suffix)).map(|end| &rest[..end])
            }
        };
        if let Some((name, entry)) = name.and_then(|name| Some((name, self.entry(name)?))) {
            self.used.push((name.to_owned(), entry));
            return Ok(Some((Filled::Entry(entry), name.len() + suffix.len())));
        }
        let is_plain = name.is_some_and(|name| !name.contains('-'));
        if (prefix.as_str(), suffix.as_str()) == ("${", "}") && !is_plain {
            return self.shell_form(rest, name, depth);
        }
        self.unknown.extend(name.filter(|name| starts_a_name(name)).map(str::to_owned));
        Ok(None)
    }

    /// Null counts as missing.
    fn entry(&self, name: &str) -> Option<&'a Node> {
        self.entries.get(name).filter(|entry| !entry.is_null())
    }

    /// Reads `${NAME:-text}` and its relatives. `whole` is all before the brace, if that could be a name.
    fn shell_form(
        &mut self,
        rest: &str,
        whole: Option<&str>,
        depth: usize,
    ) -> Result<Option<Replacement<'a>>> {
        let unmarked = rest.strip_prefix(['#', '!']).unwrap_or(rest);
        let defaulted = run_of(rest, |c| is_in_identifier(c) || ".-".contains(c));
        let has_default = [":-", ":="].iter().any(|sign| rest[defaulted.len()..].starts_with(sign));
        let name = if has_default { defaulted } else { run_of(unmarked, is_in_identifier) };
        let entry = self.entry(name);
        if entry.is_none() && !(self.syntax.is_exhaustive && starts_a_name(name)) {
            return Ok(None);
        }
        let Some(close) = has_default.then(|| self.closing_brace(rest)).flatten() else {
            match whole.filter(|_| entry.is_none()) {
                Some(whole) => self.unknown.push(whole.to_owned()),
                None => self.unsupported.push(name.to_owned()),
            }
            return Ok(None);
        };
        if let Some(entry) = entry.filter(|entry| entry.text() != Some("")) {
            self.used.push((name.to_owned(), entry));
            return Ok(Some((Filled::Entry(entry), close + 1)));
        }
        let default = &rest[name.len() + 2..close];
        let filled = match self.fill_at_depth(default, depth + 1)? {
            Some(Filled::Text(text)) => Filled::Default(text),
            filled => filled.unwrap_or_else(|| Filled::Default(default.to_owned())),
        };
        Ok(Some((filled, close + 1)))
    }

    fn closing_brace(&mut self, rest: &str) -> Option<usize> {
        let mut depth = 1;
        let mut braces = rest.match_indices(['{', '}']);
        let close = (!self.is_unclosed)
            .then(|| {
                braces.find(|&(_, brace)| {
                    depth += if brace == "{" { 1 } else { -1 };
                    depth == 0
                })
            })
            .flatten();
        self.is_unclosed = close.is_none();
        close.map(|(at, _)| at)
    }
}

impl Filled<'_> {
    /// What it gives inside a string, where a list or a map cannot be.
    pub fn text(&self) -> Result<&str> {
        match self {
            Self::Default(text) | Self::Text(text) => Ok(text),
            Self::Entry(entry) => entry.text().ok_or_else(|| {
                Diagnostic::error(message!("a variable that is {} cannot be part of a string", entry.shape()))
                    .help("make the field just that variable, without quotes, or serialise the entry with `coerce: json`")
            }),
        }
    }
}

fn is_in_identifier(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// To the shell and to envsubst, `$1` is no variable.
fn starts_a_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

/// The start of `text` that has only such characters, all of which are ASCII.
fn run_of(text: &str, is_allowed: impl Fn(char) -> bool) -> &str {
    &text[..text.chars().take(LONGEST_NAME).take_while(|&c| is_allowed(c)).count()]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The result, and the names that are unknown or in an unsupported form.
    fn fill(spelling: &str, is_exhaustive: bool, text: &str) -> (String, Vec<String>) {
        let (prefix, suffix) = spelling.split_once("NAME").unwrap();
        let syntax = VariableSyntax { prefix: prefix.into(), suffix: suffix.into(), is_exhaustive };
        let entries = [("A", "1"), ("A_B", "2"), ("a.b-c", "3"), ("EMPTY", ""), ("LOOP", "${A}")];
        let entries = entries.into_iter().map(|(name, text)| (name, Node::string(text))).collect();
        let mut filler = Filler::new(&syntax, &entries);
        let filled =
            filler.fill(text).unwrap().map_or(text.to_owned(), |it| it.text().unwrap().to_owned());
        (filled, [filler.unknown, filler.unsupported].concat())
    }

    #[test]
    fn any_text_around_a_name_spells_a_variable() {
        for (spelling, text, expected) in [
            ("${NAME}", "${A}${a.b-c} ${LOOP} $${A} ${X} $A ${", "13 ${A} $${A} ${X} $A ${"),
            ("$(NAME)", "$(A)/$(X)/$$(A)", "1/$(X)/$$(A)"),
            ("__NAME__", "___A__ __A_B__ __X__A__", "_1 2 __X1"),
            ("$NAME", "$A_B $A. $AB é$A", "2 1. $AB é1"),
            ("NAME_HERE", "A_HERE XA_HERE é", "1 XA_HERE é"),
        ] {
            assert_eq!(fill(spelling, false, text).0, expected);
        }
    }

    #[test]
    fn a_default_is_for_an_empty_entry_or_under_exhaustive_for_none() {
        let text = "${A:-x} ${EMPTY:=${A_B}y} ${X:-{z}} $${A} ${1}";
        assert_eq!(fill("${NAME}", false, text), ("1 2y ${X:-{z}} $${A} ${1}".into(), vec![]));
        assert_eq!(fill("${NAME}", true, text), ("1 2y {z} ${A} ${1}".into(), vec![]));
    }

    #[test]
    fn other_forms_of_the_shell_stay_and_are_listed() {
        let text = "${A%x} ${#A_B} ${A-x} ${X%x} ${Y} ${x-y}";
        assert_eq!(
            fill("${NAME}", false, text),
            (text.into(), ["Y", "A", "A_B", "A"].map(Into::into).into())
        );
        assert_eq!(fill("${NAME}", true, text).1, ["Y", "x-y", "A", "A_B", "A", "X"]);
    }
}
