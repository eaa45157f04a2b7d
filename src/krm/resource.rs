//! One resource, and who it is.

use std::fmt;
use std::sync::Arc;

use super::secrets;
use crate::diagnostic::{Diagnostic, MASK, Result, Site, Source, Subject};
use crate::path::{Path, Step};
use crate::yaml::{Map, Node, Style};

/// Identity is read from the tree each time, so it cannot go stale when a rule edits it.
#[derive(Debug)]
pub struct Resource {
    pub root: Node,
    /// Rules may read it, but it is neither edited nor printed.
    pub is_read_only: bool,
    /// Whether it is a Secret or, as a template may, has one inside.
    has_secret: bool,
    original: Node,
    source: Arc<Source>,
    /// Where its document starts in the source.
    offset: usize,
}

/// The part of an id that kustomize's transformers change.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    pub namespace: &'a str,
}

impl Resource {
    pub const SECRET_FIELDS: [&str; 2] = ["data", "stringData"];

    pub fn is_resource(root: &Node) -> bool {
        root.text_of("kind").is_some_and(|kind| !kind.is_empty())
    }

    pub fn new(root: Node, source: &Arc<Source>, offset: usize) -> Self {
        let text = source.text[offset..].get(root.span().range()).unwrap_or_default();
        let may_hold_one = root.style() == Style::Alias || text.contains("Secret");
        let mut resource = Self {
            has_secret: may_hold_one && secrets::embeds_secret_kind(&root),
            original: root.clone(),
            root,
            is_read_only: false,
            source: Arc::clone(source),
            offset,
        };
        resource.mark_secrets();
        resource
    }

    pub fn into_read_only(self) -> Self {
        Self { is_read_only: true, ..self }
    }

    /// The file that it was read from, if we opened that.
    pub fn file(&self) -> Option<&str> {
        self.source.path.as_deref()
    }

    pub fn api_version(&self) -> &str {
        self.root.text_of("apiVersion").unwrap_or_default()
    }

    pub fn group_and_version(&self) -> (&str, &str) {
        let api_version = self.api_version();
        api_version.split_once('/').unwrap_or(("", api_version))
    }

    pub fn kind(&self) -> &str {
        self.root.text_of("kind").unwrap_or_default()
    }

