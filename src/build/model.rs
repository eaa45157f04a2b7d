//! The builds of a run, beside the resources that were read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::builds::Builds;
use super::files::{Disk, File, Files, joined};
use super::includers;
use super::replace::ApplyReplacements;
use super::root::HOLDERS;
use super::setter::Document;
use super::stages::Stage;
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::{Input, Resource, Selectable};
use crate::path::{Place, Step};
use crate::text::{Span, Text};
use crate::tree::Node;

/// What a run wants of the builds.
pub struct Wishes<'w> {
    pub disk: Option<&'w dyn Disk>,
    /// With `--built`, the paths that stand for their builds.
    pub named: Option<&'w [PathBuf]>,
    /// The paths of the sources, if their builds are to be the counterparts.
    pub counterparts: Option<&'w [PathBuf]>,
    pub is_edit: bool,
    pub replace: ApplyReplacements,
}

pub struct Model<'d> {
    pub(super) builds: Builds<'d>,
    /// They follow the resources that were read. Those of the sources come last.
    pub(super) stages: Vec<Stage>,
    first_stage: usize,
    /// The builds that the command line names, if it does.
    named: Option<Vec<usize>>,
    of_sources: Vec<usize>,
    /// The documents for which stages stand, and those that are listed as patches.
    in_builds: HashSet<usize>,
    patches: HashSet<usize>,
    /// The patches that a build has applied, by the position of their document and their span.
    applied: HashSet<(usize, Span)>,
    /// For each build, the positions of what it gives. And for each of those and of what leads up to it, the first such build.
    members: HashMap<usize, Vec<usize>>,
    homes: HashMap<usize, (usize, usize)>,
    /// For a position that several builds give as it is, all but the first of them.
    further_homes: HashMap<usize, Vec<usize>>,
    with_stages: HashSet<usize>,
    no_text: Arc<Text>,
}

pub(super) fn path_of(resource: &Resource<'_>) -> PathBuf {
    let real = resource.input.argument.and_then(|it| it.real_path.clone());
    real.unwrap_or_else(|| joined(Path::new(""), resource.file()))
}

fn files<'d>(resources: &[Resource<'_>], disk: Option<&'d dyn Disk>) -> Files<'d> {
    let mut by_path: BTreeMap<Arc<Path>, (Vec<Document>, _)> = BTreeMap::new();
    for (position, resource) in resources.iter().enumerate().filter(|(_, it)| !it.is_template) {
        let (path, Input { text, offset, file, .. }) =
            (Arc::<Path>::from(path_of(resource)), resource.input);
        let (documents, _) = by_path
            .entry(Arc::clone(&path))
            .or_insert((Vec::new(), file.map(|_| Arc::clone(text))));
        documents.push(Document {
            root: resource.root.clone(),
            path,
            name: text
                .path
                .as_deref()
                .map_or(resource.file(), |it| it.strip_prefix("./").unwrap_or(it))
                .into(),
            number: documents.len(),
            text: Arc::clone(text),
            offset,
            format: resource.input.format(),
            read_at: Some(position),
            position: Some(position).filter(|_| !resource.is_read_only),
        });
    }
    Files::new(
        by_path.into_values().filter_map(|(documents, text)| File::given(documents, text)),
        disk,
    )
}

