//! Reads a long list of resources item by item.
//!
//! A ResourceList is one document. Read in pieces, its items share structures and cores as the
//! documents of a stream do. The cuts are only a guess: if any piece does not stand on its own, as
//! with an alias from one item to another, the document is read whole.

use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Parsed, Reader, Scope};
use crate::parallel;
use crate::yaml::{Node, Style, lines};

impl Reader<'_> {
    pub(super) fn by_items(&mut self, text: &str) -> Option<Parsed> {
        let json = json_items(text);
        let is_json = json.is_some();
        let mut pieces = json.or_else(|| block_items(text))?;
        // The first and the last stay in the envelope, so that the list there has its whole span.
        let [_, middle @ .., last] = pieces.as_mut_slice() else { return None };
        let hole = middle.first()?.start..last.start;
        let mut whole = self
            .part(text, Scope { start: 0, hole: Some(hole.clone()), is_known_json: is_json })
            .ok()?;
        let list =
            whole.root.get_mut("items").filter(|list| list.style() != Style::Alias)?.list_mut()?;
        let [before, after] = list.as_slice() else { return None };
        let has_aliases = whole.rarities.as_ref().is_some_and(|rare| rare.has_aliases);
        if before.span().end() > hole.start || after.span().start() < hole.end {
            return None;
        }

        let (structures, lease) = (self.structures, self.lease);
        let runs = parallel::runs(middle, hole.len(), |pieces| {
            let mut reader = Reader::new(structures, lease);
            let item = |piece: &Range<usize>| {
                let parsed = reader
                    .part(
                        &text[..piece.end],
                        Scope { start: piece.start, hole: None, is_known_json: is_json },
                    )
                    .ok()
                    .filter(|parsed| parsed.len == piece.end)?;
                let item: Node = match parsed.root.as_list() {
                    _ if is_json => parsed.root,
                    Some([only]) => only.clone(),
                    _ => return None,
                };
                // An alias in the envelope may mean an anchor in this item.
                (!has_aliases || parsed.rarities.is_none()).then_some((item, parsed.rarities))
            };
            pieces.iter().map(item).collect::<Option<Vec<_>>>()
        });
        let last = list.pop();
        list.reserve(pieces.len());
        for (item, rarities) in runs.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flatten()
        {
            list.push(item);
            rarities
                .into_iter()
                .for_each(|rare| whole.rarities.get_or_insert_default().absorb(*rare));
        }
        list.extend(last);
        whole.rarities.get_or_insert_default().items = pieces;
        Some(whole)
    }
}

fn json_items(text: &str) -> Option<Vec<Range<usize>>> {
    #[derive(Deserialize)]
    struct List<'a> {
        #[serde(borrow)]
        items: Vec<&'a RawValue>,
    }
    let list: List<'_> = serde_json::from_str(text.trim_start_matches(lines::BOM)).ok()?;
    let range = |item: &RawValue| {
        let start = item.get().as_ptr().addr() - text.as_ptr().addr();
        item.get().starts_with('{').then(|| start..start + item.get().len())
    };
    list.items.into_iter().map(range).collect()
}

/// From each dash under `items:` to the next.
fn block_items(text: &str) -> Option<Vec<Range<usize>>> {
    let key = if text.starts_with("items:") { 0 } else { text.find("\nitems:")? + 1 };
    let first = lines::skip_trivia(text, key + "items:".len());
    let mut line = lines::own_line(text, first)?;
    let (column, mut starts) = (first - line, Vec::new());
    for content in text[line..].split_inclusive('\n') {
        let indent = lines::skip_spaces(content, 0);
        match &content.as_bytes()[indent..] {
            _ if indent > column => {}
            [b'-', b' ' | b'\r' | b'\n', ..] if indent == column => starts.push(line),
            [b'#' | b'\r' | b'\n', ..] => {}
            _ => break,
        }
        line += content.len();
    }
    starts.push(line);
    Some(starts.windows(2).map(|pair| pair[0]..pair[1]).collect())
}
