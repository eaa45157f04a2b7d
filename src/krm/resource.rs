//! One resource, and who it is.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::identity::{OwnedName, ResourceName, Selectable};
use super::kustomization::is_kustomization_file;
use super::provenance::Provenance;
use crate::diagnostic::{Diagnostic, MASK, Message, Phrase, Severity, Site, Subject};
use crate::embedded::{Embedded, Format};
use crate::path::Place;
use crate::secrets::{self, Scope};
use crate::text::{Decors, Text};
use crate::tree::Node;
use crate::yaml::Extras;

/// The name that selectors know standard input by.
pub const STDIN: &str = "-";

/// A document, or an item of a list. One without a kind, such as Helm values, is a resource only to
/// a selector that gives nothing but a file.
///
/// Identity is read from the tree each time, so it cannot go stale when a rule edits it.
pub struct Resource<'a> {
    pub root: Node,
    /// Rules may read it, but it is neither edited nor printed.
    pub is_read_only: bool,
    /// It is a patch, or stands for a resource that we cannot see. What it lacks, the resource may have.
    pub is_partial: bool,
    /// It stands in for the images that a chart's template spells out, and is never written.
    pub is_template: bool,
    /// A rule has deleted it. It keeps its position and its tree, but no selector matches it.
    pub is_deleted: bool,
    /// What is built of it stands for it, so only a target that chooses its file takes it.
    pub is_in_builds: bool,
    pub input: Input<'a>,
    /// The tree as it was read.
    pub original: &'a Node,
    /// The names that it has had, and who set its fields, if it comes from a build.
    names: &'a [OwnedName],
    pub provenance: Option<&'a dyn Provenance>,
    embeds_secret: OnceLock<bool>,
    pub(super) decors: OnceLock<Box<Decors>>,
}

/// Where a resource was read from.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub text: &'a Arc<Text>,
    /// The file's path from the working directory, if we opened it.
    pub file: Option<&'a str>,
    pub argument: Option<&'a Argument>,
    pub scope: Scope,
    /// Where its document starts in the text.
    pub offset: usize,
    pub extras: Option<&'a Extras>,
    pub is_json: bool,
    /// The file, if that is in a format such as TOML.
    pub embedded: Option<&'a Embedded>,
    /// The apiVersion and kind that a list such as a `PodList` implies for its items.
    pub implied: Option<(&'a str, &'a str)>,
}

/// How a command line has led to a file.
pub struct Argument {
    /// It is the argument itself, and not in a directory that is.
    pub is_named: bool,
    /// Its path from that directory, or else its name.
    pub path_below: String,
    /// Its path with links resolved.
    pub real_path: Option<PathBuf>,
    /// Only a generator has led to it.
    pub is_data: bool,
}

impl<'a> Input<'a> {
    pub fn format(&self) -> Format {
        self.embedded.map_or(Format::Yaml, |it| it.format)
    }

    /// That of a resource which no text spells.
    pub fn of(text: &'a Arc<Text>) -> Self {
        Self {
            text,
            file: None,
            argument: None,
            scope: Scope::Outside,
            offset: 0,
            extras: None,
            is_json: false,
            embedded: None,
            implied: None,
        }
    }
}

impl Selectable for Resource<'_> {
    fn root(&self) -> &Node {
        &self.root
    }

    fn api_version(&self) -> &str {
        let implied = self.input.implied.map(|(api_version, _)| api_version);
        self.root.text_of("apiVersion").or(implied).unwrap_or_default()
    }

    fn kind(&self) -> &str {
        let own = self.root.text_of("kind").filter(|_| self.input.embedded.is_none());
        let by_name = || is_kustomization_file(self.file()).then_some("Kustomization");
        own.or(self.input.implied.map(|(_, kind)| kind)).or_else(by_name).unwrap_or_default()
    }

    /// A build of ours tells them, or else the annotations that kustomize gives a function.
    fn other_names(&self) -> impl Iterator<Item = ResourceName<'_>> {
        let list = |key| Some(self.annotation(key)?.split(','));
        let lists = || {
            let kinds = list("internal.config.kubernetes.io/previousKinds")?;
            let names = list("internal.config.kubernetes.io/previousNames")?;
            Some(kinds.zip(names).zip(list("internal.config.kubernetes.io/previousNamespaces")?))
        };
        let name = |((kind, name), namespace)| ResourceName { kind, name, namespace };
        lists().into_iter().flatten().map(name).chain(self.names.iter().map(OwnedName::borrowed))
    }

    /// The one that we opened, or else the one that a host names.
    fn file(&self) -> &str {
        self.input.file.or_else(|| self.recorded("path")).unwrap_or(STDIN)
    }
}

