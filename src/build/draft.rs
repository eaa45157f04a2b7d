//! A build that is being made, and what every step does with it.

use std::path::Path;
use std::sync::Arc;

use ecow::EcoString;

use super::built::{Build, Built, Gap};
use super::files::{File, Files, Listed, is_remote};
use super::replace::ApplyReplacements;
use super::setter::{Role, Setters};
use crate::krm::Selectable;

use crate::embedded::{Embedded, Format};
use crate::krm::{Selector, SelectorIndex};
use crate::path::{Place, Step};
use crate::secrets;
use crate::text::{Budget, PatternSyntax, Patterns};
use crate::tree::{Codec, Map, Node};

pub struct Draft<'b> {
    pub files: &'b Files<'b>,
    pub setters: &'b Setters,
    pub replace: ApplyReplacements,
    /// Where the paths of the current kustomization start, and what messages call its file.
    pub directory: Arc<Path>,
    pub file: EcoString,
    pub is_in_component: bool,
    pub build: Build,
    pub patterns: Patterns,
    /// A resource that a patch has deleted is null until the end, so that positions hold.
    pub resources: Vec<Arc<Built>>,
    index: SelectorIndex,
}

impl<'b> Draft<'b> {
    pub fn new(files: &'b Files<'b>, setters: &'b Setters, replace: ApplyReplacements) -> Self {
        Self {
            files,
            setters,
            replace,
            directory: Path::new("").into(),
            file: EcoString::new(),
            is_in_component: false,
            build: Build::default(),
            patterns: Patterns::new(PatternSyntax::Go),
            resources: Vec::new(),
            index: SelectorIndex::default(),
        }
    }

    pub fn finish(mut self) -> Build {
        self.complete_stages();
        self.resources.retain(|it| !it.root.is_null());
        self.build.gaps.sort();
        self.build.gaps.dedup();
        Build { resources: self.resources, ..self.build }
    }

    pub fn add(&mut self, resource: Arc<Built>) -> usize {
        self.index.record(&*resource, self.resources.len());
        self.resources.push(resource);
        self.resources.len() - 1
    }

    /// Adds a resource that begins at the stamped `line`, and that a step is about to fill in.
    pub fn begin(&mut self, root: Node, line: &Node, is_partial: bool) -> Option<usize> {
        let built = self.begun(root, line, is_partial)?;
        Some(self.add(built))
    }

    pub fn begun(&self, root: Node, line: &Node, is_partial: bool) -> Option<Arc<Built>> {
        let setter = self.setters.of(line)?;
        let mut built = Built::new(root, setter.line(), setter.document().name.clone());
        built.is_partial = is_partial;
        Some(Arc::new(built))
    }

    pub fn positions(&self) -> Vec<usize> {
        (0..self.resources.len()).filter(|&it| !self.resources[it].root.is_null()).collect()
    }

    pub fn select(&mut self, selector: &Selector) -> Vec<usize> {
        let resources = &self.resources;
        let mut found = self.index.select(resources.len(), |at| &*resources[at], selector);
        found.retain(|&it| !resources[it].root.is_null());
        found
    }

    /// Lets `change` edit a resource. A stage that is complete stays as it is, and the edit starts the next.
    pub fn edit<T>(&mut self, position: usize, change: impl FnOnce(&mut Built) -> T) -> T {
        let slot = &mut self.resources[position];
        if slot.is_complete {
            let mut next = Built::clone(slot);
            (next.previous, next.ties) = (Some(Arc::clone(slot)), Vec::new());
            (next.file, next.is_complete) = (self.file.clone(), false);
            *slot = Arc::new(next);
        }
        let built = Arc::make_mut(slot);
        let result = change(built);
        built.record_name();
        self.index.record(&*built, position);
        result
    }

    pub fn complete(&mut self, position: usize) {
        if !self.resources[position].is_complete {
            let built = Arc::make_mut(&mut self.resources[position]);
            built.is_complete = true;
            // A patch need not say that it is for a Secret, and a generator's file does not.
            if built.kind() == "Secret" {
                secrets::mark(&mut built.root, secrets::Scope::Outside);
            }
        }
    }

    pub fn complete_stages(&mut self) {
        (0..self.resources.len()).for_each(|position| self.complete(position));
    }

    /// Records that the build goes on without what the stamped `line` asks for.
    pub fn skip(&mut self, line: &Node, reason: impl Into<String>) {
        self.add_gap(line, reason.into(), false);
    }

