//! A kustomization, as its tool hands it to kustomize.

use std::path::Path;
use std::sync::Arc;

use ecow::EcoString;

use crate::krm::kustomization::elements;
use crate::tree::Node;

pub struct Recipe {
    pub root: Node,
    pub directory: Arc<Path>,
    /// What messages call the file that has its settings.
    pub file: EcoString,
    /// The directory whose own kustomization it was made of.
    pub stands_for: Option<Arc<Path>>,
    /// The line of a `path` that leads to nothing here.
    pub unseen: Option<Node>,
}

impl Recipe {
    /// Whether it only changes resources that something else has to bring.
    pub fn is_fragment(&self) -> bool {
        let sources = [
            "resources",
            "bases",
            "components",
            "generators",
            "configMapGenerator",
            "secretGenerator",
        ];
        self.is_component() || sources.iter().all(|key| elements(&self.root, key).is_empty())
    }

    pub fn is_component(&self) -> bool {
        self.root.text_of("kind") == Some("Component")
    }
}
