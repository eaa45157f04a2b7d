//! Reads one source.

use super::Engine;
use super::terrain::Ground;
use super::value::{self, Value};
use crate::config::plan::{From, IfMissing, Origin, Source};
use crate::diagnostic::{Diagnostic, Result, listed, nearest, quoted};
use crate::krm::{Field, Id, Schema, Selector, bookkeeping};
use crate::path::{Miss, Mode, Path, Place, Step, Walk};
use crate::yaml::{Encoded, Node};

pub enum Reading<'a> {
    Found(Value),
    Missing(Missing<'a>),
}

/// It becomes a message only if it comes to matter.
pub struct Missing<'a> {
    source: &'a Source,
    position: Option<usize>,
    why: Why,
}

enum Why {
    NoResource,
    NoField(Option<Miss>),
    NoMatch(Node),
}

/// The target field that a `self` source is being read for.
#[derive(Clone, Copy)]
pub struct Beside<'a> {
    pub position: usize,
    pub path: &'a Path,
    pub steps: &'a [Step],
}

impl<'a> Reading<'a> {
    /// A source that is missing: one that is required, if there is such a one.
    pub fn worst<'r>(readings: impl Iterator<Item = &'r Self>) -> Option<&'r Missing<'a>> {
        let missing = readings.filter_map(|reading| {
            if let Self::Missing(missing) = reading { Some(missing) } else { None }
        });
        missing.min_by_key(|missing| missing.is_optional())
    }
}

impl Missing<'_> {
    pub fn is_optional(&self) -> bool {
        matches!(self.source.if_missing, IfMissing::Skip)
    }
}

