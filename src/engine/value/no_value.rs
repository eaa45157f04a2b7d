//! A source that gives no value. That becomes a message only if it comes to matter.

use crate::config::plan::{IfMissing, Provider, Source};
use crate::diagnostic::{Diagnostic, Message, Result, message, nearest, quoted};
use crate::engine::state::State;
use crate::krm::host_annotations::hides;
use crate::path::{Misses, Place, Remedies};

const REMEDY: &str = "set `optional: true` to skip the rule, or give a `default`";

pub struct NoValue<'a> {
    pub source: &'a Source,
    /// The resource that was looked in, if there is one.
    pub position: Option<usize>,
    pub reason: Reason,
}

pub enum Reason {
    /// There is no such resource or parameter.
    Provider,
    /// Without a miss, the field is there but null.
    Field(Misses),
    /// One of the source's steps left nothing, for this reason.
    Step(Message),
}

impl NoValue<'_> {
    pub fn is_optional(&self) -> bool {
        matches!(self.source.if_missing, IfMissing::Skip)
    }

    pub fn lacks_counterpart(&self) -> bool {
        matches!(self.source.provider, Provider::Counterpart(_))
    }

    /// Gives an error, unless the source is optional.
    pub fn report(&self, state: &mut State<'_>) -> Result<()> {
        let origin = &self.source.origin;
        if !self.is_optional() {
            return Err(origin.blame(self.explained(state)));
        }
        if state.report.explains() {
            let line =
                message!("skipped, because the source is optional: {}", self.headline(state));
            state.report.explain(origin, || line);
        }
        Ok(())
    }

    fn headline(&self, state: &State<'_>) -> Message {
        let resource = self.position.map(|position| &state.store[position]);
        match (&self.source.provider, resource, &self.reason) {
            (Provider::Resource(_, path) | Provider::Itself(path), Some(resource), why) => {
                match why {
                    Reason::Step(reason) => message!("{} {}: {}", resource, path, reason),
                    _ => message!("{} has no {}", resource, path),
                }
            }
            (.., Reason::Step(reason)) => reason.clone(),
            (Provider::Resource(selector, _), ..) => message!("no resource matches {}", **selector),
            (Provider::Param(name), ..) => {
                message!("the parameter {} is missing or empty", quoted(name))
            }
            _ => message!("the source is missing"),
        }
    }

    /// Adds what is there instead, which takes time to find.
    fn explained(&self, state: &State<'_>) -> Diagnostic {
        let fault = Diagnostic::error(self.headline(state)).help(REMEDY);
        let resource = self.position.map(|position| &state.store[position]);
        match (&self.source.provider, resource, &self.reason) {
            (Provider::Resource(_, path) | Provider::Itself(path), Some(resource), why) => {
                let Reason::Field(misses) = why else { return resource.mention(fault, path.to_string()) };
                let Some(miss) = misses.best(path, hides) else {
                    let fault = fault.found(message!("null, which counts as missing"));
                    return resource.blame(fault, path.to_string(), &Place::default());
                };
                let remedies = Remedies { creatable: REMEDY, uncreatable: REMEDY, is_creating: false };
                resource.blame(miss.explain(fault, path, &remedies, hides), path.to_string(), &miss.place)
            }
            (Provider::Resource(selector, _), None, _) => state.store.with_near_misses(fault, selector),
            (Provider::Param(name), _, Reason::Provider) => fault
                .help(format!("give it with --set {name}=VALUE, --set-env {name} or --set-file {name}=FILE; or {REMEDY}"))
                .found(nearest(name, state.params.names()).map(|given| message!("the parameter {}", quoted(given)))),
            _ => fault,
        }
    }
}
