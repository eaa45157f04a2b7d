//! The patches of a kustomization. What a patch lacks, the resource may still have.

use super::keys::field;
use crate::embedded::{Embedded, Format};
use crate::krm::{Resource, name_in};
use crate::path::Step;
use crate::text::Budget;
use crate::tree::{Codec, Map, Node};

const LISTS: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];

/// If `key` holds a list of patches, this gives each entry a `name` that tells what it is for.
pub fn identities(key: &str, entries: &[Node]) -> Option<Vec<Node>> {
    let identity = |entry: &Node| {
        let inline =
            field(entry, "patch").or(Some(entry).filter(|it| it.is_scalar() && is_document(it)));
        let parsed = inline
            .and_then(|it| Embedded::parse(it, Format::Yaml, false, &Budget::default()).ok()?);
        let (patch, target) =
            (parsed.as_ref().and_then(|it| it.documents().last()), field(entry, "target"));
        let id = |key| target.and_then(|it| field(it, key)?.text());
        let file = field(entry, "path").unwrap_or(entry).text().filter(|_| inline.is_none());
        let own = patch.filter(|_| target.is_none()).and_then(name_in);
        let name = format!(
            "{:?}",
            [file, id("kind").or(patch.and_then(|it| it.text_of("kind"))), id("name").or(own)]
        );
        Node::map(Map::from_iter([("name", Node::string(name))]))
    };
    is_list(key).then(|| entries.iter().map(identity).collect())
}

fn is_list(key: &str) -> bool {
    LISTS.iter().any(|it| it.eq_ignore_ascii_case(key))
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
    resource.is_partial
        || steps.iter().position(Step::is_document).is_some_and(|at| leads_to_patch(&steps[..at]))
}
