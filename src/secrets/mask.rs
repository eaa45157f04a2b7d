//! Takes the secrets out of the two sides of a diff.
//!
//! It covers parts of the two real texts. So a diff has every change that an edit makes, and hides
//! also what YAML does not take for a value, such as the end of `abc #def`.

use std::ops::Range;

use foldhash::HashSet;

use super::marks::{self, Scope};
use crate::diagnostic::{MASK, Redactor};
use crate::path::spell_key;
use crate::text::{Budget, Text, lines};
use crate::tree::{Entry, Map, Node, Style};
use crate::yaml::earlier_entries;
use crate::yaml::{Stream, StreamDocument, double_quoted};

const CHANGED: &str = "*** (changed)";
const MASKED_COMMENT: &str = "# ***";

fn hides(redactor: &Redactor, node: &Node) -> bool {
    node.text().is_some_and(|text| node.is_secret() || redactor.hides(text))
}

fn mask_for(node: &Node, old: Option<&Node>) -> &'static str {
    if old == Some(node) { MASK } else { CHANGED }
}

fn marked_before(before: &Node, after: &Node, redactor: &Redactor) -> Node {
    let mut before = before.clone();
    marks::mark_as_read(&mut before, after, &|node| hides(redactor, node));
    before
}

/// A document in a format such as TOML, as it was read and as it is now. A secret that has changed
/// still differs.
pub fn trees(before: &Node, after: &Node, redactor: &Redactor) -> [Node; 2] {
    fn masked(node: &Node, old: Option<&Node>, redactor: &Redactor) -> Node {
        let mut copy = node.clone();
        if hides(redactor, node) {
            copy.assign(Node::string(mask_for(node, old)));
        }
        for (child, old) in copy.children_mut().zip(counterparts(old, node)) {
            *child = masked(child, old, redactor);
        }
        copy
    }
    let before = marked_before(before, after, redactor);
    [masked(&before, Some(&before), redactor), masked(after, Some(&before), redactor)]
}

/// A file that is secret as a whole, as the data of a Secret: its keys, and none of its own text.
pub fn keys(before: &[Node], after: &[Node], deleted: &[bool]) -> [String; 2] {
    let listed =
        |(root, old): (&Node, &Node)| match root.as_map() {
            Some(map) => String::from_iter(map.iter().map(|(key, it)| {
                format!("{}: \"{}\"\n", spell_key(key), mask_for(it, old.get(key)))
            })),
            None => format!("\"{}\"\n", mask_for(root, Some(old))),
        };
    let kept = after.iter().zip(before).zip(deleted).filter(|(_, is_deleted)| !**is_deleted);
    [before.iter().zip(before).map(listed).collect(), kept.map(|(pair, _)| listed(pair)).collect()]
}

/// The two texts of YAML or JSON, each as its documents. Each comes with their trees, which have the
/// marks and stand in `scope`.
pub fn texts(
    (before, old_roots): (&Stream, &[Node]),
    (after, new_roots): (&Stream, &[Node]),
    scope: Scope,
    redactor: &Redactor,
) -> [Vec<String>; 2] {
    let pairs = old_roots.iter().zip(new_roots);
    let old_roots: Vec<_> = pairs.map(|(old, new)| marked_before(old, new, redactor)).collect();
    let mut masker = Masker { redactor, is_after: false, comments: HashSet::default() };
    let before = masker.documents(before, &old_roots, new_roots, scope);
    masker.is_after = true;
    [before, masker.documents(after, new_roots, &old_roots, scope)]
}

/// For each child of `node`, the child of `other` that stands for it.
fn counterparts<'n>(other: Option<&'n Node>, node: &Node) -> Vec<Option<&'n Node>> {
    let Some(other) = other else { return node.children().map(|_| None).collect() };
    let children: Vec<_> = other.children().collect();
    marks::counterparts(other, node).into_iter().map(|at| Some(children[at?])).collect()
}

struct Masker<'a> {
    redactor: &'a Redactor,
    is_after: bool,
    /// The comments that stood among a Secret's values, which an edit may leave behind.
    comments: HashSet<String>,
}

