//! Places in a config, and the faults found at them.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use super::masked::masked;
use super::plan::Origin;
use crate::diagnostic::{Diagnostic, Result, Site, Source};
use crate::yaml::Node;

/// One config document.
pub struct Document<'a> {
    pub source: &'a Arc<Source>,
    pub offset: usize,
    /// Whether it is one of kustomize's or kpt's kinds, and is read their way.
    pub is_compatible: bool,
    pub faults: &'a Faults,
}

#[derive(Default)]
pub struct Faults {
    pub all: RefCell<Vec<Diagnostic>>,
    /// The labels of values that could not be decoded. What follows from that is not news.
    spoiled: RefCell<std::collections::HashSet<String>>,
}

#[derive(Clone)]
pub struct At<'a> {
    pub document: &'a Document<'a>,
    pub node: Option<&'a Node>,
    label: String,
    offset: usize,
    masked: Arc<[Range<usize>]>,
}

impl<'a> At<'a> {
    pub fn root(document: &'a Document<'a>, node: &'a Node, label: String) -> Self {
        let masked = node.get("replacements").is_none().then(|| masked(node, document.offset));
        Self {
            document,
            node: Some(node),
            label,
            offset: start(node).unwrap_or(0),
            masked: masked.unwrap_or_default(),
        }
    }

    pub fn key(&self, key: &str) -> Self {
        let map = self.node.and_then(Node::as_map);
        let in_any_case = || {
            map?.entries()
                .find(|entry| self.document.is_compatible && entry.key.eq_ignore_ascii_case(key))
        };
        let entry = map.and_then(|map| map.entry(key)).or_else(in_any_case);
        let dot = if self.label.is_empty() || self.label.ends_with(' ') { "" } else { "." };
        let offset = entry
            .filter(|entry| !entry.span.is_none())
            .map_or(self.offset, |entry| entry.span.start());
        Self {
            node: entry.map(|entry| &entry.value),
            label: [&self.label, dot, key].concat(),
            offset,
            masked: self.masked.clone(),
            ..*self
        }
    }

    pub fn index(&self, index: usize) -> Self {
        let node = self.node.and_then(|list| list.as_list()?.get(index));
        let is_rule = self.masked.is_empty() && self.label.ends_with("replacements");
        let masked = node
            .filter(|_| is_rule)
            .map_or_else(|| self.masked.clone(), |rule| masked(rule, self.document.offset));
        Self {
            node,
            label: format!("{}[{index}]", self.label),
            offset: node.and_then(start).unwrap_or(self.offset),
            masked,
            ..*self
        }
    }

    pub fn label(&self) -> &str {
        &self.label
    }

    pub fn origin(&self) -> Origin {
        let label =
            if self.label.is_empty() { "config" } else { self.label.trim_end_matches([':', ' ']) };
        Origin {
            label: label.to_owned(),
            site: Site::new(
                self.document.source,
                self.document.offset + self.offset,
                self.masked.clone(),
            ),
        }
    }

    /// Blames this place's label, but points at `inner`.
    pub fn origin_at(&self, inner: &At<'_>) -> Origin {
        Origin { site: inner.origin().site, ..self.origin() }
    }

    pub fn report(&self, fault: Diagnostic) {
        let faults = self.document.faults;
        let ancestors = self.label.match_indices(['.', '[']).map(|(end, _)| &self.label[..end]);
        if !ancestors
            .chain([self.label.as_str()])
            .any(|label| faults.spoiled.borrow().contains(label))
        {
            faults.all.borrow_mut().push(self.origin().blame(fault));
        }
    }

    pub fn fail(&self, message: impl Into<String>, help: impl Into<String>) {
        self.report(Diagnostic::error(message).help(help));
    }

    /// Silences further faults here and below.
    pub fn spoil(&self) {
        self.document.faults.spoiled.borrow_mut().insert(self.label.clone());
    }

    pub fn check<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|fault| self.report(fault)).ok()
    }
}

fn start(node: &Node) -> Option<usize> {
    (!node.span().is_none()).then(|| node.span().start())
}
