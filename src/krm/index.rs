//! The resources of a run, indexed so that a selector need not try them all.

use std::borrow::Cow;
use std::ops::{Index, IndexMut};

use ecow::EcoString;
use foldhash::HashMap;

use super::{Id, Resource, Selector, labels};
use crate::diagnostic::{Diagnostic, listed, nearest};

pub struct Resources<'a> {
    all: &'a mut [Resource],
    /// Each is built when a selector first asks for it. It may list a resource that no longer has
    /// the value, because candidates are checked; it never lacks one that has.
    columns: HashMap<Column, HashMap<EcoString, Vec<usize>>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Column {
    Kind,
    Name,
    Namespace,
    /// One key of `labels` or `annotations`.
    Metadata(&'static str, EcoString),
}

impl Column {
    fn record(
        &self,
        resource: &Resource,
        position: usize,
        rows: &mut HashMap<EcoString, Vec<usize>>,
    ) {
        let names = || std::iter::once(resource.current()).chain(resource.previous());
        let mut add = |value: &str| {
            let row = rows.entry(value.into()).or_default();
            if row.last() < Some(&position) {
                row.push(position);
            } else if let Err(at) = row.binary_search(&position) {
                row.insert(at, position);
            }
        };
        match self {
            Self::Kind => names().for_each(|it| add(it.kind)),
            Self::Name => names().for_each(|it| add(it.name)),
            Self::Namespace => names().for_each(|it| add(it.namespace)),
            Self::Metadata(map, key) => resource
                .metadata_map(map)
                .and_then(|map| map.get(key))
                .map(labels::text)
                .into_iter()
                .for_each(add),
        }
    }
}

impl<'a> Resources<'a> {
    pub fn new(all: &'a mut [Resource]) -> Self {
        Self { all, columns: HashMap::default() }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Resource> + Clone {
        self.all.iter()
    }

    /// The positions of the resources that match, in order.
    pub fn select(&mut self, selector: &Selector) -> Vec<usize> {
        let ids = [
            (Column::Kind, &selector.kind),
            (Column::Name, &selector.name),
            (Column::Namespace, &selector.namespace),
        ];
        let (mut exact, mut patterns) = (Vec::new(), Vec::new());
        for (column, id) in ids {
            match id {
                Some(Id::Exact(value)) => exact.push((column, value.as_str())),
                Some(Id::Pattern(pattern)) => patterns.push((column, pattern)),
                _ => {}
            }
        }
        for (map, requirements) in
            [("labels", &selector.labels), ("annotations", &selector.annotations)]
        {
            let equalities = requirements.iter().flat_map(|all| all.equalities());
            exact.extend(equalities.map(|(key, value)| (Column::Metadata(map, key.into()), value)));
        }
        exact
            .iter()
            .map(|it| &it.0)
            .chain(patterns.iter().map(|it| &it.0))
            .for_each(|column| self.build(column));

        let rows = exact
            .iter()
            .map(|(column, value)| self.columns[column].get(*value).map_or(&[][..], Vec::as_slice));
        let mut candidates = rows.min_by_key(|row| row.len()).map(Cow::from);
        for (column, pattern) in patterns {
            // Trying a value costs much less than trying a resource.
            let rows = &self.columns[&column];
            if candidates.as_ref().is_none_or(|known| known.len() > rows.len() / 8) {
                let matching = rows.iter().filter(|(value, _)| pattern.is_match(value));
                let mut found: Vec<_> = matching.flat_map(|(_, row)| row).copied().collect();
                found.sort_unstable();
                found.dedup();
                candidates =
                    candidates.into_iter().chain([found.into()]).min_by_key(|all| all.len());
            }
        }
        let matches = |position: &usize| selector.matches(&self.all[*position]);
        match candidates {
            Some(candidates) => candidates.iter().copied().filter(matches).collect(),
            None => (0..self.all.len()).filter(matches).collect(),
        }
    }

    fn build(&mut self, column: &Column) {
        self.columns.entry(column.clone()).or_insert_with(|| {
            let mut rows = HashMap::default();
            for (position, resource) in self.all.iter().enumerate() {
                column.record(resource, position, &mut rows);
            }
            rows
        });
    }

    /// Adds to `fault` what comes nearest to a selector that matches nothing.
    pub fn with_near_misses(&self, fault: Diagnostic, selector: &Selector) -> Diagnostic {
        let of_kind = self.iter().filter(|resource| {
            selector.kind.as_ref().is_none_or(|kind| kind.matches(resource.kind()))
        });
        let (key, wanted, mut seen): (_, _, Vec<_>) = match of_kind.clone().next() {
            Some(_) => (
                "name",
                &selector.name,
                of_kind.clone().map(|resource| resource.shown().name).collect(),
            ),
            None => ("kind", &selector.kind, self.iter().map(Resource::kind).collect()),
        };
        seen.sort_unstable();
        seen.dedup();
        let meant = wanted
            .as_ref()
            .map(Id::spelling)
            .filter(|wanted| !seen.contains(wanted))
            .and_then(|wanted| nearest(wanted, seen.iter().copied()));
        let found =
            if key == "kind" { listed(&seen) } else { listed(of_kind.map(Resource::to_string)) };
        fault.found(found).suggest(meant.map(|meant| format!("{key}: {meant}")))
    }

    /// To be called after an edit to the kind or the metadata of a resource.
    pub fn reindex(&mut self, position: usize) {
        self.columns
            .iter_mut()
            .for_each(|(column, rows)| column.record(&self.all[position], position, rows));
    }
}

impl Index<usize> for Resources<'_> {
    type Output = Resource;

    fn index(&self, position: usize) -> &Resource {
        &self.all[position]
    }
}

impl IndexMut<usize> for Resources<'_> {
    fn index_mut(&mut self, position: usize) -> &mut Resource {
        &mut self.all[position]
    }
}
