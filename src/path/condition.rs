//! What a [`Test`] makes of the fields that its path leads to.

use super::syntax::{Comparison, Path, Segment, SegmentKind, Test};
use super::terms::View;
use crate::diagnostic::{Diagnostic, message};
use crate::text::Pattern;
use crate::tree::{Map, Node, ScalarType, scalar};

impl Test {
    /// Whether a source takes every element that passes, and not just the first.
    pub(super) fn gathers(&self) -> bool {
        self.is_negated || !matches!(self.comparison, Comparison::Exact | Comparison::Loose(_))
    }

    /// Whether it looks no further than the node itself, or one of its keys.
    pub(super) fn is_shallow(&self) -> bool {
        matches!(self.path.segments(), [] | [Segment { kind: SegmentKind::Key(_), .. }])
    }

    /// The key and the text that a passing element has exactly, if an index could find it by them.
    pub fn equality(&self) -> Option<(&str, &str)> {
        let is_plain = matches!(self.comparison, Comparison::Exact) && !self.is_negated;
        let has_one_spelling = self.boolean().is_none();
        (is_plain && has_one_spelling && self.is_shallow())
            .then_some((self.key.as_str(), self.value.as_str()))
    }

    /// The path to a field without which nothing can pass.
    pub fn needed_field(&self) -> Option<&Path> {
        (!self.is_negated).then_some(&self.path)
    }

    /// The boolean that it asks for, which a field may spell in any way.
    fn boolean(&self) -> Option<bool> {
        matches!(self.comparison, Comparison::Exact).then(|| boolean(&self.value)).flatten()
    }

    /// Whether this is `[~=re]`, which on a map chooses entries by their keys.
    pub(super) fn is_for_keys(&self) -> bool {
        self.key.is_empty() && matches!(self.comparison, Comparison::Pattern(_))
    }

    pub(super) fn passes_key(&self, key: &str) -> bool {
        self.accepts_text(key) != self.is_negated
    }

    /// The field that needs no walk. A key with dots that `node` has as it is comes before a path.
    pub fn own_field<'n>(&self, node: &'n Node) -> Option<&'n Node> {
        node.get(&self.key).or_else(|| match self.path.segments() {
            [] => Some(node),
            [only] => node.get(only.key()?),
            _ => None,
        })
    }

    fn accepts_text(&self, text: &str) -> bool {
        match &self.comparison {
            Comparison::Exact => text == self.value,
            Comparison::Exists => true,
            Comparison::Pattern(it) | Comparison::Loose(Some(it)) => it.is_match(text),
            Comparison::Loose(None) => text.contains(&self.value),
        }
    }

    /// Whether a closed field compares as the test asks, leaving negation aside.
    pub(super) fn accepts(&self, field: &Node) -> bool {
        let Some(text) = field.text() else {
            return matches!(self.comparison, Comparison::Exists) && !field.is_null();
        };
        // kustomize matches the YAML of a scalar, so a pattern can ask for its quotes.
        let accepts_quoted = |quote: char| {
            self.value.contains(quote)
                && field.kind() == Some(ScalarType::String)
                && self.accepts_text(&format!("{quote}{text}{quote}"))
        };
        let is_same_boolean = |asked| match field.kind() {
            Some(ScalarType::Bool) => boolean(text) == Some(asked),
            _ => field.as_switch() == Some(asked),
        };
        self.accepts_text(text)
            || self.boolean().is_some_and(is_same_boolean)
            || (self.is_loose() && ['"', '\''].into_iter().any(accepts_quoted))
    }

    /// The same for a part of a view, which kustomize does not have and so never reads loosely.
    pub(super) fn accepts_part(&self, view: &dyn View, key: &str, part: &Node) -> bool {
        match &self.comparison {
            Comparison::Exact | Comparison::Loose(_) => {
                part.text() == Some(&self.value) || view.is_also(key, &self.value)
            }
            _ => {
                self.accepts(part)
                    || view.other_spellings(key).iter().any(|text| self.accepts_text(text))
            }
        }
    }

    pub(super) fn is_loose(&self) -> bool {
        matches!(self.comparison, Comparison::Loose(_))
    }

    /// A warning, if `field` passed only as a pattern although the test looks like plain text.
    pub(super) fn inexact(&self, field: &Node) -> Option<Diagnostic> {
        let text = field.text().filter(|_| self.is_loose())?;
        let is_same = [&self.value, self.value.trim_matches(['"', '\''])].contains(&text);
        (!is_same && Pattern::is_literal_but_for_dots(&self.value)).then(|| {
            Diagnostic::warning(message!(
                "[{}={}] is a pattern in this kind of config, and also matches {}",
                &*self.key,
                self.value,
                field
            ))
            .help("anchor it with ^ and $, or use kind Replacements, which matches exactly")
        })
    }

    /// An error, if the element that this creates gets a name that was surely meant as a pattern.
    pub(super) fn misnamed(&self) -> Option<Diagnostic> {
        let Self { key, value, .. } = self;
        let is_pattern = value.starts_with('^')
            || value.ends_with(['$', '*'])
            || [".*", ".+", "|", "\\d", "\\w"].iter().any(|sign| value.contains(sign));
        (key == "name" && is_pattern).then(|| {
            Diagnostic::error(format!("`create` gives the new element the name {value}, literally"))
                .help(match value.as_str() {
                    "*" => "write * for every element".to_owned(),
                    _ => format!("write [name~={value}] to match a regular expression"),
                })
        })
    }
}

fn boolean(text: &str) -> Option<bool> {
    match text {
        "true" | "True" | "TRUE" => Some(true),
        "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

/// The element that `tests` create, unless they could not find it again on the next run.
pub(super) fn seed(tests: &[Test], siblings: &[Node]) -> Option<Node> {
    let mut seed = Node::null();
    for test in tests {
        let mut keys: Vec<_> =
            test.path.segments().iter().map(Segment::key).collect::<Option<_>>()?;
        // A dotted key makes nested maps, unless the other elements have it as it is.
        if siblings.iter().any(|sibling| sibling.get(&test.key).is_some()) {
            keys = vec![&test.key];
        }
        let way = &keys[..keys.len().saturating_sub(1)];
        let has_text_there = |sibling: &Node| {
            way.iter().try_fold(sibling, |node, key| node.get(key)).and_then(Node::text).is_some()
        };
        let goes_into_text = !way.is_empty() && siblings.iter().any(has_text_there);
        if test.gathers() || !test.accepts_text(&test.value) || goes_into_text {
            return None;
        }
        let field = keys.iter().try_fold(&mut seed, |node, key| {
            if node.is_null() {
                *node = Node::map(Map::default());
            }
            node.map_mut()?.get_or_add(key)
        });
        *field.filter(|field| field.is_null())? =
            Node::scalar(scalar::plainly_spelled(&test.value), test.value.as_str());
    }
    Some(seed)
}
