//! In a tree of builds, a rule's source may be another resource for each.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::compose::ValueProvider;
use crate::config::plan::{Provider, Rule, Target};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::engine::state::State;

pub struct ValuesByBuild<'a> {
    rule: &'a Rule,
    reads_builds: bool,
    /// A rule whose source is optional and missing has no value, and is skipped.
    known: HashMap<Option<usize>, Option<ValueProvider<'a>>>,
}

impl<'a> ValuesByBuild<'a> {
    /// It gives nothing if the rule is skipped for every resource.
    pub fn new(state: &mut State<'_>, rule: &'a Rule) -> Result<Option<Self>> {
        let reads_builds = state.model.is_some()
            && rule.sources.iter().any(|it| matches!(it.provider, Provider::Resource(..)));
        let mut all = Self { rule, reads_builds, known: HashMap::default() };
        let has_value = reads_builds || all.of_build(state, None)?.is_some();
        Ok(has_value.then_some(all))
    }

    fn of_build(
        &mut self,
        state: &mut State<'_>,
        build: Option<usize>,
    ) -> Result<Option<&mut ValueProvider<'a>>> {
        let values = match self.known.entry(build) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(free) => free.insert(ValueProvider::read(state, self.rule, build)?),
        };
        Ok(values.as_mut())
    }

    fn home(&self, state: &State<'_>, position: usize) -> Option<usize> {
        Some(state.model.filter(|_| self.reads_builds)?.home(position)?.0)
    }

    pub fn of_resource(
        &mut self,
        state: &mut State<'_>,
        position: usize,
    ) -> Result<Option<&mut ValueProvider<'a>>> {
        self.of_build(state, self.home(state, position))
    }

    /// Fails if the builds that share the resource at `position` as it is have different values for it.
    pub fn check_shared(&mut self, state: &mut State<'_>, position: usize) -> Result<()> {
        let Some((model, home)) = state.model.zip(self.home(state, position)) else {
            return Ok(());
        };
        let mut value = |build| self.of_build(state, Some(build)).ok()??.fixed().cloned();
        let own = value(home);
        let mut others = model.further_homes(position).iter();
        let Some(&other) = others.find(|&&it| value(it).is_some_and(|it| Some(it) != own)) else {
            return Ok(());
        };
        let (resource, [home, other]) =
            (&state.store[position], [home, other].map(|it| model.build_name(it)));
        Err(Diagnostic::error(message!(
            "{} is in both {} and {}, where the source has different values",
            resource,
            home,
            other
        ))
        .help("give --built and the overlays, each of which then gains an override"))
    }

    pub fn deletes(&self, target: &Target) -> bool {
        self.known.get(&None).and_then(Option::as_ref).is_some_and(|it| it.deletes(target))
    }

    /// Whether some resource has had a value. If there was no resource, the source is still read, and may fail.
    pub fn has_any(&mut self, state: &mut State<'_>) -> Result<bool> {
        if self.known.is_empty() {
            self.of_build(state, None)?;
        }
        Ok(self.known.values().any(Option::is_some))
    }
}
