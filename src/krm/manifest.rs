//! The resources in one text: its documents, and the items of any lists among them.

use std::sync::Arc;

use rayon::prelude::*;

use super::parse::{check_separators, parse_stream};
use super::resource::{Input, Resource};
use super::secrets::{self, Scope};
use super::{host_annotations, mask};
use crate::diagnostic::{Diagnostic, Redactor, Result};
use crate::embedded::{Embedded, Format};
use crate::text::{Budget, Rope, Text};
use crate::tree::{Codec, Node};
use crate::yaml::Stream;

pub struct Manifest {
    text: Arc<Text>,
    /// The file's path from the working directory, if we opened it.
    file: Option<String>,
    content: Content,
    /// The trees of its documents, with their Secrets marked.
    roots: Vec<Node>,
}

enum Content {
    Yaml(Stream),
    /// A file that is one document in a format such as TOML.
    Other(Embedded),
}

impl Manifest {
    /// Errors call the text `name`, unless it is a file.
    pub fn parse(
        text: Arc<Text>,
        file: Option<String>,
        name: &str,
        budget: &Budget,
    ) -> Result<Self> {
        let format = file.as_deref().and_then(Format::of_file).filter(|it| !it.is_yaml_or_json());
        let (mut roots, content) = if let Some(format) = format {
            let name = text.path.as_deref().unwrap_or(name);
            let embedded = Embedded::parse(&Node::string(&*text.content), format, false, budget)
                .and_then(|parsed| parsed.ok_or_else(|| Diagnostic::error("it holds no document")))
                .map_err(|fault| fault.context(name))?;
            (embedded.documents().to_vec(), Content::Other(embedded))
        } else {
            let stream = parse_stream(&text, name, budget)?;
            check_separators(&stream, name)?;
            (stream.roots(), Content::Yaml(stream))
        };
        roots.par_iter_mut().for_each(|root| secrets::mark(root, Scope::Outside));
        Ok(Self { text, file, content, roots })
    }

    pub fn text(&self) -> &Arc<Text> {
        &self.text
    }

    pub fn roots(&self) -> &[Node] {
        &self.roots
    }

    /// The documents, unless the file is in another format than YAML or JSON.
    pub fn stream(&self) -> Option<&Stream> {
        if let Content::Yaml(stream) = &self.content { Some(stream) } else { None }
    }

    pub fn resources(&self) -> Vec<Resource<'_>> {
        let mut documents = self.stream().into_iter().flat_map(Stream::documents);
        let mut resources = Vec::with_capacity(self.roots.len());
        for (position, root) in self.roots.iter().enumerate() {
            let document = documents.next();
            let input = Input {
                text: &self.text,
                file: self.file.as_deref(),
                offset: document.map_or(0, |it| it.offset),
                extras: document.and_then(|it| it.extras),
                is_json: document.is_some_and(|it| it.is_json),
                embedded: if let Content::Other(it) = &self.content { Some(it) } else { None },
                implied: None,
            };
            if self.is_blank(position) {
                resources.push(Resource::new(root, input));
            } else {
                gather(root, input, &mut resources);
            }
        }
        resources
    }

    /// Whether this document is all there is of a file without content, such as a new `values.yaml`.
    fn is_blank(&self, position: usize) -> bool {
        position == 0 && self.file.is_some() && self.roots.iter().all(Node::is_null)
    }

    /// The documents, with the next of `edited` in the place of each of [`Self::resources`].
    pub fn documents_with(&self, edited: &mut impl Iterator<Item = Node>) -> Vec<Node> {
        let refilled = |(position, root)| match self.is_blank(position) {
            true => edited.next().unwrap_or_default(),
            false => refill(root, edited),
        };
        self.roots.iter().enumerate().map(refilled).collect()
    }

    /// The text with `documents` in place of those that were read.
    pub fn write(&self, documents: &[Node]) -> Result<Rope<'_>> {
        match &self.content {
            Content::Yaml(stream) => stream.write(documents),
            Content::Other(embedded) => Ok(Rope(vec![embedded.render(documents)?.into()])),
        }
    }

    /// The text as it was read and with `documents`, both without secrets.
    pub fn masked(&self, documents: &[Node], redactor: &Redactor) -> Result<[String; 2]> {
        match &self.content {
            Content::Yaml(before) => {
                let text = Text::unnamed(self.write(documents)?.joined());
                let after = Stream::parse(&text, &Budget::default()).ok();
                let after = after.filter(|after| after.documents().len() == documents.len());
                let after = after.ok_or_else(|| Diagnostic::bug("the result cannot be masked"))?;
                Ok(mask::texts((before, &self.roots), (&after, documents), redactor))
            }
            Content::Other(embedded) => {
                let pairs = self.roots.iter().zip(documents);
                let (before, after): (Vec<_>, Vec<_>) =
                    pairs.map(|(old, new)| mask::trees(old, new, redactor).into()).unzip();
                Ok([embedded.render(&before)?, embedded.render(&after)?])
            }
        }
    }
}

/// The items of a `List`, a `ResourceList` or a `PodList`. An `AllowList` has a name, and is a resource.
fn items(root: &Node) -> Option<&[Node]> {
    let kind = root.text_of("kind")?;
    let is_nameless = || root.get("metadata").and_then(|it| it.text_of("name")).is_none();
    let is_wrapper =
        matches!(kind, "List" | "ResourceList") || (kind.ends_with("List") && is_nameless());
    root.get("items").filter(|_| is_wrapper)?.as_list()
}

fn gather<'a>(root: &'a Node, input: Input<'a>, resources: &mut Vec<Resource<'a>>) {
    let Some(items) = items(root) else {
        return resources.extend((!root.is_scalar()).then(|| Resource::new(root, input)));
    };
    let kind = root.text_of("kind").and_then(|kind| kind.strip_suffix("List"));
    let kind = kind.filter(|kind| !matches!(*kind, "" | "Resource"));
    let implied = kind.map(|kind| (root.text_of("apiVersion").unwrap_or_default(), kind));
    items.iter().for_each(|item| gather(item, Input { implied, ..input }, resources));
}

fn refill(root: &Node, edited: &mut impl Iterator<Item = Node>) -> Node {
    let Some(items) = items(root) else {
        return (!root.is_scalar())
            .then(|| edited.next())
            .flatten()
            .unwrap_or_else(|| root.clone());
    };
    let mut list = root.clone();
    let places = list.get_mut("items").into_iter().flat_map(Node::children_mut);
    for (before, item) in items.iter().zip(places) {
        *item = refill(before, edited);
        host_annotations::unpair_if_reshaped(before, item);
    }
    list
}
