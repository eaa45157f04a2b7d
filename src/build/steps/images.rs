//! `images`.

use ecow::{EcoString, eco_format};

use crate::build::built::Tie;
use crate::build::draft::Draft;
use crate::build::field_specs::{FieldSpec, places};
use crate::build::setter::Role;
use crate::krm::kustomization::field;
use crate::path::{CONTAINER_LISTS, Place, Step};
use crate::text::{Pattern, Patterns};
use crate::tree::{Map, Node};

/// A reference as kustomize cuts it, which it does with any text. A part that is missing is empty.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Reference {
    pub name: EcoString,
    pub tag: EcoString,
    pub digest: EcoString,
}

impl Reference {
    pub fn parse(text: &str) -> Self {
        let (host, path) = text.split_at(text.find('/').unwrap_or(0));
        let (path, digest) = path.split_once('@').unwrap_or((path, ""));
        let (path, tag) = path.split_once(':').unwrap_or((path, ""));
        Self { name: eco_format!("{host}{path}"), tag: tag.into(), digest: digest.into() }
    }

    pub fn spell(&self) -> EcoString {
        let part = |sign, text: &str| {
            if text.is_empty() { EcoString::new() } else { eco_format!("{sign}{text}") }
        };
        eco_format!("{}{}{}", self.name, part(':', &self.tag), part('@', &self.digest))
    }

    pub fn has_version(&self) -> bool {
        !self.tag.is_empty() || !self.digest.is_empty()
    }
}

/// An element of `images`: the `name` that it is for, and the parts that it `gives`.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct ImageEntry {
    pub name: EcoString,
    pub gives: Reference,
    pub tag_suffix: EcoString,
}

impl ImageEntry {
    /// It is a map, or else a string as `kustomize edit set image` takes it from Argo CD.
    pub fn read(node: &Node) -> Self {
        if let Some(text) = node.text() {
            let (name, reference) =
                text.split_once('=').map_or((None, text), |(a, b)| (Some(a), b));
            let mut gives = Reference::parse(reference);
            let name = name.map_or_else(|| std::mem::take(&mut gives.name), EcoString::from);
            return Self { name, gives, ..Self::default() };
        }
        let text = |key| EcoString::from(field(node, key).and_then(Node::text).unwrap_or_default());
        let gives =
            Reference { name: text("newName"), tag: text("newTag"), digest: text("digest") };
        Self { name: text("name"), gives, tag_suffix: text("tagSuffix") }
    }

    /// The name is a regular expression, which may or may not take in a tag.
    pub fn matches(&self, image: &str, patterns: &mut Patterns) -> bool {
        let is_version = |rest: &str| {
            let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.{}-:@+".contains(c);
            rest.is_empty() || (rest.starts_with([':', '@']) && rest.chars().all(is_allowed))
        };
        if Pattern::is_literal_but_for_dots(&self.name) {
            let is_same =
                |head: &str| head.bytes().zip(self.name.bytes()).all(|(a, b)| a == b || b == b'.');
            return image
                .split_at_checked(self.name.len())
                .is_some_and(|(head, rest)| is_same(head) && is_version(rest));
        }
        let pattern = format!(r"^{}(:[\w.{{}}-]*)?(@[\w.+-]+:[\w.{{}}-]*)?$", self.name);
        patterns.unanchored(&pattern).is_ok_and(|it| it.is_match(image))
    }

    /// What it makes of an image that it matches.
    pub fn applied_to(&self, image: &str) -> Reference {
        let mut image = Reference::parse(image);
        if !self.gives.name.is_empty() {
            image.name = self.gives.name.clone();
        }
        if self.gives.has_version() {
            image = Reference { name: image.name, ..self.gives.clone() };
        } else if !self.tag_suffix.is_empty() {
            (image.tag, image.digest) =
                (eco_format!("{}{}", image.tag, self.tag_suffix), EcoString::new());
        }
        image
    }
}

pub fn apply(draft: &mut Draft<'_>, lines: &[Node], specs: &[&FieldSpec]) {
    let mut entries =
        Vec::from_iter(lines.iter().map(|line| (line, ImageEntry::read(line), false)));
    for position in if lines.is_empty() { Vec::new() } else { draft.positions() } {
        let root = draft.resources[position].root.clone();
        for (place, times) in fields(&root, specs) {
            for (line, entry, is_used) in &mut entries {
                let Some(old) = place.get(&draft.resources[position].root) else { continue };
                let (mut text, mut is_matched) =
                    (EcoString::from(old.text().unwrap_or_default()), false);
                for _ in 0..times {
                    if entry.matches(&text, &mut draft.patterns) {
                        (text, is_matched) = (entry.applied_to(&text).spell(), true);
                    }
                }
                if is_matched {
                    let new = old.derive_string(&text);
                    draft.write(position, &place, new, line, Role::Entry);
                    draft.edit(position, |it| {
                        it.ties
                            .extend(place.get(&it.root).cloned().map(|field| Tie::Image { field }))
                    });
                    *is_used = true;
                }
            }
        }
    }
    for (line, ..) in entries.into_iter().filter(|(.., is_used)| !is_used) {
        let implied = |node| draft.setters.set(node, line, Role::Implied, None);
        let around = |key, node| implied(Node::map(Map::from_iter([(key, node)])));
        let holder = || around("kustomize", around("images", implied(Node::list([line.clone()]))));
        let stand_in = draft.build.has_unseen.then(|| draft.begun(holder(), line, true)).flatten();
        draft.build.unseen_entries.extend(stand_in);
    }
}

/// The images of a resource, each with how often an entry is applied to it. kustomize searches for
/// containers and then follows its field specs, and so adds a `tagSuffix` twice where both lead.
pub fn fields(root: &Node, specs: &[&FieldSpec]) -> Vec<(Place, usize)> {
    fn search(node: &Node, way: &mut Vec<Step>, found: &mut Vec<Place>) {
        let is_container = matches!(&way[..], [.., Step::Key(key), Step::Index(_)] if CONTAINER_LISTS.contains(&&**key));
        found.extend(
            (is_container && node.text_of("image").is_some())
                .then(|| Place::at(way).child("image")),
        );
        for (step, child) in Step::to_children(node).filter(|(_, it)| !it.is_scalar()) {
            way.push(step);
            search(child, way, found);
            way.pop();
        }
    }
    if root.text_of("kind") == Some("CustomResourceDefinition") {
        return Vec::new();
    }
    let mut found = places(specs.iter().copied(), root);
    search(root, &mut Vec::new(), &mut found);
    found.sort_by(|a, b| a.steps.cmp(&b.steps));
    found.chunk_by(|a, b| a.steps == b.steps).map(|same| (same[0].clone(), same.len())).collect()
}
