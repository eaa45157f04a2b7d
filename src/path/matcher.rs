//! `[k=v]` and its relatives.

use std::borrow::Cow;

use crate::diagnostic::{Diagnostic, Result, message};
use crate::embedded::image::{PARTS, Reference};
use crate::text::Pattern;
use crate::tree::{Map, Node, ScalarType, scalar};

#[derive(Clone, Debug)]
pub struct Matcher {
    /// It is empty for a list of scalars.
    pub(super) key: String,
    /// The same as a path, which is tried if an element does not have the key as it is.
    pub(super) keys: Vec<String>,
    pub(super) value: String,
    pub(super) test: Test,
    pub(super) is_negated: bool,
}

#[derive(Clone, Debug)]
pub enum Test {
    Exact,
    Pattern(Pattern),
    /// `[k=v]` as kustomize reads it in a target. A `v` that is plain text needs no pattern.
    Loose(Option<Pattern>),
}

/// What a matcher looks at in one element.
enum Operand<'a> {
    Absent,
    Field(Cow<'a, Node>),
    /// The string under `image`, and the part of it that the key goes on to.
    Image(&'a Node, &'a str),
}

impl Matcher {
    /// Whether a source takes every element that matches, and not just the first.
    pub(super) fn gathers(&self) -> bool {
        self.is_negated || matches!(self.test, Test::Pattern(_))
    }

    /// The key and the text that a matching element has exactly, if an index could find it by them.
    pub fn equality(&self) -> Option<(&str, &str)> {
        let is_plain = matches!(self.test, Test::Exact) && !self.is_negated && self.keys.len() <= 1;
        is_plain.then_some((self.key.as_str(), self.value.as_str()))
    }

    /// Whether this is `[~=re]`, which on a map chooses entries by their keys.
    pub(super) fn is_for_keys(&self) -> bool {
        self.key.is_empty() && matches!(self.test, Test::Pattern(_))
    }

    pub(super) fn matches_key(&self, key: &str) -> bool {
        self.accepts(key) != self.is_negated
    }

    /// With `is_exact`, a loose matcher is not.
    pub(super) fn matches(&self, element: &Node, is_exact: bool) -> Result<bool> {
        let is_accepted = match self.operand(element)? {
            Operand::Absent => false,
            Operand::Field(field) if is_exact && matches!(self.test, Test::Loose(_)) => {
                field.text() == Some(&self.value)
            }
            Operand::Field(field) => self.accepts_field(&field),
            Operand::Image(image, part) => match image.text().and_then(Reference::parse) {
                Some(reference) => self.accepts_image(&reference, part),
                None => return Ok(false),
            },
        };
        Ok(is_accepted != self.is_negated)
    }

