//! One document of a patch, and what it does to the fields of a resource.

use super::patches;
use crate::krm::{Resource, Schema, pair};
use crate::path::{Place, Step};
use crate::text::Pattern;
use crate::tree::Node;

pub struct Patch {
    /// The resource that it is, or that holds it in a string.
    pub position: usize,
    /// For one in a string, which of the holder's patches that is, and which of its documents.
    pub(super) inline: Option<(usize, usize)>,
    pub subject: Node,
    /// The document as it was read.
    pub(super) root: Node,
}

impl Patch {
    /// It is empty if the patch may be for any resource of its kind.
    pub(super) fn name(&self) -> &str {
        let name = self.subject.get("metadata").and_then(|it| it.text_of("name"));
        name.filter(|it| Pattern::is_literal(&it.replace('.', ""))).unwrap_or_default()
    }

    /// The path of a JSON patch that counts on an index from `first` on, in the list at `steps`.
    pub fn counts_on(&self, steps: &[Step], first: usize) -> Option<&str> {
        let list = pointer(steps);
        let index = |path: &str| path.strip_prefix(&list)?.split('/').next()?.parse::<usize>().ok();
        let mut paths = self.root.as_list()?.iter().filter_map(|it| it.text_of("path"));
        paths.find(|path| index(path) >= Some(first))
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
            let step = match step {
                Step::Key(_) => step.clone(),
                Step::Index(_) if schema.at(root, &steps[..depth]).merges_elements() => {
                    let element = Place::at(&steps[..=depth]).get(root)?.clone();
                    let partners =
                        pair(theirs.as_list()?, &[element], &schema.at(root, &steps[..depth]));
                    Step::Index(*partners.concat().first()?)
                }
                Step::Seeded { .. } if schema.at(root, &steps[..depth]).merges_elements() => {
                    return None;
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

    /// Whether the rules have left what it has at `place` as it was read.
    pub fn still_has(&self, place: &Place, holder: &Resource<'_>) -> bool {
        let now = match self.inline {
            None => Some(holder.root.clone()),
            Some((entry, document)) => patches::listed(&holder.root)
                .nth(entry)
                .and_then(|it| it.inline_documents().get(document).cloned()),
        };
        now.is_some_and(|root| place.get(&root) == place.get(&self.root))
    }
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
