//! Finds the comments that the removal of an entry takes with it.

use std::ops::Range;

use super::writer::Writer;
use crate::text::{Comments, foot, lines};
use crate::tree::{Entry, Node, Style};
use crate::yaml::read::Extras;

impl<'a> Writer<'a> {
    /// Those above, in and beside `entry`. It is in `column`, unless it is between brackets.
    pub(super) fn comments_of(
        &self,
        entry: &Entry,
        floor: usize,
        column: Option<usize>,
    ) -> Vec<&'a str> {
        let (start, end) = (entry.span.start(), entry.value.span().end());
        let comma = Some(Comments::Hash.skip(self.text, end))
            .filter(|&at| self.text[at..].starts_with(','));
        let end = match column {
            Some(column) => foot(self.text, end, column),
            None => {
                let end = comma.map_or(end, |comma| comma + 1);
                let own_line = lines::own_line(self.text, start);
                own_line.and_then(|_| Comments::Hash.next_line(self.text, end)).unwrap_or(end)
            }
        };
        let mut words = Vec::new();
        self.add_entry_words(entry, &mut words);
        words.sort_by_key(|word| word.start);
        let (mut comments, mut at) = (Vec::new(), Comments::Hash.head(self.text, start, floor));
        for word in words.into_iter().chain(std::iter::once(end..end)) {
            comments.extend(Comments::Hash.within(self.text, at..word.start));
            at = at.max(word.end);
        }
        comments.into_iter().map(|comment| self.text[comment].trim_end()).collect()
    }

    fn add_entry_words(&self, entry: &Entry, words: &mut Vec<Range<usize>>) {
        words.push(entry.span.range());
        self.add_words(&entry.value, words);
    }

    /// The scalars, aliases, anchors and tags, in which a `#` starts no comment.
    fn add_words(&self, node: &Node, words: &mut Vec<Range<usize>>) {
        let properties = self.properties(node);
        if node.is_scalar() || node.style() == Style::Alias {
            return words.push(node.span().range());
        }
        words.extend(properties.anchor.into_iter().chain(properties.tag).map(|it| it.range()));
        node.as_list().into_iter().flatten().for_each(|item| self.add_words(item, words));
        Extras::written_entries(self.extras, node)
            .into_iter()
            .for_each(|it| self.add_entry_words(it, words));
    }
}
