//! Renames a key in every header and dotted key that spells it.

use std::collections::BTreeMap;
use std::ops::Range;

use toml_edit::{Item, Key, Table, TableLike};

use super::spell;
use crate::text::{Splices, lines};
use crate::yaml::double_quoted;

#[derive(Default)]
pub struct Renames {
    spellings: Vec<(Range<usize>, String)>,
    /// The ends of the statements that are removed, by their starts.
    removed: BTreeMap<usize, usize>,
}

impl Renames {
    /// Has the key `old` of `table` written as `new`, in the quotes that it has in each place.
    pub fn add(&mut self, text: &str, table: &dyn TableLike, old: &str, new: &str) {
        let Some((key, item)) = table.get_key_value(old).filter(|_| old != new) else { return };
        let mut ranges = Vec::new();
        gather(text, key, item, 0, &mut ranges);
        for range in ranges {
            let spelling = match text.as_bytes()[range.start] {
                b'\'' if spell::can_be_literal(new) => format!("'{new}'"),
                b'\'' | b'"' => double_quoted(new),
                _ => spell::keys(&[new]),
            };
            self.spellings.push((range, spelling));
        }
    }

    pub fn pass_over(&mut self, removed: Range<usize>) {
        self.removed.insert(removed.start, removed.end);
    }

    pub fn splice(self, splices: &mut Splices) {
        for (range, spelling) in self.spellings {
            let before = self.removed.range(..=range.start).next_back();
            if before.is_none_or(|(_, &end)| end <= range.start) {
                splices.replace(range, spelling);
            }
        }
    }
}

/// Finds the key that is `depth` levels above `key`, in the statements of its `item`. toml_edit keeps
/// the span of only one of them.
fn gather(text: &str, key: &Key, item: &Item, depth: usize, ranges: &mut Vec<Range<usize>>) {
    let header_end = |table: &Table| {
        let header = table.span().filter(|_| !table.is_implicit() && !table.is_dotted())?;
        Some(text[..header.end].trim_end_matches(']').len())
    };
    let (ends, tables): (Vec<_>, Vec<&dyn TableLike>) = match (item, item.as_inline_table()) {
        (_, Some(table)) if table.is_dotted() => (Vec::new(), vec![table]),
        (Item::Table(table), _) => (Vec::from_iter(header_end(table)), vec![table]),
        (Item::ArrayOfTables(tables), _) => (
            tables.iter().filter_map(header_end).collect(),
            tables.iter().map(|table| table as &dyn TableLike).collect(),
        ),
        _ => (Vec::from_iter(key.span().map(|span| span.end)), Vec::new()),
    };
    ranges.extend(ends.into_iter().filter_map(|end| part(text, end, depth)));
    for table in tables {
        for (key, item) in table.iter().filter_map(|(key, _)| table.get_key_value(key)) {
            gather(text, key, item, depth + 1, ranges);
        }
    }
}

/// The part of the dotted key that ends at `end`, counted from the last, if there are so many.
fn part(text: &str, end: usize, number: usize) -> Option<Range<usize>> {
    let end = lines::skip_blanks_back(text, end);
    let before = &text[..end];
    let start = match before.as_bytes().last()? {
        b'\'' => before[..end - 1].rfind('\'')?,
        // Only a quote inside the key follows a backslash.
        b'"' => {
            before[..end - 1].rmatch_indices('"').find(|(at, _)| !text[..*at].ends_with('\\'))?.0
        }
        _ => before.trim_end_matches(spell::is_in_bare_key).len(),
    };
    let Some(number) = number.checked_sub(1) else { return Some(start..end) };
    let earlier = text[..lines::skip_blanks_back(text, start)].strip_suffix('.')?;
    part(text, earlier.len(), number)
}

#[cfg(test)]
mod tests {
    use crate::embedded::{Embedded, Format};
    use crate::text::Budget;
    use crate::tree::{Codec, Node};

    fn edited(text: &str, edit: impl FnOnce(&mut Node)) -> String {
        let parsed = Embedded::parse(&Node::string(text), Format::Toml, false, &Budget::default());
        let parsed = parsed.unwrap().unwrap();
        let mut documents = parsed.documents().to_vec();
        edit(&mut documents[0]);
        parsed.render(&documents).unwrap_or_else(|fault| panic!("{fault} in\n{text}"))
    }

    /// Renames each key `old`, at any depth.
    fn rename(node: &mut Node, new: &str) {
        node.map_mut().into_iter().for_each(|map| map.rename("old", new));
        node.children_mut().for_each(|child| rename(child, new));
    }

    #[test]
    fn only_the_text_of_the_key_changes() {
        for text in [
            "# above\n  old  = 0x10 # beside\nb = 1\n",
            "old.a = 1\nb = 2\n'old' . \"c.\\\"\".d = 3\nx.\"old\".y = 4\n",
            "t = {a=1,  old = [ {old=2} ] }\n",
            "t = { old.a = 0x1, b = 2, old.c.old = 3 }\n",
            "[old] # why\na.b = 1\n\n[other]\n[ old . sub ]\nc = 2\n[[old.'x]']]\n",
            "[a.old.b]\nc = 1\n[a.old]\nd = 2\n",
            "[[old]]\nold = 1\n[old.sub]\n[[ old ]]\n[[old.old]]\n",
            "[t]\nold.a = 1\n[t.old.b]\nc = 2\n",
            "\u{feff}old.a = 1\r\nold.b = 2",
        ] {
            assert_eq!(edited(text, |root| rename(root, "new")), text.replace("old", "new"));
        }
    }

    #[test]
    fn a_key_gets_the_quotes_that_it_needs() {
        let renamed = |new| edited("[old]\n['old'.a]\n", |root| rename(root, new));
        assert_eq!(renamed("a.b"), "[\"a.b\"]\n['a.b'.a]\n");
        assert_eq!(renamed("it's"), "[\"it's\"]\n[\"it's\".a]\n");
    }

    #[test]
    fn a_renamed_table_takes_other_edits() {
        let text = edited("old.a = 1\nold.b = 2\n[t.old.c]\nd = 3\n[t.old.e]\n", |root| {
            rename(root, "new");
            let dotted = root.get_mut("new").unwrap().map_mut().unwrap();
            dotted.remove("a");
            dotted.set("f", Node::string("x"));
            let table = root.get_mut("t").unwrap().get_mut("new").unwrap().map_mut().unwrap();
            table.remove("e");
            table.set("g", Node::map([("h", Node::string("y"))].into_iter().collect()));
        });
        assert_eq!(text, "new.b = 2\nnew.f = \"x\"\n[t.new.c]\nd = 3\n\n[t.new.g]\nh = \"y\"\n");
    }
}
