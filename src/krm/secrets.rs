//! Masks secret values in trees that are about to be shown.
//!
//! A node that came from a Secret is marked, and so is all that is computed from it. That misses
//! the same text where it did not come from there: written by an earlier run, say, or read by a later
//! rule on its way into a Secret. So the texts are remembered as well.

use std::collections::{HashMap, HashSet};

use aho_corasick::{AhoCorasick, Match};

use super::Resource;
use crate::diagnostic::{Diagnostic, MASK};
use crate::yaml::{Node, Span, Style, binary};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// Inside another text, anything shorter is more likely a coincidence.
const SHORTEST_RECOGNISED: usize = 4;
/// This much of a text is enough to recognise it by.
const LONGEST_SEARCHED: usize = 256;
const LONGEST_HEAD: usize = 32;

/// The values that rules read from Secrets, wrote to them or overwrote in them.
#[derive(Default)]
pub struct Secrets(HashSet<String>);

impl Secrets {
    pub fn note(&mut self, node: &Node) {
        let is_new = |text: &&str| !text.is_empty() && !self.0.contains(*text);
        if let Some(text) = node.is_secret().then(|| node.text()).flatten().filter(is_new) {
            self.0.insert(text.to_owned());
            self.0.extend(binary::decode(text).and_then(|bytes| String::from_utf8(bytes).ok()));
        }
        node.children().for_each(|child| self.note(child));
    }

    pub fn contains(&self, node: &Node) -> bool {
        !self.0.is_empty() && node.text().is_some_and(|text| self.0.contains(text))
    }

    /// Masks secrets where `diagnostics` show them from a field that is not a Secret's.
    pub fn hide_in(&self, diagnostics: &mut [Diagnostic]) {
        if self.0.is_empty() || diagnostics.is_empty() {
            return;
        }
        let heads: Vec<_> = self.0.iter().flat_map(|text| heads(text)).collect();
        let Ok(searcher) = AhoCorasick::new(&heads) else { return };
        let find = |text: &str| {
            let is_whole = |found: &Match| {
                found.len() >= LONGEST_HEAD
                    || !text[found.end()..].starts_with(char::is_alphanumeric)
            };
            searcher
                .find_overlapping_iter(text)
                .filter(is_whole)
                .map(|found| found.start())
                .collect()
        };
        diagnostics.iter_mut().for_each(|diagnostic| diagnostic.hide(&find));
    }

    pub fn mask(&self) -> Mask<'_> {
        let recognisable = self
            .0
            .iter()
            .map(|text| text.trim().as_bytes())
            .filter(|text| text.len() >= SHORTEST_RECOGNISED);
        let searcher =
            AhoCorasick::new(recognisable.map(|text| &text[..text.len().min(LONGEST_SEARCHED)]));
        Mask { secrets: self, searcher: searcher.ok() }
    }
}

/// How a text starts in each way that it may be quoted. Messages shorten the rest.
fn heads(text: &str) -> impl Iterator<Item = String> {
    let head: String =
        text.trim().chars().take_while(|c| !c.is_control()).take(LONGEST_HEAD).collect();
    let spellings =
        [head.replace('\\', "\\\\").replace('"', "\\\""), head.replace('\'', "''"), head];
    spellings.into_iter().filter(|head| head.len() >= SHORTEST_RECOGNISED)
}

pub struct Mask<'a> {
    secrets: &'a Secrets,
    /// If it could not be built, every text counts as secret.
    searcher: Option<AhoCorasick>,
}

impl Mask<'_> {
    fn hides(&self, scalar: &Node, text: &str) -> bool {
        scalar.is_secret()
            || self.secrets.contains(scalar)
            || self.searcher.as_ref().is_none_or(|searcher| searcher.is_match(text))
    }

    /// `node` with the mask in the place of each secret.
    pub fn apply(&self, node: &Node) -> Node {
        let mut masked = node.clone();
        cover(&mut masked, &mut |scalar, text| self.hides(scalar, text).then_some(MASK));
        masked
    }

    /// Masks a document as it was read and as it is now. A secret that changed still differs.
    pub fn apply_to_both(&self, before: &Node, after: &Node) -> (Node, Node) {
        let (mut before, mut after) = (before.clone(), after.clone());
        mark_all(&mut before);
        mark_all(&mut after);
        // An alias repeats a value that is written at its anchor, and a field that is secret now
        // probably held an older secret.
        let (mut aliased, mut secret_now) = (HashSet::new(), HashSet::new());
        aliased_secrets(&before, false, &mut aliased);
        cover(&mut after.clone(), &mut |scalar, text| {
            secret_now.extend(self.hides(scalar, text).then_some(scalar.span()));
            None
        });
        let mut old_texts: HashMap<Span, String> = HashMap::new();
        cover(&mut before, &mut |scalar, text| {
            let is_hidden = self.hides(scalar, text)
                || aliased.contains(text)
                || secret_now.contains(&scalar.span());
            old_texts.extend(is_hidden.then(|| (scalar.span(), text.to_owned())));
            is_hidden.then_some(MASK)
        });
        cover(&mut after, &mut |scalar, text| match old_texts.get(&scalar.span()) {
            Some(old) if old == text => Some(MASK),
            _ => (self.hides(scalar, text) || aliased.contains(text)).then_some("*** (changed)"),
        });
        (before, after)
    }
}

fn cover(node: &mut Node, mask_for: &mut impl FnMut(&Node, &str) -> Option<&'static str>) {
    match node.text().map(|text| mask_for(node, text)) {
        Some(Some(mask)) => node.assign(Node::string(mask)),
        Some(None) => {}
        None => node.children_mut().for_each(|child| cover(child, mask_for)),
    }
}

pub(super) fn is_secret(node: &Node) -> bool {
    node.text_of("kind") == Some("Secret")
}

pub fn embeds_secret_kind(node: &Node) -> bool {
    is_secret(node) || node.children().any(embeds_secret_kind)
}

/// Marks the values of every Secret in a tree, however deep in lists and templates it is.
pub fn mark_all(node: &mut Node) {
    if is_secret(node) {
        mark_values(node);
    } else if node.kind().is_none() {
        node.children_mut().for_each(mark_all);
    }
}

/// The keys of `data` are not secret. kubectl keeps a copy of everything in an annotation.
fn mark_values(secret: &mut Node) {
    for key in Resource::SECRET_FIELDS {
        match secret.get_mut(key) {
            Some(field) if field.as_map().is_some() => {
                field.children_mut().for_each(Node::mark_secret)
            }
            field => field.into_iter().for_each(Node::mark_secret),
        }
    }
    let copy = secret
        .get_mut("metadata")
        .and_then(|metadata| metadata.get_mut("annotations")?.get_mut(LAST_APPLIED));
    copy.into_iter().for_each(Node::mark_secret);
}

fn aliased_secrets(node: &Node, is_borrowed: bool, texts: &mut HashSet<String>) {
    let is_borrowed = is_borrowed || node.style() == Style::Alias;
    texts.extend(node.text().filter(|_| is_borrowed && node.is_secret()).map(str::to_owned));
    match node.as_map() {
        Some(map) => map.entries().for_each(|entry| {
            aliased_secrets(&entry.value, is_borrowed || entry.span.is_none(), texts)
        }),
        None => node.children().for_each(|child| aliased_secrets(child, is_borrowed, texts)),
    }
}
