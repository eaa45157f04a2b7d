//! The way to one field, which may not exist yet.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::syntax::spell_key;
use super::terms::View;
use super::terms::{Place, Step};
use crate::embedded::Embedded;
use crate::tree::{Codec, Map, Node, OpenString};

impl Step {
    /// Each child of a list or map, with the step to it.
    pub fn to_children(node: &Node) -> impl Iterator<Item = (Self, &Node)> {
        let entries = node.as_map().into_iter().flat_map(Map::entries);
        let items = node.as_list().into_iter().flatten().enumerate();
        let entries = entries.map(|entry| (Self::Key(entry.key.clone()), &entry.value));
        entries.chain(items.map(|(index, item)| (Self::Index(index), item)))
    }

    pub fn key(&self) -> Option<&str> {
        if let Self::Key(key) = self { Some(key) } else { None }
    }

    pub fn view(&self) -> Option<&Arc<dyn View>> {
        if let Self::View { view, .. } = self { Some(view) } else { None }
    }

    pub fn is_document(&self) -> bool {
        matches!(self, Self::Document { .. })
    }

    pub fn index(&self) -> Option<usize> {
        match self {
            Self::Key(_) | Self::View { .. } => None,
            Self::Index(index) | Self::Seeded { index, .. } | Self::Document { index, .. } => {
                Some(*index)
            }
        }
    }

    pub fn follow<'a>(&'a self, node: &'a Node) -> Option<&'a Node> {
        match self {
            Self::Key(key) => node.get(key),
            Self::Index(index) | Self::Seeded { index, .. } => node.as_list()?.get(*index),
            Self::Document { index, embedded } => documents(Some(node), embedded).get(*index),
            Self::View { view, is_whole } => {
                Some(if *is_whole { view.whole() } else { view.parts() })
            }
        }
    }

    /// Creates what is missing. A new field is null.
    fn make<'a>(&self, node: &'a mut Node) -> Option<&'a mut Node> {
        match self {
            Self::Key(key) => {
                if node.is_null() {
                    node.assign(Node::map(Map::default()));
                }
                node.map_mut()?.get_or_add(key)
            }
            Self::Index(index) | Self::Seeded { index, .. } => {
                if node.is_null() {
                    node.assign(Node::list([]));
                }
                let items = node.list_mut()?;
                if *index == items.len() {
                    items.push(self.seed().cloned().unwrap_or_default());
                }
                items.make_mut().get_mut(*index)
            }
            Self::Document { index, embedded } => {
                if opened_as(node, embedded).is_none() {
                    node.open(OpenString::new(Arc::<Embedded>::clone(embedded)));
                }
                node.open_mut()?.documents_mut().get_mut(*index)
            }
            Self::View { .. } => None,
        }
    }

    fn seed(&self) -> Option<&Node> {
        if let Self::Seeded { seed, .. } = self { Some(seed) } else { None }
    }
}

fn opened_as<'a>(string: &'a Node, embedded: &Arc<Embedded>) -> Option<&'a OpenString> {
    string.as_open().filter(|it| std::ptr::addr_eq(Arc::as_ptr(it.codec()), Arc::as_ptr(embedded)))
}

/// The documents of a string that was parsed as `embedded`, with the edits that it has had since.
#[inline(never)]
pub(super) fn documents<'a>(string: Option<&'a Node>, embedded: &'a Arc<Embedded>) -> &'a [Node] {
    let open = string.and_then(|string| opened_as(string, embedded));
    open.map_or(embedded.documents(), OpenString::documents)
}

impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key() && self.index() == other.index()
    }
}

impl Eq for Step {}

impl Ord for Step {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.key(), self.index()).cmp(&(other.key(), other.index()))
    }
}

impl PartialOrd for Step {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Step {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.key(), self.index()).hash(state);
    }
}

impl Place {
    pub fn at(steps: &[Step]) -> Self {
        Self { steps: steps.to_vec(), ..Self::default() }
    }

    pub fn child(&self, key: &str) -> Self {
        self.then(Step::Key(key.into()))
    }

    pub fn then(&self, step: Step) -> Self {
        Self { steps: self.steps.iter().cloned().chain([step]).collect(), ..Self::default() }
    }

    /// The end of the list that the field is.
    pub fn at_end(&self) -> Self {
        Self { appends: true, ..self.clone() }
    }

    pub fn parent(&self) -> &[Step] {
        self.steps.split_last().map_or(&[], |(_, parent)| parent)
    }

    pub fn get<'a>(&'a self, root: &'a Node) -> Option<&'a Node> {
        self.steps.iter().try_fold(root, |node, step| step.follow(node))
    }

