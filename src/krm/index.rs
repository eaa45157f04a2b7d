//! An index of resources, so that a selector need not try them all.

use std::borrow::Cow;

use ecow::EcoString;
use foldhash::HashMap;

use super::identity::Selectable;
use super::labels;
use super::selector::{IdTest, Selector, without_hash};

const CRD: &str = "CustomResourceDefinition";

#[derive(Default)]
pub struct SelectorIndex {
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
    fn record(&self, resource: &impl Selectable, position: usize, rows: &mut Rows) {
        let names = || std::iter::once(resource.current()).chain(resource.other_names());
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

fn defined_kind(resource: &impl Selectable) -> Option<String> {
    let spec = resource.root().get("spec").filter(|_| is_crd(resource))?;
    Some(format!("{}/{}", spec.text_of("group")?, spec.get("names")?.text_of("kind")?))
}

pub(super) fn is_crd(resource: &impl Selectable) -> bool {
    resource.kind() == CRD
}

impl SelectorIndex {
    /// The positions of those that match, in order. `get` gives each of `count` resources.
    pub fn select<'r, R: Selectable + 'r>(
        &mut self,
        count: usize,
        get: impl Fn(usize) -> &'r R,
        selector: &Selector,
    ) -> Vec<usize> {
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
        exact.iter().for_each(|(column, _)| self.build(column, count, &get));
        tests.iter().for_each(|(column, _)| self.build(column, count, &get));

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
        let matches = |position: &usize| selector.matches(get(*position));
        match candidates {
            Some(candidates) => candidates.iter().copied().filter(matches).collect(),
            None => (0..count).filter(matches).collect(),
        }
    }

    /// The positions of the CRDs that may define a `kind`, which has its group before it.
    pub(super) fn definitions<'r, R: Selectable + 'r>(
        &mut self,
        count: usize,
        get: impl Fn(usize) -> &'r R,
        kind: &str,
    ) -> &[usize] {
        self.build(&Column::DefinedKind, count, &get);
        self.row(&Column::DefinedKind, kind)
    }

    /// Takes in a resource that is new or has changed.
    pub fn record(&mut self, resource: &impl Selectable, position: usize) {
        self.columns.iter_mut().for_each(|(column, rows)| column.record(resource, position, rows));
    }

    fn row(&self, column: &Column, value: &str) -> &[usize] {
        self.columns[column].get(value).map_or(&[], Vec::as_slice)
    }

    fn build<'r, R: Selectable + 'r>(
        &mut self,
        column: &Column,
        count: usize,
        get: &impl Fn(usize) -> &'r R,
    ) {
        self.columns.entry(column.clone()).or_insert_with(|| {
            let mut rows = Rows::default();
            (0..count).for_each(|position| column.record(get(position), position, &mut rows));
            rows
        });
    }
}
