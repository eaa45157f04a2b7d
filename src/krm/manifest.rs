//! The resources in one text: its documents, and the items of any lists among them.

use std::sync::Arc;

use rayon::prelude::*;

use super::host_annotations;
use super::identity::name_in;
use super::parse::{check_separators, parse_stream};
use super::resource::{Argument, Input, Resource};
use crate::diagnostic::{Diagnostic, Redactor, Result};
use crate::embedded::{Embedded, Format};
use crate::secrets::mask;
use crate::secrets::{self, Scope};
use crate::text::{Budget, Rope, Text};
use crate::tree::{Codec, Node};
use crate::yaml::{self, Stream};

pub struct Manifest {
    argument: Option<Argument>,
    text: Arc<Text>,
    /// The file's path from the working directory, if we opened it.
    file: Option<String>,
    content: Content,
    /// Where its documents stand in relation to a Secret.
    scope: Scope,
    /// The trees of its documents, with their Secrets marked.
    roots: Vec<Node>,
    /// Those of them that have a mark.
    with_secrets: Vec<Node>,
}

enum Content {
    Yaml(Stream),
    /// A file that is one document in a format such as TOML.
    Other(Embedded),
}

impl Manifest {
    /// Errors call the text `name`, unless it is a file. A `format` holds whatever the file's name is.
    pub fn parse(
        text: Arc<Text>,
        file: Option<String>,
        format: Option<Format>,
        name: &str,
        budget: &Budget,
    ) -> Result<Self> {
        let is_named = format.is_some();
        let format = format.or_else(|| Format::of_file(file.as_deref()?));
        let (roots, content) = if let Some(format) = format.filter(|it| !it.is_yaml_or_json()) {
            let name = text.path.as_deref().unwrap_or(name);
            let embedded = Embedded::parse_file(&text.content, format, is_named, budget)
                .map_err(|fault| fault.context(name))?;
            (embedded.documents().to_vec(), Content::Other(embedded))
        } else {
            let stream = parse_stream(&text, name, budget)?;
            check_separators(&stream, name)?;
            (stream.roots(), Content::Yaml(stream))
        };
        let scope = Scope::of_text(&text);
        Ok(Self { argument: None, text, file, content, scope, roots, with_secrets: Vec::new() }
            .marked())
    }

    /// The same as a patch, whose `scope` only the kustomization that lists it can tell.
    pub fn into_patch(self, scope: Scope) -> Self {
        match self.stream().filter(|_| !self.text.is_secret).map(Stream::roots) {
            Some(roots) => Self { scope, roots, ..self }.marked(),
            None => self,
        }
    }

    fn marked(mut self) -> Self {
        let scope = self.scope;
        let marked = |root: &mut Node| {
            secrets::mark(root, scope);
            root.clone()
        };
        let has_secret = |root: &&mut Node| {
            matches!(scope, Scope::Data | Scope::SecretPatch) || has_secret_inside(root)
        };
        self.with_secrets = self.roots.par_iter_mut().filter(has_secret).map(marked).collect();
        self
    }

    pub fn found_by(self, argument: Argument) -> Self {
        Self { argument: Some(argument), ..self }
    }

    pub fn text(&self) -> &Arc<Text> {
        &self.text
    }

    pub fn roots(&self) -> &[Node] {
        &self.roots
    }

    pub fn roots_with_secrets(&self) -> &[Node] {
        &self.with_secrets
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
                argument: self.argument.as_ref(),
                scope: self.scope,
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

    /// The documents, with the next of `edited` in the place of each of [`Self::resources`]. Nothing
    /// stands for what is deleted.
    pub fn documents_with(
        &self,
        edited: &mut impl Iterator<Item = Option<Node>>,
    ) -> Vec<Option<Node>> {
        let refilled = |(position, root)| match self.is_blank(position) {
            true => edited.next().flatten().or_else(|| Some(Node::null())),
            false => refill(root, edited),
        };
        self.roots.iter().enumerate().map(refilled).collect()
    }

    /// Fails if `documents` have lost all the items of a ResourceList.
    pub fn check_has_items(&self, documents: &[Option<Node>]) -> Result<()> {
        let has_items = |root: &Node| items(root).is_some_and(|items| !items.is_empty());
        let is_emptied = |(old, new): (&Node, &Option<Node>)| {
            old.text_of("kind") == Some("ResourceList")
                && has_items(old)
                && !new.iter().any(has_items)
        };
        if self.roots.iter().zip(documents).any(is_emptied) {
            return Err(Diagnostic::error("the rules would delete every item of the ResourceList")
                .help("kpt would then delete the package; narrow the selector"));
        }
        Ok(())
    }

    /// `documents`, with each deleted one as it was read, and which those are.
    fn with_deleted(&self, documents: &[Option<Node>]) -> (Vec<Node>, Vec<bool>) {
        let pairs = documents.iter().zip(&self.roots);
        pairs.map(|(new, old)| (new.as_ref().unwrap_or(old).clone(), new.is_none())).unzip()
    }

    /// The text with `documents` in place of those that were read.
    pub fn write(&self, documents: &[Option<Node>]) -> Result<Rope<'_>> {
        let (documents, deleted) = self.with_deleted(documents);
        match &self.content {
            Content::Yaml(stream) => yaml::without(stream.write(&documents)?, &deleted),
            Content::Other(embedded) => Ok(Rope(vec![embedded.render(&documents)?.into()])),
        }
    }