    fn operand<'a>(&'a self, element: &'a Node) -> Result<Operand<'a>> {
        let child = |node: &'a Node, key: &String| {
            node.get(key).or_else(|| node.as_list()?.get(key.parse::<usize>().ok()?))
        };
        let follow = |keys: &[String]| keys.iter().try_fold(element, child);
        if let Some(field) = element.get(&self.key).or_else(|| follow(&self.keys)) {
            let is_open = field.as_open().is_some();
            return Ok(Operand::Field(if is_open {
                Cow::Owned(field.closed()?)
            } else {
                Cow::Borrowed(field)
            }));
        }
        Ok(match self.keys.as_slice() {
            [.., image, part] if image == "image" && PARTS.contains(&part.as_str()) => {
                let image = follow(&self.keys[..self.keys.len() - 1]);
                let string = image.filter(|it| it.kind() == Some(ScalarType::String));
                string.map_or(Operand::Absent, |string| Operand::Image(string, part))
            }
            _ => Operand::Absent,
        })
    }

    fn accepts(&self, text: &str) -> bool {
        match &self.test {
            Test::Exact => text == self.value,
            Test::Pattern(pattern) | Test::Loose(Some(pattern)) => pattern.is_match(text),
            Test::Loose(None) => text.contains(&self.value),
        }
    }

    fn accepts_field(&self, field: &Node) -> bool {
        let Some(text) = field.text() else { return false };
        // kustomize matches the YAML of a scalar, so a pattern can ask for its quotes.
        let accepts_quoted = |quote: char| {
            self.value.contains(quote)
                && field.kind() == Some(ScalarType::String)
                && self.accepts(&format!("{quote}{text}{quote}"))
        };
        self.accepts(text)
            || (matches!(self.test, Test::Loose(_)) && ['"', '\''].into_iter().any(accepts_quoted))
    }

    fn accepts_image(&self, image: &Reference<'_>, part: &str) -> bool {
        match (&self.test, part) {
            (Test::Pattern(pattern), "name") => {
                pattern.is_match(image.name) || pattern.is_match(&image.full_name())
            }
            (Test::Pattern(pattern), _) => image.part(part).is_some_and(|it| pattern.is_match(&it)),
            (_, "name") => Reference::parse(&self.value)
                .is_some_and(|it| it.name == self.value && it.full_name() == image.full_name()),
            _ => image.part(part).is_some_and(|text| text == self.value),
        }
    }

    /// The scalar of `element` that is compared.
    pub fn compared(&self, element: &Node) -> Option<Node> {
        match self.operand(element).ok()? {
            Operand::Absent => None,
            Operand::Field(field) => Some(field.into_owned()).filter(|it| it.text().is_some()),
            Operand::Image(image, part) => {
                Some(image.derive_string(&Reference::parse(image.text()?)?.part(part)?))
            }
        }
    }

    /// A warning, if `element` matched only as a pattern although the matcher looks like plain text.
    pub(super) fn inexact(&self, element: &Node) -> Option<Diagnostic> {
        if !matches!(self.test, Test::Loose(_)) {
            return None;
        }
        let Ok(Operand::Field(field)) = self.operand(element) else { return None };
        let is_same = [&self.value, self.value.trim_matches(['"', '\''])].contains(&field.text()?);
        (!is_same && Pattern::is_literal(&self.value.replace('.', ""))).then(|| {
            Diagnostic::warning(message!(
                "[{}={}] is a pattern in this kind of config, and also matches {}",
                self.key,
                self.value,
                *field
            ))
            .help("anchor it with ^ and $, or use kind Replacements, which matches exactly")
        })
    }

    /// A warning, if the element that this creates gets a name that was surely meant as a pattern.
    pub(super) fn misnamed(&self) -> Option<Diagnostic> {
        let Self { key, value, .. } = self;
        let is_pattern = value.starts_with('^')
            || value.ends_with(['$', '*'])
            || [".*", ".+", "|", "\\d", "\\w"].iter().any(|sign| value.contains(sign));
        (key == "name" && is_pattern).then(|| {
            Diagnostic::warning(format!("an element is created that is named {value}, literally"))
                .help(match value.as_str() {
                    "*" => "write * for every element".to_owned(),
                    _ => format!("write [name~={value}] to match a regular expression"),
                })
        })
    }
}

/// The element that `matchers` create, unless they could not find it again on the next run.
pub(super) fn seed(matchers: &[Matcher], siblings: &[Node]) -> Option<Node> {
    let mut seed = Node::null();
    for matcher in matchers {
        let has_image = |sibling| matches!(matcher.operand(sibling), Ok(Operand::Image(..)));
        if matcher.gathers() || !matcher.accepts(&matcher.value) || siblings.iter().any(has_image) {
            return None;
        }
        // A dotted key makes nested maps, unless the other elements have it as it is.
        let is_literal = siblings.iter().any(|sibling| sibling.get(&matcher.key).is_some());
        let keys = if is_literal { std::slice::from_ref(&matcher.key) } else { &matcher.keys };
        let field = keys.iter().try_fold(&mut seed, |node, key| {
            if node.is_null() {
                *node = Node::map(Map::default());
            }
            node.map_mut()?.get_or_add(key)
        });
        *field.filter(|field| field.is_null())? =
            Node::scalar(scalar::plainly_spelled(&matcher.value), matcher.value.as_str());
    }
    Some(seed)
}
