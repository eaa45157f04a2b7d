//! Says which read-only resources, and which of their fields, correspond to those being edited.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::identity::Selectable;
use super::kustomization::identities;
use super::pairing::pair;
use super::provenance::Provenance;
use super::resource::Resource;
use super::schema::Schema;
use crate::embedded::Embedded;
use crate::path::{Place, Step};
use crate::text::Budget;
use crate::tree::Node;

pub struct Counterparts {
    /// For each resource that may be edited, the read-only ones that stand for it.
    by_position: HashMap<usize, Vec<usize>>,
    /// The two lists that were last paired at each depth, and for each element its partners.
    paired: HashMap<usize, ([Node; 2], Vec<Vec<usize>>)>,
}

impl Counterparts {
    pub fn of(resources: &[Resource<'_>]) -> Self {
        // A kustomization has a counterpart of its own keys, although what it builds stands for it otherwise.
        let counts =
            |it: &Resource<'_>| !it.is_template && (!it.is_in_builds || it.is_kustomization());
        let all = || resources.iter().enumerate().filter(|(_, it)| counts(it));
        let paths = [false, true].map(|side| {
            HashSet::from_iter(
                all()
                    .filter(|it| it.1.is_read_only == side)
                    .filter_map(|it| it.1.provenance?.path_below()),
            )
        });
        let mut namesakes: HashMap<_, [Vec<usize>; 2]> = HashMap::default();
        for (position, it) in all() {
            let kind = if it.is_kustomization() { "Kustomization" } else { it.kind() };
            // Between two trees of overlays, each build is paired with the one at its path.
            let path = it
                .provenance
                .and_then(Provenance::path_below)
                .filter(|it| paths.iter().all(|side| side.contains(it)));
            for path in
                [path].into_iter().chain((it.is_read_only && path.is_some()).then_some(None))
            {
                let key = ((kind, path), it.current().name, it.is_kustomization());
                namesakes.entry(key).or_default()[usize::from(it.is_read_only)].push(position);
            }
        }
        let mut by_position = HashMap::default();
        for ((_, name, _), sides) in namesakes.iter().filter(|(_, sides)| !sides[0].is_empty()) {
            // Where a side has several of a name, namespaces tell them apart, and else files do.
            let labels = sides.each_ref().map(|side| labels(side, resources, name.is_empty()));
            let are_several = |labels: &Vec<Label<'_>>| match name.is_empty() {
                true => labels.len() > 1,
                false => BTreeSet::from_iter(labels.iter().filter(|it| !it.0.is_empty())).len() > 1,
            };
            let needs_labels = labels.iter().any(are_several);
            let mut sources: HashMap<_, Vec<_>> = HashMap::default();
            for (label, &position) in labels[1].iter().zip(&sides[1]) {
                sources.entry(needs_labels.then_some(label)).or_default().push(position);
            }
            for (label, &position) in labels[0].iter().zip(&sides[0]) {
                let found = sources
                    .get(&needs_labels.then_some(label))
                    .or_else(|| sources.get(&Some(&("", 0))));
                let all = (label.0.is_empty() && !name.is_empty()).then_some(&sides[1]);
                by_position.extend(all.or(found).map(|found| (position, found.clone())));
            }
        }
        Self { by_position, paired: HashMap::default() }
    }

    pub fn of_resource(&self, position: usize) -> Vec<usize> {
        self.by_position.get(&position).cloned().unwrap_or_default()
    }

    /// The place in `other` that stands for `place` in `own`. An element without a partner gets an
    /// index that no list has.
    pub fn translate(&mut self, place: &Place, [own, other]: [&Node; 2], schema: &Schema) -> Place {
        let (mut translated, mut other) = (place.clone(), Some(other.clone()));
        let mut nodes = place.nodes(own);
        for (depth, step) in translated.steps.iter_mut().enumerate() {
            let lists = nodes.next().zip(other.as_ref());
            let schema = || schema.at(own, &place.steps[..depth]);
            let partner = match (&*step, lists) {
                (Step::Index(index), Some((own, other))) => {
                    self.partner(&place.steps[..depth], [own, other], *index, schema)
                }
                (Step::Seeded { seed, .. }, _) => {
                    let list = other.as_ref().and_then(Node::as_list).unwrap_or_default();
                    pair(list, std::slice::from_ref(seed), &schema()).concat().first().copied()
                }
                _ => None,
            };
            match step {
                Step::Index(_) | Step::Seeded { .. } => {
                    *step = Step::Index(partner.unwrap_or(usize::MAX))
                }
                Step::Document { embedded, .. } => {
                    let parse = |it| {
                        Embedded::parse(it, embedded.format, embedded.is_base64, &Budget::default())
                            .ok()?
                    };
                    let Some(parsed) = other.as_ref().and_then(parse) else { break };
                    *embedded = Arc::new(parsed);
                }
                Step::Key(_) | Step::View { .. } => {}
            }
            other = other.and_then(|it| step.follow(&it).cloned());
        }
        translated
    }

    fn partner(
        &mut self,
        steps: &[Step],
        lists: [&Node; 2],
        index: usize,
        schema: impl Fn() -> Schema,
    ) -> Option<usize> {
        let depth = steps.len();
        let is_known =
            |known: &[Node; 2]| known.iter().zip(lists).all(|(a, b)| a.shares_contents(b));
        if !self.paired.get(&depth).is_some_and(|(known, _)| is_known(known)) {
            let key = steps.last().and_then(Step::key).unwrap_or_default();
            let [own, other] = [lists[0].as_list()?, lists[1].as_list()?]
                .map(|it| identities(key, it).map_or(Cow::from(it), Cow::from));
            let partners = pair(&other, &own, &schema());
            self.paired.insert(depth, (lists.map(Node::clone), partners));
        }
        self.paired.get(&depth)?.1.get(index)?.first().copied()
    }
}

/// A namespace, or else a file and which of its documents.
type Label<'r> = (&'r str, usize);

fn labels<'r>(side: &[usize], resources: &'r [Resource<'_>], are_nameless: bool) -> Vec<Label<'r>> {
    let mut counts: HashMap<_, usize> = HashMap::default();
    let label = |&position: &usize| match &resources[position] {
        it if are_nameless => {
            let count = counts.entry(it.file()).or_default();
            *count += 1;
            (it.path_below().unwrap_or(it.file()), *count)
        }
        it => (it.current().namespace, 0),
    };
    side.iter().map(label).collect()
}
