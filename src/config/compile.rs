//! Checks configs and their rules, and gathers them into one plan.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use super::compatible::{COMPATIBLE_KINDS, ConfigKind};
use super::cursor::{ConfigDocument, Cursor, Findings};
use super::decode::decode;
use super::flat;
use super::origin::ConfigText;
use super::plan::Plan;
use super::rule::rule;
use super::syntax::{API_VERSION, ConfigSpec, OWN_KIND, RuleSpec};
use crate::diagnostic::{Diagnostic, Result, Severity, Site, nearest, quoted};
use crate::krm::{name_in, syntax_fault};
use crate::text::{Budget, Text, lines};
use crate::tree::{Map, Node, Shape};
use crate::yaml::{Stream, StreamDocument};

const HEADER_HELP: &str = "a config is a list of rules, or has `apiVersion: krm-replace.dev/v1`, \
                           `kind: Replacements` and that list as `replacements`";

/// Reads the file that a `path:` entry of the given config names.
pub type Include<'a> = &'a dyn Fn(&Text, &str) -> Result<Arc<Text>>;

pub struct Compiler<'a> {
    include: Include<'a>,
    budget: Budget,
    findings: Findings,
    plan: RefCell<Plan>,
}

impl<'a> Compiler<'a> {
    pub fn new(include: Include<'a>) -> Self {
        Self {
            include,
            budget: Budget::default(),
            findings: Findings::default(),
            plan: RefCell::default(),
        }
    }

    /// Adds each config in a text. If `is_one_of_several`, rules are named with their file.
    pub fn add_text(&self, text: &Arc<Text>, is_one_of_several: bool) {
        let name = text.path.as_deref().unwrap_or("the config");
        let stream = match self.parse(text, name) {
            Ok(stream) => stream,
            Err(fault) => return self.report(fault),
        };
        let documents: Vec<_> = stream.documents().filter(|it| !it.root.is_null()).collect();
        if documents.is_empty() {
            self.report(Diagnostic::error(format!("{name} is empty")).help(HEADER_HELP));
        }
        for (position, document) in documents.iter().enumerate() {
            let label = match (documents.len(), is_one_of_several) {
                (1, false) => String::new(),
                (1, true) => format!("{name}: "),
                _ => format!("{name}, document {}: ", position + 1),
            };
            self.add(text, document, label);
        }
    }

    pub fn add_function_config(&self, config: &StreamDocument<'_>) {
        self.add(&Text::unnamed(""), config, String::new());
    }

    /// Adds a config that was made from a command line.
    pub fn add_command_line(&self, config: Node) {
        let document = self.document(&Text::unnamed(""), 0, config, ConfigKind::Own, None);
        self.config(&Cursor::root(&document));
    }

    /// Adds one rule of a kustomization's own `replacements`.
    pub fn add_built_in(&self, rule: Node) {
        let document = self.document(&Text::unnamed(""), 0, rule, ConfigKind::Compatible, None);
        let at = Cursor::root(&document);
        decode(&at).into_iter().for_each(|spec| self.entry(spec, &at, false));
    }

    /// The plan, or else every fault that was found.
    pub fn finish(self) -> Result<Plan, Vec<Diagnostic>> {
        let all = self.findings.diagnostics.into_inner().into_iter();
        let (mut errors, notes): (Vec<_>, _) = all.partition(|it| it.severity() == Severity::Error);
        // `get` compiles its path as a source and as a target, so a fault in it is reported twice.
        errors.dedup_by(|a, b| a.key() == b.key() && a.key().0.is_none());
        if errors.is_empty() { Ok(Plan { notes, ..self.plan.into_inner() }) } else { Err(errors) }
    }

    fn report(&self, fault: Diagnostic) {
        self.findings.diagnostics.borrow_mut().push(fault);
    }

    fn parse(&self, text: &Arc<Text>, name: &str) -> Result<Stream> {
        Stream::parse(text, &self.budget).map_err(|error| {
            let fault = syntax_fault(&error, text, name);
            quoting_help(&text.content, error.offset).into_iter().fold(fault, Diagnostic::help)
        })
    }

