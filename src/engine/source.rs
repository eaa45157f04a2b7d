//! Reads one source.

use super::editor::Workbench;
use super::report::Report;
use super::terrain::Ground;
use super::value::{self, Value};
use crate::config::plan::{From, IfMissing, Source};
use crate::diagnostic::{Diagnostic, Result, quoted};
use crate::krm::{Field, Resource, Resources, Schema, bookkeeping};
use crate::path::{Miss, Mode, Path, Step, Walk};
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
    why: Why,
}

enum Why {
    NoResource,
    NoField(Option<Miss>),
    NoMatch(Node),
}

impl<'s> Lookup<'s, '_> {
    pub fn read(&self, bench: &mut Workbench) -> Result<Reading<'s>> {
        let source = self.source;
        let found = match (&source.from, self.resource) {
            (From::Inline(node), _) => {
                let node =
                    node.clone().secret_if(self.is_secret || bench.report.secrets.contains(node));
                let refined =
                    value::refine(source, node.clone(), source.is_base64, &mut bench.report);
                let refined = refined.map_err(|fault| source.origin.blame(fault))?;
                refined.map(|value| Value { is_inline: true, ..value }).ok_or(Why::NoMatch(node))
            }
            (From::Resource(_, path) | From::Itself(path), Some(resource)) => {
                self.field(resource, path, bench)?
            }
            (_, None) => Err(Why::NoResource),
        };
        let (value, is_default) = match (found, &source.if_missing) {
            (Ok(value), _) => (value, false),
            (Err(_), IfMissing::Use(default)) => {
                (Value::default_of(source, default.clone().secret_if(self.is_secret)), true)
            }
            (Err(why), _) => return Ok(Reading::Missing(Missing { source, why })),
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
    ) -> Result<Result<Value, Why>> {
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
            return Ok(Err(Why::NoField(miss.filter(|_| places.is_empty()))));
        };
        let decodes = source.is_base64 && places.iter().all(|place| place.inner().is_none());
        let value =
            value::refine(source, node.clone(), decodes, &mut bench.report).map_err(blame)?;
        let home = places.into_iter().next().filter(|_| !gathers);
        Ok(value.map(|value| Value { home, ..value }).ok_or(Why::NoMatch(node)))
    }
}

impl Missing<'_> {
    pub fn is_optional(&self) -> bool {
        matches!(self.source.if_missing, IfMissing::Skip)
    }

    /// An error, unless the source is optional. `resource` is the one that was read, out of `all`.
    pub fn report(
        &self,
        resource: Option<&Resource>,
        all: &Resources<'_>,
        report: &mut Report,
    ) -> Result<()> {
        let origin = &self.source.origin;
        if !self.is_optional() {
            return Err(origin.blame(self.fault(resource, all)));
        }
        report.explain(
            origin,
            || {
                format!(
                    "skipped, because the source is optional: {}",
                    self.fault(resource, all).message()
                )
            },
            &[],
        );
        Ok(())
    }

    fn fault(&self, resource: Option<&Resource>, all: &Resources<'_>) -> Diagnostic {
        const REMEDY: &str = "set `optional: true` to skip the rule, or give a `default`";
        match (&self.why, &self.source.from, resource) {
            (Why::NoMatch(node), ..) => {
                let pattern = self
                    .source
                    .pattern
                    .as_ref()
                    .map(|pattern| quoted(pattern.source()))
                    .unwrap_or_default();
                let fault = Diagnostic::error(format!(
                    "the pattern {pattern} does not match {}",
                    node.describe()
                ))
                .help(REMEDY);
                match (&self.source.from, resource) {
                    (From::Resource(_, path) | From::Itself(path), Some(resource)) => {
                        resource.mention(fault.context(format_args!("{resource} {path}")), path)
                    }
                    _ => fault,
                }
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
            (_, From::Resource(selector, _), _) => all.with_near_misses(
                Diagnostic::error(format!("no resource matches {selector}")).help(REMEDY),
                selector,
            ),
            _ => Diagnostic::error("the source is missing").help(REMEDY),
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
