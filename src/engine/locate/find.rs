//! Walks a path in a resource, and answers the walker's questions about it.

use std::sync::Arc;

use super::open::Opener;
use super::partial::spares;
use super::tally::IfAbsent;
use crate::build::Model;
use crate::config::Origin;
use crate::config::plan::StringOptions;
use crate::diagnostic::{Result, message};
use crate::embedded::Embedded;
use crate::engine::state::State;
use crate::engine::store::ListIndexes;
use crate::engine::task::Task;
use crate::images;
use crate::krm::Selectable;
use crate::krm::{FieldType, Schema, Selector, host_annotations, kustomization};
use crate::path::{
    Entrance, Inside, Mode, Path, Place, Search, Segment, Step, Test, View, Walk, WalkContext,
};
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
    /// What has chosen the resource, and the task that looks in it. A source has neither.
    pub selector: Option<&'f Selector>,
    pub task: Option<&'f Task<'f>>,
}

impl Finder<'_> {
    pub fn walk(self, state: &mut State<'_>) -> Result<Walk> {
        let Self { position, path, mode, strings: options, if_absent, origin, selector, task } =
            self;
        let kind_schema = state.store.kind_schema(position);
        let schema = if mode.reads() { kind_schema.clone() } else { state.store.schema(position) };
        let digests = &state.store.digests();
        let (resource, parsed, lists) = state.store.for_walk(position);
        let (searches, remarks) = (path.searches(), Vec::new());
        let passes_over = searches || if_absent == IfAbsent::Count;
        let opener = Opener {
            position,
            resource,
            schema,
            mode,
            options,
            searches,
            passes_over,
            parsed,
            digests,
            remarks,
        };
        let mut context = ResourceContext {
            opener,
            kind_schema,
            lists,
            model: state.model,
            selector,
            task,
            path,
            unopened: None,
            is_spared: false,
        };
        let walk = path.walk(&resource.root, mode, &mut context);
        state.report.spared_patches.extend(context.is_spared.then(|| resource.file().to_owned()));
        let (mut remarks, unopened) = (context.opener.remarks, context.unopened);
        remarks.retain(|(place, _)| state.store.could_mean(path, position, place));
        let resource = &state.store[position];
        for (string, remark) in remarks {
            state.report.add(remark, |remark| {
                let field = string.spell(&resource.root);
                origin.blame(resource.blame(remark.context(resource), field, &string))
            });
        }
        walk.map_err(|fault| {
            let string = unopened.as_ref();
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
    model: Option<&'c Model<'c>>,
    selector: Option<&'c Selector>,
    task: Option<&'c Task<'c>>,
    path: &'c Path,
    /// Whether a test was skipped because it asked about something that a patch lacks.
    is_spared: bool,
    /// The string that could not be opened, and so ended the walk.
    unopened: Option<Place>,
}

impl ResourceContext<'_> {
    fn is_in_applied(&self, steps: &[Step]) -> bool {
        let Opener { position, resource, .. } = self.opener;
        self.model.is_some_and(|it| it.is_in_applied(position, &resource.root, steps))
    }

    /// A patch or values within a document are edited through what a build makes of them, unless the rule points at them.
    fn is_left_to_builds(&self, steps: &[Step]) -> bool {
        self.is_in_applied(steps)
            && !self.opener.resource.is_partial
            && !self.selector.is_some_and(Selector::chooses_files)
            && self.path.segments().first().is_some_and(Segment::is_search)
    }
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

    fn open_for_search(
        &mut self,
        steps: &[Step],
        string: &Node,
        search: Search,
    ) -> Option<Arc<Embedded>> {
        let is_entered = match search {
            Search::Descendants => false,
            Search::Images => images::is_in_string(steps, string),
            Search::PodSpecs | Search::Containers => kustomization::is_inline_patch(steps, string),
        };
        (is_entered && !self.is_left_to_builds(steps))
            .then(|| self.opener.open_yaml(steps, string))?
    }

    fn image(&mut self, steps: &[Step], node: &Node) -> Option<Arc<dyn View>> {
        let found = images::find(&self.opener.spot(steps, node))?;
        match found {
            _ if !self.is_searched(steps) || self.is_left_to_builds(steps) => None,
            Ok(view) => {
                let name = self.task.and(self.path.chosen_name());
                if let Some(note) =
                    name.and_then(|it| images::starts(&self.opener.spot(steps, node), it))
                {
                    self.opener.remark(steps, |field| note.context(field));
                }
                Some(view)
            }
            Err(remark) => {
                // What an override lacks, the values below it have.
                if !self.is_in_applied(steps) {
                    self.opener.remark(steps, |field| remark.context(field));
                }
                None
            }
        }
    }

    fn is_left_out(&self, search: Search, key: &str) -> bool {
        search != Search::Descendants && images::passes_over(key)
    }

    fn pass_over(&mut self, steps: &[Step], map: &Node, key: &str) {
        let warning = images::passed_over(&self.opener.spot(steps, map), key);
        if let Some(warning) = warning.filter(|_| !self.opener.mode.reads()) {
            self.opener.remark(steps, |field| warning.context(field));
        }
    }

    fn is_partial(&mut self, steps: &[Step]) -> bool {
        let is_spared = spares(self.selector, self.opener.resource, steps);
        self.is_spared |= is_spared;
        is_spared
    }

    fn is_layered(&self, list: &Node) -> bool {
        self.opener
            .resource
            .provenance
            .is_some_and(|built| list.children().any(|it| built.is_from_operation(it)))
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
