//! Applies a plan to resources. It sees no files, flags or config syntax.
//!
//! For each rule, `source` reads the value, `target` finds the fields, `draft` works out what each
//! should hold, and `commit` changes the tree.

mod coerce;
mod commit;
mod draft;
mod merge;
mod part;
mod report;
mod source;
mod target;
mod terrain;
mod typing;
mod value;

pub use report::Outcome;

use self::report::Report;
use self::source::Reading;
use self::value::Supply;
use crate::config::Plan;
use crate::config::plan::{From, Rule, Target};
use crate::diagnostic::Result;
use crate::embedded::Opener;
use crate::krm::{Resource, Resources, Schemas};
use crate::limits::Budget;

/// If the outcome is a failure, `resources` are left half edited and must not be used.
pub fn apply(plan: &Plan, resources: &mut [Resource], budget: &Budget) -> Outcome {
    let mut engine = Engine {
        plan,
        resources: Resources::new(resources),
        schemas: Schemas::default(),
        opener: Opener::new(budget.clone()),
        report: Report::new(plan.explain),
        growth: 0,
    };
    let applied =
        plan.rules.iter().try_for_each(|rule| engine.rule(rule)).and_then(|()| engine.settle());
    engine.report.finish(applied.err(), plan.strict)
}

struct Engine<'a> {
    plan: &'a Plan,
    resources: Resources<'a>,
    schemas: Schemas,
    opener: Opener,
    report: Report,
    /// How much larger the edits have made the resources.
    growth: usize,
}

impl Engine<'_> {
    fn rule(&mut self, rule: &Rule) -> Result<()> {
        let is_secret = rule.targets.iter().any(|target| self.writes_secret(target));
        let mut readings = Vec::new();
        for source in &rule.sources {
            let is_per_field = matches!(source.from, From::Itself(_));
            readings.push(if is_per_field {
                None
            } else {
                Some(self.read(source, None, is_secret)?)
            });
        }
        if let Some(missing) = Reading::worst(readings.iter().flatten()) {
            return self.missing(missing);
        }
        if rule.format.is_some() {
            let found = readings.iter().flatten().filter_map(|reading| {
                if let Reading::Found(value) = reading { Some(value) } else { None }
            });
            found
                .filter_map(value::dropped_pieces)
                .for_each(|warning| self.report.warn(|| rule.origin.blame(warning)));
        }
        let mut supply = Supply::new(rule, readings, is_secret)?;
        if let (Some(value), Some(_)) = (&supply.fixed, &rule.format) {
            self.report.secrets.note(&value.node);
            self.report.explain(
                &rule.origin,
                || "the format gives".to_owned(),
                &[Some(&value.node)],
            );
        }
        rule.targets.iter().try_for_each(|target| self.target(target, &mut supply))
    }

    /// Known before the value is read, so that not even an error in reading it shows it.
    fn writes_secret(&mut self, target: &Target) -> bool {
        let reaches_data = target
            .paths
            .iter()
            .any(|(_, path)| Resource::SECRET_FIELDS.iter().any(|key| path.may_start_with(key)));
        reaches_data
            && (target.select.kind.as_ref().is_some_and(|kind| kind.spelling() == "Secret")
                || self
                    .resources
                    .select(&target.select)
                    .into_iter()
                    .any(|position| self.resources[position].is_secret()))
    }

    /// Turns the strings that were edited as documents back into text.
    fn settle(&self) -> Result<()> {
        let mut edited = self.resources.iter().filter(|_| self.opener.was_used());
        edited.try_for_each(|resource| {
            resource.root.settle().map_err(|fault| resource.blame(fault.context(resource), "", &[]))
        })
    }
}