impl<'a> Resource<'a> {
    pub fn new(original: &'a Node, input: Input<'a>) -> Self {
        Self {
            root: original.clone(),
            is_read_only: false,
            is_partial: false,
            is_template: false,
            is_deleted: false,
            is_in_builds: input.argument.is_some_and(|it| it.is_data),
            input,
            original,
            names: &[],
            provenance: None,
            embeds_secret: OnceLock::new(),
            decors: OnceLock::new(),
        }
    }

    pub fn once_named(self, names: &'a [OwnedName]) -> Self {
        Self { names, ..self }
    }

    pub fn into_read_only(self) -> Self {
        Self { is_read_only: true, ..self }
    }

    pub fn into_template(self) -> Self {
        Self { is_template: true, ..self }
    }

    /// How the file, or the build, is reached from its argument.
    pub fn path_below(&self) -> Option<&str> {
        self.provenance
            .map_or(self.input.argument.map(|it| &*it.path_below), Provenance::path_below)
    }

    /// The file that has the field at `place`.
    pub fn file_of(&self, place: &Place) -> String {
        let site = self.provenance.and_then(|_| self.site_of(place));
        site.map_or_else(|| self.file().to_owned(), |it| it.path().to_owned())
    }

    pub fn has_file(&self) -> bool {
        self.file() != STDIN
    }

    fn annotation(&self, key: &str) -> Option<&str> {
        self.metadata_map("annotations")?.get(key)?.text()
    }

    /// The `path` or the `index` that a host has recorded.
    fn recorded(&self, key: &str) -> Option<&str> {
        let prefixes = ["internal.config.kubernetes.io/", "config.kubernetes.io/"];
        prefixes.into_iter().find_map(|prefix| self.annotation(&[prefix, key].concat()))
    }

    /// A local config never reaches a cluster, so only kustomize can ask for types in one.
    pub fn is_held_to_schema(&self) -> bool {
        let local = self.annotation("config.kubernetes.io/local-config");
        local.is_none_or(|value| value == "false") || self.is_kustomization()
    }

    /// Whether it is a Kustomization or a Component, which may leave out their apiVersion and kind.
    pub fn is_kustomization(&self) -> bool {
        matches!(self.kind(), "Kustomization" | "Component")
            && matches!(self.group_and_version(), ("kustomize.config.k8s.io", _) | ("", ""))
    }

    /// Where its root stands in relation to a Secret.
    pub fn scope(&self) -> Scope {
        match self.input.scope {
            Scope::Outside | Scope::OtherPatch if self.kind() == "Secret" => Scope::Secret,
            scope => scope,
        }
    }

    /// Whether it was read with a Secret inside it, as a template may be.
    pub fn embeds_secret(&self) -> bool {
        let is_secret = |node: &Node| node.text_of("kind") == Some("Secret");
        *self.embeds_secret.get_or_init(|| self.original.holds(&is_secret))
    }

    /// What is left of an `as` for the strings in it, which is nothing if that names its file's format.
    pub fn format_for_strings(&self, named: Option<Format>) -> Option<Format> {
        named.filter(|&named| self.input.embedded.is_none_or(|file| file.format != named))
    }

