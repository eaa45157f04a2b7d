//! The patches of a kustomization. What a patch lacks, the resource may still have.

use super::keys::{elements, field};
use crate::embedded::{Embedded, Format};
use crate::krm::{Resource, name_in};
use crate::path::Step;
use crate::text::Budget;
use crate::tree::{Codec, Map, Node};

const LISTS: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];

/// One element of a list of patches.
pub(super) struct Listed<'n> {
    pub entry: &'n Node,
    pub file: Option<&'n str>,
    pub inline: Option<&'n Node>,
}

pub(super) fn listed(root: &Node) -> impl Iterator<Item = Listed<'_>> {
    entries(root).map(Listed::of)
}

/// Flux has the lists under `spec`, and Argo CD under `spec.source.kustomize`.
pub(super) fn entries(root: &Node) -> impl Iterator<Item = &Node> {
    let keys = ["spec", "source", "kustomize"];
    let holder = keys.into_iter().fold(root, |node, key| node.get(key).unwrap_or(node));
    LISTS.into_iter().flat_map(|key| elements(holder, key))
}

/// If `key` holds a list of patches, this gives each entry a `name` that tells what it is for.
pub fn identities(key: &str, entries: &[Node]) -> Option<Vec<Node>> {
    let identity = |entry| {
        let listed = Listed::of(entry);
        let subject = subject(&listed.inline_documents().pop().unwrap_or_default(), Some(entry));
        let name = format!("{:?}", [listed.file, subject.text_of("kind"), name_in(&subject)]);
        Node::map(Map::from_iter([("name", Node::string(name))]))
    };
    is_list(key).then(|| entries.iter().map(identity).collect())
}

fn is_list(key: &str) -> bool {
    LISTS.iter().any(|it| it.eq_ignore_ascii_case(key))
}

impl<'n> Listed<'n> {
    pub fn of(entry: &'n Node) -> Self {
        if entry.text().is_some() && is_document(entry) {
            return Self { entry, file: None, inline: Some(entry) };
        }
        let file = field(entry, "path").unwrap_or(entry).text();
        Self { entry, file, inline: field(entry, "patch") }
    }

    pub fn inline_documents(&self) -> Vec<Node> {
        let parse = |it| Embedded::parse(it, Format::Yaml, false, &Budget::default()).ok()?;
        self.inline.and_then(parse).map(|it| it.documents().to_vec()).unwrap_or_default()
    }
}

/// As much of the resource that a patch is for as the patch, or the `target` of its entry, tells.
pub fn subject(patch: &Node, entry: Option<&Node>) -> Node {
    let Some(target) = entry.and_then(|it| field(it, "target")) else { return patch.clone() };
    let given = |key| Some((key, field(target, key)?.detached()));
    let pick = |keys: &[&'static str]| Map::from_iter(keys.iter().copied().filter_map(given));
    let api_version = ["group", "version"].map(|key| field(target, key).and_then(Node::text));
    let mut subject = pick(&["kind"]);
    if subject.is_empty() {
        subject = ["apiVersion", "kind"]
            .into_iter()
            .filter_map(|key| Some((key, patch.get(key)?.detached())))
            .collect();
    } else {
        subject.set(
            "apiVersion",
            Node::string(Vec::from_iter(api_version.into_iter().flatten()).join("/")),
        );
    }
    subject.set("metadata", Node::map(pick(&["name", "namespace"])));
    Node::map(subject)
}

/// The name of a file has no colon and no line break.
fn is_document(string: &Node) -> bool {
    string.text().is_none_or(|text| text.contains([':', '\n']))
}

pub fn is_inline_patch(steps: &[Step], string: &Node) -> bool {
    leads_to_patch(steps) && is_document(string)
}

fn leads_to_patch(steps: &[Step]) -> bool {
    let is = |step: &Step, key: &str| step.key().is_some_and(|it| it.eq_ignore_ascii_case(key));
    match steps {
        [.., list, Step::Index(_)] => is(list, "patchesStrategicMerge"),
        [.., list, Step::Index(_), key] => is(key, "patch") && list.key().is_some_and(is_list),
        _ => false,
    }
}

/// Whether the field at `steps` is in a patch file or in an inline patch.
pub fn is_in_patch(resource: &Resource<'_>, steps: &[Step]) -> bool {
    resource.is_patch
        || steps.iter().position(Step::is_document).is_some_and(|at| leads_to_patch(&steps[..at]))
}
