//! The way to one field, which may not exist yet.

use std::fmt;
use std::sync::Arc;

use ecow::EcoString;

use super::spell_key;
use crate::yaml::{Codec, Map, Nested, Node};

#[derive(Clone, Debug)]
pub enum Step {
    Key(EcoString),
    Index(usize),
    /// An element to add at `index`, which starts out as `seed` so that its matcher finds it.
    Seeded {
        index: usize,
        seed: Box<Node>,
    },
    /// Into a string, to one of the documents that it holds.
    Document {
        index: usize,
        codec: Arc<dyn Codec>,
    },
}

#[derive(Clone, Debug)]
pub struct Place {
    pub steps: Vec<Step>,
}

impl Step {
    pub fn key(&self) -> Option<&str> {
        if let Self::Key(key) = self { Some(key) } else { None }
    }

    pub fn is_document(&self) -> bool {
        matches!(self, Self::Document { .. })
    }

    pub(super) fn index(&self) -> Option<usize> {
        match self {
            Self::Key(_) => None,
            Self::Index(index) | Self::Seeded { index, .. } | Self::Document { index, .. } => {
                Some(*index)
            }
        }
    }

    pub fn follow<'a>(&'a self, node: &'a Node) -> Option<&'a Node> {
        match self {
            Self::Key(key) => node.get(key),
            Self::Index(index) | Self::Seeded { index, .. } => node.as_list()?.get(*index),
            Self::Document { index, codec } => match node.as_nested() {
                Some(nested) if Arc::ptr_eq(nested.codec(), codec) => {
                    nested.documents().get(*index)
                }
                _ => codec.documents().get(*index),
            },
        }
    }

    /// Creates what is missing. A new field is null.
    fn make<'a>(&self, node: &'a mut Node) -> Option<&'a mut Node> {
        match self {
            Self::Key(key) => {
                if node.is_null() {
                    node.assign(Node::map(Map::default()));
                }
                node.map_mut().and_then(|map| map.get_or_add(key))
            }
            Self::Index(index) | Self::Seeded { index, .. } => {
                if node.is_null() {
                    node.assign(Node::list([]));
                }
                let items = node.list_mut()?;
                if *index == items.len() {
                    items.push(if let Self::Seeded { seed, .. } = self {
                        Node::clone(seed)
                    } else {
                        Node::null()
                    });
                }
                items.make_mut().get_mut(*index)
            }
            Self::Document { index, codec } => {
                if !node.as_nested().is_some_and(|nested| Arc::ptr_eq(nested.codec(), codec)) {
                    node.open(Nested::new(Arc::clone(codec)));
                }
                node.nested_mut()?.documents_mut().get_mut(*index)
            }
        }
    }
}

impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key() && self.index() == other.index()
    }
}

impl Place {
    pub fn get<'a>(&'a self, root: &'a Node) -> Option<&'a Node> {
        self.steps.iter().try_fold(root, |node, step| step.follow(node))
    }

    /// What the field starts out as, if a matcher creates it.
    pub fn seeded(&self) -> Option<&Node> {
        let (at, seed) = self.steps.iter().enumerate().rev().find_map(|(at, step)| match step {
            Step::Seeded { seed, .. } => Some((at, &**seed)),
            _ => None,
        })?;
        self.steps[at + 1..].iter().try_fold(seed, |node, step| step.follow(node))
    }

    /// The field, created with its parents if need be. A place that a walk of `root` gave leads
    /// somewhere until something is removed from `root`.
    pub fn make<'a>(&self, root: &'a mut Node) -> Option<&'a mut Node> {
        make(&self.steps, root)
    }

    /// The innermost document that the field is in, and the steps from that document's root.
    pub fn inner(&self) -> Option<(&dyn Codec, &[Step])> {
        self.steps.iter().enumerate().rev().find_map(|(at, step)| match step {
            Step::Document { codec, .. } => Some((&**codec, &self.steps[at + 1..])),
            _ => None,
        })
    }

    /// As a message may show it: the keys inside a secret string are part of the secret.
    pub fn shown(&self, root: &Node) -> String {
        let outermost = self.outermost();
        let is_hidden =
            self.inner().is_some() && outermost.get(root).is_some_and(Node::is_marked_secret);
        if is_hidden { format!("a field inside {outermost}") } else { self.to_string() }
    }

    /// The field of the resource itself: for a place inside a string, that string.
    pub fn outermost(&self) -> Place {
        Place { steps: self.steps.iter().take_while(|step| !step.is_document()).cloned().collect() }
    }
}

fn make<'a>(steps: &[Step], root: &'a mut Node) -> Option<&'a mut Node> {
    steps.iter().try_fold(root, |node, step| step.make(node))
}

/// Removes the fields that one walk found, with one pass over each list.
pub fn remove_all(root: &mut Node, places: &[Place]) {
    fn parent(place: &Place) -> &[Step] {
        place.steps.split_last().map_or(&[], |(_, parent)| parent)
    }
    for siblings in places.chunk_by(|a, b| parent(a) == parent(b)) {
        let Some(parent) = siblings.first().and_then(|first| make(parent(first), root)) else {
            continue;
        };
        let last_steps = siblings.iter().filter_map(|place| place.steps.last());
        if let Some(map) = parent.map_mut() {
            last_steps.filter_map(Step::key).for_each(|key| map.remove(key));
        } else if let Some(items) = parent.list_mut() {
            let (mut doomed, mut positions) = (last_steps.filter_map(Step::index).peekable(), 0..);
            items.retain(|_| {
                positions.next().is_some_and(|position| doomed.next_if_eq(&position).is_none())
            });
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |step: &Step| match step {
            Step::Key(key) => Some(spell_key(key)),
            Step::Index(index) | Step::Seeded { index, .. } => Some(index.to_string()),
            Step::Document { .. } => None,
        };
        f.write_str(&self.steps.iter().filter_map(spell).collect::<Vec<_>>().join("."))
    }
}
