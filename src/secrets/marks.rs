//! Marks the values of Secrets, wherever in a tree those are.

use ecow::EcoString;
use foldhash::{HashMap, HashSet};

use crate::path::Place;
use crate::text::{Pattern, Text};
use crate::tree::positions_in;
use crate::tree::{Entry, Map, Node, Secrecy, Style};

pub const VALUE_FIELDS: [&str; 2] = ["data", "stringData"];
const GENERATORS: &str = "secretGenerator";
const AROUND_A_WORD: [char; 7] = [' ', '\t', '\r', '\n', '"', '\'', '\\'];
/// kubectl keeps a copy of everything in this annotation.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// Where a node stands in relation to a Secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Outside,
    /// The items of a `SecretList` have no kind of their own.
    SecretList,
    SecretItems,
    Secret,
    Metadata,
    Annotations,
    /// The keys of `data` and `stringData` are not secret.
    Data,
    /// A kustomization's `secretGenerator`, one of its elements or a `SecretGenerator`, and the
    /// `literals` of that.
    Generators,
    Generator,
    Literals,
    /// A map with a patch and its `target`, which may be a Secret, and that patch.
    SecretEntry,
    SecretPatch,
    /// The same if the `target` names another kind.
    OtherEntry,
    OtherPatch,
    /// An operation of a JSON patch whose `value` is all of a Secret's `data`, or is wholly secret.
    DataOperation,
    ValueOperation,
    Value,
}

impl Scope {
    /// The scope of the documents in `text`.
    pub fn of_text(text: &Text) -> Self {
        if text.is_secret { Self::Data } else { Self::Outside }
    }

    /// The scope of a patch that is listed in `entry`.
    pub fn of_patch(entry: &Node) -> Self {
        let Some(target) = entry.get("target") else { return Self::Outside };
        let is_for_config =
            || entry.text_of("patch").is_some_and(|it| spells_entry(it, "kind", "ConfigMap"));
        match target.text_of("kind").unwrap_or_default() {
            "Secret" => Self::SecretPatch,
            "SecretGenerator" => Self::Outside,
            kind if !kind.is_empty() && Pattern::is_literal(kind) => Self::OtherPatch,
            _ if is_for_config() => Self::Outside,
            _ => Self::SecretPatch,
        }
    }

    /// The scope of the documents in `string`. One that spells a secret lacks a mark only if it is a
    /// patch for another kind.
    pub fn inside(string: &Node) -> Self {
        let is_cleared = !string.is_secret() && string.text().is_some_and(spells_an_operation);
        if is_cleared { Self::OtherPatch } else { Self::Outside }
    }

    /// The scope of the field at `place`, given that of the root.
    pub fn at(self, root: &Node, place: &Place) -> Self {
        let mut nodes = place.nodes(root);
        let mut entered = |scope: Self| nodes.next().map_or(scope, |node| scope.of(node));
        let scope = place.steps.iter().fold(self, |scope, step| match entered(scope) {
            Self::Data if step.is_document() => Self::Value,
            scope => scope.child(step.key()),
        });
        entered(scope)
    }

    pub(super) fn of(self, node: &Node) -> Self {
        let Some(map) = node.as_map() else { return self };
        // Most maps have none of the keys that tell anything, and one pass over them shows that.
        let may_tell = || map.has_any(["kind", "op", "target"]);
        if !(matches!(self, Self::SecretPatch | Self::OtherPatch)
            || (self == Self::Outside && may_tell()))
        {
            return self;
        }
        match (self, node.text_of("kind")) {
            (_, Some("Secret")) => Self::Secret,
            (_, Some("SecretList")) => Self::SecretList,
            (_, Some("SecretGenerator")) => Self::Generator,
            (Self::OtherPatch, _) => self,
            _ if node.get("op").is_some() => Self::of_operation(node),
            // Beside a `target`, kustomize ignores the kind in a patch.
            (Self::SecretPatch, _) => Self::Secret,
            _ => match Self::of_patch(node) {
                Self::SecretPatch => Self::SecretEntry,
                Self::OtherPatch => Self::OtherEntry,
                _ => self,
            },
        }
    }

    fn of_operation(operation: &Node) -> Self {
        let mut keys = operation.text_of("path").unwrap_or_default().split('/').skip(1);
        match (keys.next(), keys.next()) {
            (Some(key), None) if VALUE_FIELDS.contains(&key) => Self::DataOperation,
            (Some(key), _) if holds_values(key) => Self::ValueOperation,
            _ => Self::Outside,
        }
    }

