//! What can be said about a target only when it has been through all of its resources.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::impossible::{impossible, impossible_test};
use super::in_comments::InComments;
use super::unfilled::Unfilled;
use crate::build::Reach;
use crate::config::Origin;
use crate::config::plan::{Optional, Target, Written};
use crate::diagnostic::{Diagnostic, Message, Result, Severity, message};
use crate::engine::state::State;
use crate::engine::task::Task;
use crate::krm::Resource;
use crate::krm::Selectable;
use crate::krm::host_annotations::hides;
use crate::path::Place;
use crate::path::{Miss, Misses, Path, Remedies};

/// The misses of so many resources are enough to explain a path by.
const MOST_MISSES: usize = 1000;

const OPTIONAL: &str = "set `optional: true` if that is fine";
const FIX_IT: &str = "correct the path";
const ONLY_OPTIONAL: Remedies =
    Remedies { creatable: OPTIONAL, uncreatable: OPTIONAL, is_creating: false };

/// What it means that one resource lacks a path, or has something else there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfAbsent {
    Fail,
    /// It is passed over, and counts only if every resource is.
    Count,
    Ignore,
}

impl IfAbsent {
    pub fn of(target: &Target, is_search: bool) -> Self {
        match target.optional {
            Optional::No if !is_search => Self::Fail,
            Optional::Yes if !is_search => Self::Ignore,
            _ => Self::Count,
        }
    }
}

/// What an edit looks for in the text of a field.
pub struct Sought {
    pub name: String,
    /// It is enough that one field of the target has it.
    pub may_be_absent: bool,
}

pub struct Tally<'a> {
    target: &'a Target,
    deletes: bool,
    /// How many resources `select` matched, and how many of those were not left out.
    pub matched: usize,
    pub selected: usize,
    pub paths: Vec<PathTally>,
    /// What was looked for within fields that need not have it, and whether some field did.
    sought: Option<(String, bool)>,
    in_comments: InComments,
    pub unfilled: Unfilled,
}

#[derive(Default)]
pub struct PathTally {
    has_match: bool,
    /// Whether some resource lacked the path without that being reported.
    is_passed_over: bool,
    misses: Vec<(usize, Misses)>,
    /// Whether some field was passed over because it has no counterpart.
    pub lacks_counterpart: bool,
    /// A field that a search found, and that has the wrong shape for the edit.
    pub misfit: Option<Message>,
    /// The documents that lack the path, each with the error to give unless one of its stages has it.
    pub unfound: BTreeMap<usize, Diagnostic>,
    /// A built field that was passed over, because no line among the inputs sets it.
    outside: Option<(Reach, Message)>,
}

impl PathTally {
    pub fn record_outside(&mut self, reach: Reach, resource: &Resource<'_>, place: &Place) {
        if matches!(reach, Reach::Outside | Reach::InText) {
            let field = || message!("{} {}", resource, place.spell(&resource.root));
            self.outside.get_or_insert_with(|| (reach, field()));
        }
    }

    fn has_only_slips(&self, path: &Path) -> bool {
        let all = || self.misses.iter().filter_map(|(_, misses)| misses.best(path, hides));
        let deepest = all().map(|miss| miss.segment).max();
        let mut furthest = all().filter(|miss| Some(miss.segment) == deepest).peekable();
        let is_slip = |miss: &Miss| miss.is_slip(path, hides);
        // `**` meets every map and list, so most of its misses tell nothing.
        if path.descends() {
            furthest.any(is_slip)
        } else {
            furthest.peek().is_some() && furthest.all(is_slip)
        }
    }
}

impl<'a> Tally<'a> {
    pub fn new(target: &'a Target, deletes: bool) -> Self {
        Self {
            target,
            deletes,
            matched: 0,
            selected: 0,
            paths: target.paths.iter().map(|_| PathTally::default()).collect(),
            sought: None,
            in_comments: InComments::default(),
            unfilled: Unfilled::default(),
        }
    }

    /// Records whether the path of this `number` is in the resource at `position`.
    pub fn record(&mut self, number: usize, position: usize, has_match: bool, misses: Misses) {
        let tally = &mut self.paths[number];
        tally.has_match |= has_match;
        tally.is_passed_over |= !has_match;
        let depth = |misses: &Misses| misses.first().map(|miss| miss.segment);
        if tally.has_match {
            // A miss holds on to part of a tree, which an edit would then have to copy.
            tally.misses.clear();
        } else if tally.misses.len() < MOST_MISSES
            || tally.misses.last().is_some_and(|(_, last)| depth(last) < depth(&misses))
        {
            tally.misses.push((position, misses));
        }
    }

