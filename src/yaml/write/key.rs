//! Writes the key of an entry that stays.

use super::emit::{Dialect, LONGEST_SIMPLE_KEY};
use super::quote;
use super::writer::{Nesting, Slot, Writer};
use crate::diagnostic::{Diagnostic, Result};
use crate::text::lines;
use crate::tree::{Entry, Node, Style};

impl<'a> Writer<'a> {
    /// Makes the key of `old` read as `new`, in the quotes that it has.
    pub(super) fn key(
        &mut self,
        old: &'a Entry,
        new: &str,
        in_flow: bool,
        dialect: Dialect,
    ) -> Result<()> {
        let node = self.extras.and_then(|extras| extras.keys.get(&old.span));
        let slot = Slot { nesting: Nesting::Flow { indent: None }, dialect };
        if old.key == new {
            // It may be an anchor, or an alias of something that has changed.
            return node.map_or(Ok(()), |node| self.node(node, node, slot));
        }
        if dialect != Dialect::Json && quote::double_quoted(new).len() > LONGEST_SIMPLE_KEY {
            let fault =
                format!("a key's new name in YAML can take {LONGEST_SIMPLE_KEY} bytes at most");
            return Err(Diagnostic::error(fault));
        }
        if let Some(node) = node {
            return self.node(node, &Node::string(new), slot);
        }
        let mut range = old.span.range();
        let after_mark = self.text[range.clone()].strip_prefix('?');
        if after_mark.is_some_and(|rest| in_flow || rest.starts_with(char::is_whitespace)) {
            range.start = lines::skip_trivia(self.text, range.start + 1);
        }
        let style = match self.text.as_bytes()[range.start] {
            b'"' => Style::DoubleQuoted,
            b'\'' => Style::SingleQuoted,
            _ => Style::Plain,
        };
        self.splices.replace(range, quote::inline(new, style, in_flow));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::text::{Budget, Text};
    use crate::tree::Node;
    use crate::yaml::Stream;

    /// `text` after `edit` has changed the node under `keys`.
    fn edited(text: &str, keys: &[&str], edit: impl FnOnce(&mut Node)) -> String {
        let stream = Stream::parse(&Text::unnamed(text), &Budget::default()).unwrap();
        let mut roots = stream.roots();
        edit(keys.iter().fold(&mut roots[0], |node, key| node.get_mut(key).unwrap()));
        stream.write(&roots).unwrap().joined()
    }

    fn renamed(text: &str, keys: &[&str], new: &str) -> String {
        edited(text, keys, |map| map.map_mut().unwrap().rename("old", new))
    }

    #[test]
    fn only_the_text_of_the_key_changes() {
        for text in [
            "a: 1\n# above\nold :  &x 0x10 # beside\nb: *x\n",
            "'old': |\n  text\n",
            "\"old\":\n- 1\n",
            "{a: 1, old: 2,}",
            "{old, a}",
            "? # why\n  old\n: 1\n",
            "&k !!str old: 1\n",
            "old: 1\na: 2\nold: 3\n",
            "{/* a */ \"old\" /* b */:1, // c\n}",
        ] {
            assert_eq!(renamed(text, &[], "new"), text.replace("old", "new"));
        }
        let many: String = (0..40).map(|n| format!("k{n}: {n}\n")).collect();
        let many = many.replace("k7:", "old:");
        assert_eq!(renamed(&many, &[], "new"), many.replace("old", "new"));
    }

    #[test]
    fn a_key_gets_the_quotes_that_it_needs() {
        for (text, new, expected) in [
            ("old: 1", "on", "\"on\": 1"),
            ("old: 1", "<<", "\"<<\": 1"),
            ("old: 1", "a,b", "a,b: 1"),
            ("{old: 1}", "a,b", "{\"a,b\": 1}"),
            ("'old': 1", "it's", "'it''s': 1"),
            ("'old': 1", "a\nb", "\"a\\nb\": 1"),
        ] {
            assert_eq!(renamed(text, &[], new), expected);
        }
    }

    #[test]
    fn what_an_alias_or_a_merge_key_brings_is_spelled_out() {
        let base = "a: &a {old: 1}\n";
        for (text, key, expected) in [
            ("b: *a\n", "b", "a: &a {old: 1}\nb:\n  new: 1\n"),
            ("b:\n  <<: *a\n  c: 2\n", "b", "a: &a {old: 1}\nb:\n  c: 2\n  new: 1\n"),
            ("b:\n  <<: *a\n  old: 2\n", "b", "a: &a {old: 1}\nb:\n  new: 2\n"),
            ("b: *a\n", "a", "a: &a {new: 1}\nb:\n  old: 1\n"),
        ] {
            assert_eq!(renamed(&[base, text].concat(), &[key], "new"), expected);
        }
        assert_eq!(renamed("&k old: 1\nb: *k\n", &[], "new"), "&k new: 1\nb: old\n");
        assert_eq!(renamed("a: &k old\n*k : 1\n", &[], "new"), "a: &k old\nnew : 1\n");
    }

    #[test]
    fn a_renamed_entry_takes_other_edits_and_frees_its_key() {
        let text = edited("a: 1 # one\nb: 2 # two\n", &[], |root| {
            let map = root.map_mut().unwrap();
            map.remove("b");
            map.rename("a", "b");
            map.set("b", Node::string("x"));
            map.set("a", Node::string("y"));
        });
        assert_eq!(text, "b: x # one\na: \"y\"\n");
    }
}