    fn document(
        &self,
        text: &Arc<Text>,
        base: usize,
        root: Node,
        kind: ConfigKind,
        label: Option<String>,
    ) -> ConfigDocument<'_> {
        let text = ConfigText { text: Arc::clone(text), base, root, marked: OnceLock::new() };
        let findings = &self.findings;
        ConfigDocument { text: Arc::new(text), kind, label, findings, silenced: Default::default() }
    }

    fn add(&self, text: &Arc<Text>, config: &StreamDocument<'_>, label: String) {
        let root = match config.root.shape() {
            Shape::List => Node::map(Map::from_iter([("replacements", config.root.clone())]))
                .written(config.root.span(), config.root.style()),
            _ => config.root.clone(),
        };
        let is_bare = root.get("kind").is_none() && root.get("replacements").is_some();
        let kind = if is_bare { OWN_KIND } else { config.root.text_of("kind").unwrap_or_default() };
        let id = [root.text_of("apiVersion"), Some(kind), name_in(&root)];
        self.plan.borrow_mut().configs.push(id.map(|text| text.unwrap_or_default().to_owned()));

        let document = self.document(text, config.offset, root, ConfigKind::of(kind), Some(label));
        let at = Cursor::root(&document);
        refuse_repeated_keys(config, &at);
        if kind == "ConfigMap" {
            if let Some(root) = flat::config(&at, &|text| self.parse(text, "the text")) {
                let made = self.document(&Text::unnamed(""), 0, root, ConfigKind::Own, at.label());
                self.config(&Cursor::root(&made));
            }
        } else if kind == OWN_KIND || COMPATIBLE_KINDS.contains(&kind) {
            self.config(&at);
        } else {
            let fault = match kind {
                "" => Diagnostic::error("the config has no kind"),
                _ => Diagnostic::error(format!("{} is not a kind of config", quoted(kind))),
            };
            let meant = nearest(kind, COMPATIBLE_KINDS.into_iter().chain([OWN_KIND]));
            at.report_at(&at.key("kind"), fault.help(HEADER_HELP).suggest(meant));
        }
    }

    fn config(&self, at: &Cursor<'_>) {
        let Some(config) = decode::<ConfigSpec>(at) else { return };
        let is_bare = config.kind.is_none() && config.api_version.is_none();
        let is_known = config.api_version.as_deref() == Some(API_VERSION);
        if !is_bare && !is_known && !at.kind().takes_any_api_version() {
            let found = config.api_version.as_deref().map_or("none".to_owned(), quoted);
            at.key("apiVersion")
                .fail(format!("expected {API_VERSION}, found {found}"), HEADER_HELP);
        }
        self.plan.borrow_mut().strict |= config.strict;
        self.plan.borrow_mut().explain |= config.explain;
        // A plugin's arguments may name a file that has all of its rules.
        let names_rules = config.args_from_file.is_some()
            || config.args_one_liner.is_some_and(|args| {
                args.split(' ').any(|arg| arg.starts_with("-c") || arg.starts_with("--config"))
            });
        let at = at.key("replacements");
        if config.replacements.is_none() && !names_rules {
            at.fail("the list of rules is missing", HEADER_HELP);
        }
        for (position, spec) in config.replacements.into_iter().flatten().enumerate() {
            self.entry(spec, &at.index(position), true);
        }
    }

    fn entry(&self, spec: RuleSpec, at: &Cursor<'_>, may_include: bool) {
        let keys = at.node.into_iter().flat_map(Node::children).filter(|it| !it.is_null()).count();
        match spec.path.as_deref() {
            Some(_) if !may_include => at
                .key("path")
                .fail("an included file cannot include another", "list each file in the config"),
            Some(_) if keys > 1 => at
                .key("path")
                .fail("`path` cannot be combined with other keys", "make it an entry of its own"),
            Some(path) => self.include(path, at),
            None => self.plan.borrow_mut().rules.extend(rule(spec, at)),
        }
    }

    fn include(&self, path: &str, at: &Cursor<'_>) {
        let stream =
            (self.include)(&at.document.text.text, path).and_then(|it| self.parse(&it, path));
        let Some(stream) = at.key("path").check(stream) else { return };
        let documents: Vec<_> = stream.documents().filter(|it| !it.root.is_null()).collect();
        if documents.is_empty() {
            at.key("path")
                .fail(format!("{path} is empty"), "it must hold one rule or a list of rules");
        }
        for included in documents {
            let (root, label) =
                (included.root.clone(), at.label().map(|it| format!("{it}({path})")));
            let document = self.document(stream.text(), included.offset, root, at.kind(), label);
            let root = Cursor::root(&document);
            refuse_repeated_keys(&included, &root);
            let rules = match included.root.as_list() {
                Some(all) => (0..all.len()).map(|index| root.index(index)).collect(),
                None => vec![root],
            };
            for at in rules {
                decode(&at).into_iter().for_each(|spec| self.entry(spec, &at, false));
            }
        }
    }
}

/// In a resource the last of a repeated key counts. In a config that would drop part of a rule.
fn refuse_repeated_keys(config: &StreamDocument<'_>, at: &Cursor<'_>) {
    for entry in config.extras.iter().flat_map(|it| it.overridden_within(config.root.span())) {
        let site = Site::new(&at.document.text.text, config.offset + entry.span.start());
        let fault = Diagnostic::error(format!("duplicate key {}", quoted(&entry.key)));
        let fault = fault.help("keep one, or start a new rule or target with `- `");
        at.report(fault.in_rule("config", || site));
    }
}

/// YAML itself trips over some paths, and its own complaint does not say what to do.
fn quoting_help(text: &str, offset: usize) -> Option<&'static str> {
    let (before, after) = text.split_at_checked(offset)?;
    let line = &text[lines::line_start(text, offset)..lines::line_end(text, offset)];
    if after.starts_with(['*', '@']) {
        Some(
            "a path that starts with `*` or `@` needs quotes or a leading dot, and a glob needs quotes",
        )
    } else if line.contains(".[") && (line.contains("fieldPath") || before.ends_with('.')) {
        Some("between [ ] or { }, a path with brackets needs quotes; quote it: [\"a.[name=x].b\"]")
    } else if line.contains("].") {
        Some("a path that starts with `[` needs quotes or a leading dot")
    } else if line.contains("${") {
        Some("between [ ] or { }, text with braces needs quotes: \"${NAME}\"")
    } else {
        None
    }
}