    /// Records whether the fields of a task had what its edit looks for in their text.
    pub fn record_text(
        &mut self,
        state: &mut State<'_>,
        task: &Task<'_>,
        sought: Sought,
        is_found: bool,
        is_in: impl Fn(&str) -> bool,
    ) {
        let (resource, text) = (&state.store[task.position], sought.name);
        match IfAbsent::of(
            self.target,
            task.path.searches() || sought.may_be_absent || resource.provenance.is_some(),
        ) {
            IfAbsent::Count => {
                let (_, was_found) = self.sought.get_or_insert((text, false));
                *was_found |= is_found;
                if !*was_found && resource.provenance.is_none() {
                    self.in_comments.search(resource, is_in);
                }
            }
            _ if is_found => {}
            IfAbsent::Ignore => state.report.explain(task.origin, || {
                message!("{} {}: skipped, because the field has no {}", resource, task.path, text)
            }),
            IfAbsent::Fail => {
                let mut in_comments = InComments::default();
                in_comments.search(resource, is_in);
                let warning = in_comments.warning(&format!("the field has no {text}"), OPTIONAL);
                state.report.add(warning, |it| task.blame(it, resource, None));
            }
        }
    }

    pub fn finish(self, state: &mut State<'_>) -> Result<()> {
        let Target { origin, select, optional, .. } = self.target;
        self.report_outside(state)?;
        if let Some(fault) = self.paths.iter().find_map(|it| it.unfound.values().next()) {
            return Err(fault.clone());
        } else if let Some(fault) = self.unfilled.fault(state.params) {
            return Err(origin.blame(fault));
        } else if *optional == Optional::Yes {
            if self.selected == 0 {
                state.report.explain(origin, || {
                    message!("skipped, because no resource matches {}", select)
                });
            }
            return Ok(());
        } else if self.selected == 0 {
            let must_match = *optional == Optional::Some
                || self.target.paths.iter().any(|(_, it)| it.searches());
            return self.report_no_resource(state, must_match && !self.deletes);
        }
        let lacking = self
            .target
            .paths
            .iter()
            .zip(&self.paths)
            .filter(|(_, it)| (it.is_passed_over || it.lacks_counterpart) && !it.has_match);
        for ((origin, path), tally) in lacking {
            let warning = match (self.deletes, optional) {
                _ if tally.lacks_counterpart => {
                    let fault = Diagnostic::error(message!(
                        "no field at {} has a counterpart among the sources",
                        path
                    ));
                    let help = "documents correspond by kind and name, and images by name; \
                                --explain lists the fields, and `optional: true` allows this";
                    return Err(origin.blame(fault.help(help)));
                }
                (false, _) => {
                    return Err(self.no_match(state, origin, path, tally, &remedies(self.target)));
                }
                (true, Optional::Some) => {
                    let fault = self.no_match(state, origin, path, tally, &ONLY_OPTIONAL);
                    Some(
                        fault
                            .context("there is nothing to delete")
                            .with_severity(Severity::Warning),
                    )
                }
                (true, _) => impossible(state, path, "delete", &tally.misses)
                    .map(|it| origin.blame(it.help(OPTIONAL).with_severity(Severity::Warning))),
            };
            state.report.add_all(warning, |it| it);
        }
        if let Some((text, false)) = &self.sought {
            let warning = self.in_comments.warning(&format!("no field has a {text}"), OPTIONAL);
            state.report.add(warning, |it| origin.blame(it));
        }
        Ok(())
    }

    fn report_outside(&self, state: &mut State<'_>) -> Result<()> {
        for ((origin, _), tally) in self
            .target
            .paths
            .iter()
            .zip(&self.paths)
            .filter(|_| self.target.optional != Optional::Yes)
        {
            let Some((reach, field)) = &tally.outside else { continue };
            let help = match reach {
                Reach::InText => {
                    "it is the text of a generator's file, which has no fields; edit that file, or give --built for an override"
                }
                _ => {
                    "to change it for this overlay alone give --built, and for all of them name the base too"
                }
            };
            if !tally.has_match {
                let fault = Diagnostic::error(message!("no line among the inputs sets {}", field));
                return Err(origin.blame(fault.help(help)));
            }
            let note = message!(
                "every field that no line among the inputs sets stays as it is, such as {}",
                field
            );
            state.report.add(Diagnostic::note(note).help(help), |it| origin.blame(it));
        }
        Ok(())
    }

    /// An audit passes if it finds nothing, so it must not ask for a field that nothing can have.
    pub fn check_is_possible(&self, state: &mut State<'_>) -> Result<()> {
        let Target { origin, select, paths, .. } = self.target;
        let in_test =
            (self.matched == 0).then(|| impossible_test(&mut state.store, select)).flatten();
        let mut tallies = paths.iter().zip(&self.paths);
        let in_path =
            || tallies.find_map(|((_, path), it)| impossible(state, path, "find", &it.misses));
        let help = "correct it; if it is newer than the schema that we know, reach it with **";
        in_test.or_else(in_path).map_or(Ok(()), |fault| Err(origin.blame(fault.help(help))))
    }

