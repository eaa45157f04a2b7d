//! Finds the comments that are written in and around a resource.

use std::ops::Range;

use super::resource::Resource;
use crate::text::{Comments, Span, lines};
use crate::tree::{Map, Node};

impl Resource<'_> {
    /// Where they are in the whole text that it was read from.
    pub fn comments(&self) -> Vec<Range<usize>> {
        let (text, offset) = (&self.input.text.content, self.input.offset);
        let span = self.original.span();
        if self.input.embedded.is_some() {
            return comment_lines(text);
        } else if span.is_none() || self.is_template {
            return Vec::new();
        }
        let syntax = if self.input.is_json { Comments::Slash } else { Comments::Hash };
        let own = offset + span.start()..offset + span.end();
        let mut tokens = Vec::new();
        gather_tokens(self.original, &mut tokens);
        tokens.sort_unstable();
        let (mut comments, mut done) = (Vec::new(), start_of_head(text, offset, own.start));
        for token in tokens.into_iter().filter(|it| !it.is_none()) {
            comments.extend(syntax.within(text, done..offset + token.start()));
            done = done.max(offset + token.end());
        }
        comments.extend(syntax.within(text, done..syntax.skip(text, own.end)));
        comments
    }
}

/// The keys and scalars, in which a comment's marker is only text.
fn gather_tokens(node: &Node, tokens: &mut Vec<Span>) {
    tokens.extend(node.is_scalar().then(|| node.span()));
    tokens.extend(node.as_map().into_iter().flat_map(Map::entries).map(|entry| entry.span));
    node.children().for_each(|child| gather_tokens(child, tokens));
}

/// Where the lines without content start that are above `at`, but not above `floor`.
fn start_of_head(text: &str, floor: usize, at: usize) -> usize {
    let mut start = lines::line_start(text, at).max(floor);
    for line in text[floor..start].split_inclusive('\n').rev() {
        let rest = line.trim_start_matches(lines::BOM).trim();
        if !(rest.is_empty() || ["#", "//", "---"].iter().any(|it| rest.starts_with(it))) {
            break;
        }
        start -= line.len();
    }
    start
}

/// The lines that formats such as TOML and INI take for comments.
fn comment_lines(text: &str) -> Vec<Range<usize>> {
    let mut end = 0;
    let comment = |line: &str| {
        end += line.len();
        let rest = line.trim_start_matches(lines::BOM).trim_start();
        rest.starts_with(['#', ';']).then(|| end - rest.len()..end)
    };
    text.split_inclusive('\n').filter_map(comment).collect()
}
