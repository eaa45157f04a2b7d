//! The patches of a kustomization. What a patch lacks, the resource may still have.

use crate::embedded::{Embedded, Format};
use crate::krm::Resource;
use crate::path::Step;
use crate::text::Budget;
use crate::tree::{Codec, Map, Node};

const LISTS: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];

/// One element of a list of patches.
pub(super) struct Listed<'n> {
    pub entry: &'n Node,
    pub file: Option<&'n str>,
    inline: Option<&'n Node>,
}

/// Flux has the lists under `spec`, and Argo CD under `spec.source.kustomize`.
pub(super) fn listed(root: &Node) -> impl Iterator<Item = Listed<'_>> {
    let keys = ["spec", "source", "kustomize"];
    let holder = keys.into_iter().fold(root, |node, key| node.get(key).unwrap_or(node));
    let entries = LISTS.into_iter().filter_map(|key| holder.get(key)?.as_list()).flatten();
    entries.map(|entry| match entry.text() {
        Some(_) if is_document(entry) => Listed { entry, file: None, inline: Some(entry) },
        file => Listed { entry, file: file.or(entry.text_of("path")), inline: entry.get("patch") },
    })
}

impl Listed<'_> {
    pub fn inline_documents(&self) -> Vec<Node> {
        let parse = |it| Embedded::parse(it, Format::Yaml, false, &Budget::default()).ok()?;
        self.inline.and_then(parse).map(|it| it.documents().to_vec()).unwrap_or_default()
    }
}

/// As much of the resource that a patch is for as the patch, or the `target` of its entry, tells.
pub fn subject(patch: &Node, entry: Option<&Node>) -> Node {
    let Some(target) = entry.and_then(|it| it.get("target")).filter(|it| it.get("kind").is_some())
    else {
        return patch.clone();
    };
    let pick = |keys: &[&'static str]| {
        keys.iter().filter_map(|key| Some((*key, target.get(key)?.detached()))).collect::<Map>()
    };
    let api_version =
        Vec::from_iter(["group", "version"].into_iter().filter_map(|key| target.text_of(key)));
    let mut subject = pick(&["kind"]);
    subject.set("apiVersion", Node::string(api_version.join("/")));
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
    match steps {
        [.., list, Step::Index(_)] => list.key() == Some("patchesStrategicMerge"),
        [.., list, Step::Index(_), key] => {
            key.key() == Some("patch") && list.key().is_some_and(|it| LISTS.contains(&it))
        }
        _ => false,
    }
}

/// Whether the field at `steps` is in a patch file or in an inline patch.
pub fn is_in_patch(resource: &Resource<'_>, steps: &[Step]) -> bool {
    resource.is_patch
        || steps.iter().position(Step::is_document).is_some_and(|at| leads_to_patch(&steps[..at]))
}
