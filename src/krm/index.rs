//! The resources of a run, indexed so that a selector need not try them all.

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
        let exact = |(column, id)| {
            if let &Some(Id::Exact(ref value)) = id { Some((column, value.as_str())) } else { None }
        };
        let mut terms: Vec<(Column, &str)> = ids.into_iter().filter_map(exact).collect();
        for (map, requirements) in
            [("labels", &selector.labels), ("annotations", &selector.annotations)]
        {
            let equalities = requirements.iter().flat_map(|all| all.equalities());
            terms.extend(equalities.map(|(key, value)| (Column::Metadata(map, key.into()), value)));
        }
        for (column, _) in &terms {
            self.columns.entry(column.clone()).or_insert_with(|| {
                let mut rows = HashMap::default();
                self.all
                    .iter()
                    .enumerate()
                    .for_each(|(position, resource)| column.record(resource, position, &mut rows));
                rows
            });
        }
        let rows = terms.iter().map(|(column, value)| {
            self.columns
                .get(column)
                .and_then(|rows| rows.get(*value))
                .map_or(&[][..], Vec::as_slice)
        });
        let matches = |position: &usize| selector.matches(&self.all[*position]);
        match rows.min_by_key(|row| row.len()) {
            Some(row) => row.iter().copied().filter(matches).collect(),
            None => (0..self.all.len()).filter(matches).collect(),
        }
    }

    /// The resources at `positions`, which must be in order.
    pub fn several_mut(
        &mut self,
        positions: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = &mut Resource> {
        let (mut rest, mut passed) = (self.all.iter_mut(), 0);
        positions.filter_map(move |position| {
            rest.nth(position - std::mem::replace(&mut passed, position + 1))
        })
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