impl<'d> Model<'d> {
    /// There is none if every document is a build of its own, as in most pipes and functions.
    pub fn new(resources: &[Resource<'_>], wishes: &Wishes<'d>) -> Result<Option<Self>> {
        let may_be_root = |it: &Resource<'_>| {
            matches!(it.kind(), "" | "Component") || HOLDERS.contains(&it.kind())
        };
        let inputs = resources.iter().filter(|it| !it.is_read_only && wishes.is_edit);
        let above = includers::above(
            wishes.disk,
            inputs.filter_map(|it| it.input.argument?.real_path.as_deref()),
        );
        if above.is_empty() && !resources.iter().any(may_be_root) {
            return Ok(None);
        }
        let files = files(resources, wishes.disk);
        let mut roots = Builds::roots(&files);
        if wishes.is_edit {
            roots.extend(includers::outside(&files, &roots, &above));
        }
        if roots.is_empty() && !resources.iter().any(|it| HOLDERS.contains(&it.kind())) {
            return Ok(None);
        }
        let builds =
            Builds::new(files, roots, wishes.named.unwrap_or_default().to_vec(), wishes.replace)?;
        let named = wishes.named.map(|paths| builds.named(paths));
        let mut model = Self {
            stages: named
                .as_ref()
                .map_or_else(|| builds.stages(), |it| builds.outputs(it, wishes.is_edit)),
            first_stage: resources.len(),
            named: named.map(|all| all.into_iter().map(|it| it.0).collect()),
            of_sources: Vec::new(),
            builds,
            in_builds: HashSet::default(),
            patches: HashSet::default(),
            applied: HashSet::default(),
            members: HashMap::default(),
            homes: HashMap::default(),
            further_homes: HashMap::default(),
            with_stages: HashSet::default(),
            no_text: Text::unnamed(""),
        };
        model.find_patches(resources);
        model.find_members();
        wishes.named.into_iter().for_each(|paths| {
            model.stand_for(resources, paths, false, wishes.counterparts.is_some())
        });
        wishes.counterparts.into_iter().for_each(|paths| model.add_sources(resources, paths));
        Ok(Some(model))
    }

