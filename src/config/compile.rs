//! Checks configs and their rules, and gathers them into one plan.

use std::sync::Arc;

use super::decode::decode;
use super::location::{At, Document, Faults};
use super::plan::Plan;
use super::{flat, syntax};
use crate::diagnostic::{self, Diagnostic, Result, nearest, quoted};
use crate::krm::parse_stream;
use crate::limits::Budget;
use crate::pattern::Patterns;
use crate::yaml::Node;

const API_VERSION: &str = "krm-replace.dev/v1";
const KINDS: [&str; 3] = ["Replacements", "ReplacementTransformer", "ApplyReplacements"];
const HEADER_HELP: &str = "a config has `apiVersion: krm-replace.dev/v1`, `kind: Replacements` \
                           and a list of `replacements`";

/// Reads the file that a `path:` entry of the given config names.
pub type Include<'a> = &'a dyn Fn(&diagnostic::Source, &str) -> Result<Arc<diagnostic::Source>>;

pub struct Compiler<'a> {
    include: Include<'a>,
    budget: Budget,
    pub(super) patterns: Patterns,
    plan: Plan,
    faults: Vec<Diagnostic>,
}

impl<'a> Compiler<'a> {
    pub fn new(include: Include<'a>) -> Self {
        Self {
            include,
            budget: Budget::default(),
            patterns: Patterns::default(),
            plan: Plan::default(),
            faults: Vec::new(),
        }
    }

    /// Adds each config in a text. If `is_one_of_several`, rules are named with their file.
    pub fn add_text(&mut self, source: Arc<diagnostic::Source>, is_one_of_several: bool) {
        let name = source.path.clone().unwrap_or_else(|| "the config".to_owned());
        let stream = match parse_stream(source, &name, &self.budget) {
            Ok(stream) => stream,
            Err(fault) => return self.faults.push(fault),
        };
        let documents: Vec<_> =
            stream.documents().filter(|document| !document.root.is_null()).collect();
        if documents.is_empty() {
            self.faults.push(Diagnostic::error(format!("{name} is empty")).help(HEADER_HELP));
        }
        for (position, document) in documents.iter().enumerate() {
            let label = match (documents.len(), is_one_of_several) {
                (1, false) => String::new(),
                (1, true) => format!("{name}: "),
                _ => format!("{name}, document {}: ", position + 1),
            };
            self.add(document.root, stream.source(), document.offset, label);
        }
    }

    /// Adds the functionConfig of a ResourceList.
    pub fn add_function_config(&mut self, config: &Node) {
        self.add(config, &diagnostic::Source::new(None, String::new()), 0, String::new());
    }

    pub fn finish(self) -> Result<Plan, Vec<Diagnostic>> {
        if self.faults.is_empty() { Ok(self.plan) } else { Err(self.faults) }
    }

    fn add(&mut self, root: &Node, source: &Arc<diagnostic::Source>, offset: usize, label: String) {
        let (faults, kind) = (Faults::default(), root.text_of("kind").unwrap_or_default());
        let name = root.get("metadata").and_then(|metadata| metadata.text_of("name"));
        self.plan.configs.push(
            [root.text_of("apiVersion"), Some(kind), name]
                .map(|text| text.unwrap_or_default().to_owned()),
        );
        let document =
            Document { source, offset, is_compatible: KINDS[1..].contains(&kind), faults: &faults };
        let at = At::root(&document, root, label);
        if kind == "ConfigMap" {
            if let Some(config) = flat::config(&at, &self.budget) {
                let source = diagnostic::Source::new(None, String::new());
                self.config(&At::root(
                    &Document { source: &source, ..document },
                    &config,
                    at.label().to_owned(),
                ));
            }
        } else if KINDS.contains(&kind) {
            self.config(&at);
        } else {
            let message = if kind.is_empty() {
                "the config has no kind".to_owned()
            } else {
                format!("{} is not a kind of config", quoted(kind))
            };
            let fault = Diagnostic::error(message).help(HEADER_HELP).suggest(nearest(kind, KINDS));
            faults.all.borrow_mut().push(at.origin_at(&at.key("kind")).blame(fault));
        }
        self.faults.append(&mut faults.all.borrow_mut());
    }

    fn config(&mut self, at: &At<'_>) {
        let Some(config) = decode::<syntax::Config>(at) else { return };
        if !at.document.is_compatible && config.api_version.as_deref() != Some(API_VERSION) {
            let found = config.api_version.as_deref().map_or("none".to_owned(), quoted);
            at.key("apiVersion")
                .fail(format!("expected {API_VERSION}, found {found}"), HEADER_HELP);
        }
        self.plan.strict |= config.strict;
        self.plan.explain |= config.explain;
        let at = at.key("replacements");
        if config.replacements.is_none() {
            at.fail("the list of rules is missing", HEADER_HELP);
        }
        for (position, rule) in config.replacements.into_iter().flatten().enumerate() {
            self.entry(rule, &at.index(position), true);
        }
    }

    fn entry(&mut self, rule: syntax::Rule, at: &At<'_>, may_include: bool) {
        let stands_alone = at
            .node
            .and_then(Node::as_map)
            .is_some_and(|map| map.iter().filter(|(_, value)| !value.is_null()).count() == 1);
        match rule.path.as_deref() {
            Some(_) if !may_include => at
                .key("path")
                .fail("an included file cannot include another", "list each file in the config"),
            Some(_) if !stands_alone => at
                .key("path")
                .fail("`path` cannot be combined with other keys", "make it an entry of its own"),
            Some(path) => self.include(path, at),
            None => {
                let rule = self.rule(rule, at);
                self.plan.rules.extend(rule);
            }
        }
    }

    fn include(&mut self, path: &str, at: &At<'_>) {
        let stream = (self.include)(at.document.source, path)
            .and_then(|source| parse_stream(source, path, &self.budget));
        let Some(stream) = at.key("path").check(stream) else { return };
        let documents: Vec<_> =
            stream.documents().filter(|document| !document.root.is_null()).collect();
        if documents.is_empty() {
            at.key("path")
                .fail(format!("{path} is empty"), "it must hold one rule or a list of rules");
        }
        for included in documents {
            let document =
                Document { source: stream.source(), offset: included.offset, ..*at.document };
            let root = At::root(&document, included.root, format!("{}({path})", at.label()));
            let rules = included.root.as_list().map_or_else(
                || vec![root.clone()],
                |all| (0..all.len()).map(|index| root.index(index)).collect(),
            );
            for at in rules {
                decode(&at).into_iter().for_each(|rule| self.entry(rule, &at, false));
            }
        }
    }
}
