//! The comments and quotes of one entry or element, apart from the syntax that they were written in.

use std::sync::Arc;

use foldhash::HashMap;

use super::lines;
use super::source::Span;

/// Each comment is one line, without its marker.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decor {
    /// Those that a blank line sets apart. They belong to the collection, and go only where it goes.
    pub apart: Vec<String>,
    pub above: Vec<String>,
    /// The one at the end of the first line, with the number of blanks before it.
    pub beside: Option<(usize, String)>,
    /// Those that are indented below the member, or stand before its closing bracket.
    pub below: Vec<String>,
    /// Quotes count only in a format in which they are a choice.
    pub key_quote: Option<char>,
    pub value_quote: Option<char>,
}

/// What the members of one document have, by the span of the value, or else by that of the key.
#[derive(Debug, Default)]
pub struct Decors(HashMap<Span, Arc<Decor>>);

impl Decors {
    pub fn add(&mut self, span: Span, decor: Decor) {
        if decor != Decor::default() && !span.is_none() {
            self.0.insert(span, Arc::new(decor));
        }
    }

    pub fn get(&self, span: Span) -> Option<&Arc<Decor>> {
        self.0.get(&span)
    }
}

impl Decor {
    /// The lines of a comment in any syntax. What one format allows in a comment can end it in
    /// another, or be refused there, so nothing of that kind is left.
    pub fn lines_of(comment: &str) -> Vec<String> {
        let block = comment.strip_prefix("/*").and_then(|it| it.strip_suffix("*/"));
        let unmarked = || comment.strip_prefix("//").or(comment.get(1..)).unwrap_or_default();
        let is_refused = |c: char| {
            (c.is_control() && c != '\t') || matches!(c, lines::BOM | '\u{fffe}' | '\u{ffff}')
        };
        let parts = block.unwrap_or_else(unmarked).split(lines::BREAKS);
        let parts = parts.map(|line| line.replace(is_refused, " ").trim_end().to_owned());
        if block.is_none() {
            return parts.collect();
        }
        let words = parts.map(|line| line.trim_start().trim_start_matches('*').trim().to_owned());
        words.filter(|words| !words.is_empty()).map(|words| format!(" {words}")).collect()
    }

    /// Takes a comment that follows `gap` blanks on one of the member's own lines.
    pub fn add_beside(&mut self, gap: usize, comment: &str) {
        let mut lines = Self::lines_of(comment);
        if lines.len() == 1 && self.beside.is_none() {
            self.beside = lines.pop().map(|words| (gap.max(1), words));
        }
        self.above.extend(lines);
    }

    pub fn has_comments(&self) -> bool {
        self.beside.is_some()
            || [&self.apart, &self.above, &self.below].iter().any(|it| !it.is_empty())
    }

    /// What goes before [`Self::spell_above`] if the collection is new as well.
    pub fn spell_apart(&self, marker: &str, indent: &str) -> String {
        let lines = self.apart.iter().map(|words| spell(marker, words));
        let lines = lines.collect::<Vec<_>>().join(&format!("\n{indent}"));
        if lines.is_empty() { lines } else { format!("{lines}\n\n{indent}") }
    }

    /// What goes between `indent` and the member.
    pub fn spell_above(&self, marker: &str, indent: &str) -> String {
        self.above.iter().map(|words| format!("{}\n{indent}", spell(marker, words))).collect()
    }

    pub fn spell_beside(&self, marker: &str) -> String {
        let spell = |(gap, words): &(usize, String)| " ".repeat(*gap) + &spell(marker, words);
        self.beside.as_ref().map(spell).unwrap_or_default()
    }

    /// What follows the last line of a member that has `indent`.
    pub fn spell_below(&self, marker: &str, indent: &str) -> String {
        self.below.iter().map(|words| format!("\n{indent}  {}", spell(marker, words))).collect()
    }

    /// A member and its comma, if it has one, with the comments around them. It starts after `indent`.
    pub fn spell_around(&self, member: &str, marker: &str, indent: &str) -> String {
        let (above, below) = (self.spell_above(marker, indent), self.spell_below(marker, indent));
        let (first_line, rest) = member.split_at(member.find('\n').unwrap_or(member.len()));
        [&above, first_line, &self.spell_beside(marker), rest, &below].concat()
    }

    /// The same comments for a format whose readers take the rest of a line for part of its value.
    pub fn all_above(&self) -> Self {
        let beside = self.beside.iter().map(|(_, words)| words);
        let above = self.above.iter().chain(beside).chain(&self.below).cloned().collect();
        Self { above, ..Self::default() }
    }
}

/// A space keeps a comment from becoming one that means something to the file's readers.
fn spell(marker: &str, words: &str) -> String {
    let line = [marker, words].concat();
    if lines::is_about_the_file(&line) { [marker, " ", words].concat() } else { line }
}
