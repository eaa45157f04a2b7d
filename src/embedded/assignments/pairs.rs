//! Which entry of an edited map stems from which of the map that was read.

use std::collections::HashMap;

use crate::tree::{Entry, Map, Node};

/// An entry that has the span of an old one is that entry, perhaps renamed. Others pair by their key.
pub struct Pairs<'n> {
    by_old_key: HashMap<&'n str, (&'n Node, &'n Entry)>,
    /// The entries that stem from none, in their order.
    pub added: Vec<&'n Entry>,
}

impl<'n> Pairs<'n> {
    pub fn of(old: &'n Node, new: &'n Node) -> Self {
        let entries = |node: &'n Node| node.as_map().into_iter().flat_map(Map::entries);
        let by_span: HashMap<_, _> = entries(old).map(|entry| (entry.span, entry)).collect();
        let mut by_old_key = HashMap::new();
        let mut pair = |was: Option<&'n Entry>, now: &'n Entry| {
            // A key does not become a section, or a section a key.
            let was = was.filter(|was| was.value.shape() == now.value.shape());
            let was = was.filter(|was| !by_old_key.contains_key(was.key.as_str()));
            was.map(|was| by_old_key.insert(was.key.as_str(), (&was.value, now))).is_some()
        };
        let mut added: Vec<_> =
            entries(new).filter(|now| !pair(by_span.get(&now.span).copied(), now)).collect();
        added.retain(|now| !pair(old.as_map().and_then(|old| old.entry(&now.key)), now));
        Self { by_old_key, added }
    }

    /// The old value under `old_key` and what has become of its entry, unless that is gone.
    pub fn get(&self, old_key: &str) -> Option<(&'n Node, &'n Entry)> {
        self.by_old_key.get(old_key).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::embedded::{Embedded, Format};
    use crate::text::Budget;
    use crate::tree::Codec;

    /// Gives entries other keys at every depth, and leaves them their spans.
    fn renamed(node: &Node, names: &[(&str, &str)]) -> Node {
        let Some(old) = node.as_map() else { return node.clone() };
        let mut map = Map::default();
        for entry in old.entries() {
            let key =
                names.iter().find(|(old, _)| entry.key == *old).map_or(&*entry.key, |it| it.1);
            let value = renamed(&entry.value, names);
            assert!(map.push(Entry { key: key.into(), span: entry.span, value }).is_ok());
        }
        Node::map(map)
    }

    fn written(format: Format, text: &str, edit: impl Fn(&Node) -> Node) -> Option<String> {
        let file = Embedded::parse_file(text, format, true, &Budget::default()).ok()?;
        file.render(&[edit(&file.documents()[0])]).ok()
    }

    #[test]
    fn a_rename_changes_only_the_key() {
        for (format, text, expected) in [
            (
                Format::Env,
                "# c\nexport a = 'x' # d\nb=$a\na=2",
                "# c\nexport new = 'x' # d\nb=$a\nnew=2",
            ),
            (Format::EnvLiteral, "\u{feff}a='x' \r\nb=1\r\n", "\u{feff}new='x' \r\nb=1\r\n"),
            (Format::Properties, "\\u0061 : \\u00e9\\\n  y\na\n", "new : \\u00e9\\\n  y\nnew\n"),
            (
                Format::Ini,
                "[ a ] ; c\nb: 1\n[c]\na=1\n  2\n[a]\n",
                "[ new ] ; c\nb: 1\n[c]\nnew=1\n  2\n[new]\n",
            ),
        ] {
            let written = written(format, text, |root| renamed(root, &[("a", "new")]));
            assert_eq!(written.as_deref(), Some(expected));
        }
    }

    #[test]
    fn a_rename_goes_together_with_other_edits() {
        let swap = |root: &Node| renamed(root, &[("a", "b"), ("b", "a")]);
        assert_eq!(written(Format::Env, "a='1'\nb=2\n", swap).as_deref(), Some("b='1'\na=2\n"));

        let reuse = |root: &Node| {
            let mut root = renamed(root, &[("a", "c")]);
            for (key, value) in [("c", "3"), ("a", "4")] {
                root.map_mut().into_iter().for_each(|map| map.set(key, Node::string(value)));
            }
            root
        };
        let edited = written(Format::Env, "a='1'\nb=2\n", reuse);
        assert_eq!(edited.as_deref(), Some("c='3'\nb=2\na=4\n"));
    }

    #[test]
    fn a_new_key_is_escaped_or_refused() {
        let spaced = |root: &Node| renamed(root, &[("a", "b c")]);
        assert_eq!(written(Format::Properties, "a=1", spaced).as_deref(), Some("b\\ c=1"));
        assert_eq!(written(Format::Env, "a=1", spaced), None);
    }
}
