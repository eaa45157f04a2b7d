//! Asks about fields instead of writing them: for `get`, and for `--check`.

use ecow::EcoString;
use foldhash::HashMap;

use super::drift::Drift;
use super::locate::{self, Tally};
use super::state::State;
use super::value::{Lookup, run_steps};
use crate::build::Aim;
use crate::build::Reach;
use crate::diagnostic::Message;
use crate::diagnostic::{Diagnostic, Result, Site, message};
use crate::krm::Selectable;
use crate::krm::{Resource, ResourceName, STDIN};
use crate::path::Place;
use crate::tree::Node;

/// A value and where it was found. It is output, so nothing in it is masked.
pub struct Match {
    pub value: Node,
    pub site: Option<Site>,
    /// The build that it is in, if the resource is a built one.
    pub build: Option<EcoString>,
    /// The one that we opened, or else the one that a host names.
    pub file: Option<EcoString>,
    pub kind: EcoString,
    pub name: EcoString,
    pub namespace: EcoString,
    /// A path that leads to this field and to no other.
    pub path: String,
}

/// Every match of each rule's `self` source in the resources that its targets select.
pub fn query(state: &mut State<'_>) -> Result<Vec<Match>> {
    gather(state, false, |resource, place, value| {
        let ResourceName { kind, name, namespace } = resource.current();
        let site = resource.site_of(place);
        let file = site.as_ref().map(Site::path).or(resource.input.text.path.as_deref());
        let file = file.unwrap_or_else(|| resource.file());
        Match {
            value,
            build: resource.provenance.map(|it| it.build().into()),
            file: Some(file).filter(|&it| it != STDIN).map(EcoString::from),
            site,
            kind: kind.into(),
            name: name.into(),
            namespace: namespace.into(),
            path: place.exact_path(),
        }
    })
}

/// An error for each of the same matches, and for each such image that a chart's template spells out.
pub fn forbid(state: &mut State<'_>) -> Result<Vec<Diagnostic>> {
    gather(state, true, |resource, place, value| {
        let field = if resource.is_template { "image".into() } else { place.spell(&resource.root) };
        let path = if field.is_empty() { "." } else { &field };
        let fault =
            Diagnostic::error(message!("{} has {}: {}", resource, path, value.show_whole()));
        resource.mention(fault, field).at(resource.site_of(place))
    })
}

/// Applies the rules, and gives the fields that they changed.
pub fn check(state: &mut State<'_>) -> Result<Vec<Drift>> {
    state.report.track_changes();
    super::apply(state)?;
    Ok(state.report.take_changes().drift(|position| &state.store[position]))
}

fn gather<T>(
    state: &mut State<'_>,
    is_audit: bool,
    describe: impl Fn(&Resource<'_>, &Place, Node) -> T,
) -> Result<Vec<T>> {
    let mut values = Vec::new();
    for rule in &state.plan.rules {
        for (source, target) in rule.sources.iter().zip(&rule.targets) {
            let mut tally = Tally::new(target, false);
            let mut positions = locate::resources_to_read(state, target, &mut tally)?;
            let others = locate::searched(state, target, None, &positions).into_iter();
            positions.extend(others.filter(|&it| is_audit && state.store[it].is_template));
            let mut lines = Lines::default();
            let descends = target.paths.iter().any(|(_, it)| it.descends());
            let aim = if descends { Aim::Search } else { Aim::Value };
            for position in positions {
                let lookup = Lookup { takes_all: true, ..Lookup::new(source, Some(position)) };
                locate::speak_of(state, position);
                let (mut matches, misses) = lookup.matches(state)?;
                state.report.speak(true, true);
                matches.retain(|(place, _)| {
                    // An audit is about what is deployed, wherever its line is.
                    let reach = if is_audit {
                        Reach::Inside
                    } else {
                        locate::reach(state, target, position, place, aim)
                    };
                    let resource = &state.store[position];
                    tally.paths[0].record_outside(reach, resource, place);
                    reach == Reach::Inside
                        && (state.model.is_none_or(|it| it.is_named() && !is_audit)
                            || lines.is_new(resource, position, place))
                });
                tally.record(0, position, !matches.is_empty(), misses);
                for (place, node) in matches {
                    let resource = &state.store[position];
                    let field = place.spell(&resource.root);
                    let value = run_steps(source, node, !place.is_direct(), &mut state.report)
                        .map_err(|fault| fault.context(message!("{} {}", resource, field)))?;
                    state.report.explain(&source.origin, || whence(resource, &place, &field));
                    values.extend(value.ok().map(|value| describe(resource, &place, value.node)));
                }
            }
            if is_audit {
                tally.check_is_possible(state)?;
            }
            tally.finish_reading(state)?;
        }
    }
    Ok(values)
}

/// Where a field was found. For a built one, that is the line that decides it and those that this overrides.
fn whence(resource: &Resource<'_>, place: &Place, field: &str) -> Message {
    let lines = resource
        .provenance
        .zip(resource.stamped(place))
        .map(|(built, node)| built.lines(node))
        .unwrap_or_default();
    let Some(((line, value), earlier)) = lines.split_first() else {
        return message!("found in {} at {} {}", resource.file(), resource, field);
    };
    let own = message!("{} {} is set by {}", resource, field, line);
    earlier.iter().fold(own, |all, (line, old)| match old.is_scalar() {
        true => {
            message!("{}, over {} from {}", all, old.clone().secret_if(value.holds_secret()), line)
        }
        false => message!("{}, over {}", all, line),
    })
}

/// The lines that have been found, each with the position of the resource that led to it first.
#[derive(Default)]
struct Lines(HashMap<(String, (usize, usize)), usize>);

impl Lines {
    /// A line comes up in every stage that it is deciding at. Within one resource, it may hold several matches.
    fn is_new(&mut self, resource: &Resource<'_>, position: usize, place: &Place) -> bool {
        let key = |site: Site| (site.path().to_owned(), site.position());
        // Without files there are no lines, and a stage is told from its document only by being partial.
        let Some(own) = resource.site_of(place).map(key) else {
            return resource.provenance.is_none() || resource.is_partial;
        };
        // A document has the line of the list for a flag, and a stage that of the element.
        let holder = resource
            .site_of(&Place::at(&place.steps[..place.direct_len()]))
            .map(key)
            .filter(|it| it.0 == own.0);
        let is_known = holder
            .iter()
            .chain([&own])
            .any(|it| self.0.get(it).is_some_and(|first| *first != position));
        self.0.entry(own).or_insert(position);
        resource.provenance.is_none() || !is_known
    }
}
