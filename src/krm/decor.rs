//! Copies a field with its comments and quotes.

use super::resource::Resource;
use crate::path::Place;
use crate::secrets::sops::SopsSettings;
use crate::text::Span;
use crate::tree::Node;
use crate::yaml;

impl Resource<'_> {
    /// A detached copy of `node`, which is the field at `place`. One that was built has the comments of its line among `all`.
    pub fn copy_with_decor(&self, place: &Place, node: &Node, all: &[Self]) -> Node {
        if let Some(built) = self.provenance.filter(|_| place.inner().is_none()) {
            let copy = |(position, place): (usize, Place)| {
                let written = place
                    .get(&all[position].root)
                    .filter(|it| *it == node && it.holds_secret() == node.holds_secret())?;
                Some(all[position].copy_with_decor(&place, written, all))
            };
            return built
                .document_of(node)
                .filter(|_| place.is_direct())
                .and_then(copy)
                .unwrap_or_else(|| node.detached());
        }
        let read = || {
            let text = &self.input.text.content[self.input.offset..];
            Box::new(yaml::decors(text, self.original, self.input.extras, self.input.is_json))
        };
        let decors = match (place.inner(), self.input.embedded) {
            _ if self.is_under_sops(place) => None,
            (Some((string, depth)), _) => {
                place.steps[depth].index().and_then(|it| string.decors(it))
            }
            (None, Some(file)) => file.decors(0),
            (None, None) => Some(&**self.decors.get_or_init(read)),
        };
        let key = || {
            let parent = place.nodes(&self.root).nth(place.parent().len())?;
            Some(parent.as_map()?.entry(place.last_key()?)?.span)
        };
        decors.map_or_else(
            || node.detached(),
            |it| node.detached_with(key().unwrap_or(Span::NONE), it),
        )
    }

    /// SOPS encrypts comments, and some tell it what else to encrypt. So none may leave or enter.
    pub fn is_under_sops(&self, place: &Place) -> bool {
        place.documents(&self.root).any(|(_, root)| SopsSettings::of(root).is_some())
    }
}
