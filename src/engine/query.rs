//! Reads fields instead of writing them, for `get`.

use super::locate::{self, IfAbsent, Tally};
use super::state::State;
use super::value::{Lookup, run_steps};
use crate::diagnostic::{Result, message};
use crate::tree::Node;

/// Every match of each rule's `self` source in the resources that its targets select.
pub fn query(state: &mut State<'_>) -> Result<Vec<Node>> {
    let mut values = Vec::new();
    for rule in &state.plan.rules {
        for (source, target) in rule.sources.iter().zip(&rule.targets) {
            let mut tally = Tally::new(target, false);
            for position in locate::resources_to_read(state, target, &mut tally) {
                let lookup =
                    Lookup { if_absent: IfAbsent::Count, ..Lookup::new(source, Some(position)) };
                let (matches, misses) = lookup.matches(state)?;
                tally.record(0, position, !matches.is_empty(), misses);
                for (place, node) in matches {
                    let resource = &state.store[position];
                    let field = place.spell(&resource.root);
                    let value = run_steps(source, node, !place.is_direct(), &mut state.report)
                        .map_err(|fault| fault.context(message!("{} {}", resource, field)))?;
                    let found =
                        || message!("found in {} at {} {}", resource.file(), resource, field);
                    state.report.explain(&source.origin, found);
                    values.extend(value.ok().map(|value| value.node));
                }
            }
            tally.finish_reading(state)?;
        }
    }
    Ok(values)
}
