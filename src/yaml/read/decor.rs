//! Finds the comments and quotes of each member of a document.
//!
//! It goes through the tree as it was read, so all that lies between two members is layout.

use std::ops::Range;

use super::block_scalar::Header;
use super::extras::Extras;
use crate::text::{Comments, Decor, Decors, Span, lines};
use crate::tree::{Node, Style};

pub struct DecorReader<'a> {
    text: &'a str,
    extras: Option<&'a Extras>,
    comments: Comments,
    /// The quotes that are a choice in this format.
    quotes: &'static [char],
    /// Every comment before this position has been dealt with.
    at: usize,
    pub decors: Decors,
}

/// The decors at and below `root`, which was read from `text`.
pub fn decors(text: &str, root: &Node, extras: Option<&Extras>, is_json: bool) -> Decors {
    let (comments, quotes): (_, &[char]) =
        if is_json { (Comments::Slash, &[]) } else { (Comments::Hash, &['"', '\'']) };
    let mut reader = DecorReader { extras, ..DecorReader::new(text, comments, quotes) };
    if root.style() == Style::Block {
        // What is set apart at the top is about the whole document.
        reader.at = comments.head(text, Extras::properties(extras, root).content, 0);
        reader.members(root);
    } else if root.style() == Style::Flow {
        reader.value(root, &mut Decor::default());
    }
    reader.decors
}

impl<'a> DecorReader<'a> {
    pub fn new(text: &'a str, comments: Comments, quotes: &'static [char]) -> Self {
        Self { text, extras: None, comments, quotes, at: 0, decors: Decors::default() }
    }

    /// Passes over the comments before `at`.
    pub fn skip_to(&mut self, at: usize) {
        self.at = self.at.max(at);
    }

    /// Starts the decor of the member at `start` with the comments that come before it.
    pub fn before(&mut self, start: usize) -> Decor {
        let widened = self.comments.widen(self.text, start..start, self.at).start;
        let head = self.comments.head_within(self.text, widened, self.at, 0..usize::MAX);
        Decor { apart: self.lines_up_to(head), above: self.lines_up_to(start), ..Decor::default() }
    }

    /// Reads the members of a value, and adds the comments that are beside it or left in it.
    pub fn value(&mut self, value: &Node, decor: &mut Decor) {
        let (content, end) = (Extras::properties(self.extras, value).content, value.span().end());
        match value.style() {
            Style::Block | Style::Pair => return self.members(value),
            Style::Literal | Style::Folded => {
                self.skip_to(Header::read(self.text, content).end);
                self.rest_of_line(decor);
                return self.skip_to(end);
            }
            Style::Flow if !value.is_scalar() && !self.has_dotted_key(value) => {
                self.skip_to(content + 1);
                self.rest_of_line(decor);
                self.members(value);
                decor.below.extend(self.lines_up_to(end - 1));
            }
            _ => {}
        }
        self.after(end, decor);
    }

    /// Adds the comments beside what ends at `end`, on either side of its comma.
    pub fn after(&mut self, end: usize, decor: &mut Decor) {
        self.skip_to(end);
        self.beside_up_to(self.comments.widen(self.text, end..end, end).end, decor);
        let next = lines::skip_blanks(self.text, self.at);
        if self.text[next..].starts_with(',') {
            self.skip_to(next + 1);
        }
        self.rest_of_line(decor);
    }

    fn members(&mut self, collection: &Node) {
        let is_block = collection.style() == Style::Block;
        for entry in Extras::written_entries(self.extras, collection) {
            self.member(entry.span, &entry.value, is_block, true);
        }
        for item in collection.as_list().into_iter().flatten() {
            let start = match is_block {
                true => lines::skip_trivia(self.text, self.at),
                false => item.span().start(),
            };
            self.member(Span::new(start..start + usize::from(is_block)), item, is_block, false);
        }
    }

    /// `lead` is the key or the dash, and is empty for an element between brackets.
    fn member(&mut self, lead: Span, value: &Node, is_block: bool, is_entry: bool) {
        let mut decor = self.before(lead.start());
        self.skip_to(lead.end());
        if is_entry && value.span().end() > lead.end() {
            let sign = self.comments.skip(self.text, lead.end());
            self.beside_up_to(sign + 1, &mut decor);
        }
        let properties = Extras::properties(self.extras, value);
        for span in properties.anchor.into_iter().chain(properties.tag) {
            self.beside_up_to(span.start(), &mut decor);
            self.skip_to(span.end());
        }
        if value.style() == Style::Block {
            self.rest_of_line(&mut decor);
        } else {
            self.beside_up_to(properties.content, &mut decor);
        }
        self.value(value, &mut decor);
        if is_block {
            self.indented_below(lines::column(self.text, lead.start()), &mut decor);
        }
        decor.key_quote = self.quote(lead.range()).filter(|_| is_entry);
        let content = properties.content..value.span().end();
        decor.value_quote = self.quote(content).filter(|_| value.style().is_quoted());
        self.decors.add(value.span(), decor);
    }

    /// In TOML such a key makes a table that has no braces, and whose entries may be scattered.
    fn has_dotted_key(&self, collection: &Node) -> bool {
        let has_braces = |map: &Node| {
            self.text
                .get(Extras::properties(self.extras, map).content..)
                .is_some_and(|it| it.starts_with('{'))
        };
        let mut maps = collection.children().filter(|it| it.as_map().is_some());
        maps.any(|map| map.style() == Style::Flow && !has_braces(map))
    }

    pub fn quote(&self, spelling: Range<usize>) -> Option<char> {
        self.text.get(spelling)?.chars().next().filter(|c| self.quotes.contains(c))
    }

    fn indented_below(&mut self, column: usize, decor: &mut Decor) {
        loop {
            let next = self.text.len() - self.text[self.at..].trim_start().len();
            let is_inside = lines::own_line(self.text, next).is_some_and(|it| next - it > column);
            let Some(end) = self.comments.end(self.text, next).filter(|_| is_inside) else {
                return;
            };
            decor.below.extend(self.lines_up_to(end));
        }
    }

    fn rest_of_line(&mut self, decor: &mut Decor) {
        if let Some(end) = self.comments.line_end(self.text, self.at) {
            self.beside_up_to(end, decor);
        }
    }

    fn beside_up_to(&mut self, end: usize, decor: &mut Decor) {
        for comment in self.comments_up_to(end) {
            let gap = comment.start - lines::skip_blanks_back(self.text, comment.start);
            let is_own_line = lines::own_line(self.text, comment.start).is_some();
            decor.add_beside(if is_own_line { 1 } else { gap }, &self.text[comment]);
        }
    }

    fn lines_up_to(&mut self, end: usize) -> Vec<String> {
        let comments = self.comments_up_to(end).into_iter();
        comments.flat_map(|comment| Decor::lines_of(&self.text[comment])).collect()
    }

    fn comments_up_to(&mut self, end: usize) -> Vec<Range<usize>> {
        let comments = self.comments.within(self.text, self.at..end);
        self.skip_to(end);
        comments
    }
}
