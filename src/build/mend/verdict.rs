//! Compares the builds after an edit with what the rules made of them before it.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use std::path::Path;

use super::deviations::{self, Deviation};
use super::ledger::Ledger;
use super::request::Request;
use crate::build::builds::{Builds, Made};
use crate::build::built::Built;
use crate::build::root::Holder;
use crate::build::root::Root;
use crate::build::setter::Setters;
use crate::diagnostic::{Message, message};
use crate::krm::Selectable;
use crate::tree::Node;

/// One resource of one build, before and after the edit.
pub struct Rebuilt<'o> {
    /// The number of the build.
    pub build: usize,
    pub before: Option<&'o Arc<Built>>,
    pub now: Option<&'o Arc<Built>>,
    /// The number of its stage, if the rules saw it and the build has to be as they ask.
    pub stage: Option<usize>,
    pub deviations: Vec<Deviation>,
}

pub struct Judge<'j> {
    pub request: &'j Request<'j>,
    pub setters: &'j Setters,
    stages: HashMap<(Option<usize>, usize), usize>,
    /// For each build, whether it has to come out as it is wanted, and the named builds that it is or includes.
    builds: Vec<(bool, Vec<usize>)>,
    /// The resources that have settings for Flux or Argo CD, each with whether we see all that those build.
    holders: HashMap<(&'j Path, usize), bool>,
}

fn address(built: &Arc<Built>) -> usize {
    Arc::as_ptr(built).addr()
}

impl<'j> Judge<'j> {
    pub fn new(request: &'j Request<'j>) -> Self {
        let scope = |build| request.may_override.then_some(build);
        let stages = request
            .stages
            .iter()
            .enumerate()
            .map(|(at, it)| ((scope(it.build), address(&it.built)), at));
        let named = HashSet::from_iter(
            request.stages.iter().filter(|_| request.may_override).map(|it| it.build),
        );
        let (all, mut numbers, mut builds) = (
            &request.builds.all,
            HashMap::<Root, usize>::default(),
            Vec::<(bool, Vec<usize>)>::new(),
        );
        for (at, Made { root, build, includes, .. }) in all.iter().enumerate() {
            let inner = || {
                includes
                    .iter()
                    .filter_map(|it| Some(&builds[*numbers.get(&Root::Directory(Arc::clone(it)))?]))
            };
            let is_meant =
                build.files.iter().any(|it| request.meant.contains(it)) || inner().any(|it| !it.0);
            let mut below =
                Vec::from_iter(inner().flat_map(|it| it.1.clone()).chain(named.get(&at).copied()));
            below.sort_unstable();
            below.dedup();
            builds.push((!is_meant, below));
            numbers.insert(root.clone(), at);
        }
        // A base that is edited for its overlays does not have to stay as it is.
        let included = HashSet::from_iter(all.iter().flat_map(|it| request.builds.inner(it)));
        for (made, (is_compared, below)) in all.iter().zip(&mut builds) {
            let is_broken = made.build.gaps.iter().any(|it| it.is_failure);
            let is_base = request.may_override && below.is_empty() && included.contains(&made.root);
            // Whoever names a build is told if an edit misses it, even if it was broken.
            *is_compared &= !is_base && (!is_broken || !below.is_empty());
        }
        let holders = all.iter().filter_map(|it| {
            let Holder { path, number, .. } = it.root.holder()?;
            Some(((&**path, *number), !it.build.has_unseen))
        });
        Self {
            request,
            setters: &request.builds.setters,
            stages: stages.collect(),
            builds,
            holders: holders.collect(),
        }
    }

    pub fn is_judged(&self, build: usize) -> bool {
        self.builds[build].0
    }

    /// Whether the first build is the second, which is a named one, or is made of it.
    pub fn is_made_of(&self, build: usize, named: usize) -> bool {
        self.builds[build].1.contains(&named)
    }

    /// The numbers of the stages of named builds that the resource `built` of `build` is made of.
    pub fn named_stages(&self, build: usize, built: &Arc<Built>) -> Vec<usize> {
        let in_each = |it| {
            self.builds[build]
                .1
                .iter()
                .filter_map(move |&named| self.stages.get(&(Some(named), address(it))))
        };
        built.stages().flat_map(in_each).copied().collect()
    }

