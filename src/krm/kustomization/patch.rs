//! One document of a patch, and what it does to the fields of a resource.

use super::keys::field;
use super::patch_lists::{self, Listed};
use crate::krm::labels::{MetadataMap, Requirements};
use crate::krm::{Resource, Schema, name_in, pair};
use crate::path::{CONTAINER_LISTS, Place, Step};
use crate::text::Pattern;
use crate::tree::Node;

/// Where a patch is listed.
#[derive(Clone, Copy)]
pub(super) struct Listing {
    /// The kustomization, and which of its patches this is.
    pub holder: usize,
    pub entry: usize,
    /// For a patch in a string, which of the string's documents it is.
    pub document: Option<usize>,
}

/// Tells patches apart by where they are written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PatchId {
    position: usize,
    /// Where its string starts, and which of the documents in that it is.
    inline: Option<(usize, usize)>,
}

impl PatchId {
    /// That of the resource at `position`, or else of one document of a string in it.
    pub fn new(position: usize, inline: Option<(&Node, usize)>) -> Self {
        Self {
            position,
            inline: inline.map(|(string, document)| (string.span().start(), document)),
        }
    }
}

pub struct Patch {
    pub id: PatchId,
    /// The resource that it is, or that holds it in a string.
    pub position: usize,
    pub subject: Node,
    /// The resources that it may be applied to, of those that may be edited.
    pub inputs: Vec<usize>,
    listing: Listing,
    target: Node,
    pub root: Node,
}

impl Patch {
    pub(super) fn new(position: usize, listing: Listing, listed: &Listed<'_>, root: &Node) -> Self {
        let subject = patch_lists::subject(root, Some(listed.entry));
        let target = field(listed.entry, "target").cloned().unwrap_or_default();
        let id = PatchId::new(position, listed.inline.zip(listing.document));
        Self { id, position, subject, inputs: Vec::new(), listing, target, root: root.clone() }
    }

    /// The same patch as the rules have left it, if it is still there.
    pub fn now(&self, resources: &[Resource<'_>]) -> Option<Self> {
        let mut entries = patch_lists::entries(&resources[self.listing.holder].root);
        let listed = Listed::of(entries.nth(self.listing.entry)?);
        let root = match self.listing.document {
            Some(index) => listed.inline_documents().get(index)?.clone(),
            None => resources[self.position].root.clone(),
        };
        Some(Self::new(self.position, self.listing, &listed, &root))
    }

    /// It is empty if the patch may be for any name.
    pub(super) fn name(&self) -> &str {
        literal(name_in(&self.subject))
    }

    pub(super) fn may_be_for(&self, kind: &str) -> bool {
        ["", kind].contains(&literal(self.subject.text_of("kind")))
    }

    /// Whether the name, the labels and the annotations in `root` are those that it asks for.
    pub fn is_for(&self, root: &Node) -> bool {
        let metadata = |key| root.get("metadata")?.get(key);
        let passes = |selector, key, map| {
            let text = field(&self.target, selector).and_then(Node::text);
            let requirements = text.and_then(|it| Requirements::parse(it, map).ok());
            requirements.is_none_or(|it| it.matches(metadata(key).and_then(Node::as_map)))
        };
        (self.name().is_empty() || name_in(root) == Some(self.name()))
            && passes("labelSelector", "labels", MetadataMap::Labels)
            && passes("annotationSelector", "annotations", MetadataMap::Annotations)
    }

    /// The pointers of its operations, if it is a JSON patch.
    fn pointers(&self) -> impl Iterator<Item = &str> {
        let operations = self.root.as_list().into_iter().flatten();
        operations.flat_map(|it| [it.text_of("path"), it.text_of("from")]).flatten()
    }

    /// The pointer that counts on an index from `first` on, in the list at `steps`.
    pub fn counts_on(&self, steps: &[Step], first: usize) -> Option<&str> {
        let list = pointer(steps);
        let index = |path: &str| path.strip_prefix(&list)?.split('/').next()?.parse::<usize>().ok();
        self.pointers().find(|path| index(path) >= Some(first))
    }

    /// Whether it is a JSON patch with a whole container, which has `name` if that is given.
    pub fn has_container(&self, name: Option<&str>) -> bool {
        let mut ends = self.pointers().flat_map(|path| path.rsplit('/').take(2));
        self.root.holds(&|it| {
            it.get("image").is_some() && name.is_none_or(|name| it.text_of("name") == Some(name))
        }) && ends.any(|it| CONTAINER_LISTS.contains(&it))
    }

    /// Where it gives the field at `steps` of `root` something other than `new`, if it does.
    pub fn overrides(
        &self,
        root: &Node,
        schema: &Schema,
        steps: &[Step],
        new: &Node,
    ) -> Option<Place> {
        if let Some(operations) = self.root.as_list() {
            let field = pointer(steps);
            let index = operations
                .iter()
                .position(|it| replaces(it, &field) && it.get("value") != Some(new))?;
            return Some(Place::at(&[Step::Index(index)]));
        }
        let (mut place, mut theirs) = (Place::default(), &self.root);
        for (depth, step) in steps.iter().enumerate() {
            let list = || schema.at(root, &steps[..depth]);
            let step = match step {
                Step::Key(_) => step.clone(),
                Step::Index(_) | Step::Seeded { .. } if list().merges_elements() => {
                    let element = Place::at(&steps[..=depth]);
                    let element = element.get(root).or(element.seeded())?;
                    let partners = pair(theirs.as_list()?, std::slice::from_ref(element), &list());
                    Step::Index(*partners.concat().first()?)
                }
                // The patch has the whole of a string, or of a list that is not merged.
                _ => return Some(place),
            };
            theirs = step
                .key()
                .map_or_else(|| theirs.as_list()?.get(step.index()?), |key| theirs.get(key))?;
            place.steps.push(step);
        }
        clashes(theirs, new, &schema.at(root, steps)).then_some(place)
    }
}

/// The kind and the name in a `target` are patterns, which are taken to match anything.
fn literal(id: Option<&str>) -> &str {
    id.filter(|it| Pattern::is_literal_but_for_dots(it)).unwrap_or_default()
}

/// The JSON pointer of `steps`, with a slash at its end.
fn pointer(steps: &[Step]) -> String {
    let token = |step: &Step| {
        step.key()
            .map(|it| it.replace('~', "~0").replace('/', "~1"))
            .or(step.index().map(|it| it.to_string()))
    };
    steps.iter().filter_map(token).fold("/".to_owned(), |all, token| all + &token + "/")
}

/// To `add` an element moves the others, and to `add` a key replaces it.
fn replaces(operation: &Node, pointer: &str) -> bool {
    let path = operation.text_of("path").unwrap_or_default();
    let is_at_or_above = pointer.strip_prefix(path).is_some_and(|rest| rest.starts_with('/'));
    is_at_or_above
        && match operation.text_of("op") {
            Some("add") => path.rsplit('/').next().is_some_and(|it| it.parse::<usize>().is_err()),
            op => matches!(op, Some("replace" | "remove")),
        }
}

fn clashes(theirs: &Node, new: &Node, schema: &Schema) -> bool {
    match theirs.as_map().filter(|_| new.as_map().is_some()) {
        Some(map) => map
            .iter()
            .any(|(key, it)| new.get(key).is_some_and(|new| clashes(it, new, &schema.key(key)))),
        None => theirs != new && (new.is_null() || !schema.merges_elements()),
    }
}
