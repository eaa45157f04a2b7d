//! Walks a path in a resource, and answers the walker's questions about it.

use super::open::Opener;
use super::tally::IfAbsent;
use crate::config::Origin;
use crate::config::plan::StringOptions;
use crate::diagnostic::{Result, message};
use crate::engine::state::State;
use crate::engine::store::ListIndexes;
use crate::krm::{FieldType, Schema, host_annotations};
use crate::path::{Entrance, Inside, Mode, Path, Place, Step, Test, Walk, WalkContext};
use crate::tree::{Node, Shape};

/// What to look for in one resource.
#[derive(Clone, Copy)]
pub struct Finder<'f> {
    pub position: usize,
    pub path: &'f Path,
    pub mode: Mode<'f>,
    pub strings: StringOptions,
    pub if_absent: IfAbsent,
    pub origin: &'f Origin,
}

impl Finder<'_> {
    pub fn walk(self, state: &mut State<'_>) -> Result<Walk> {
        let Self { position, path, mode, strings: options, if_absent, origin } = self;
        let kind_schema = state.store.kind_schema(position);
        let (resource, parsed, lists) = state.store.for_walk(position);
        let is_held_to_it = mode.reads() || resource.is_held_to_schema();
        let schema = if is_held_to_it { kind_schema.clone() } else { Schema::default() };
        let (searches, remarks) = (path.searches(), Vec::new());
        let is_lenient = searches || if_absent == IfAbsent::Count;
        let opener = Opener {
            position,
            resource,
            schema,
            mode,
            options,
            searches,
            is_lenient,
            parsed,
            remarks,
        };
        let mut context = ResourceContext { opener, kind_schema, lists, unopened: None };
        let walk = path.walk(&resource.root, mode, &mut context);
        for (string, remark) in context.opener.remarks {
            state.report.add(remark, |remark| {
                let field = string.spell(&resource.root);
                origin.blame(resource.blame(remark.context(resource), field, &string))
            });
        }
        walk.map_err(|fault| {
            let string = context.unopened.as_ref();
            let field = string.map_or_else(|| path.to_string(), |it| it.spell(&resource.root));
            let fault = fault.context(message!("{} {}", resource, field));
            origin.blame(resource.blame(fault, field, string.unwrap_or(&Place::default())))
        })
    }
}

struct ResourceContext<'c> {
    opener: Opener<'c>,
    /// What the resource's kind says, even if it is held to nothing.
    kind_schema: Schema,
    lists: &'c mut ListIndexes,
    /// The string that could not be opened, and so ended the walk.
    unopened: Option<Place>,
}

impl WalkContext for ResourceContext<'_> {
    fn open(
        &mut self,
        steps: &[Step],
        string: Option<&Node>,
        entrance: Entrance<'_>,
    ) -> Result<Option<Inside>> {
        let opened = self.opener.open(steps, string, entrance);
        self.unopened = (opened.is_err() && !entrance.is_test).then(|| Place::at(steps));
        opened
    }

    fn is_flat(&self) -> bool {
        self.opener.resource.input.embedded.is_some_and(|file| file.format.is_flat())
    }

    fn shape(&self, steps: &[Step]) -> Option<Shape> {
        self.opener.field_type(steps).shape()
    }

    fn hides(&self, steps: &[Step], key: &str) -> bool {
        host_annotations::hides(steps, key)
    }

    fn is_searched(&self, steps: &[Step]) -> bool {
        let is_id = !self.opener.resource.kind().is_empty()
            && matches!(steps, [only] if matches!(only.key(), Some("apiVersion" | "kind")));
        let is_base64 =
            self.kind_schema.at(&self.opener.resource.root, steps).field() == FieldType::Base64;
        let is_decoded = steps.iter().any(Step::is_document);
        !is_id && (is_decoded || is_base64 == self.opener.options.is_base64)
    }

    fn candidates(&mut self, steps: &[Step], items: &[Node], tests: &[Test]) -> Option<Vec<usize>> {
        self.lists.candidates(self.opener.position, steps, items, tests)
    }
}