    pub fn compared<'b>(&'b self, now: &'b Builds<'_>) -> Vec<(usize, &'b Made, &'b Made)> {
        let by_root = HashMap::from_iter(now.all.iter().map(|it| (&it.root, it)));
        let all = self.request.builds.all.iter().enumerate();
        all.filter_map(|(at, made)| Some((at, made, *by_root.get(&made.root)?))).collect()
    }

    /// The resources that are not as they were, or not as they are wanted.
    pub fn outcomes<'b>(&'b self, now: &'b Builds<'_>, ledger: &Ledger) -> Vec<Rebuilt<'b>> {
        let (mut all, mut seen) = (Vec::new(), HashSet::default());
        let carried = HashSet::from_iter(
            ledger
                .claims
                .keys()
                .chain(ledger.additions.keys().map(|it| &it.line))
                .map(|it| &it.path),
        );
        for (build, old, new) in self.compared(now) {
            let scope = self.request.may_override.then_some(build);
            let resources = |it: &'b Made| {
                it.build
                    .resources
                    .iter()
                    .chain(it.build.unseen_entries.iter().filter(move |_| scope.is_some()))
            };
            let mut successors: HashMap<_, VecDeque<_>> = HashMap::default();
            resources(new).for_each(|it| successors.entry(&it.origin).or_default().push_back(it));
            let mut left: HashMap<_, usize> = HashMap::default();
            resources(old).for_each(|it| *left.entry(&it.origin).or_default() += 1);
            let is_inside = self.request.builds.is_inside(old);
            for before in resources(old) {
                let left = *left.entry(&before.origin).and_modify(|it| *it -= 1).or_default();
                // Of the copies of one document, those that are gone are known by their names.
                let now = successors
                    .get_mut(&before.origin)
                    .filter(|all| {
                        all.len() > left || all.front().is_some_and(|it| it.names == before.names)
                    })
                    .and_then(VecDeque::pop_front);
                let stage =
                    self.stages.get(&(scope, address(before))).copied().filter(|_| is_inside);
                let is_document =
                    before.previous.is_none() && now.is_some_and(|it| it.previous.is_none());
                let is_of_interest =
                    stage.is_some() || !is_document || carried.contains(&before.origin.path);
                if is_of_interest && seen.insert((scope, address(before), now.map(address), stage))
                {
                    all.push(Rebuilt {
                        build,
                        before: Some(before),
                        now,
                        stage,
                        deviations: Vec::new(),
                    });
                }
            }
            let new = resources(new)
                .filter(|it| successors[&it.origin].iter().any(|left| Arc::ptr_eq(left, it)));
            all.extend(new.map(|it| Rebuilt {
                build,
                before: None,
                now: Some(it),
                stage: None,
                deviations: Vec::new(),
            }));
        }
        all.into_par_iter().filter_map(|it| self.with_deviations(it)).collect()
    }

    pub fn wanted<'b>(&'b self, outcome: &Rebuilt<'b>) -> Option<&'b Node> {
        outcome.stage.map(|it| &self.request.wanted[it].root).or(outcome.before.map(|it| &it.root))
    }

    fn with_deviations<'b>(&'b self, mut outcome: Rebuilt<'b>) -> Option<Rebuilt<'b>> {
        let wanted = self.wanted(&outcome).filter(|it| !it.is_null());
        if let (Some(before), Some(wanted), Some(now)) = (outcome.before, wanted, outcome.now) {
            outcome.deviations =
                deviations::between(self.setters, [&before.root, wanted, &now.root]);
            // Such settings are steps, and are judged by what they build.
            if let Some(&is_seen) =
                self.holders.get(&(&*before.origin.path, before.origin.document))
            {
                outcome.deviations.retain(|it| {
                    let is_in = |key| it.place.steps.iter().any(|step| step.key() == Some(key));
                    !is_in("spec")
                        || (it.is_asked()
                            && !(is_seen && is_in("images") && !self.request.may_override))
                });
            }
        }
        (outcome.now.map(|it| &it.root) != wanted || outcome.before.is_none()).then_some(outcome)
    }

    pub fn build_name(&self, build: usize) -> String {
        self.request.builds.all[build].root.name(&self.request.builds.files)
    }

    pub fn spell(&self, built: &Built, build: usize) -> Message {
        message!("{} in {}", built.shown().to_string(), self.build_name(build))
    }
}