    /// Like [`Self::finish`], for a target that only chooses what to read.
    pub fn finish_reading(self, state: &mut State<'_>) -> Result<()> {
        if let Some((_, field)) =
            self.paths.first().filter(|it| !it.has_match).and_then(|it| it.outside.as_ref())
        {
            let fault = Diagnostic::error(message!("no line among the inputs sets {}", field));
            return Err(self
                .target
                .origin
                .blame(fault.help("to read what is built, give --built")));
        }
        match (self.target.paths.first(), self.paths.first()) {
            // An audit that can never match would pass for ever.
            (Some((origin, path)), Some(tally)) if tally.has_only_slips(path) => Err(self
                .no_match(
                    state,
                    origin,
                    path,
                    tally,
                    &Remedies { creatable: FIX_IT, uncreatable: FIX_IT, is_creating: false },
                )),
            _ if self.target.optional == Optional::Yes && !self.misspells_kind(state) => Ok(()),
            _ if self.selected == 0 => self.report_no_resource(state, true),
            (Some((origin, path)), Some(tally)) if !tally.has_match => {
                Err(self.no_match(state, origin, path, tally, &ONLY_OPTIONAL))
            }
            _ => Ok(()),
        }
    }

    fn misspells_kind(&self, state: &State<'_>) -> bool {
        let kind = self.target.select.kind.as_ref().filter(|_| self.matched == 0);
        kind.is_some_and(|kind| {
            state.store.iter().any(|it| {
                it.kind().eq_ignore_ascii_case(kind.spelling()) && !kind.matches(it.kind())
            })
        })
    }

    fn report_no_resource(&self, state: &mut State<'_>, is_error: bool) -> Result<()> {
        let Target { origin, select, .. } = self.target;
        let severity = if is_error { Severity::Error } else { Severity::Warning };
        let fault = Diagnostic::new(severity, message!("{} selects no resource", select));
        let hashed = select.with_hash_suffix().and_then(|it| state.store.select(&it).pop());
        let complete = |fault: Diagnostic| {
            let fault = fault.help(OPTIONAL);
            origin.blame(match (self.matched, hashed) {
                (0, Some(position)) => fault
                    .found(message!(
                        "{}, whose hash suffix an edit would make stale",
                        state.store[position]
                    ))
                    .help("run the rule as a function, before kustomize adds the hash"),
                (0, None) => state.store.with_near_misses(fault, select),
                (count, _) => fault.found(message!(
                    "{} that are rejected, only sources, or configs of a tool",
                    count
                )),
            })
        };
        if is_error {
            return Err(complete(fault));
        }
        state.report.add(fault, complete);
        Ok(())
    }

    fn no_match(
        &self,
        state: &State<'_>,
        origin: &Origin,
        path: &Path,
        tally: &PathTally,
        remedies: &Remedies,
    ) -> Diagnostic {
        let none_has = Diagnostic::error(message!("no selected resource has {}", path));
        let all =
            tally.misses.iter().filter_map(|(it, misses)| Some((*it, misses.best(path, hides)?)));
        let rank = |(_, miss): &(usize, &Miss)| (miss.segment, Reverse(miss.distance(path, hides)));
        origin.blame(match (&tally.misfit, all.rev().max_by_key(rank)) {
            (Some(misfit), _) => {
                Diagnostic::error(message!("no match of {} has the right shape", path))
                    .found(misfit.clone())
                    .help("go on with the path to a field of the value's shape")
            }
            (None, Some((_, miss))) if self.selected > 1 && !miss.is_telling(path, hides) => {
                miss.explain(none_has, path, remedies, hides).found(None)
            }
            (None, Some((position, miss))) => {
                let resource = &state.store[position];
                let fault = match self.selected {
                    1 => Diagnostic::error(message!("{} has no {}", resource, path)),
                    _ => Diagnostic::error(message!(
                        "{}; the nearest is {}",
                        none_has.message(),
                        resource
                    )),
                };
                resource.blame(
                    miss.explain(fault, path, remedies, hides),
                    path.to_string(),
                    &miss.place,
                )
            }
            (None, None) => {
                none_has.found(message!("null, which counts as missing")).help(remedies.uncreatable)
            }
        })
    }
}

/// What to do about a field that a target lacks.
pub fn remedies(target: &Target) -> Remedies {
    let creatable = "set `create: true` to add it, or `optional: true` to skip it";
    if target.written == Written::Keys {
        ONLY_OPTIONAL
    } else if target.creates {
        Remedies { is_creating: true, ..ONLY_OPTIONAL }
    } else {
        Remedies { creatable, ..ONLY_OPTIONAL }
    }
}