    /// Records a step that fails. What it lacks may be among the resources that we cannot see.
    pub fn fail(&mut self, line: &Node, reason: impl Into<String>) {
        self.add_gap(line, reason.into(), !self.build.has_unseen);
    }

    fn add_gap(&mut self, line: &Node, reason: String, is_failure: bool) {
        let line = self.setters.of(line).map_or_else(|| self.file.to_string(), |it| it.spell());
        self.build.gaps.push(Gap { line, reason, is_failure });
    }

    /// What `path`, which stands in `line`, leads to.
    pub fn find(&mut self, line: &Node, path: &str) -> Option<Listed> {
        let found = self.files.find(&self.directory, path);
        if let Ok(Listed::File(file)) = &found {
            self.build.files.insert(Arc::clone(&file.path));
        }
        found.map_err(|reason| self.cannot_read(line, path, reason)).ok()
    }

    pub fn file(&mut self, line: &Node, path: &str) -> Option<Arc<File>> {
        match self.find(line, path)? {
            Listed::File(file) => return Some(file),
            Listed::Directory(_) => self.fail(line, format!("{path}, which is a directory")),
        }
        None
    }

    /// The stamped documents of the file that `line` names.
    pub fn documents(&mut self, line: &Node, format: Format) -> Vec<Node> {
        let file = line.text().and_then(|path| self.file(line, path));
        file.map(|file| self.roots(line, &file, format).to_vec()).unwrap_or_default()
    }

    pub fn roots<'f>(&mut self, line: &Node, file: &'f File, format: Format) -> &'f [Node] {
        // The parser's own words may quote a secret.
        let roots = file.roots(format, self.setters);
        roots
            .map_err(|_| self.fail(line, format!("{}, which is not valid {format}", file.name)))
            .unwrap_or_default()
    }

    fn cannot_read(&mut self, line: &Node, path: &str, reason: &str) {
        // An address may have a password in it.
        let shown = path.rsplit_once('@').filter(|_| path.contains("://")).map_or(path, |it| it.1);
        let shown = shown.split('?').next().unwrap_or(shown);
        // A function is not sent every file, so there one that is missing breaks nothing.
        let is_failure = self.files.disk.is_some() && !is_remote(path);
        self.add_gap(line, format!("{shown}, {reason}"), is_failure);
    }

    /// The stamped documents in a stamped string. A map or a list stands for itself.
    pub fn inline(&mut self, string: &Node) -> Vec<Node> {
        if !string.is_scalar() {
            return vec![string.clone()];
        }
        let parse =
            || Embedded::parse(string, Format::Yaml, false, &Budget::default()).ok()?.map(Arc::new);
        let Some(embedded) = string.as_open().and_then(Embedded::of).or_else(parse) else {
            self.fail(string, "an inline document that is not valid YAML");
            return Vec::new();
        };
        let documents = string.as_open().map_or(embedded.documents(), |open| open.documents());
        let stamp = |(index, root)| {
            self.setters.stamp_inner(
                string,
                Step::Document { index, embedded: Arc::clone(&embedded) },
                root,
            )
        };
        documents.iter().enumerate().filter(|(_, it)| !it.is_null()).filter_map(stamp).collect()
    }

    /// Has `line` give `value` to the field at `place` of a resource.
    pub fn write(&mut self, position: usize, place: &Place, value: Node, line: &Node, role: Role) {
        let setters = self.setters;
        self.edit(position, |built| write(setters, &mut built.root, place, value, line, role));
    }
}

/// Has `line` give `value` to the field at `place`, and make the maps on the way there.
pub fn write(
    setters: &Setters,
    root: &mut Node,
    place: &Place,
    value: Node,
    line: &Node,
    role: Role,
) {
    let mut node = root;
    for step in &place.steps {
        if node.is_null() {
            *node = setters.set(Node::map(Map::default()), line, Role::Implied, None);
        }
        let child = match step {
            Step::Key(key) => node.map_mut().and_then(|map| map.get_or_add(key)),
            _ => node
                .list_mut()
                .zip(step.index())
                .and_then(|(items, at)| items.make_mut().get_mut(at)),
        };
        let Some(child) = child else { return };
        node = child;
    }
    *node = setters.set(value, line, role, Some(&*node).filter(|old| !old.span().is_none()));
}
