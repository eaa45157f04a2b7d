//! Walks a path in a resource, and answers the walker's questions about it.

use std::sync::Arc;

use super::workbench::Workbench;
use crate::config::plan::Origin;
use crate::diagnostic::{Diagnostic, Result};
use crate::embedded::Format;
use crate::krm::{Field, Resource, Schema, bookkeeping};
use crate::path::{Holds, Mode, Path, Place, Step, Terrain, Walk};
use crate::yaml::{Codec, Node};

pub struct Ground<'a> {
    bench: &'a mut Workbench,
    schema: &'a Schema,
    is_base64: bool,
    /// The string that could not be opened, and so ended the walk.
    unopened: Vec<Step>,
    /// Why strings that only a wildcard reached were passed over.
    skipped: Vec<Diagnostic>,
}

impl<'a> Ground<'a> {
    pub fn new(bench: &'a mut Workbench, schema: &'a Schema, is_base64: bool) -> Self {
        Self { bench, schema, is_base64, unopened: Vec::new(), skipped: Vec::new() }
    }

    pub fn walk(
        mut self,
        resource: &Resource,
        path: &Path,
        mode: Mode<'_>,
        origin: &Origin,
    ) -> Result<Walk> {
        let walk = path.walk(&resource.root, mode, &mut self);
        for skipped in self.skipped {
            self.bench
                .report
                .warn(|| origin.blame(resource.blame(skipped.context(resource), path, &[])));
        }
        walk.map_err(|fault| {
            let string = Place { steps: self.unopened };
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
        })
    }

    /// `encoding` is about the resource's own field, not strings further inside it.
    fn decodes(&self, steps: &[Step]) -> bool {
        self.is_base64 && !steps.iter().any(Step::is_document)
    }

    fn try_open(
        &mut self,
        steps: &[Step],
        string: Option<&Node>,
        claimed: Option<Format>,
    ) -> Result<Option<Arc<dyn Codec>>> {
        let (field, decodes) = (self.schema.at(steps).field(), self.decodes(steps));
        if field == Field::Base64 && !decodes {
            return Err(Diagnostic::error("the field holds base64")
                .help("set `encoding: base64` to go on inside it"));
        }
        match (string, claimed, field) {
            (Some(string), ..) => {
                let string = string.clone().secret_if(self.bench.report.secrets.contains(string));
                self.bench.opener.open(&string, claimed.unwrap_or(Format::Yaml), decodes)
            }
            // Without a schema, `[app.json]` may as well be the key of a map.
            (None, Some(Format::Json | Format::Yaml), Field::Unknown) if !decodes => Ok(None),
            (None, Some(format), Field::Unknown | Field::String | Field::Base64) => {
                self.bench.opener.create(format, decodes)
            }
            (None, ..) => Ok(None),
        }
    }
}

impl Terrain for Ground<'_> {
    fn open(
        &mut self,
        steps: &[Step],
        string: Option<&Node>,
        by_wildcard: bool,
    ) -> Result<Option<Arc<dyn Codec>>> {
        let claimed = steps.last().and_then(Step::key).and_then(Format::of_key);
        // Only its key could say that a missing or empty string is a document.
        let is_blank =
            |string: &Node| by_wildcard && string.text().is_some_and(|text| text.trim().is_empty());
        if claimed.is_none() && string.is_none_or(is_blank) {
            return Ok(None);
        }
        self.try_open(steps, string, claimed).or_else(|fault| {
            // A script beside the config files is no document, and does not claim to be one.
            let looks_like_json = || {
                string.and_then(Node::text).is_some_and(|text| text.trim_start().starts_with('{'))
            };
            let lacks_encoding =
                || self.schema.at(steps).field() == Field::Base64 && !self.is_base64;
            let place = Place { steps: steps.to_vec() };
            if by_wildcard && claimed.is_none() && !looks_like_json() && !lacks_encoding() {
                self.skipped.push(Diagnostic::warning(format!(
                    "{} was skipped: {}",
                    place.outermost(),
                    fault.message()
                )));
                return Ok(None);
            }
            self.unopened = place.steps;
            Err(fault)
        })
    }

    fn can_reuse(&self, steps: &[Step], codec: &dyn Codec) -> bool {
        codec.is_base64() == self.decodes(steps)
    }

    fn holds(&self, steps: &[Step]) -> Holds {
        match self.schema.at(steps).field() {
            Field::Unknown => Holds::Unknown,
            Field::List => Holds::List,
            Field::Map => Holds::Map,
            _ => Holds::Scalar,
        }
    }

    fn hides(&self, steps: &[Step], key: &str) -> bool {
        bookkeeping::hides(steps, key)
    }
}
