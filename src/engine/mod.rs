//! Applies a plan to resources. It sees no files, flags or config syntax.
//!
//! The [`Engine`] reads each rule's value and selects its resources. Each path in each of those is
//! a job, which goes to an `editor` of that one resource. There, `draft` works out
//! what each field should hold, and `commit` changes the tree.

mod coerce;
mod commit;
mod draft;
mod editor;
mod merge;
mod part;
mod report;
mod select;
mod source;
mod terrain;
mod typing;
mod unknown;
mod value;
mod workbench;

use std::sync::Arc;

pub use report::Outcome;

use self::editor::{Editor, Task};
use self::source::{Lookup, Reading, Searched};
use self::value::Supply;
use self::workbench::Workbench;
use crate::config::Plan;
use crate::config::plan::{From, Rule, Source};
use crate::diagnostic::Result;
use crate::krm::{Resource, Resources, Schemas};
use crate::limits::Budget;

/// If the outcome is a failure, `resources` are left half edited and must not be used.
pub fn apply(plan: &Plan, resources: &mut [Resource], budget: &Budget) -> Outcome {
    let (resources, bench) = (Resources::new(resources), Workbench::new(budget, plan.explain));
    let mut engine = Engine { plan, resources, schemas: Schemas::default(), bench };
    let planned = plan.rules.iter().try_for_each(|rule| engine.rule(rule));
    let applied = planned.and_then(|()| engine.settle());
    engine.bench.report.finish(applied.err(), plan.strict)
}

struct Engine<'a> {
    plan: &'a Plan,
    resources: Resources<'a>,
    schemas: Schemas,
    bench: Workbench,
}

impl<'a> Engine<'a> {
    fn rule(&mut self, rule: &'a Rule) -> Result<()> {
        let is_secret = rule.targets.iter().any(|target| self.writes_secret(target));
        let (mut values, mut home, mut is_skipped) = (Vec::new(), None, false);
        for source in &rule.sources {
            let (position, reading) = self.read(source, is_secret)?;
            match reading {
                Some(Reading::Missing(missing)) => {
                    let all = &self.resources;
                    let searched =
                        position.map_or(Searched::All(all), |at| Searched::One(&all[at]));
                    missing.report(searched, &mut self.bench.report)?;
                    is_skipped = true;
                }
                Some(Reading::Found(value)) => values.push(Some(value)),
                None => values.push(None),
            }
            home = position.filter(|_| rule.is_live);
        }
        if is_skipped {
            return Ok(());
        }
        let mut supply = Arc::new(Supply::new(rule, values, is_secret, &mut self.bench.report)?);
        for target in &rule.targets {
            for position in self.selected(target) {
                for (origin, path) in &target.paths {
                    let task = Task { target, origin, path, supply: Arc::clone(&supply) };
                    if let Some(value) =
                        self.run(&task, position)?.filter(|_| home == Some(position))
                    {
                        Arc::make_mut(&mut supply).fixed = Some(value);
                    }
                }
            }
        }
        Ok(())
    }

    fn run(&mut self, task: &Task<'a>, position: usize) -> Result<Option<value::Value>> {
        let schema = self.schemas.of(&mut self.resources, position);
        let was_crd = self.resources[position].kind() == Schemas::CRD;
        let rewritten =
            Editor::new(&mut self.resources[position], &schema, task, &mut self.bench).run()?;
        if was_crd || self.resources[position].kind() == Schemas::CRD {
            self.schemas.forget();
        }
        self.resources.reindex(position);
        Ok(rewritten)
    }

    /// The resource that a source names, and what it gives; neither, for `self`.
    fn read(
        &mut self,
        source: &'a Source,
        is_secret: bool,
    ) -> Result<(Option<usize>, Option<Reading<'a>>)> {
        let position = match &source.from {
            From::Itself(_) => return Ok((None, None)),
            From::Inline(_) => None,
            From::Resource(selector, _) => {
                self.only_match(selector).map_err(|fault| source.origin.blame(fault))?
            }
        };
        let schema = position
            .map(|position| self.schemas.of(&mut self.resources, position))
            .unwrap_or_default();
        let resource = position.map(|position| &self.resources[position]);
        let reading = Lookup { source, resource, schema: &schema, beside: None, is_secret }
            .read(&mut self.bench)?;
        Ok((position, Some(reading)))
    }

    /// Turns the strings that were edited as documents back into text.
    fn settle(&self) -> Result<()> {
        let mut edited = self.resources.iter().filter(|_| self.bench.has_open_strings);
        edited.try_for_each(|resource| {
            resource.root.settle().map_err(|fault| resource.blame(fault.context(resource), "", &[]))
        })
    }
}