    /// A merge patch is edited through its resources. One that is named without those is meant itself.
    fn find_patches(&mut self, resources: &[Resource<'_>]) {
        for applied in self.builds.all.iter().flat_map(|it| &it.build.patches) {
            let Some(setter) = self.builds.setters.of(&applied.patch) else { continue };
            let (Some(position), place) = (setter.document().position, setter.place()) else {
                continue;
            };
            let is_applied = !applied.origins.is_empty();
            let root = &setter.document().root;
            if let Some(holder) = place.nodes(root).nth(place.direct_len()) {
                self.applied.extend(is_applied.then_some((position, holder.span())));
            }
            if !place.steps.is_empty() {
                continue;
            }
            let is_of_input = applied.origins.iter().any(|it| {
                it.path != setter.document().path && self.builds.files.is_input(&it.path)
            });
            let is_meant =
                !is_of_input && resources[position].input.argument.is_some_and(|it| it.is_named);
            self.patches.insert(position);
            self.in_builds.extend(
                (is_applied && !is_meant && applied.patch.as_map().is_some()).then_some(position),
            );
        }
    }

    fn find_members(&mut self) {
        let scope = |build| self.named.as_ref().map(|_| build);
        let numbered = self.stages.iter().zip(self.first_stage..);
        let positions = HashMap::from_iter(
            numbered.map(|(it, position)| ((scope(it.build), Arc::as_ptr(&it.built)), position)),
        );
        for (build, made) in
            self.builds.all.iter().enumerate().filter(|(_, it)| self.builds.is_inside(it))
        {
            for output in &made.build.resources {
                let position_of =
                    |it: &Arc<_>| positions.get(&(scope(build), Arc::as_ptr(it))).copied();
                let Some(last) =
                    position_of(output).or(output.position.filter(|_| output.previous.is_none()))
                else {
                    continue;
                };
                self.members.entry(build).or_default().push(last);
                if self.homes.contains_key(&last) {
                    self.further_homes.entry(last).or_default().push(build);
                }
                // A chart's values are no step on the way to those of one environment.
                for stage in output.stages().take_while(|it| !it.kind().is_empty()) {
                    let position =
                        position_of(stage).or(stage.position.filter(|_| stage.previous.is_none()));
                    if position.is_some_and(|it| {
                        *self.homes.entry(it).or_insert((build, last)) != (build, last)
                    }) {
                        break;
                    }
                }
            }
        }
        self.with_stages = self.stages.iter().filter_map(|it| it.built.position).collect();
    }

    /// Has stages stand for the inputs, or the sources, other than those that no build reads.
    fn stand_for(
        &mut self,
        resources: &[Resource<'_>],
        paths: &[PathBuf],
        are_sources: bool,
        is_copy: bool,
    ) {
        let loose = self.builds.loose_files(paths, is_copy);
        let is_built = |it: &Resource<'_>| {
            it.is_read_only == are_sources && !it.is_template && !loose.contains(&*path_of(it))
        };
        self.in_builds.extend((0..resources.len()).filter(|&it| is_built(&resources[it])));
    }

    fn add_sources(&mut self, resources: &[Resource<'_>], paths: &[PathBuf]) {
        let mut named = self.builds.named(paths);
        // Of a base and its overlay, it is the overlay that is deployed.
        let included = HashSet::from_iter(
            named.iter().flat_map(|it| self.builds.inner(&self.builds.all[it.0])),
        );
        let is_deployed = |it: &(usize, _)| {
            !self.builds.all[it.0].is_component && !included.contains(&self.builds.all[it.0].root)
        };
        if named.iter().any(is_deployed) {
            named.retain(is_deployed);
        }
        self.stages.extend(
            self.builds.outputs(&named, true).into_iter().map(|it| Stage { is_source: true, ..it }),
        );
        self.of_sources = named.into_iter().map(|it| it.0).collect();
        self.stand_for(resources, paths, true, true);
    }

    /// Adds the stages to the resources that the model was made of.
    pub fn add_to<'a>(&'a self, resources: &mut Vec<Resource<'a>>) {
        self.in_builds.iter().for_each(|&it| resources[it].is_in_builds = true);
        self.patches.iter().for_each(|&it| resources[it].is_partial = true);
        resources.extend(self.stages.iter().map(|stage| {
            let input = Input { file: Some(&stage.built.file), ..Input::of(&self.no_text) };
            let mut resource = Resource::new(&stage.root, input).once_named(&stage.built.names);
            resource.provenance = Some(stage);
            (resource.is_partial, resource.is_read_only) =
                (stage.built.is_partial, stage.is_source);
            resource
        }));
    }

    /// Whether the rules work on the outputs of named builds, and not on the way there.
    pub fn is_named(&self) -> bool {
        self.named.is_some()
    }

    pub fn first_stage(&self) -> usize {
        self.first_stage
    }

    pub fn stage(&self, position: usize) -> Option<&Stage> {
        self.stages.get(position.checked_sub(self.first_stage)?)
    }

    /// Whether the document at `position` goes on to be changed by a step.
    pub fn has_stages(&self, position: usize) -> bool {
        self.with_stages.contains(&position)
    }

    /// The first build that a document or a stage is in, and the position of what that makes of it.
    pub fn home(&self, position: usize) -> Option<(usize, usize)> {
        self.homes.get(&position).copied()
    }

    /// The other builds that give the resource at `position` just as its home does.
    pub fn further_homes(&self, position: usize) -> &[usize] {
        self.further_homes.get(&position).map_or(&[], Vec::as_slice)
    }

    pub fn build_name(&self, build: usize) -> String {
        self.builds.all[build].root.name(&self.builds.files)
    }

    pub fn members(&self, build: usize) -> &[usize] {
        self.members.get(&build).map_or(&[], Vec::as_slice)
    }

    /// Whether a generator reads the file of a document that is not named itself.
    pub fn is_data(&self, resource: &Resource<'_>) -> bool {
        let path = resource
            .input
            .argument
            .filter(|it| !it.is_named)
            .and_then(|it| it.real_path.as_deref());
        path.and_then(|it| self.builds.files.given_at(it)).is_some_and(|it| it.is_data())
    }

    /// Whether `steps` lead to a patch that stages stand for, or into one. `root` is that of the document at `position`.
    pub fn is_in_applied(&self, position: usize, root: &Node, steps: &[Step]) -> bool {
        Place::at(steps).nodes(root).any(|it| self.applied.contains(&(position, it.span())))
    }

    /// What the builds that are read went on without.
    pub fn unseen(&self, is_edit: bool, explains: bool) -> Vec<Diagnostic> {
        let read = Vec::from_iter(self.named.iter().flatten().chain(&self.of_sources).copied());
        let explanation = if explains { self.builds.explain_unseen(&read) } else { Vec::new() };
        self.builds.unseen(&read, is_edit).into_iter().chain(explanation).collect()
    }

    /// The Secrets that the builds give, whose values a message may come to mention.
    pub fn secrets(&self) -> impl Iterator<Item = &Node> {
        self.stages.iter().map(|it| &it.root).filter(|it| it.text_of("kind") == Some("Secret"))
    }
}
