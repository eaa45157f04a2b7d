//! Decides a test by walking its path from the node that is tested.

use super::walker::{Probe, Walker};
use crate::diagnostic::Result;
use crate::path::context::Mode;
use crate::path::syntax::Test;
use crate::path::terms::Step;
use crate::tree::{Map, Node};

impl Walker<'_> {
    /// Whether `node`, which the steps so far lead to, passes every one of `tests`.
    pub fn passes(&mut self, node: &Node, tests: &[Test]) -> Result<bool> {
        let known = self.walk.warnings.len();
        for test in tests {
            let Some(probe) = self.probe(node, test)? else { return Ok(false) };
            let rests_on_absence = test.is_negated
                && probe.accepted.is_none()
                && probe.first.as_ref().is_none_or(Node::is_null);
            if probe.accepted.is_some() == test.is_negated
                || (rests_on_absence && self.is_partial())
            {
                self.walk.warnings.truncate(known);
                return Ok(false);
            }
            self.walk.warnings.extend(probe.accepted.and_then(|field| test.inexact(&field)));
        }
        Ok(true)
    }

    fn is_partial(&mut self) -> bool {
        let is_partial = self.here.view().is_some_and(|(view, _)| view.is_partial())
            || self.context.is_partial(&self.here.steps);
        self.walk.is_search |= is_partial;
        is_partial
    }

    /// It gives nothing if the path runs into text that cannot be read, which passes no test.
    fn probe<'t>(&mut self, node: &Node, test: &'t Test) -> Result<Option<Probe<'t>>> {
        // A delete has no counterpart in kustomize, and so compares exactly.
        let is_exact = matches!(self.mode, Mode::Delete) && test.is_loose();
        let mut probe = Probe { test, is_exact, first: None, accepted: None };
        let view = self.here.steps.last().and_then(Step::view).cloned();
        let node = view
            .as_ref()
            .map_or(node, |it| if test.key.is_empty() { it.whole() } else { it.parts() });
        if let Some(field) = test.own_field(node) {
            probe.see(&self.here.steps, Some(&test.key), field)?;
        } else if !test.is_shallow() || node.as_list().is_some() {
            let here = std::mem::take(&mut self.here);
            let mut walker =
                Walker::new(&test.path, self.root, Mode::ReadAll, here, &mut *self.context);
            (walker.probe, walker.walk.is_search) = (Some(probe), true);
            let walked = walker.follow(node, 0);
            self.here = walker.here;
            let Some(seen) = walker.probe.filter(|_| walked.is_ok()) else { return Ok(None) };
            probe = Probe { test, is_exact, first: seen.first, accepted: seen.accepted };
        }
        Ok(Some(probe))
    }

    /// What `tests` see in `element`, as a map with their keys, for a message.
    pub fn as_tested(&mut self, element: &Node, tests: &[Test]) -> Node {
        let seen = |test: &Test| {
            let probe = self.probe(element, test).ok()??;
            Some((test.key.clone(), probe.accepted.or(probe.first)?))
        };
        Node::map(tests.iter().filter_map(seen).collect::<Map>())
    }
}