impl Engine<'_> {
    pub(super) fn read<'s>(
        &mut self,
        source: &'s Source,
        beside: Option<Beside<'_>>,
        is_secret: bool,
    ) -> Result<Reading<'s>> {
        let (position, path) = match &source.from {
            From::Inline(node) => {
                let node = node.clone().secret_if(is_secret || self.report.secrets.contains(node));
                let refined =
                    value::refine(source, node.clone(), source.is_base64, &mut self.report);
                let refined = refined.map_err(|fault| source.origin.blame(fault))?;
                let reading = refined
                    .map(|value| Value { is_inline: true, ..value })
                    .ok_or(Why::NoMatch(node));
                return Ok(self.conclude(source, None, reading, is_secret));
            }
            From::Resource(selector, path) => {
                (self.only_match(selector).map_err(|fault| source.origin.blame(fault))?, path)
            }
            From::Itself(path) => (beside.map(|beside| beside.position), path),
        };
        let reading = match position {
            Some(position) => self.read_field(source, position, path, beside, is_secret)?,
            None => Err(Why::NoResource),
        };
        Ok(self.conclude(source, position, reading, is_secret))
    }

    fn conclude<'s>(
        &mut self,
        source: &'s Source,
        position: Option<usize>,
        reading: Result<Value, Why>,
        is_secret: bool,
    ) -> Reading<'s> {
        let (value, is_default) = match (reading, &source.if_missing) {
            (Ok(value), _) => (value, false),
            (Err(_), IfMissing::Use(default)) => {
                (Value::default_of(source, default.clone().secret_if(is_secret)), true)
            }
            (Err(why), _) => return Reading::Missing(Missing { source, position, why }),
        };
        let provenance = || match (&source.from, position) {
            _ if is_default => "the source is missing, so the value is its default".to_owned(),
            (From::Resource(_, path) | From::Itself(path), Some(position)) => {
                format!("the value comes from {} {path}", self.resources[position])
            }
            _ => "the value is inline".to_owned(),
        };
        self.report.secrets.note(&value.node);
        self.report.explain(&source.origin, provenance, &[Some(&value.node)]);
        Reading::Found(value)
    }

    fn only_match(&mut self, selector: &Selector) -> Result<Option<usize>> {
        let mut matches = self.resources.select(selector);
        // A package is often named after its application.
        if selector.kind.is_none()
            && matches.iter().any(|&position| !self.plan.is_tooling(&self.resources[position]))
        {
            matches.retain(|&position| !self.plan.is_tooling(&self.resources[position]));
        }
        if matches.len() > 1 {
            return Err(Diagnostic::error(format!("{} resources match {selector}, and a source must match one", matches.len()))
                .found(listed(matches.iter().map(|&position| self.resources[position].to_string())))
                .help("narrow it with `kind`, `name`, `namespace` or `labelSelector`; to read from each target, use `self: true`"));
        }
        Ok(matches.pop())
    }

    fn read_field(
        &mut self,
        source: &Source,
        position: usize,
        path: &Path,
        beside: Option<Beside<'_>>,
        is_secret: bool,
    ) -> Result<Result<Value, Why>> {
        let shared = beside.map_or(0, |beside| path.shared_with(beside.path));
        let mode = Mode::Read { beside: beside.map_or(&[], |beside| beside.steps), shared };
        let schema = self.schemas.of(&mut self.resources, position);
        let Walk { places, miss, .. } =
            self.walk(position, path, mode, (&schema, source.is_base64), &source.origin)?;

        let resource = &self.resources[position];
        let blame = |fault: Diagnostic| {
            let steps = places.first().map_or(&[][..], |place| &place.steps);
            source.origin.blame(resource.blame(
                fault.context(format_args!("{resource} {path}")),
                path,
                steps,
            ))
        };
        let gathers = path.gathers_from(shared);
        let present = places.iter().filter_map(|place| {
            Some((place, place.get(&resource.root).filter(|node| !node.is_null())?))
        });
        let mut nodes = Vec::new();
        for (place, node) in present.take(if gathers { usize::MAX } else { 1 }) {
            node.settle().map_err(blame)?;
            let Some(mut node) = bookkeeping::strip(&place.steps, node.detached()) else {
                continue;
            };
            mark_base64(&mut node, &schema.at(&place.steps));
            let is_known_secret = self.report.secrets.contains(&node);
            nodes.push(node.secret_if(is_secret || is_known_secret));
        }
        let Some(node) =
            (if gathers && !nodes.is_empty() { Some(Node::list(nodes)) } else { nodes.pop() })
        else {
            return Ok(Err(Why::NoField(miss.filter(|_| places.is_empty()))));
        };
        let decodes = source.is_base64 && places.iter().all(|place| place.inner().is_none());
        let value =
            value::refine(source, node.clone(), decodes, &mut self.report).map_err(blame)?;
        let home = places.into_iter().next().filter(|_| !gathers).map(|place| (position, place));
        Ok(value.map(|value| Value { home, ..value }).ok_or(Why::NoMatch(node)))
    }

    /// Walks a path in a resource, given its schema and whether its field is base64.
    pub(super) fn walk(
        &mut self,
        position: usize,
        path: &Path,
        mode: Mode<'_>,
        (schema, is_base64): (&Schema, bool),
        origin: &Origin,
    ) -> Result<Walk> {
        let resource = &self.resources[position];
        let mut ground = Ground::new(&mut self.opener, schema, is_base64);
        let walk = path.walk(&resource.root, mode, &mut ground).map_err(|fault| {
            let string = Place { steps: std::mem::take(&mut ground.unopened) };
            let field = if string.steps.is_empty() {
                path.to_string()
            } else {
                string.shown(&resource.root)
            };
            origin.blame(resource.blame(
                fault.context(format_args!("{resource} {field}")),
                path,
                &string.steps,
            ))
        })?;
        for skipped in ground.skipped {
            self.report.warn(|| origin.blame(resource.blame(skipped.context(resource), path, &[])));
        }
        Ok(walk)
    }

    /// An error, unless the source is optional.
    pub(super) fn missing(&mut self, missing: &Missing<'_>) -> Result<()> {
        const REMEDY: &str = "set `optional: true` to skip the rule, or give a `default`";
        let Missing { source, position, why } = missing;
        if missing.is_optional() && !self.report.explains() {
            return Ok(());
        }
        let resource = position.map(|position| &self.resources[position]);
        let fault = match (why, &source.from, resource) {
            (Why::NoMatch(node), ..) => {
                let pattern = source
                    .pattern
                    .as_ref()
                    .map(|pattern| quoted(pattern.source()))
                    .unwrap_or_default();
                let fault = Diagnostic::error(format!(
                    "the pattern {pattern} does not match {}",
                    node.describe()
                ))
                .help(REMEDY);
                resource
                    .into_iter()
                    .fold(fault, |fault, resource| resource.blame(fault.context(resource), "", &[]))
            }
            (Why::NoField(miss), From::Resource(_, path) | From::Itself(path), Some(resource)) => {
                let fault = Diagnostic::error(format!("{resource} has no {path}"));
                match miss {
                    Some(miss) => resource.blame(
                        miss.explain(fault, path, REMEDY, bookkeeping::hides),
                        path,
                        miss.steps(),
                    ),
                    None => resource.blame(
                        fault.found("null, which counts as missing".to_owned()).help(REMEDY),
                        path,
                        &[],
                    ),
                }
            }
            (_, From::Resource(selector, _), _) => self.nothing_matches(
                Diagnostic::error(format!("no resource matches {selector}")).help(REMEDY),
                selector,
            ),
            _ => Diagnostic::error("the source is missing").help(REMEDY),
        };
        if !missing.is_optional() {
            return Err(source.origin.blame(fault));
        }
        self.report.explain(
            &source.origin,
            || format!("skipped, because the source is optional: {}", fault.message()),
            &[],
        );
        Ok(())
    }

    /// Adds the resources that come nearest to matching.
    pub(super) fn nothing_matches(&self, fault: Diagnostic, selector: &Selector) -> Diagnostic {
        let of_kind = self.resources.iter().filter(|resource| {
            selector.kind.as_ref().is_none_or(|kind| kind.matches(resource.kind()))
        });
        let (key, wanted, mut seen): (_, _, Vec<_>) = match of_kind.clone().next() {
            Some(_) => (
                "name",
                &selector.name,
                of_kind.clone().map(|resource| resource.current().name).collect(),
            ),
            None => (
                "kind",
                &selector.kind,
                self.resources.iter().map(|resource| resource.kind()).collect(),
            ),
        };
        seen.sort_unstable();
        seen.dedup();
        let meant = wanted
            .as_ref()
            .map(Id::spelling)
            .filter(|wanted| !seen.contains(wanted))
            .and_then(|wanted| nearest(wanted, seen.iter().copied()));
        let found = if key == "kind" {
            listed(&seen)
        } else {
            listed(of_kind.map(|resource| resource.to_string()))
        };
        fault.found(found).suggest(meant.map(|meant| format!("{key}: {meant}")))
    }
}

fn mark_base64(node: &mut Node, schema: &Schema) {
    match (schema.field(), node.map_mut()) {
        (Field::Map, Some(map)) => {
            map.iter_mut().for_each(|(key, value)| mark_base64(value, &schema.key(key)))
        }
        (Field::List, _) => {
            node.children_mut().for_each(|item| mark_base64(item, &schema.element()))
        }
        (Field::Base64, _) => node.mark_encoded(Encoded::Copied),
        _ => {}
    }
}
