//! A named build, and the places in its settings that can take an override.

use std::sync::Arc;

use foldhash::HashMap;

use crate::build::builds::{Builds, Made};
use crate::build::built::Built;
use crate::build::root::Root;
use crate::build::setter::{Document, Line, Setter};
use crate::krm::kustomization::spelling;
use crate::krm::{OwnedName, Selectable};
use crate::path::{Place, Step};
use crate::tree::Node;

/// A resource as it is built now, and as it is to be. One that is to go is null.
pub struct Goal {
    pub stage: usize,
    pub built: Arc<Built>,
    pub now: Node,
    pub root: Node,
}

pub struct Overlay<'o> {
    pub made: &'o Made,
    pub document: Document,
    pub position: usize,
    /// The map that has its `images` and its `patches`.
    pub place: Place,
    /// Its merge patches that are for one resource, the last for each.
    pub patches: HashMap<&'o Line, Setter>,
    /// For each resource, its last patch if that is an inline JSON patch for it alone.
    pub operations: HashMap<&'o Line, Setter>,
    /// How many of its resources have had each name.
    pub names: HashMap<&'o OwnedName, usize>,
}

impl<'o> Overlay<'o> {
    pub fn of(made: &'o Made, builds: &'o Builds<'o>) -> Option<Self> {
        let document = made.root.document(&builds.files)?;
        // Argo CD runs kustomize only where there is a kustomization.
        let has_kinds =
            || made.build.resources.iter().any(|it| !it.kind().is_empty() && !it.is_partial);
        if matches!(made.root, Root::Argo(..)) && made.includes.is_empty() && has_kinds() {
            return None;
        }
        let spec = Place::default().child("spec");
        let place = match made.root {
            Root::Directory(_) | Root::Values(_) => Place::default(),
            Root::Flux(..) => spec,
            Root::Argo(.., source) if spec.child("sources").get(&document.root).is_some() => {
                spec.child("sources").then(Step::Index(source)).child("kustomize")
            }
            Root::Argo(..) => spec.child("source").child("kustomize"),
        };
        let own = made.build.patches.iter().filter(|it| it.is_own && it.patch.as_map().is_some());
        let patches = own.filter_map(|it| match &it.origins[..] {
            [only] => Some((only, builds.setters.of(&it.patch)?)),
            _ => None,
        });
        let mut operations = HashMap::default();
        for applied in made.build.patches.iter().filter(|it| it.is_own) {
            applied.origins.iter().for_each(|it| _ = operations.remove(it));
            let setter = builds.setters.of(&applied.patch).filter(|it| !it.place().is_direct());
            if let ([only], Some(setter), Some(_)) =
                (&applied.origins[..], setter, applied.patch.as_list())
            {
                operations.insert(only, setter);
            }
        }
        let mut names = HashMap::default();
        made.build
            .resources
            .iter()
            .flat_map(|it| &it.names)
            .for_each(|it| *names.entry(it).or_default() += 1);
        Some(Self {
            made,
            position: document.position?,
            document,
            place,
            patches: patches.collect(),
            operations,
            names,
        })
    }

    pub fn list(&self, key: &str) -> Place {
        self.place.child(self.place.get(&self.document.root).map_or(key, |it| spelling(it, key)))
    }
}
