//! Has the lines that find a field by its name or its position follow an edit.

use std::collections::BTreeMap;

use super::claims::text_now;
use super::ledger::Ledger;
use super::operations::token;
use crate::build::setter::{Setter, Setters};
use crate::build::steps::json_patch;
use crate::path::{Change, Op, Place, Step};
use crate::text::Pattern;
use crate::tree::Node;

/// A name in a target may have a prefix around it. A pattern is left alone, and may still match.
pub fn follow_text(
    ledger: &mut Ledger,
    setters: &Setters,
    stage: usize,
    line: &Node,
    field: &Node,
) -> Option<()> {
    let (old, new) = (field.text()?, text_now(ledger, setters, field));
    let text = line
        .text()
        .filter(|it| old != new && it.contains(old) && Pattern::is_literal_but_for_dots(it))?;
    set(ledger, &setters.of(line)?, stage, line, &text.replacen(old, &new, 1))
}

fn set(ledger: &mut Ledger, setter: &Setter, stage: usize, line: &Node, text: &str) -> Option<()> {
    let (position, (place, _)) =
        (ledger.writable(setter)?, ledger.current(setter).filter(|(_, now)| now == line)?);
    ledger.push(position, stage, Change::new(place, Op::Set(line.derive_string(text))));
    Some(())
}

/// The operations that are to go, by the position of their document and the place of their list.
#[derive(Default)]
pub struct Pointers(BTreeMap<(usize, Vec<Step>), (usize, Vec<usize>)>);

impl Pointers {
    /// `field` is in `before`, of which the rules made `wanted`. Unless `may_move`, only its removal counts.
    pub fn follow(
        &mut self,
        ledger: &mut Ledger,
        setter: &Setter,
        stage: usize,
        [line, field, wanted]: [&Node; 3],
        may_move: bool,
    ) -> Option<()> {
        let at_old = json_patch::tokens(line).and_then(|it| json_patch::place(wanted, &it));
        if at_old.is_some_and(|it| it.get(wanted).is_some_and(|it| it.span() == field.span())) {
            return Some(());
        }
        let Some(tokens) = pointer_to(field, wanted) else {
            let (position, (place, _)) = (ledger.writable(setter)?, ledger.current(setter)?);
            let (operation, list) = place.parent().split_last()?;
            self.0
                .entry((position, list.to_vec()))
                .or_insert((stage, Vec::new()))
                .1
                .push(operation.index()?);
            ledger.claim(setter.enclosing_lines().nth(1)?, stage, field);
            return Some(());
        };
        let old = Vec::from_iter(line.text()?.split('/').skip(1));
        // A `-` and an index from the end stay right by themselves.
        let token = |(old, new): (&&str, String)| {
            if old.starts_with('-') { format!("/{old}") } else { format!("/{new}") }
        };
        let is_same_depth = old.len() == tokens.len();
        let new = String::from_iter(old.iter().zip(tokens.into_iter().rev()).map(token));
        (may_move && is_same_depth && line.text() != Some(&new))
            .then(|| set(ledger, setter, stage, line, &new))?
    }

    /// An inline patch that has lost all its operations goes as a whole.
    pub fn finish(self, ledger: &mut Ledger) {
        for ((position, list), (stage, mut indexes)) in self.0 {
            indexes.sort_unstable();
            indexes.dedup();
            let list = Place::at(&list);
            let is_emptied = list
                .get(&ledger.roots[position])
                .is_some_and(|it| it.children().count() == indexes.len());
            let places = match &list.steps[..] {
                [entry @ .., _, Step::Document { .. }] if is_emptied && !entry.is_empty() => {
                    vec![Place::at(entry)]
                }
                _ => indexes.into_iter().map(|index| list.then(Step::Index(index))).collect(),
            };
            places
                .into_iter()
                .for_each(|place| ledger.push(position, stage, Change::new(place, Op::Remove)));
        }
    }
}

/// The tokens that lead from `node` to the one with the stamp of `field`, the last first.
fn pointer_to(field: &Node, node: &Node) -> Option<Vec<String>> {
    if node.span() == field.span() {
        return Some(Vec::new());
    }
    Step::to_children(node).find_map(|(step, child)| {
        let mut tokens = pointer_to(field, child)?;
        let key = step.key().map(token);
        tokens.push(key.or(step.index().map(|it| it.to_string()))?);
        Some(tokens)
    })
}
