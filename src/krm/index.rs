//! The resources of a run, indexed so that a selector need not try them all.

use std::borrow::Cow;
use std::ops::Deref;

use ecow::EcoString;
use foldhash::HashMap;

use super::labels;
use super::resource::Resource;
use super::selector::{IdTest, Selector, without_hash};
use crate::diagnostic::{Diagnostic, listed, message, nearest};
use crate::embedded::Format;
use crate::tree::Node;

const CRD: &str = "CustomResourceDefinition";

pub struct Resources<'a> {
    all: Vec<Resource<'a>>,
    /// Each is built when it is first asked for. It may list a resource that does not have the
    /// value, because candidates are checked; it never lacks one that has.
    columns: HashMap<Column, Rows>,
}

/// The positions of the resources that have each value, in order.
type Rows = HashMap<EcoString, Vec<usize>>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Column {
    Kind,
    Name,
    Namespace,
    File,
    /// One key of `labels` or `annotations`.
    Metadata(&'static str, EcoString),
    /// The group and kind that a CRD defines.
    DefinedKind,
}

impl Column {
    fn record(&self, resource: &Resource<'_>, position: usize, rows: &mut Rows) {
        let names = || std::iter::once(resource.current()).chain(resource.previous());
        let mut add = |value: &str| {
            let row = rows.entry(value.into()).or_default();
            if let Err(at) = row.binary_search(&position) {
                row.insert(at, position);
            }
        };
        match self {
            Self::Kind => names().for_each(|it| add(it.kind)),
            Self::Name => names()
                .flat_map(|it| without_hash(it.name).into_iter().chain([it.name]))
                .for_each(add),
            Self::Namespace => names().for_each(|it| add(it.namespace)),
            Self::File => add(resource.file()),
            Self::Metadata(map, key) => {
                let value = resource.metadata_map(map).and_then(|map| map.get(key));
                value.map(labels::text).into_iter().for_each(add);
            }
            Self::DefinedKind => defined_kind(resource).iter().for_each(|kind| add(kind)),
        }
    }
}

fn defined_kind(resource: &Resource<'_>) -> Option<String> {
    let spec = resource.root.get("spec").filter(|_| is_crd(resource))?;
    Some(format!("{}/{}", spec.text_of("group")?, spec.get("names")?.text_of("kind")?))
}

pub(super) fn is_crd(resource: &Resource<'_>) -> bool {
    resource.kind() == CRD
}

impl<'a> Resources<'a> {
    pub fn new(all: Vec<Resource<'a>>) -> Self {
        Self { all, columns: HashMap::default() }
    }

    /// The positions of the resources that match, in order.
    pub fn select(&mut self, selector: &Selector) -> Vec<usize> {
        type Filter<'s> = Box<dyn Fn(&str) -> bool + 's>;
        let (mut exact, mut tests) = (Vec::new(), Vec::<(Column, Filter<'_>)>::new());
        for (column, id) in [
            (Column::Kind, &selector.kind),
            (Column::Name, &selector.name),
            (Column::Namespace, &selector.namespace),
        ] {
            match id {
                Some(IdTest::Exact(value) | IdTest::Hashed(value)) => {
                    exact.push((column, &**value))
                }
                Some(IdTest::Pattern(it)) => {
                    tests.push((column, Box::new(|text| it.is_match(text))))
                }
                Some(IdTest::DefaultNamespace) | None => {}
            }
        }
        if let Some(glob) = &selector.file {
            tests.push((Column::File, Box::new(|file| glob.matches(file))));
        }
        for (map, all) in [("labels", &selector.labels), ("annotations", &selector.annotations)] {
            let equalities = all.iter().flat_map(|all| all.equalities());
            exact.extend(equalities.map(|(key, value)| (Column::Metadata(map, key.into()), value)));
        }
        exact.iter().for_each(|(column, _)| self.build(column));
        tests.iter().for_each(|(column, _)| self.build(column));

        let rows = exact.iter().map(|(column, value)| self.row(column, value));
        let mut candidates = rows.min_by_key(|row| row.len()).map(Cow::from);
        for (column, test) in tests {
            // Trying a value costs much less than trying a resource.
            let rows = &self.columns[&column];
            if candidates.as_ref().is_none_or(|known| known.len() > rows.len() / 8) {
                let matching = rows.iter().filter(|(value, _)| test(value));
                let mut found: Vec<_> = matching.flat_map(|(_, row)| row).copied().collect();
                found.sort_unstable();
                found.dedup();
                candidates = candidates.into_iter().chain([found.into()]).min_by_key(|it| it.len());
            }
        }
        let matches = |position: &usize| selector.matches(&self.all[*position]);
        match candidates {
            Some(candidates) => candidates.iter().copied().filter(matches).collect(),
            None => (0..self.all.len()).filter(matches).collect(),
        }
    }

    /// The CRDs that may define a kind.
    pub(super) fn definitions(
        &mut self,
        group: &str,
        kind: &str,
    ) -> impl Iterator<Item = &Resource<'a>> {
        self.build(&Column::DefinedKind);
        let row = self.row(&Column::DefinedKind, &format!("{group}/{kind}"));
        row.iter().map(|&position| &self.all[position]).filter(|resource| is_crd(resource))
    }

    fn row(&self, column: &Column, value: &str) -> &[usize] {
        self.columns[column].get(value).map_or(&[], Vec::as_slice)
    }

    fn build(&mut self, column: &Column) {
        self.columns.entry(column.clone()).or_insert_with(|| {
            let mut rows = Rows::default();
            for (position, resource) in self.all.iter().enumerate() {
                column.record(resource, position, &mut rows);
            }
            rows
        });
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
            self.columns
                .iter_mut()
                .for_each(|(column, rows)| column.record(resource, position, rows));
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
