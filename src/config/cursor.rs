//! Moves through a config while it is checked, and gathers its faults.

use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::Arc;

use ecow::EcoString;

use super::compatible::ConfigKind;
use super::origin::{ConfigText, Origin};
use crate::diagnostic::{Diagnostic, Phrase, Result};
use crate::text::Patterns;
use crate::tree::Node;

/// What all the configs of a run gather together.
#[derive(Default)]
pub struct Findings {
    pub diagnostics: RefCell<Vec<Diagnostic>>,
    patterns: RefCell<Patterns>,
}

/// One config, or one file that it includes.
pub struct ConfigDocument<'a> {
    pub text: Arc<ConfigText>,
    pub kind: ConfigKind,
    /// What the labels of its parts start with. A command line has no labels.
    pub label: Option<String>,
    pub findings: &'a Findings,
    /// The values that could not be decoded. Faults at or below them are not reported.
    pub silenced: RefCell<HashSet<Vec<Crumb>>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Crumb {
    Key(EcoString),
    Index(usize),
}

/// A part of a config, which may be absent.
#[derive(Clone)]
pub struct Cursor<'a> {
    pub document: &'a ConfigDocument<'a>,
    pub node: Option<&'a Node>,
    trail: Vec<Crumb>,
    offset: usize,
}

impl<'a> Cursor<'a> {
    pub fn root(document: &'a ConfigDocument<'a>) -> Self {
        let node = &document.text.root;
        Self { document, node: Some(node), trail: Vec::new(), offset: start(node).unwrap_or(0) }
    }

    pub fn kind(&self) -> ConfigKind {
        self.document.kind
    }

    pub fn key(&self, key: &str) -> Self {
        let map = self.node.and_then(Node::as_map);
        let in_any_case = || map?.entries().find(|entry| self.kind().is_same_key(&entry.key, key));
        let entry = map.and_then(|map| map.entry(key)).or_else(in_any_case);
        let offset = entry.filter(|entry| !entry.span.is_none()).map(|entry| entry.span.start());
        self.child(Crumb::Key(key.into()), entry.map(|entry| &entry.value), offset)
    }

    pub fn index(&self, index: usize) -> Self {
        let node = self.node.and_then(|list| list.as_list()?.get(index));
        self.child(Crumb::Index(index), node, node.and_then(start))
    }

    fn child(&self, crumb: Crumb, node: Option<&'a Node>, offset: Option<usize>) -> Self {
        let trail = self.trail.iter().cloned().chain([crumb]).collect();
        Self { document: self.document, node, trail, offset: offset.unwrap_or(self.offset) }
    }

    pub fn last_key(&self) -> Option<&str> {
        if let Crumb::Key(key) = self.trail.last()? { Some(key) } else { None }
    }

    pub fn label(&self) -> Option<String> {
        let mut label = self.document.label.clone()?;
        for crumb in &self.trail {
            match crumb {
                Crumb::Key(key) if label.is_empty() || label.ends_with(' ') => label += key,
                Crumb::Key(key) => label.extend([".", key]),
                Crumb::Index(index) => label += &format!("[{index}]"),
            }
        }
        Some(label)
    }

    pub fn origin(&self) -> Origin {
        let label = self.label().map(|label| match label.trim_end_matches([':', ' ']) {
            "" => "config".to_owned(),
            label => label.to_owned(),
        });
        Origin { label, text: Arc::clone(&self.document.text), offset: self.offset }
    }

    /// Has this cursor's label, but points at `inner`.
    pub fn origin_at(&self, inner: &Cursor<'_>) -> Origin {
        Origin { offset: inner.offset, ..self.origin() }
    }

    pub fn report(&self, diagnostic: Diagnostic) {
        self.report_at(self, diagnostic);
    }

    /// Reports with this cursor's label, but points at `inner`.
    pub fn report_at(&self, inner: &Cursor<'_>, diagnostic: Diagnostic) {
        let silenced = self.document.silenced.borrow();
        if !(0..=self.trail.len()).any(|len| silenced.contains(&self.trail[..len])) {
            let blamed = self.origin_at(inner).blame(diagnostic);
            self.document.findings.diagnostics.borrow_mut().push(blamed);
        }
    }

    pub fn fail(&self, message: impl Phrase, help: impl Phrase) {
        self.report(Diagnostic::error(message).help(help));
    }

    /// Reports no further faults here and below.
    pub fn silence(&self) {
        self.document.silenced.borrow_mut().insert(self.trail.clone());
    }

    pub fn check<T>(&self, result: Result<T, impl Into<Diagnostic>>) -> Option<T> {
        result.map_err(|fault| self.report(fault.into())).ok()
    }

    /// Runs `compile` with the run's patterns, in the syntax of this kind of config.
    pub fn with_patterns<T, E: Into<Diagnostic>>(
        &self,
        compile: impl FnOnce(&mut Patterns) -> Result<T, E>,
    ) -> Option<T> {
        let mut patterns = self.document.findings.patterns.borrow_mut();
        patterns.syntax = self.kind().pattern_syntax();
        self.check(compile(&mut patterns))
    }
}

fn start(node: &Node) -> Option<usize> {
    (!node.span().is_none()).then(|| node.span().start())
}
