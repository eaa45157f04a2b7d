//! The resources in one text: its documents, and the items of any lists among them.

use std::sync::Arc;

use super::{Resource, bookkeeping};
use crate::diagnostic::{Diagnostic, Result, Site, Source};
use crate::limits::Budget;
use crate::yaml::{Cause, Node, Stream};

pub struct Manifest(pub Stream);

/// Parses `source`, which errors call `name` unless it is a file.
pub fn parse_stream(source: Arc<Source>, name: &str, budget: &Budget) -> Result<Stream> {
    Stream::parse(Arc::clone(&source), budget).map_err(|error| {
        let name = source.path.as_deref().unwrap_or(name);
        let verdict = if matches!(*error.cause, Cause::Past(_)) {
            "is too large"
        } else {
            "is not valid YAML"
        };
        let site = Site::new(
            &source,
            error.offset,
            doubtful_range(&source.text, error.offset).into_iter().collect(),
        );
        let fault =
            Diagnostic::error(format!("{name} {verdict}: {}", error.describe(&source, false)));
        invisible_cause(&source, error.offset).into_iter().fold(fault.at(site), Diagnostic::help)
    })
}

/// Text from a web page may have no-break spaces, which upset their own line or the next.
fn invisible_cause(source: &Source, offset: usize) -> Option<String> {
    let (line, _) = source.position(offset);
    let near = (1..).zip(source.text.lines()).take(line).skip(line.saturating_sub(2));
    let (number, _) = near.filter(|(_, text)| text.contains('\u{a0}')).last()?;
    Some(format!("line {number} has a no-break space (U+00A0); make it a plain space"))
}

/// The document around `offset`, if it may hold a secret. Without a tree, only its words can tell.
fn doubtful_range(text: &str, offset: usize) -> Option<std::ops::Range<usize>> {
    let start = text.get(..offset)?.rfind("\n---").unwrap_or(0);
    let end = text[offset..].find("\n---").map_or(text.len(), |len| offset + len);
    ["Secret", "stringData", "base64"]
        .iter()
        .any(|word| text[start..end].contains(word))
        .then_some(start..end)
}

/// The items of a `List`, a `ResourceList` or a `PodList`. An `AllowList` has a name, and is a resource.
fn items(root: &Node) -> Option<&[Node]> {
    let kind = root.text_of("kind")?;
    let is_nameless =
        || root.get("metadata").and_then(|metadata| metadata.text_of("name")).is_none();
    let is_wrapper =
        matches!(kind, "List" | "ResourceList") || (kind.ends_with("List") && is_nameless());
    root.get("items").filter(|_| is_wrapper)?.as_list()
}

impl Manifest {
    pub fn resources(&self) -> Vec<Resource> {
        let mut resources = Vec::with_capacity(self.0.documents().len());
        for document in self.0.documents() {
            visit(document.root, &mut |root| {
                resources.push(Resource::new(root.clone(), self.0.source(), document.offset))
            });
        }
        resources
    }

    /// The documents, with the next of `edited` in the place of each of [`Self::resources`].
    pub fn documents_with(&self, edited: &mut impl Iterator<Item = Node>) -> Vec<Node> {
        self.0.documents().map(|document| refill(document.root, edited)).collect()
    }
}

fn visit(root: &Node, found: &mut impl FnMut(&Node)) {
    match items(root) {
        Some(items) => items.iter().for_each(|item| visit(item, found)),
        None if Resource::is_resource(root) => found(root),
        None => {}
    }
}

fn refill(root: &Node, edited: &mut impl Iterator<Item = Node>) -> Node {
    let Some(items) = items(root) else {
        return Resource::is_resource(root)
            .then(|| edited.next())
            .flatten()
            .unwrap_or_else(|| root.clone());
    };
    let mut list = root.clone();
    for (before, item) in
        items.iter().zip(list.get_mut("items").into_iter().flat_map(Node::children_mut))
    {
        *item = refill(before, edited);
        bookkeeping::unpair_if_reshaped(before, item);
    }
    list
}
