//! The resources of a run, and the ways to find some among them.

use std::ops::Deref;

use super::identity::Selectable;
use super::index::{SelectorIndex, is_crd};
use super::resource::Resource;
use super::selector::{IdTest, Selector};
use crate::diagnostic::{Diagnostic, listed, message, nearest};
use crate::embedded::Format;
use crate::tree::Node;

pub struct Resources<'a> {
    all: Vec<Resource<'a>>,
    index: SelectorIndex,
}

impl<'a> Resources<'a> {
    pub fn new(all: Vec<Resource<'a>>) -> Self {
        Self { all, index: SelectorIndex::default() }
    }

    /// The positions of the resources that match, in order.
    pub fn select(&mut self, selector: &Selector) -> Vec<usize> {
        let all = &self.all;
        let mut found = self.index.select(all.len(), |at| &all[at], selector);
        found.retain(|&at| !all[at].is_template && !all[at].is_deleted);
        found
    }

    pub fn matches(&self, position: usize, selector: &Selector) -> bool {
        let resource = &self.all[position];
        !resource.is_template && !resource.is_deleted && selector.matches(resource)
    }

    /// The CRDs that may define a kind.
    pub(super) fn definitions(
        &mut self,
        group: &str,
        kind: &str,
    ) -> impl Iterator<Item = &Resource<'a>> {
        let all = &self.all;
        let row = self.index.definitions(all.len(), |at| &all[at], &format!("{group}/{kind}"));
        row.iter().map(|&position| &all[position]).filter(|it| is_crd(*it))
    }

    /// Lets `change` edit a root. Unless that `may_rename` the resource, it is not indexed again.
    pub fn edit<T>(
        &mut self,
        position: usize,
        may_rename: bool,
        change: impl FnOnce(&mut Node) -> T,
    ) -> T {
        let resource = &mut self.all[position];
        let result = change(&mut resource.root);
        if may_rename || is_crd(resource) {
            self.index.record(resource, position);
        }
        result
    }

    pub fn delete(&mut self, position: usize) {
        self.all[position].is_deleted = true;
    }

    /// Adds to `fault` what comes nearest to a selector that matches nothing.
    pub fn with_near_misses(&self, fault: Diagnostic, selector: &Selector) -> Diagnostic {
        if self.is_empty() {
            return Diagnostic::new(
                fault.severity(),
                "the input has no map or list for a path to lead into",
            )
            .found(message!("only documents that are empty or one scalar"))
            .help("in YAML, a key needs a colon and a space. A file is read as YAML unless it ends in .env, \
                 .toml, .properties or .ini, or `as` names its format");
        }
        if let Some(glob) =
            selector.file.as_ref().filter(|it| !self.iter().any(|r| it.matches(r.file())))
        {
            let files = distinct(self.iter().map(Resource::file));
            let meant = nearest(&glob.to_string(), files.iter().copied());
            // To YAML, the lines of a file such as `app.conf` are one string, and no document.
            let fault = match Format::of_file(&glob.to_string()) {
                Some(_) => fault.also_help("only the inputs and the files of --sources are read"),
                None => fault.also_help(
                    "a file is read as YAML unless it ends in .env, .toml, .properties or .ini",
                ),
            };
            return fault.found(listed(&files)).suggest(meant.map(|file| format!("file: {file}")));
        }
        let with_kind = self.iter().filter(|it| !it.kind().is_empty() && !it.is_deleted);
        let is_of_kind =
            |it: &&Resource<'_>| selector.kind.as_ref().is_none_or(|kind| kind.matches(it.kind()));
        let of_kind = with_kind.clone().filter(is_of_kind);
        let (key, wanted, seen, found) = if of_kind.clone().next().is_some() {
            let names = distinct(of_kind.clone().map(|resource| resource.shown().name));
            ("name", &selector.name, names, listed(of_kind))
        } else {
            let kinds = distinct(with_kind.map(|resource| resource.shown().kind));
            ("kind", &selector.kind, kinds.clone(), listed(kinds))
        };
        let wanted = wanted.as_ref().map(IdTest::spelling).filter(|wanted| !seen.contains(wanted));
        let meant = wanted.and_then(|wanted| nearest(wanted, seen.iter().copied()));
        fault.found(found).suggest(meant.map(|meant| format!("{key}: {meant}")))
    }
}

fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut texts: Vec<_> = texts.collect();
    texts.sort_unstable();
    texts.dedup();
    texts
}

impl<'a> Deref for Resources<'a> {
    type Target = [Resource<'a>];

    fn deref(&self) -> &Self::Target {
        &self.all
    }
}