impl Masker<'_> {
    fn documents(
        &mut self,
        stream: &Stream,
        roots: &[Node],
        others: &[Node],
        scope: Scope,
    ) -> Vec<String> {
        let mut texts = Vec::new();
        for (position, (document, marked)) in stream.documents().zip(roots).enumerate() {
            let has_secret = marks::has_secret_inside(marked);
            let mut covers = Covers { masker: self, document, has_secret, found: Vec::new() };
            let field = Versions { read: document.root, marked, other: others.get(position) };
            covers.node(field, scope);
            covers.left_comments();
            texts.push(covers.applied());
        }
        texts
    }

    /// A string that has a Secret among its documents keeps all but that Secret's values.
    fn inside(&mut self, string: &Node, other: Option<&Node>) -> Option<String> {
        let parse = |node: &Node| {
            let stream = Stream::parse(&Text::unnamed(node.text()?), &Budget::default()).ok()?;
            let mut roots = stream.roots();
            roots.iter_mut().for_each(|root| marks::mark(root, Scope::Outside));
            Some((stream, roots))
        };
        if string.is_wholly_secret() || !marks::spells_a_secret(string.text()?) {
            return None;
        }
        let (stream, mut roots) = parse(string)?;
        // Text that only looks like a document, such as a script, is one scalar.
        if roots.iter().any(|root| root.text().is_some()) {
            return None;
        }
        let mut others = other.and_then(parse).map(|(_, roots)| roots).unwrap_or_default();
        for (root, other) in roots.iter_mut().zip(&mut others) {
            let (before, after) = if self.is_after { (other, root) } else { (root, other) };
            *before = marked_before(before, after, self.redactor);
        }
        Some(self.documents(&stream, &roots, &others, Scope::Outside).concat())
            .filter(|text| *text != stream.text().content && !self.redactor.hides(text))
    }
}

#[derive(Clone, Copy)]
struct Versions<'n> {
    /// The node with its place in the text.
    read: &'n Node,
    /// The same value with its marks.
    marked: &'n Node,
    /// What stands for it on the other side of the diff.
    other: Option<&'n Node>,
}

/// The ranges to hide in one document, each with what is shown in its place.
struct Covers<'a, 'r> {
    masker: &'a mut Masker<'r>,
    document: StreamDocument<'a>,
    has_secret: bool,
    found: Vec<(Range<usize>, String)>,
}

impl Covers<'_, '_> {
    /// The nodes below an alias have the spans of its anchor, so they are hidden there.
    fn node(&mut self, field: Versions<'_>, scope: Scope) {
        let Versions { read, marked, other } = field;
        let is_alias = read.style() == Style::Alias;
        if scope == Scope::Value || (self.is_hidden(field, scope) && !is_alias) {
            self.value(field);
        } else if let Some(map) = read.as_map() {
            self.map(map, field, scope);
        } else if let Some(items) = read.as_list() {
            let items = items.iter().zip(marked.children()).zip(counterparts(other, marked));
            for ((read, marked), other) in items {
                self.node(Versions { read, marked, other }, scope.child(None));
            }
        }
    }

    fn is_hidden(&self, Versions { marked, other, .. }: Versions<'_>, scope: Scope) -> bool {
        match marked.kind() {
            None if scope == Scope::Data => marked.as_map().is_none(),
            // `{abc}` is a map whose key is the secret.
            None => marked.is_wholly_secret() && marked.holds(&Node::is_null),
            Some(_) => {
                let had_secret = self.masker.is_after && other.is_some_and(Node::is_wholly_secret);
                scope == Scope::Data
                    || had_secret
                    || marked.is_secret()
                    || hides(self.masker.redactor, marked)
            }
        }
    }

    /// Hides a value with its anchor, its tag and the comment after it.
    fn value(&mut self, Versions { read, marked, other }: Versions<'_>) {
        let (text, mut range) = (self.document.content, read.span().range());
        let space = if range.is_empty() { " " } else { "" };
        if text[lines::skip_blanks(text, range.end)..].starts_with('#') {
            range.end = lines::line_end(text, range.end);
        }
        let is_changed = self.masker.is_after && other != Some(marked);
        let shown = match self.masker.inside(marked, other) {
            Some(inside) if read.style() == Style::Literal => {
                as_block(&text[range.clone()], &inside)
            }
            Some(inside) => double_quoted(&inside),
            None => format!("{space}\"{}\"", if is_changed { CHANGED } else { MASK }),
        };
        if !range.is_empty() {
            self.found.push((range, shown));
        }
    }

    fn map(&mut self, map: &Map, field: Versions<'_>, scope: Scope) {
        let earlier: Vec<_> = earlier_entries(self.document, field.read).collect();
        let was_secret = |it: &&Entry| it.key == "kind" && it.value.text() == Some("Secret");
        let scope = if earlier.iter().any(was_secret) { Scope::Secret } else { scope };
        // A rule may have changed the kind.
        let scope = [field.read].into_iter().chain(field.other).fold(scope, Scope::of);
        let counterparts =
            |key: &str| [field.marked.get(key), field.other.and_then(|it| it.get(key))];
        for entry in map.entries() {
            let [marked, other] = counterparts(&entry.key);
            let marked = marked.unwrap_or(&entry.value);
            self.entry(entry, Versions { read: &entry.value, marked, other }, scope);
        }
        // What a repeated key overrides is as secret as what counts.
        for entry in &earlier {
            let mut marked = entry.value.clone();
            marks::mark(&mut marked, Scope::Outside);
            if counterparts(&entry.key).into_iter().flatten().any(|it| self.holds_hidden(it)) {
                marked.mark_secret();
            }
            let field = Versions { read: &entry.value, marked: &marked, other: Some(&marked) };
            self.entry(entry, field, scope);
        }
        if field.read.style() == Style::Alias {
            return;
        }
        for gap in gaps(field.read, &earlier) {
            if scope == Scope::Data {
                self.words(gap);
            } else if let Some(merged) = inline_merge(self.document.content, gap)
                && (self.has_secret || self.holds_hidden(field.marked))
            {
                self.words(merged);
            }
        }
    }

