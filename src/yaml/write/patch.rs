//! Changes part of a string without spelling the rest again.

use std::ops::Range;

use super::emit::Dialect;
use super::{Writer, quote};
use crate::yaml::meta::Respell;
use crate::yaml::read::double_quoted_value;
use crate::yaml::{Node, Style, Type, Value, lines};

impl Writer<'_> {
    /// Changes only what differs, in the two styles that can spell one text in many ways.
    pub(super) fn patch(&mut self, old: &Node, new: &Node, dialect: Dialect) -> bool {
        let (Value::Scalar(Type::String, was), Value::Scalar(Type::String, text)) =
            (old.value(), new.value())
        else {
            return false;
        };
        let (start, spelling) = (old.span().start(), &self.text[old.span().range()]);
        let change = match old.style() {
            _ if new.meta().respell != Respell::No || self.properties(old).content != start => None,
            Style::DoubleQuoted => in_quotes(spelling, was, text, dialect == Dialect::Json),
            Style::Folded => in_folded_lines(spelling, was, text),
            _ => None,
        };
        change
            .map(|(range, part)| self.splices.replace(start + range.start..start + range.end, part))
            .is_some()
    }
}

fn in_quotes(
    spelling: &str,
    old: &str,
    new: &str,
    is_json: bool,
) -> Option<(Range<usize>, String)> {
    let (range, part) = locate_change(&spelling[1..spelling.len() - 1], old, new)?;
    let (range, escaped) = (range.start + 1..range.end + 1, quote::double_quoted(part));
    let part = &escaped[1..escaped.len() - 1];
    let (before, after) = (&spelling[..range.start], &spelling[range.end..]);
    let splits_escape = (before.len() - before.trim_end_matches('\\').len()) % 2 == 1;
    let read = double_quoted_value(&[before, part, after].concat(), is_json)?;
    (read == new && !splits_escape).then(|| (range, part.to_owned()))
}

fn in_folded_lines(spelling: &str, old: &str, new: &str) -> Option<(Range<usize>, String)> {
    let body = lines::line_end(spelling, 0);
    let (range, part) = locate_change(&spelling[body..], old, new)?;
    let range = body + range.start..body + range.end;
    let is_within_line = !part.contains('\n') && !spelling[range.clone()].contains('\n');
    (is_within_line && quote::can_be_block(new, true)).then(|| (range, part.to_owned()))
}

/// Where `spelling`, which reads as `old`, has the part in which `new` differs, and what `new` has
/// there. The rest then keeps its escapes and line breaks. This knows no syntax and is a guess, so
/// the caller escapes the new part and reads the result back.
pub fn locate_change<'a>(
    spelling: &str,
    old: &str,
    new: &'a str,
) -> Option<(Range<usize>, &'a str)> {
    let common = |pairs: &mut dyn Iterator<Item = (char, char)>| {
        pairs.take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum::<usize>()
    };
    let mut start = common(&mut old.chars().zip(new.chars()));
    let suffix = common(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
    let (mut old_end, mut new_end) = (old.len() - suffix, new.len() - suffix);
    if start + suffix == 0 {
        return None;
    }
    // An insertion is found by the character beside it.
    match (old[..start].chars().next_back(), old[old_end..].chars().next()) {
        _ if start < old_end => {}
        (Some(before), _) => start -= before.len_utf8(),
        (None, after) => {
            (old_end, new_end) = (old_end + after?.len_utf8(), new_end + after?.len_utf8())
        }
    }
    let part = &old[start..old_end];
    let nth = old.match_indices(part).position(|(at, _)| at == start)?;
    let (at, _) = spelling
        .match_indices(part)
        .nth(nth)
        .filter(|_| spelling.matches(part).count() == old.matches(part).count())?;
    Some((at..at + part.len(), &new[start..new_end]))
}
