//! The ResourceList that a host sends and gets back.

use serde::Serialize;

use super::host_annotations;
use super::manifest::Manifest;
use super::parse::parse_stream;
use crate::diagnostic::{Diagnostic, Result, Severity, message, quoted};
use crate::text::{Budget, Rope, Text};
use crate::tree::Node;
use crate::yaml::StreamDocument;

const API_VERSIONS: [&str; 3] =
    ["config.kubernetes.io/v1", "config.kubernetes.io/v1beta1", "config.kubernetes.io/v1alpha1"];

pub struct ResourceList<'a> {
    manifest: &'a Manifest,
    /// Which document it is. The others hold only comments.
    position: usize,
    root: &'a Node,
}

impl<'a> ResourceList<'a> {
    /// Nothing, if the text does not claim to be one.
    pub fn find(manifest: &'a Manifest) -> Result<Option<Self>> {
        let mut documents = manifest.roots().iter().enumerate().filter(|(_, root)| !root.is_null());
        let Some((position, root)) =
            documents.next().filter(|(_, root)| root.text_of("kind") == Some("ResourceList"))
        else {
            return Ok(None);
        };
        let api_version = root.text_of("apiVersion").unwrap_or_default();
        if documents.next().is_some() {
            Err(Diagnostic::error("more documents follow the ResourceList")
                .help("put every resource among its `items`"))
        } else if !API_VERSIONS.contains(&api_version) {
            Err(Diagnostic::error(format!(
                "the ResourceList has apiVersion {}",
                quoted(api_version)
            ))
            .help(format!("use {}", API_VERSIONS[0])))
        } else if let Some(items) =
            root.get("items").filter(|items| !items.is_null() && items.as_list().is_none())
        {
            Err(Diagnostic::error(message!(
                "the ResourceList's `items` must be a list, not {}",
                items.shape()
            )))
        } else {
            Ok(Some(Self { manifest, position, root }))
        }
    }

    /// The document of the ResourceList, with the config for its root.
    pub fn function_config(&self) -> Option<StreamDocument<'a>> {
        let root = self.root.get("functionConfig").filter(|config| !config.is_null())?;
        Some(StreamDocument { root, ..self.manifest.stream()?.documents().nth(self.position)? })
    }

    pub fn is_from_kpt(&self) -> bool {
        self.root
            .get("items")
            .into_iter()
            .flat_map(Node::children)
            .any(host_annotations::is_sent_by_kpt)
    }

    /// The specification requires `items`. The hosts' own reader does without, and so do we.
    pub fn missing_items(&self) -> Option<Diagnostic> {
        let note = || {
            Diagnostic::note("the ResourceList has no `items`")
                .help("write `items: []` if there are none")
        };
        self.root.get("items").is_none().then(note)
    }

    /// The text to send back: `documents`, and `diagnostics` added to the results.
    pub fn reply(
        &self,
        mut documents: Vec<Option<Node>>,
        diagnostics: &[Diagnostic],
    ) -> Result<Rope<'a>> {
        let root = documents.get_mut(self.position).and_then(|it| it.as_mut()?.map_mut());
        if let Some(root) = root.filter(|_| !diagnostics.is_empty()) {
            // Without `items`, kpt reports a missing name instead of our results.
            if root.get("items").is_none() {
                root.set("items", Node::list([]));
            }
            let results = results(diagnostics)?;
            match root
                .get_mut("results")
                .and_then(Node::list_mut)
                .filter(|earlier| !earlier.is_empty())
            {
                Some(earlier) => earlier.extend(results.children().cloned()),
                None => root.set("results", results),
            }
        }
        self.manifest.write(&documents)
    }

    /// The items as they came, with the reasons for a failure.
    pub fn refusal(&self, diagnostics: &[Diagnostic]) -> Result<String> {
        let documents = self.manifest.roots().iter().cloned().map(Some).collect();
        Ok(self.reply(documents, diagnostics)?.joined())
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ResultEntry<'a> {
    message: String,
    severity: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    resource_ref: Option<ResourceRef<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<FieldRef<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<FileRef<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ResourceRef<'a> {
    api_version: &'a str,
    kind: &'a str,
    name: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    namespace: &'a str,
}

#[derive(Serialize)]
struct FieldRef<'a> {
    path: &'a str,
}

#[derive(Serialize)]
struct FileRef<'a> {
    path: &'a str,
    index: usize,
}

fn results(diagnostics: &[Diagnostic]) -> Result<Node> {
    fn entry(diagnostic: &Diagnostic) -> ResultEntry<'_> {
        let subject = diagnostic.subject();
        // The specification allows a field only beside the resource that has it.
        let resource = subject.filter(|it| !it.kind.is_empty());
        ResultEntry {
            message: diagnostic.to_one_line(),
            // Results know no notes.
            severity: match diagnostic.severity() {
                Severity::Note => Severity::Info.to_string(),
                other => other.to_string(),
            },
            resource_ref: resource.map(|it| ResourceRef {
                api_version: &it.api_version,
                kind: &it.kind,
                name: &it.name,
                namespace: &it.namespace,
            }),
            field: resource.and_then(|it| it.field.as_deref()).map(|path| FieldRef { path }),
            file: subject
                .and_then(|it| it.file.as_ref())
                .map(|(path, index)| FileRef { path, index: *index }),
        }
    }
    let text = serde_yaml::to_string(&diagnostics.iter().map(entry).collect::<Vec<_>>());
    let text =
        text.map_err(|error| Diagnostic::error(format!("the results cannot be written: {error}")))?;
    let stream = parse_stream(&Text::unnamed(text), "the results", &Budget::default())?;
    Ok(stream.documents().next().map_or_else(Node::null, |document| document.root.detached()))
}