    /// The root, and then each node on the way for as long as they exist.
    pub fn nodes<'a>(&'a self, root: &'a Node) -> impl Iterator<Item = &'a Node> {
        let mut steps = self.steps.iter();
        std::iter::successors(Some(root), move |node| steps.next()?.follow(node))
    }

    /// The root of each document that the field is in, and how many steps lead to it.
    pub fn documents<'a>(&'a self, root: &'a Node) -> impl Iterator<Item = (usize, &'a Node)> {
        let inner_depth = self.inner().map_or(0, |(_, depth)| depth + 1);
        let is_root = |depth: usize| depth == 0 || self.steps[depth - 1].is_document();
        self.nodes(root).take(inner_depth + 1).enumerate().filter(move |&(depth, _)| is_root(depth))
    }

    /// What the field starts out as, if a matcher creates it.
    pub fn seeded(&self) -> Option<&Node> {
        let at = self.steps.iter().rposition(|step| step.seed().is_some())?;
        self.steps[at + 1..].iter().try_fold(self.steps[at].seed()?, |node, step| step.follow(node))
    }

    /// The field, created with its parents if need be. A place that a walk of `root` gave leads
    /// somewhere until something is removed from `root`.
    pub fn make<'a>(&self, root: &'a mut Node) -> Option<&'a mut Node> {
        self.steps.iter().try_fold(root, |node, step| step.make(node))
    }

    pub fn last_key(&self) -> Option<&str> {
        self.steps.last()?.key()
    }

    /// The innermost string that the field is in, and how many steps lead to that string.
    pub fn inner(&self) -> Option<(&Embedded, usize)> {
        self.steps.iter().enumerate().rev().find_map(|(at, step)| match step {
            Step::Document { embedded, .. } => Some((&**embedded, at)),
            _ => None,
        })
    }

    /// The view that the field is in, and how many steps lead to the node that holds it.
    pub fn view(&self) -> Option<(&Arc<dyn View>, usize)> {
        self.steps.iter().enumerate().rev().find_map(|(at, step)| Some((step.view()?, at)))
    }

    /// How many steps come before the first into a string or a view.
    pub fn direct_len(&self) -> usize {
        self.steps
            .iter()
            .take_while(|step| !matches!(step, Step::Document { .. } | Step::View { .. }))
            .count()
    }

    /// Whether the field is one of the resource's own, and not inside a string or a view.
    pub fn is_direct(&self) -> bool {
        self.direct_len() == self.steps.len()
    }

    /// Whether a search after the first `count` ones of the path led here.
    pub fn has_search_after(&self, count: usize) -> bool {
        self.search_ends.len() > count
    }

    /// The place as a path. It ends at a secret string, whose keys are part of the secret.
    pub fn spell(&self, root: &Node) -> String {
        let mut nodes = self.nodes(root);
        let is_shown = |step: &&Step| {
            // YAML reads the unquoted password `{abc}` as a map with that key.
            let is_inside =
                |it: &Node| step.is_document() || step.follow(it).is_some_and(Node::is_null);
            !nodes.next().is_some_and(|it| it.is_wholly_secret() && is_inside(it))
        };
        spell_steps(self.steps.iter().take_while(is_shown), spell_key)
    }

    /// A key by which places sort as their fields stand in the document. New keys come last.
    pub(super) fn order(&self, root: &Node) -> Vec<usize> {
        let mut nodes = self.nodes(root);
        let position = |step: &Step| {
            let map = nodes.next().and_then(Node::as_map);
            step.index().or_else(|| map?.position(step.key()?)).unwrap_or(usize::MAX)
        };
        self.steps.iter().map(position).collect()
    }
}

/// A path has no segment for the step into a string or a view.
pub(super) fn spell_steps<'s>(
    steps: impl Iterator<Item = &'s Step>,
    spell_key: fn(&str) -> String,
) -> String {
    let spell = |step: &Step| match step {
        Step::Key(key) => Some(spell_key(key)),
        Step::Index(index) | Step::Seeded { index, .. } => Some(index.to_string()),
        Step::Document { .. } | Step::View { .. } => None,
    };
    steps.filter_map(spell).collect::<Vec<_>>().join(".")
}

/// Drops each of `matches`, which are in the order of the document, that lies inside another.
pub fn keep_outermost<T>(matches: &mut Vec<T>, place: impl Fn(&T) -> &Place) {
    matches.dedup_by(|next, kept| place(next).steps.starts_with(&place(kept).steps));
}
