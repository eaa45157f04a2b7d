//! The built resources that a run hands to the rules.

use std::collections::BTreeSet;
use std::iter::successors;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ecow::EcoString;
use foldhash::HashSet;

use super::builds::Builds;
use super::built::Built;
use super::files::File;
use super::output::printed;
use super::root::Root;
use super::setter::{Role, Setters};
use crate::diagnostic::{Diagnostic, Severity, Site, listed, message};
use crate::krm::Provenance;
use crate::path::Place;
use crate::tree::Node;

/// A resource of one build, at one stage.
pub struct Stage {
    pub built: Arc<Built>,
    /// The tree that the rules are given.
    pub root: Node,
    /// The number of the build, and its name.
    pub build: usize,
    pub build_name: EcoString,
    /// If the build is named, its path from the argument.
    pub(super) path_below: Option<EcoString>,
    /// It is of the sources, and so only read.
    pub is_source: bool,
    pub(super) setters: Arc<Setters>,
}

impl Provenance for Stage {
    fn build(&self) -> &str {
        &self.build_name
    }

    fn path_below(&self) -> Option<&str> {
        self.path_below.as_deref()
    }

    fn earlier_images(&self, image: &Node) -> Vec<Node> {
        let input =
            |it: &Node| self.setters.of(it).filter(|it| matches!(it.role, Role::Entry))?.overridden;
        let without_global = || {
            let global = self
                .setters
                .of(image.get("registry")?)
                .filter(|it| matches!(it.role, Role::Global))?;
            let name = format!("{}/{}", global.overridden?.text()?, image.text_of("repository")?);
            Some(Node::string(name.trim_start_matches('/')))
        };
        let first = self.path_below.as_ref().and_then(|_| input(image).or_else(without_global));
        successors(first, input).collect()
    }

    fn is_from_operation(&self, node: &Node) -> bool {
        self.setters.of(node).is_some_and(|it| matches!(it.role, Role::Operation))
    }

    fn document_of(&self, node: &Node) -> Option<(usize, Place)> {
        let setter = self.setters.of(node)?;
        Some((setter.document().read_at?, setter.place()))
    }

    fn site(&self, node: &Node) -> Option<Site> {
        self.setters.of(node)?.site()
    }

    fn lines(&self, node: &Node) -> Vec<(String, Node)> {
        let values = successors(Some(node.clone()), |it| self.setters.of(it)?.overridden);
        self.setters.all(node).map(|it| it.spell()).zip(values).collect()
    }
}

impl Builds<'_> {
    fn stage(&self, built: &Arc<Built>, build: usize, build_name: &EcoString) -> Stage {
        Stage {
            built: Arc::clone(built),
            root: built.root.clone(),
            build,
            build_name: build_name.clone(),
            path_below: None,
            is_source: false,
            setters: Arc::clone(&self.setters),
        }
    }

    /// What the named builds deploy. Unless that is `for_edit`, it is spelled as kustomize prints it.
    pub fn outputs(&self, named: &[(usize, EcoString)], for_edit: bool) -> Vec<Stage> {
        let mut all = Vec::new();
        for (build, path) in named {
            let made = &self.all[*build];
            let name = made.root.name(&self.files).into();
            // kustomize builds a fragment alone as if nothing else were there.
            let is_shown = |it: &&Arc<Built>| {
                for_edit || (it.is_deployed() && !(made.is_fragment && it.is_partial))
            };
            for built in
                made.build.resources.iter().chain(&made.build.unseen_entries).filter(is_shown)
            {
                let root =
                    if for_edit { built.root.clone() } else { printed(built, &self.setters) };
                all.push(Stage {
                    root,
                    path_below: Some(path.clone()),
                    ..self.stage(built, *build, &name)
                });
            }
        }
        all
    }

    /// Each stage that a step among the inputs has made, and all that a build among them gives. A document
    /// that is an input is its own first stage, and so is left out.
    pub fn stages(&self) -> Vec<Stage> {
        let inputs = HashSet::from_iter(
            self.files.given().filter(|it| self.files.is_input(&it.path)).map(|it| &it.name),
        );
        let (mut all, mut seen, mut taken) = (Vec::new(), HashSet::default(), HashSet::default());
        for (build, made) in self.all.iter().enumerate() {
            let (name, is_inside) = (made.root.name(&self.files).into(), self.is_inside(made));
            for output in &made.build.resources {
                let new =
                    Vec::from_iter(output.stages().take_while(|it| seen.insert(Arc::as_ptr(it))));
                let own = new
                    .into_iter()
                    .rev()
                    .filter(|it| it.previous.is_some() && inputs.contains(&it.file));
                let last = Some(output)
                    .filter(|it| is_inside && (it.previous.is_some() || it.position.is_none()));
                all.extend(
                    own.chain(last)
                        .filter(|it| taken.insert(Arc::as_ptr(it)))
                        .map(|it| self.stage(it, build, &name)),
                );
            }
        }
        all
    }

    /// The files of the run that no build reads, unless one of these paths is a root that holds them. Each stands for itself.
    /// A promotion is also for what lies beside a kustomization, or is only data to that, as values for a chart are.
    pub fn loose_files(&self, paths: &[PathBuf], is_copy: bool) -> HashSet<Arc<Path>> {
        let (mut read, mut roots) = (HashSet::default(), HashSet::default());
        for made in &self.all {
            let is_own = |it: &&Arc<Path>| {
                matches!(made.root, Root::Flux(..) | Root::Argo(..)) && *it == made.root.path()
            };
            read.extend(made.build.files.iter().filter(|it| !is_own(it)));
            roots.extend(matches!(made.root, Root::Directory(_)).then(|| &**made.root.path()));
        }
        let paths =
            HashSet::from_iter(paths.iter().map(PathBuf::as_path).filter(|it| roots.contains(it)));
        let is_loose = |it: &&Arc<File>| match is_copy {
            true => !read.contains(&it.path) || it.is_data(),
            false => !read.contains(&it.path) && !it.path.ancestors().any(|it| paths.contains(it)),
        };
        self.files.given().filter(is_loose).map(|it| Arc::clone(&it.path)).collect()
    }

    /// One warning of all that these builds went on without.
    pub fn unseen(&self, builds: &[usize], is_edit: bool) -> Option<Diagnostic> {
        let gaps = BTreeSet::from_iter(builds.iter().flat_map(|&it| &self.all[it].build.gaps));
        let all = listed(gaps.iter().map(|it| format!("{} ({})", it.reason, it.line)))?;
        let warning = Diagnostic::warning(message!(
            "the builds go on without what could not be seen: {}",
            all
        ));
        // An edit does all that it can to what stands for the rest.
        let warning = if is_edit { warning.with_severity(Severity::Note) } else { warning };
        Some(warning.help("the result may differ from what is deployed; --explain lists all of it"))
    }

    /// The same, as a line of explanation for each.
    pub fn explain_unseen(&self, builds: &[usize]) -> Vec<Diagnostic> {
        let lines = builds.iter().map(|&it| &self.all[it]).flat_map(|made| {
            let name = made.root.name(&self.files);
            made.build.gaps.iter().map(move |it| {
                Diagnostic::info(format!("{name} goes on without {} ({})", it.reason, it.line))
            })
        });
        lines.collect()
    }
}