    /// The innermost string that `place` is in, or else the file if that is in a format such as
    /// TOML, with the keys from its root.
    pub fn document_at<'p>(&'p self, place: &'p Place) -> Option<(&'p Embedded, Vec<&'p str>)> {
        let in_string = place.inner().map(|(embedded, depth)| (embedded, depth + 1));
        let (embedded, depth) = in_string.or(self.input.embedded.map(|file| (file, 0)))?;
        Some((
            embedded,
            place.steps[depth..].iter().map(|step| step.key().unwrap_or_default()).collect(),
        ))
    }

    /// Says that `diagnostic` is about `field` of this resource, which is as near to `place` as the
    /// text goes.
    pub fn blame(&self, diagnostic: Diagnostic, field: String, place: &Place) -> Diagnostic {
        if self.provenance.is_some() {
            let site = self.site_of(place).filter(|_| diagnostic.severity() != Severity::Info);
            return self.mention(diagnostic, field).at(site);
        }
        let outside_strings = place.steps.iter().take_while(|step| !step.is_document()).count();
        let nodes = place.nodes(&self.root).take(outside_strings + 1);
        let span = nodes.map(Node::span).take_while(|span| !span.is_none()).last();
        let site = span.filter(|_| diagnostic.severity() != Severity::Info);
        self.mention(diagnostic, field).at(site.and_then(|span| self.site(span.start())))
    }

    /// The same, without the position of the field. A warning or a note gets that of the resource.
    pub fn mention(&self, mut diagnostic: Diagnostic, field: String) -> Diagnostic {
        if matches!(diagnostic.severity(), Severity::Warning | Severity::Note) {
            diagnostic = diagnostic.at(self.site_of(&Place::default()));
        }
        let ResourceName { kind, name, namespace } = self.shown();
        let index = self.recorded("index").and_then(|index| index.parse().ok()).unwrap_or(0);
        let file = self.recorded("path").or(self.input.file);
        let is_secret = self.root.get("apiVersion").is_some_and(Node::is_secret);
        diagnostic.about(Subject {
            api_version: if is_secret { MASK } else { self.api_version() }.to_owned(),
            kind: kind.to_owned(),
            name: name.to_owned(),
            namespace: namespace.to_owned(),
            field: Some(field).filter(|field| !field.is_empty()),
            file: file.map(|path| (path.to_owned(), index)),
        })
    }

    /// Where the field at `place` is written, or else the string or the nearest parent that holds
    /// it. The line is not quoted.
    pub fn site_of(&self, place: &Place) -> Option<Site> {
        match self.provenance {
            Some(built) => built.site(self.stamped(place)?),
            None => site_in(&self.root, place, self.input.text, self.input.offset),
        }
    }

    /// The last node on the way to `place` that a line has given to a built resource.
    pub fn stamped<'n>(&'n self, place: &'n Place) -> Option<&'n Node> {
        let holder = place
            .nodes(&self.root)
            .take(place.direct_len() + 1)
            .take_while(|it| !it.span().is_none())
            .last()?;
        // A flag is in one element of its list, and an image's tag under one key of its map.
        let part =
            place.view().and_then(|_| place.get(&self.root)?.text()).filter(|it| !it.is_empty());
        let is_part =
            |it: &&Node| it.text().zip(part).is_some_and(|(text, part)| text.ends_with(part));
        let key = place.last_key().unwrap_or_default();
        let keyed = holder
            .children()
            .rfind(|it| is_part(it) && it.text().is_some_and(|it| it.starts_with(key)));
        // Of a whole image, the part that has been overridden most is the one to look at.
        let lines = |it: &&Node| self.provenance.map_or(0, |built| built.lines(it).len());
        let overridden = || {
            let parts = holder.children().filter(|it| place.view().is_some() && lines(it) > 1);
            parts.max_by_key(lines)
        };
        keyed.or_else(|| holder.children().rfind(is_part)).or_else(overridden).or(Some(holder))
    }

    /// The position `at` in its document. The line is that of the file, and so has the old values.
    pub fn site(&self, at: usize) -> Option<Site> {
        let Input { text, offset, extras, .. } = self.input;
        let unquoted = Site::new(text, offset + at)?;
        // The earlier values of a repeated key are in the text but not in the tree, so have no mark.
        let has_repeats =
            extras.is_some_and(|it| it.overridden_within(self.original.span()).next().is_some());
        if has_repeats && secrets::has_secret_inside(self.original) {
            return Some(unquoted);
        }
        let mut original = self.original.clone();
        secrets::mark_as_read(&mut original, &self.root, &Node::is_secret);
        original.site(text, offset, at)
    }
}

/// Where the field at `place` of the document `root` is written, which starts at `offset` of `text`.
pub fn site_in(root: &Node, place: &Place, text: &Arc<Text>, offset: usize) -> Option<Site> {
    let (mut node, mut span) = (root, root.span());
    for step in &place.steps[..place.direct_len()] {
        let Some(child) = step.follow(node) else { break };
        let entry = step.key().and_then(|key| node.as_map()?.entry(key));
        let mut spans = entry.map(|it| it.span).into_iter().chain([child.span()]);
        (node, span) = (child, spans.find(|it| !it.is_none()).unwrap_or(span));
    }
    Site::new(text, offset + span.start()).filter(|_| !span.is_none())
}

impl fmt::Display for Resource<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.shown() {
            ResourceName { kind: "", .. } if self.file() == STDIN => f.write_str("the input"),
            ResourceName { kind: "", .. } => f.write_str(self.file()),
            ResourceName { name: "", .. } if self.is_kustomization() && self.has_file() => {
                f.write_str(self.file())
            }
            name => name.fmt(f),
        }?;
        match self.provenance {
            Some(built) if !self.kind().is_empty() => write!(f, " in {}", built.build()),
            _ => Ok(()),
        }
    }
}

impl Phrase for Resource<'_> {
    fn add_to(&self, message: &mut Message) {
        message.push(self.to_string());
    }
}
