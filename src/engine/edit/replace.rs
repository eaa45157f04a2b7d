//! Writes the whole value to a field, or to the end of a list.

use super::editor::Editor;
use super::field::Field;
use crate::config::plan::Coerce;
use crate::diagnostic::Result;
use crate::engine::typing;
use crate::engine::value::Preparation;
use crate::path::{Change, Op};
use crate::tree::{Node, Shape};

pub struct Replace;

impl Editor for Replace {
    fn changes(&self, field: &mut Field<'_>) -> Result<Vec<Change>> {
        whole(field, None)
    }

    fn fits(&self, old: &Node, value: &Node, coerce: Option<Coerce>) -> bool {
        let is_serialised = coerce.is_some_and(Coerce::serialises);
        value.is_null()
            || !old.is_template()
                && old.shape() == if is_serialised { Shape::Scalar } else { value.shape() }
    }

    fn deletes_for_null(&self) -> bool {
        true
    }
}

/// A list is joined first if there is a `delimiter`.
pub fn whole(field: &mut Field<'_>, delimiter: Option<String>) -> Result<Vec<Change>> {
    field.inspect(field.given());
    if field.given().is_null() && !field.place.appends {
        let null = typing::by_schema(field.given(), &field.schema, None)?;
        return field.conformed(field.place, null).map(|null| field.change(Op::Set(null)));
    }
    let (coerce, encodes, typing) = (field.coerce, field.encodes(), field.target.typing);
    let node =
        field.prepared(Preparation { delimiter, coerce, encodes, ..Preparation::default() })?;
    if !field.place.appends {
        let typed = field.typed(node, field.existing, field.value.is_inline, typing)?;
        return Ok(field.change(Op::Set(typed)));
    }
    let run = if node.as_list().is_some() { node } else { Node::list([node]) };
    let run = field.typed(run, None, false, typing)?;
    // The list is searched for all the elements in a row and not for each, because a flag may appear twice.
    Ok(match field.existing.and_then(Node::as_list) {
        Some(list) if has_run(list, run.as_list().unwrap_or_default()) => Vec::new(),
        Some(list) => field.change(Op::Insert(list.len(), run)),
        None => field.change(Op::Set(run)),
    })
}

/// This is the search of Knuth, Morris and Pratt, which stays linear when the start of `run` repeats.
fn has_run(list: &[Node], run: &[Node]) -> bool {
    // After a mismatch, `fallback[n]` of `n` matched elements still count as matched.
    let mut fallback = vec![0; run.len() + 1];
    let advance = |fallback: &[usize], mut matched: usize, next: &Node| {
        while matched > 0 && run[matched] != *next {
            matched = fallback[matched];
        }
        matched + usize::from(run[matched] == *next)
    };
    for len in 1..run.len() {
        fallback[len + 1] = advance(&fallback, fallback[len], &run[len]);
    }
    let mut matched = 0;
    run.is_empty()
        || list.iter().any(|next| {
            matched = advance(&fallback, matched, next);
            matched == run.len()
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_found_wherever_a_plain_search_finds_it() {
        let bits = |number: u32, len: u32| {
            (0..len).map(|bit| Node::string((number >> bit & 1).to_string())).collect::<Vec<_>>()
        };
        for (list, run) in
            (0..256).flat_map(|list| (0..32).map(move |run| (bits(list, 8), bits(run, 5))))
        {
            assert_eq!(has_run(&list, &run), list.windows(5).any(|window| window == run));
        }
    }
}
