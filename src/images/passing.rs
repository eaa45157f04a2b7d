//! Images on their way to the output, each as it was and as the rules left it.

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;

use super::reference::Image;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Passing {
    pub before: Image,
    pub after: Image,
    /// The resource whose edit made the two differ.
    pub cause: Option<usize>,
}

impl Passing {
    pub fn unchanged(image: &Image) -> Self {
        Self { before: image.clone(), after: image.clone(), cause: None }
    }
}

/// Each image is kept under both of its names, so that an entry need not look at the others.
#[derive(Clone, Default)]
pub struct ByName(BTreeMap<EcoString, BTreeSet<Passing>>);

impl ByName {
    /// Those that had this name, or have it now.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Passing> + use<'_> {
        self.0.get(name).into_iter().flatten()
    }

    pub fn remove(&mut self, image: &Passing) {
        for name in [&image.before.name, &image.after.name] {
            self.0.get_mut(name).map(|all| all.remove(image));
        }
    }

    pub fn append(&mut self, other: Self) {
        for (name, images) in other.0 {
            self.0.entry(name).or_default().extend(images);
        }
    }

    pub fn extend(&mut self, images: impl IntoIterator<Item = Passing>) {
        for image in images {
            self.0.entry(image.before.name.clone()).or_default().insert(image.clone());
            self.0.entry(image.after.name.clone()).or_default().insert(image);
        }
    }
}