    /// The scope of the value under `key`, or else of an element.
    pub(super) fn child(self, key: Option<&str>) -> Self {
        match (self, key) {
            (Self::Data | Self::Literals | Self::Value, _)
            | (Self::Annotations, Some(LAST_APPLIED))
            | (Self::ValueOperation, Some("value")) => Self::Value,
            (Self::DataOperation, Some("value")) => Self::Data,
            (Self::SecretEntry, Some("patch" | "jsonOp")) | (Self::SecretPatch, None) => {
                Self::SecretPatch
            }
            (Self::OtherEntry, Some("patch" | "jsonOp")) | (Self::OtherPatch, None) => {
                Self::OtherPatch
            }
            (Self::Outside, Some(key)) if key.eq_ignore_ascii_case(GENERATORS) => Self::Generators,
            (Self::Generators, None) => Self::Generator,
            (Self::Generator, Some(key)) if key.eq_ignore_ascii_case("literals") => Self::Literals,
            (Self::SecretList, Some("items")) => Self::SecretItems,
            (Self::SecretItems, _) => Self::Secret,
            (Self::Secret, Some(key)) if VALUE_FIELDS.contains(&key) => Self::Data,
            (Self::Secret, Some("metadata")) => Self::Metadata,
            (Self::Metadata, Some("annotations")) => Self::Annotations,
            _ => Self::Outside,
        }
    }
}

/// Marks what is secret at or below `node`, which stands in `scope`.
pub fn mark(node: &mut Node, scope: Scope) {
    match scope.of(node) {
        Scope::Value => node.mark_secret(),
        Scope::Data if node.as_map().is_none() => node.mark_secret(),
        // Looking first keeps what has no Secret shared with the tree that was read.
        Scope::Outside if !has_secret_inside(node) => {}
        Scope::OtherPatch if node.text().is_some_and(|it| !spells_a_resource(it)) => {}
        // Nothing in this text would tell a reader of it alone that it is for a Secret.
        Scope::SecretPatch if node.text().is_some_and(spells_disguised_values) => {
            node.mark_secret()
        }
        Scope::Outside | Scope::SecretPatch | Scope::OtherPatch if node.is_scalar() => {
            if has_secret_inside(node) {
                node.meta_mut().secrecy = node.meta().secrecy.max(Secrecy::Partial);
            }
        }
        scope => match node.map_mut() {
            Some(map) => map.iter_mut().for_each(|(key, it)| mark(it, scope.child(Some(key)))),
            None => node.children_mut().for_each(|item| mark(item, scope.child(None))),
        },
    }
}

/// Whether a Secret's values may be at or below `node`, in a map or in the text of a string.
pub fn has_secret_inside(node: &Node) -> bool {
    node.holds(&|node| match (node.text(), node.as_map()) {
        (Some(text), _) => spells_a_secret(text),
        (_, Some(map)) => {
            !matches!(Scope::Outside.of(node), Scope::Outside | Scope::OtherEntry)
                || map.keys().any(|key| key.eq_ignore_ascii_case(GENERATORS))
        }
        _ => false,
    })
}

/// Whether a text seems to be YAML or JSON that has a Secret's values in it.
pub fn spells_a_secret(text: &str) -> bool {
    text.as_bytes().contains(&b':') && (spells_a_resource(text) || spells_an_operation(text))
}

/// Whether `key`, at the top of a Secret or of what generates one, has the values.
fn holds_values(key: &str) -> bool {
    VALUE_FIELDS.contains(&key) || matches!(key, GENERATORS | "literals")
}

fn spells_a_resource(text: &str) -> bool {
    let has_kind = |kind| spells_entry(text, "kind", kind);
    let is_secret = || (has_kind("Secret") || has_kind("SecretList")) && spells_values(text);
    let is_generator = || has_kind("SecretGenerator") || spells_key(text, GENERATORS);
    text.contains("ecret") && (is_secret() || (is_generator() && spells_key(text, "literals")))
}

fn spells_an_operation(text: &str) -> bool {
    let pointers = ["/data", "/stringData", "/secretGenerator", "/literals"];
    text.contains("value")
        && spells_key(text, "op")
        && pointers.iter().any(|pointer| spells_entry(text, "path", pointer))
}

fn spells_values(text: &str) -> bool {
    VALUE_FIELDS.iter().any(|key| spells_key(text, key))
}

fn spells_disguised_values(text: &str) -> bool {
    spells_values(text) && !spells_a_secret(text)
}