    /// The text as it was read and with `documents`, both without secrets.
    pub fn masked(&self, documents: &[Option<Node>], redactor: &Redactor) -> Result<[String; 2]> {
        let (documents, deleted) = self.with_deleted(documents);
        match &self.content {
            _ if self.text.is_secret => Ok(mask::keys(&self.roots, &documents, &deleted)),
            Content::Yaml(before) => {
                let text = Text::unnamed(before.write(&documents)?.joined());
                let after = Stream::parse(&text, &Budget::default()).ok();
                let after = after.filter(|after| after.documents().len() == documents.len());
                let after = after.ok_or_else(|| Diagnostic::bug("the result cannot be masked"))?;
                let [before, after] =
                    mask::texts((before, &self.roots), (&after, &documents), self.scope, redactor);
                let after = Rope(after.into_iter().map(Into::into).collect());
                Ok([before.concat(), yaml::cut(after, &deleted).joined()])
            }
            Content::Other(embedded) => {
                // A mask is not among the values on which all dialects of a format agree.
                let (text, budget) = (&self.text.content, Budget::default());
                let embedded = Embedded::parse_file(text, embedded.format, true, &budget)?;
                let pairs = self.roots.iter().zip(&documents);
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
    let is_nameless = || name_in(root).is_none();
    let is_wrapper =
        matches!(kind, "List" | "ResourceList") || (kind.ends_with("List") && is_nameless());
    root.get("items").filter(|_| is_wrapper)?.as_list()
}

/// Searches the items of a list in parallel, as documents are.
fn has_secret_inside(root: &Node) -> bool {
    let Some(items) = items(root) else { return secrets::has_secret_inside(root) };
    let mut wrapper = root.clone();
    wrapper.get_mut("items").into_iter().for_each(|items| *items = Node::list([]));
    secrets::has_secret_inside(&wrapper) || items.par_iter().any(secrets::has_secret_inside)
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

fn refill(root: &Node, edited: &mut impl Iterator<Item = Option<Node>>) -> Option<Node> {
    let Some(items) = items(root) else {
        return (!root.is_scalar())
            .then(|| edited.next())
            .flatten()
            .unwrap_or_else(|| Some(root.clone()));
    };
    let refilled = |before| {
        let mut item = refill(before, edited)?;
        host_annotations::unpair_if_reshaped(before, &mut item);
        Some(item)
    };
    let (mut list, kept) = (root.clone(), items.iter().filter_map(refilled).collect());
    if let Some(items) = list.get_mut("items").and_then(Node::list_mut) {
        *items = kept;
    }
    Some(list)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What `A` is in a file, and the file with `value` in its place.
    fn edited(file: &str, format: Option<Format>, text: &str, value: &str) -> Result<[String; 2]> {
        let (text, file) = (Text::unnamed(text), Some(file.to_owned()));
        let manifest = Manifest::parse(text, file, format, "the file", &Budget::default())?;
        let mut roots = manifest.roots().to_vec();
        let old = roots[0].text_of("A").unwrap_or_default().to_owned();
        roots[0].get_mut("A").into_iter().for_each(|node| node.assign(Node::string(value)));
        Ok([old, manifest.write(&Vec::from_iter(roots.into_iter().map(Some)))?.joined()])
    }

    #[test]
    fn a_named_format_holds_whatever_the_name_of_the_file() {
        for (format, text, old, new) in [
            (Format::Env, "A=blue #1\n", "blue", "A='a $b' #1\n"),
            (Format::EnvLiteral, "A=blue #1\n", "blue #1", "A=a $b\n"),
            (Format::EnvLiteral, "A=\"x\" \r\n", "\"x\" ", "A=a $b\r\n"),
            (Format::Toml, "A = 'x'\n", "x", "A = 'a $b'\n"),
            (Format::Yaml, "A: x\n", "x", "A: a $b\n"),
        ] {
            for file in ["app.env", "app.yaml", "settings"] {
                let result = edited(file, Some(format), text, "a $b").ok();
                assert_eq!(result, Some([old, new].map(String::from)), "{file} as {format}");
            }
        }
        assert!(edited("app.env", None, "A=x\n", "a $b").is_err());
    }
}
