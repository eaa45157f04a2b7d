//! What kustomize does to a resource as it prints it. An edit needs none of this.

use super::built::Built;
use super::setter::{Role, Setters};
use crate::krm::Selectable;
use crate::tree::{Node, ScalarType};

/// The characters in a line of generated base64.
const LINE: usize = 70;

pub fn printed(built: &Built, setters: &Setters) -> Node {
    let mut root = built.root.clone();
    let is_odd = |map: &Node| {
        map.children().next().is_none()
            || map.children().any(|it| it.kind() != Some(ScalarType::String))
    };
    if built.metadata("annotations").is_some_and(is_odd) && !built.kind().is_empty() {
        spell_as_strings(&mut root, "annotations");
    }
    trim(&mut root, setters);
    let is_long = |node: &Node| {
        node.text().is_some_and(|it| it.len() >= LINE)
            && setters.of(node).is_some_and(|it| {
                matches!(
                    it.role,
                    Role::Generated { is_base64: true, .. } | Role::File { is_base64: true, .. }
                )
            })
    };
    for key in ["data", "binaryData"]
        .into_iter()
        .filter(|key| built.root.get(key).is_some_and(|it| it.holds(&is_long)))
    {
        for value in
            root.get_mut(key).into_iter().flat_map(Node::children_mut).filter(|it| is_long(it))
        {
            let lines = value.text().unwrap_or_default().as_bytes().chunks(LINE);
            respell(value, String::from_iter(lines.map(|it| String::from_utf8_lossy(it) + "\n")));
        }
    }
    root
}

/// kustomize trims an inline patch, and with it a block scalar that comes last there.
fn trim(node: &mut Node, setters: &Setters) {
    let is_trimmed = |it: &Node| {
        it.style().is_block_scalar() && setters.of(it).is_some_and(|it| it.ends_inline_patch())
    };
    if let Some(text) = node.text().filter(|_| is_trimmed(node)) {
        respell(node, text.trim_end().to_owned());
    } else if node.holds(&is_trimmed) {
        node.children_mut().for_each(|it| trim(it, setters));
    }
}

/// Each value under `key` of the metadata becomes a string, even a null, and a map without any goes.
pub fn spell_as_strings(root: &mut Node, key: &str) {
    let Some(metadata) = root.get_mut("metadata").and_then(Node::map_mut) else { return };
    let values = Vec::from_iter(metadata.get_mut(key).into_iter().flat_map(Node::children_mut));
    let is_empty = values.is_empty();
    for value in values.into_iter().filter(|it| it.kind() != Some(ScalarType::String)) {
        let text = value.shared_text().unwrap_or_default();
        respell(value, text.into());
    }
    metadata.retain(|it| it != key || !is_empty);
}

/// Gives a scalar another text, and leaves it its stamp.
fn respell(node: &mut Node, text: String) {
    let meta = *node.meta();
    *node = Node::string(text);
    *node.meta_mut() = meta;
}
