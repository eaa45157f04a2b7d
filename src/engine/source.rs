//! Reads one source.

use super::report::Report;
use super::terrain::Ground;
use super::value::{self, Value};
use super::workbench::Workbench;
use crate::config::plan::{From, IfMissing, Source};
use crate::diagnostic::{Diagnostic, Result, quoted};
use crate::krm::{Field, Resource, Resources, Schema, bookkeeping, secrets};
use crate::path::{Miss, Mode, Path, Step, Walk};
use crate::pattern::Pattern;
use crate::yaml::{Encoded, Node};

pub struct Lookup<'s, 'a> {
    pub source: &'s Source,
    /// The resource that the source names, if there is one, and its schema.
    pub resource: Option<&'a Resource>,
    pub schema: &'a Schema,
    /// For `self`, the target's path and the way to the field that is being written.
    pub beside: Option<(&'a Path, &'a [Step])>,
    pub is_secret: bool,
}

pub enum Reading<'a> {
    Found(Value),
    Missing(Missing<'a>),
}

/// It becomes a message only if it comes to matter.
pub struct Missing<'a> {
    source: &'a Source,
    lacking: Lacking,
}

/// Where a missing value was looked for.
#[derive(Clone, Copy)]
pub enum Searched<'a> {
    One(&'a Resource),
    /// No resource was the source's.
    All(&'a Resources<'a>),
}

enum Lacking {
    Resource,
    Field(Option<Miss>),
    Match(Node),
}

impl<'s> Lookup<'s, '_> {
    pub fn read(&self, bench: &mut Workbench) -> Result<Reading<'s>> {
        let source = self.source;
        let found = match (&source.from, self.resource) {
            (From::Inline(node), _) => {
                let mut node =
                    node.clone().secret_if(self.is_secret || bench.report.secrets.contains(node));
                if secrets::embeds_secret_kind(&node) {
                    secrets::mark_all(&mut node);
                }
                let refined =
                    value::refine(source, node.clone(), source.is_base64, &mut bench.report);
                let refined = refined.map_err(|fault| source.origin.blame(fault))?;
                refined.map(|value| Value { is_inline: true, ..value }).ok_or(Lacking::Match(node))
            }
            (From::Resource(_, path) | From::Itself(path), Some(resource)) => {
                self.field(resource, path, bench)?
            }
            (_, None) => Err(Lacking::Resource),
        };
        let (value, is_default) = match (found, &source.if_missing) {
            (Ok(value), _) => (value, false),
            (Err(_), IfMissing::Use(default)) => {
                (Value::default_of(source, default.clone().secret_if(self.is_secret)), true)
            }
            (Err(lacking), _) => return Ok(Reading::Missing(Missing { source, lacking })),
        };
        let provenance = || match (&source.from, self.resource) {
            _ if is_default => "the source is missing, so the value is its default".to_owned(),
            (From::Resource(_, path) | From::Itself(path), Some(resource)) => {
                format!("the value comes from {resource} {path}")
            }
            _ => "the value is inline".to_owned(),
        };
        bench.report.secrets.note(&value.node);
        bench.report.explain(&source.origin, provenance, &[Some(&value.node)]);
        Ok(Reading::Found(value))
    }

    fn field(
        &self,
        resource: &Resource,
        path: &Path,
        bench: &mut Workbench,
    ) -> Result<Result<Value, Lacking>> {
        let (source, shared) =
            (self.source, self.beside.map_or(0, |(target, _)| path.shared_with(target)));
        let mode = Mode::Read { beside: self.beside.map_or(&[], |(_, steps)| steps), shared };
        let Walk { places, miss, .. } = Ground::new(bench, self.schema, source.is_base64).walk(
            resource,
            path,
            mode,
            &source.origin,
        )?;

        let blame = |fault: Diagnostic| {
            let steps = places.first().map_or(&[][..], |place| &place.steps);
            let fault = fault.context(format_args!("{resource} {path}"));
            // The line holds a value that is on its way to a Secret.
            source.origin.blame(if self.is_secret {
                resource.mention(fault, path)
            } else {
                resource.blame(fault, path, steps)
            })
        };
        let gathers = path.gathers_from(shared);
        let present = places.iter().filter_map(|place| {
            Some((place, place.get(&resource.root).filter(|node| !node.is_null())?))
        });
        let mut nodes = Vec::new();
        for (place, node) in present.take(if gathers { usize::MAX } else { 1 }) {
            node.settle().map_err(blame)?;
            if node.holds_own_tag() {
                bench.report.warn(|| {
                    blame(Diagnostic::warning("the value is copied without its YAML tags"))
                });
            }
            let Some(mut node) = bookkeeping::strip(&place.steps, node.detached()) else {
                continue;
            };
            mark_base64(&mut node, &self.schema.at(&place.steps));
            let is_known_secret = bench.report.secrets.contains(&node);
            nodes.push(node.secret_if(self.is_secret || is_known_secret));
        }
        let Some(node) =
            (if gathers && !nodes.is_empty() { Some(Node::list(nodes)) } else { nodes.pop() })
        else {
            return Ok(Err(Lacking::Field(miss.filter(|_| places.is_empty()))));
        };
        let decodes = source.is_base64 && places.iter().all(|place| place.inner().is_none());
        let value =
            value::refine(source, node.clone(), decodes, &mut bench.report).map_err(blame)?;
        let home = places.into_iter().next().filter(|_| !gathers);
        Ok(value.map(|value| Value { home, ..value }).ok_or(Lacking::Match(node)))
    }
}

impl Missing<'_> {
    pub fn is_optional(&self) -> bool {
        matches!(self.source.if_missing, IfMissing::Skip)
    }

    /// An error, unless the source is optional.
    pub fn report(&self, searched: Searched<'_>, report: &mut Report) -> Result<()> {
        let origin = &self.source.origin;
        if !self.is_optional() {
            return Err(origin.blame(self.fault(searched)));
        }
        let reason = || {
            format!("skipped, because the source is optional: {}", self.fault(searched).message())
        };
        report.explain(origin, reason, &[]);
        Ok(())
    }

    fn fault(&self, searched: Searched<'_>) -> Diagnostic {
        const REMEDY: &str = "set `optional: true` to skip the rule, or give a `default`";
        let no_match = |node: &Node| {
            let pattern = quoted(self.source.pattern.as_ref().map_or("", Pattern::source));
            Diagnostic::error(format!("the pattern {pattern} does not match {}", node.describe()))
                .help(REMEDY)
        };
        let (resource, path) = match (&self.source.from, searched, &self.lacking) {
            (From::Resource(_, path) | From::Itself(path), Searched::One(resource), _) => {
                (resource, path)
            }
            (From::Resource(selector, _), Searched::All(all), _) => {
                let fault = Diagnostic::error(format!("no resource matches {selector}"));
                return all.with_near_misses(fault.help(REMEDY), selector);
            }
            (.., Lacking::Match(node)) => return no_match(node),
            _ => return Diagnostic::error("the source is missing").help(REMEDY),
        };
        let no_field = Diagnostic::error(format!("{resource} has no {path}"));
        match &self.lacking {
            Lacking::Match(node) => {
                resource.mention(no_match(node).context(format_args!("{resource} {path}")), path)
            }
            Lacking::Field(Some(miss)) => {
                let fault = miss.explain(no_field, path, REMEDY, bookkeeping::hides);
                resource.blame(fault, path, miss.steps())
            }
            _ => {
                let fault = no_field.found("null, which counts as missing".to_owned());
                resource.blame(fault.help(REMEDY), path, &[])
            }
        }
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