fn spells_key(text: &str, key: &str) -> bool {
    text.match_indices(key).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && text[at + key.len()..].trim_start_matches(AROUND_A_WORD).starts_with(':')
    })
}

/// Whether `key` has a value that starts with the whole `word`.
fn spells_entry(text: &str, key: &str, word: &str) -> bool {
    text.match_indices(word).any(|(at, _)| {
        let before = text[..at].trim_end_matches(AROUND_A_WORD).strip_suffix(':');
        before.is_some_and(|it| it.trim_end_matches(AROUND_A_WORD).ends_with(key))
            && !text[at + word.len()..].starts_with(char::is_alphanumeric)
    })
}

/// For each child of `after`, the position among the children of `before` of the one it stems from.
pub(super) fn counterparts(before: &Node, after: &Node) -> Vec<Option<usize>> {
    match (before.as_map(), after.as_map(), before.as_list(), after.as_list()) {
        (Some(before), Some(after), ..) => {
            let positions: HashMap<_, _> = before.keys().zip(0..).collect();
            after.keys().map(|key| positions.get(key).copied()).collect()
        }
        (.., Some(before), Some(after)) if before.len() == after.len() => {
            (0..after.len()).map(Some).collect()
        }
        (.., Some(before), Some(after)) => positions_in(before, after),
        _ => after.children().map(|_| None).collect(),
    }
}

/// Whether this is a key without a value, as the end of the password is in `{key: abc,def}`.
pub(super) fn lacks_colon(entry: &Entry) -> bool {
    !entry.span.is_none() && entry.value.span().end() == entry.span.end()
}

/// Visits each scalar, and says whether an alias or a merge key brought it.
pub(super) fn for_each_with_borrowed(
    node: &Node,
    is_borrowed: bool,
    visit: &mut impl FnMut(&Node, &str, bool),
) {
    let is_borrowed = is_borrowed || node.style() == Style::Alias;
    if let Some(text) = node.text() {
        visit(node, text, is_borrowed);
    }
    for entry in node.as_map().into_iter().flat_map(Map::entries) {
        for_each_with_borrowed(&entry.value, is_borrowed || entry.span.is_none(), visit);
    }
    for item in node.as_list().into_iter().flatten() {
        for_each_with_borrowed(item, is_borrowed, visit);
    }
}

/// Marks what else is not to be shown of the tree `before`, which the rules have made into `after`.
pub fn mark_as_read(before: &mut Node, after: &Node, is_hidden: &impl Fn(&Node) -> bool) {
    mark_replaced(before, after, is_hidden);
    if !before.holds_secret() {
        return;
    }
    // An anchor and its aliases are one secret, whichever of them has the mark.
    let (mut secret, mut borrowed) = (HashSet::default(), HashSet::default());
    for_each_with_borrowed(before, false, &mut |node, text, is_borrowed| {
        secret.extend(node.is_wholly_secret().then(|| EcoString::from(text)));
        borrowed.extend(is_borrowed.then(|| EcoString::from(text)));
    });
    mark_where(before, &|node| match node.as_map() {
        Some(map) => map.entries().any(|entry| entry.value.is_secret() && lacks_colon(entry)),
        None => node.text().is_some_and(|text| secret.contains(text) && borrowed.contains(text)),
    });
}

fn mark_where(node: &mut Node, test: &impl Fn(&Node) -> bool) {
    if test(node) {
        node.mark_secret();
    } else if node.holds(test) {
        node.children_mut().for_each(|child| mark_where(child, test));
    }
}

/// Marks what a secret has replaced, since a field that is given one probably held an older one.
fn mark_replaced(before: &mut Node, after: &Node, is_hidden: &impl Fn(&Node) -> bool) {
    if before == after || !after.holds(is_hidden) {
        return;
    }
    if before.shape() != after.shape() || before.is_scalar() {
        if before.meta().secrecy != Secrecy::Partial || after.is_wholly_secret() {
            before.mark_secret();
        }
        return;
    }
    let (positions, mut has_new_secret) = (counterparts(before, after), false);
    let mut old: Vec<_> = before.children_mut().map(Some).collect();
    for (child, position) in after.children().zip(positions) {
        match position.and_then(|position| old[position].take()) {
            Some(old) => mark_replaced(old, child, is_hidden),
            None => has_new_secret |= child.holds(is_hidden),
        }
    }
    old.into_iter().flatten().filter(|_| has_new_secret).for_each(Node::mark_secret);
}