    pub fn current(&self) -> Name<'_> {
        let metadata = self.root.get("metadata");
        let field = |key| metadata.and_then(|metadata| metadata.text_of(key)).unwrap_or_default();
        Name { kind: self.kind(), name: field("name"), namespace: field("namespace") }
    }

    /// The current name as a message may show it: a rule may have made it from a secret.
    pub fn shown(&self) -> Name<'_> {
        let field = |key| {
            self.root
                .get("metadata")?
                .get(key)
                .and_then(|node| if node.is_secret() { Some(MASK) } else { node.text() })
        };
        Name {
            kind: self.kind(),
            name: field("name").unwrap_or_default(),
            namespace: field("namespace").unwrap_or_default(),
        }
    }

    /// The names that it had before kustomize added prefixes and namespaces.
    pub fn previous(&self) -> impl Iterator<Item = Name<'_>> {
        let list = |key| Some(self.annotation(key)?.split(','));
        let lists = || {
            let kinds = list("internal.config.kubernetes.io/previousKinds")?;
            Some(
                kinds
                    .zip(list("internal.config.kubernetes.io/previousNames")?)
                    .zip(list("internal.config.kubernetes.io/previousNamespaces")?),
            )
        };
        lists().into_iter().flatten().map(|((kind, name), namespace)| Name {
            kind,
            name,
            namespace,
        })
    }

    /// The `labels` or the `annotations`.
    pub fn metadata_map(&self, key: &str) -> Option<&Map> {
        self.root.get("metadata")?.get(key)?.as_map()
    }

    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.metadata_map("annotations")?.get(key)?.text()
    }

    pub fn is_local_config(&self) -> bool {
        self.annotation("config.kubernetes.io/local-config").is_some_and(|value| value != "false")
    }

    pub fn is_secret(&self) -> bool {
        secrets::is_secret(&self.root)
    }

    /// Marks the values of a Secret, so that they stay out of messages wherever they are copied.
    pub fn mark_secrets(&mut self) {
        if self.has_secret || self.is_secret() {
            secrets::mark_all(&mut self.root);
        }
    }

    /// Whether `path` may lead into the values of this Secret, or of one inside this resource.
    pub fn may_have_secret_at(&self, path: &Path) -> bool {
        Self::SECRET_FIELDS.iter().any(|key| {
            if self.is_secret() {
                path.may_start_with(key)
            } else {
                self.has_secret && path.names(key)
            }
        })
    }

    /// Fails if an edit took away something that the resource is known by. `before` is its old root.
    pub fn check_identity(&self, before: &Node) -> Result<()> {
        for keys in [&["apiVersion"][..], &["kind"], &["metadata", "name"], &["metadata"]] {
            let is_there = |root: &Node| match keys.iter().try_fold(root, |node, key| node.get(key))
            {
                Some(node) if keys == ["metadata"] => node.as_map().is_some(),
                node => node.and_then(Node::text).is_some_and(|text| !text.is_empty()),
            };
            if is_there(before) && !is_there(&self.root) {
                return Err(Diagnostic::error(format!(
                    "this would leave the resource without {}",
                    keys.join(".")
                ))
                .help("a rule cannot remove apiVersion, kind, metadata or metadata.name"));
            }
        }
        Ok(())
    }

    /// Says that `diagnostic` is about `field` of this resource, as near to `steps` as the text goes.
    pub fn blame(
        &self,
        diagnostic: Diagnostic,
        field: impl fmt::Display,
        steps: &[Step],
    ) -> Diagnostic {
        let (mut node, mut span) = (&self.root, self.root.span());
        for step in steps.iter().take_while(|step| !step.is_document()) {
            let Some(child) = step.follow(node).filter(|child| !child.span().is_none()) else {
                break;
            };
            (node, span) = (child, child.span());
        }
        let site = self
            .source
            .path
            .as_ref()
            .and_then(|_| Site::new(&self.source, self.offset + span.start(), self.masked()));
        self.mention(diagnostic, field).at(site)
    }

    /// The same, without quoting a line.
    pub fn mention(&self, diagnostic: Diagnostic, field: impl fmt::Display) -> Diagnostic {
        diagnostic.about(self.subject(field.to_string()))
    }

    /// What a quoted line must not show: secret values, and other resources on the same line.
    fn masked(&self) -> Arc<[std::ops::Range<usize>]> {
        fn secret_spans(node: &Node, spans: &mut Vec<std::ops::Range<usize>>) {
            if node.is_secret() && !node.span().is_none() {
                spans.push(node.span().range());
            }
            node.children().for_each(|child| secret_spans(child, spans));
        }
        let mut spans = Vec::new();
        secret_spans(&self.root, &mut spans);
        // What an earlier rule overwrote or removed is still in the text.
        secret_spans(&Self::new(self.original.clone(), &self.source, self.offset).root, &mut spans);
        let (own, text) = (self.root.span(), &self.source.text);
        let (start, end) = (self.offset + own.start(), self.offset + own.end());
        let outside =
            [0..start, end..text.len()].into_iter().filter(|_| text[start..].starts_with('{'));
        spans
            .into_iter()
            .map(|span| self.offset + span.start..self.offset + span.end)
            .chain(outside)
            .collect()
    }

    fn subject(&self, field: String) -> Subject {
        let Name { kind, name, namespace } = self.shown();
        let recorded = |key: &str| {
            ["internal.config.kubernetes.io/", "config.kubernetes.io/"]
                .into_iter()
                .find_map(|prefix| self.annotation(&[prefix, key].concat()))
        };
        let index = recorded("index").and_then(|index| index.parse().ok()).unwrap_or(0);
        Subject {
            api_version: self.api_version().to_owned(),
            kind: kind.to_owned(),
            name: name.to_owned(),
            namespace: namespace.to_owned(),
            field: Some(field).filter(|field| !field.is_empty()),
            file: recorded("path").map(|path| (path.to_owned(), index)),
        }
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.shown() {
            Name { kind, name: "", .. } => write!(f, "{kind} (no name)"),
            Name { kind, name, namespace: "" } => write!(f, "{kind}/{name}"),
            Name { kind, name, namespace } => write!(f, "{kind}/{name} (namespace {namespace})"),
        }
    }
}
