//! Changes part of a scalar, in the two styles that can spell one text in many ways.

use super::emit::Dialect;
use super::quote;
use super::writer::Writer;
use crate::text::{lines, patched, spliced};
use crate::tree::{Node, Respell, ScalarType, Style, Value};
use crate::yaml::read::double_quoted_value;

impl Writer<'_> {
    /// Returns whether it could.
    pub(super) fn patch(&mut self, old: &Node, new: &Node, dialect: Dialect) -> bool {
        let (Value::Scalar(ScalarType::String, was), Value::Scalar(ScalarType::String, text)) =
            (old.value(), new.value())
        else {
            return false;
        };
        let (range, spelling) = (old.span().range(), &self.text[old.span().range()]);
        let patched = match old.style() {
            _ if new.respell() != Respell::No || self.properties(old).content != range.start => {
                None
            }
            Style::DoubleQuoted => in_quotes(spelling, was, text, dialect == Dialect::Json),
            Style::Folded => in_folded_lines(spelling, was, text),
            _ => None,
        };
        patched.map(|patched| self.splices.replace_verbatim(range, patched)).is_some()
    }
}

fn in_quotes(spelling: &str, old: &str, new: &str, is_json: bool) -> Option<String> {
    // Without escapes or line breaks there is nothing to keep.
    let inside = Some(&spelling[1..spelling.len() - 1]).filter(|inside| *inside != old)?;
    let inside = patched(inside, old, new, |spelling, range, part| {
        let splits_escape = |at: usize| (at - spelling[..at].trim_end_matches('\\').len()) % 2 == 1;
        let escaped = quote::double_quoted(part);
        (!splits_escape(range.start) && !splits_escape(range.end))
            .then(|| spliced(spelling, range, &escaped[1..escaped.len() - 1]))
    })?;
    Some(format!("\"{inside}\""))
        .filter(|all| double_quoted_value(all, is_json).as_deref() == Some(new))
}

fn in_folded_lines(spelling: &str, old: &str, new: &str) -> Option<String> {
    let (header, body) = spelling.split_at(lines::line_end(spelling, 0));
    let body = patched(body, old, new, |spelling, range, part| {
        let is_within_line = !part.contains('\n') && !spelling[range.clone()].contains('\n');
        is_within_line.then(|| spliced(spelling, range, part))
    })?;
    quote::can_be_block(new, true).then(|| [header, &body].concat())
}