    fn holds_hidden(&self, node: &Node) -> bool {
        node.holds(&|it| it.is_secret() || hides(self.masker.redactor, it))
    }

    fn entry(&mut self, entry: &Entry, field: Versions<'_>, parent: Scope) {
        let (scope, value) = (parent.child(Some(&entry.key)), entry.value.span());
        if parent == Scope::Data && marks::lacks_colon(entry) {
            return self.found.push((entry.span.range(), MASK.to_owned()));
        }
        self.node(field, scope);
        if !entry.span.is_none() && (parent == Scope::Data || scope == Scope::Data) {
            self.words(entry.span.end()..value.start());
            if scope == Scope::Data {
                self.words(value.end()..lines::skip_trivia(self.document.content, value.end()));
            }
        }
    }

    /// Hides all in `range` but the layout.
    fn words(&mut self, range: Range<usize>) {
        let is_layout = |c: char| c.is_whitespace() || ":,?{}".contains(c);
        let mut end = range.start;
        for line in self.document.content[range].split_inclusive(lines::BREAKS) {
            end += line.len();
            let rest = line.trim_start_matches(is_layout);
            let (words, shown) = match rest.starts_with('#') {
                true => (rest.trim_end(), MASKED_COMMENT),
                false => (rest.trim_end_matches(is_layout), MASK),
            };
            if !words.is_empty() {
                let start = end - rest.len();
                self.found.push((start..start + words.len(), shown.to_owned()));
                self.masker.comments.extend(words.starts_with('#').then(|| words.to_owned()));
            }
        }
    }

    /// Hides each line that is one of the known comments.
    fn left_comments(&mut self) {
        let mut end = 0;
        for line in self.document.content.split_inclusive(lines::BREAKS) {
            end += line.len();
            if self.masker.comments.contains(line.trim()) {
                let start = end - line.trim_start().len();
                self.found.push((start..start + line.trim().len(), MASKED_COMMENT.to_owned()));
            }
        }
    }

    /// The text of the document. Of ranges that overlap, the first and outermost is shown.
    fn applied(mut self) -> String {
        self.found.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
        let (text, mut masked, mut done) = (self.document.content, String::new(), 0);
        for (range, shown) in &self.found {
            if range.start >= done {
                masked.extend([&text[done..range.start], shown]);
            }
            done = done.max(range.end);
        }
        masked + &text[done..]
    }
}

/// What lies around the entries of a map: layout, comments and a merge key.
fn gaps(map: &Node, earlier: &[&Entry]) -> Vec<Range<usize>> {
    let entries = map.as_map().into_iter().flat_map(Map::entries).chain(earlier.iter().copied());
    let written = entries.filter(|entry| !entry.span.is_none());
    let mut ranges: Vec<_> = written.map(|it| it.span.start()..it.value.span().end()).collect();
    ranges.sort_by_key(|range| range.start);
    let starts = [map.span().start()].into_iter().chain(ranges.iter().map(|range| range.end));
    let ends = ranges.iter().map(|range| range.start).chain([map.span().end()]);
    starts.zip(ends).map(|(start, end)| start..end).collect()
}

/// What follows a `<<` in `gap`, if that has a map of its own, whose values the tree may lack.
fn inline_merge(text: &str, gap: Range<usize>) -> Option<Range<usize>> {
    let mut start = gap.start;
    for line in text[gap.clone()].split_inclusive(lines::BREAKS) {
        if let Some(at) = line.split('#').next().and_then(|code| code.find("<<")) {
            let merged = start + at + "<<".len()..gap.end;
            let code = text[merged.clone()].lines().filter_map(|line| line.split('#').next());
            return (code.flat_map(|it| it.matches(':')).count() > 1).then_some(merged);
        }
        start += line.len();
    }
    None
}

/// `text` under the header of the literal block `written`, and as far indented.
fn as_block(written: &str, text: &str) -> String {
    let (header, body) = written.split_at(lines::line_end(written, 0));
    let first = body.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let (indent, newline) = (&first[..lines::skip_spaces(first, 0)], lines::newline(written));
    let lines = text.lines().flat_map(|it| [newline, if it.is_empty() { "" } else { indent }, it]);
    [header].into_iter().chain(lines).collect()
}
