//! What the rules ask of the builds.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use crate::build::builds::Builds;
use crate::build::model::{Model, path_of};
use crate::build::stages::Stage;
use crate::krm::Resource;
use crate::tree::Node;

pub struct Request<'r> {
    pub builds: &'r Builds<'r>,
    pub stages: &'r [Stage],
    /// What the rules made of each stage.
    pub wanted: Vec<Wanted>,
    /// The files that were edited in a way that is meant, whatever it does to a build.
    pub meant: HashSet<Arc<Path>>,
    /// The stages are the outputs of named builds, which may gain overrides and change no other.
    pub may_override: bool,
}

pub struct Wanted {
    pub root: Node,
    /// Some new text in it was made from the old.
    pub keeps_text: bool,
}

impl Model<'_> {
    /// `wanted` has one tree for each stage that may be edited.
    pub fn request<'r, 'a: 'r>(
        &self,
        wanted: Vec<Wanted>,
        meant: impl Iterator<Item = &'r Resource<'a>>,
    ) -> Request<'_> {
        let (stages, meant) =
            (&self.stages[..wanted.len()], meant.map(|it| path_of(it).into()).collect());
        Request { builds: &self.builds, stages, wanted, meant, may_override: self.is_named() }
    }
}
