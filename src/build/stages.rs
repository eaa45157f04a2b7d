//! The built resources that a run hands to the rules.

use std::collections::BTreeSet;
use std::iter::successors;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ecow::EcoString;
use foldhash::HashSet;

use super::builds::Builds;
use super::built::Built;
use super::output::printed;
use super::root::Root;
use super::setter::Setters;
use crate::diagnostic::{Diagnostic, Site, listed, message};
use crate::krm::Provenance;
use crate::tree::Node;

/// A resource of one build, at one stage.
pub struct Stage {
    pub built: Arc<Built>,
    /// The tree that the rules are given.
    pub root: Node,
    /// The number of the build, and its name.
    pub build: usize,
    pub build_name: EcoString,
    setters: Arc<Setters>,
}

impl Provenance for Stage {
    fn build(&self) -> &str {
        &self.build_name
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
    /// What these builds deploy.
    pub fn outputs(&self, builds: &[usize]) -> Vec<Stage> {
        let of_build = |&build: &usize| {
            let made = &self.all[build];
            let build_name = EcoString::from(made.root.name(&self.files));
            let all = made.build.resources.iter().chain(&made.build.unseen_entries);
            // kustomize builds a Component alone as if nothing else were there.
            all.filter(|it| !(made.is_component && it.is_partial)).map(move |built| Stage {
                built: Arc::clone(built),
                root: printed(built, &self.setters),
                build,
                build_name: build_name.clone(),
                setters: Arc::clone(&self.setters),
            })
        };
        builds.iter().flat_map(of_build).filter(|it| it.built.is_deployed()).collect()
    }

    /// The files of the run that no build reads, and that these paths lead to. Each stands for itself.
    pub fn loose_files(&self, paths: &[PathBuf]) -> HashSet<Arc<Path>> {
        let (mut read, mut roots) = (HashSet::default(), HashSet::default());
        for made in &self.all {
            let is_own = |it: &&Arc<Path>| {
                matches!(made.root, Root::Flux(..) | Root::Argo(..)) && *it == made.root.path()
            };
            read.extend(made.build.files.iter().filter(|it| !is_own(it)));
            roots.extend(matches!(made.root, Root::Directory(_)).then(|| &**made.root.path()));
        }
        let paths =
            HashSet::from_iter(paths.iter().map(PathBuf::as_path).filter(|it| !roots.contains(it)));
        let is_loose =
            |it: &&Arc<Path>| !read.contains(it) && it.ancestors().any(|it| paths.contains(it));
        self.files.given().map(|it| &it.path).filter(is_loose).cloned().collect()
    }

    /// One warning of all that these builds went on without.
    pub fn unseen(&self, builds: &[usize]) -> Option<Diagnostic> {
        let gaps = BTreeSet::from_iter(builds.iter().flat_map(|&it| &self.all[it].build.gaps));
        let all = listed(gaps.iter().map(|it| format!("{} ({})", it.reason, it.line)))?;
        let warning = Diagnostic::warning(message!(
            "the builds go on without what could not be seen: {}",
            all
        ));
        Some(
            warning.help(
                "the result may differ from what is deployed; the explanation lists all of it",
            ),
        )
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
