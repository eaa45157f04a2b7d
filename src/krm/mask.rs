//! Takes the secrets out of the two sides of a diff.

use super::secrets::{self, Scope};
use crate::diagnostic::{MASK, Redactor};
use crate::text::{Budget, Text};
use crate::tree::Node;
use crate::yaml::Stream;

const CHANGED: &str = "*** (changed)";

/// A document as it was read and as it is now. A secret that has changed still differs.
pub fn both_sides(before: &Node, after: &Node, redactor: &Redactor) -> (Node, Node) {
    let (masker, mut before) = (Masker(redactor), before.clone());
    secrets::mark_replaced(&mut before, after, &|node| masker.hides(node));
    (masker.masked(&before, Some(&before)), masker.masked(after, Some(&before)))
}

struct Masker<'a>(&'a Redactor);

impl Masker<'_> {
    fn hides(&self, node: &Node) -> bool {
        node.text().is_some_and(|text| node.is_secret() || self.0.hides(text))
    }

    /// `old` is what stood in the place of `node` when it was read.
    fn masked(&self, node: &Node, old: Option<&Node>) -> Node {
        let mut copy = node.clone();
        if self.hides(node) {
            let mask = if old == Some(node) { MASK } else { CHANGED };
            copy.assign(Node::string(self.masked_inside(node, old).as_deref().unwrap_or(mask)));
        } else if node.holds(&|inner| self.hides(inner)) {
            let old_children: Vec<_> = old.into_iter().flat_map(Node::children).collect();
            let mut positions = old.into_iter().flat_map(|old| secrets::counterparts(old, node));
            for child in copy.children_mut() {
                let old = positions.next().flatten().map(|position| old_children[position]);
                *child = self.masked(child, old);
            }
        }
        copy
    }

    /// A string that has a Secret among its documents keeps all but that Secret's values.
    fn masked_inside(&self, string: &Node, old: Option<&Node>) -> Option<String> {
        let parse =
            |node: &Node| Stream::parse(&Text::unnamed(node.text()?), &Budget::default()).ok();
        if string.is_wholly_secret() || !secrets::spells_a_secret(string.text()?) {
            return None;
        }
        let (stream, old) = (parse(string)?, old.and_then(parse).map(|old| old.roots()));
        let mut roots = stream.roots();
        // Text that only looks like a document, such as a script, is one scalar.
        if roots.iter().any(|root| root.text().is_some()) {
            return None;
        }
        for (position, root) in roots.iter_mut().enumerate() {
            secrets::mark(root, Scope::Outside);
            *root = self.masked(root, old.as_ref().and_then(|old| old.get(position)));
        }
        let is_masked = roots != stream.roots();
        Some(stream.write_only(&roots).ok()?.joined())
            .filter(|text| is_masked && !self.0.hides(text))
    }
}
