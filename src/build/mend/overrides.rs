//! Gives an overlay what overrides a line that may not change: an entry of `images`, or a patch.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::ledger::Ledger;
use super::overlay::{Goal, Overlay};

use super::refusal::Refusal;
use super::verdict::{Judge, Rebuilt};
use crate::build::builds::Builds;
use crate::path::{Change, Op, Place, Step, make_all};
use crate::tree::{Map, Node};

pub struct Overrides<'o> {
    judge: &'o Judge<'o>,
    now: &'o Builds<'o>,
    /// By the number of their build.
    goals: BTreeMap<usize, Vec<Goal>>,
}

impl<'o> Overrides<'o> {
    pub fn new(judge: &'o Judge<'o>, now: &'o Builds<'o>) -> Self {
        Self { judge, now, goals: BTreeMap::new() }
    }

    /// `outcome` has just the deviations that are to be overridden.
    pub fn add(&mut self, outcome: Rebuilt<'_>) -> Option<()> {
        let (stage, built) = (outcome.stage?, outcome.now?);
        let mut root =
            if self.judge.wanted(&outcome)?.is_null() { Node::null() } else { built.root.clone() };
        let mut changes = Vec::from_iter(outcome.deviations.into_iter().map(|it| {
            match (it.wanted, it.now, it.place.steps.last()) {
                (Some(new), None, Some(Step::Index(index))) => {
                    Change::new(Place::at(it.place.parent()), Op::Insert(*index, Node::list([new])))
                }
                (new, ..) => Change::new(it.place, new.map_or(Op::Remove, Op::Set)),
            }
        }));
        // An element that is removed becomes null first, so that every index holds until the end.
        for change in changes
            .iter_mut()
            .filter(|it| matches!(it.op, Op::Remove) && it.place.last_key().is_none())
        {
            change.op = Op::Set(Node::null());
        }
        changes.sort_by_cached_key(|it| it.place.steps.clone());
        make_all(&mut root, &changes).ok()?;
        drop_null_elements(&mut root, &built.root);
        let goal = Goal { stage, built: Arc::clone(built), now: built.root.clone(), root };
        self.goals.entry(outcome.build).or_default().push(goal);
        Some(())
    }

    pub fn write(self, ledger: &mut Ledger) -> Result<(), Refusal> {
        let by_root = HashMap::from_iter(self.now.all.iter().map(|it| (&it.root, it)));
        for (build, mut goals) in self.goals {
            let Some(made) = by_root.get(&self.judge.request.builds.all[build].root) else {
                continue;
            };
            let Some(overlay) = Overlay::of(made, self.now) else { continue };
            overlay.add_entries(ledger, &mut goals);
            for goal in goals.iter().filter(|it| it.now != it.root) {
                overlay.add_patch(
                    ledger,
                    goal,
                    self.judge.request.wanted[goal.stage].keeps_text,
                )?;
            }
        }
        Ok(())
    }
}

fn drop_null_elements(node: &mut Node, old: &Node) {
    if !node.shares_contents(old) {
        node.list_mut().into_iter().for_each(|items| items.retain(|it| !it.is_null()));
        for (key, child) in node.map_mut().into_iter().flat_map(Map::iter_mut) {
            drop_null_elements(child, &old.get(key).cloned().unwrap_or_default());
        }
        node.list_mut()
            .into_iter()
            .flat_map(|it| it.make_mut())
            .for_each(|it| drop_null_elements(it, &Node::null()));
    }
}
