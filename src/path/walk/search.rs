//! `**`, `@podSpec`, `@containers` and `@images`.

use std::sync::Arc;

use super::walker::Walker;
use crate::diagnostic::{Diagnostic, Result};
use crate::path::context::Mode;
use crate::path::miss::MissKind;
use crate::path::place::{self};
use crate::path::syntax::{Search, Segment, SegmentKind};
use crate::path::terms::Step;
use crate::tree::{Map, Node};

pub const CONTAINER_LISTS: [&str; 2] = ["containers", "initContainers"];

impl Walker<'_> {
    pub fn search(&mut self, node: &Node, search: Search, at: usize) -> Result<()> {
        let spelling = &self.path.segments[at].spelling;
        if let Some(child) = node.get(spelling) {
            let others =
                self.path.segments.iter().filter(|it| it.is_search() || it.is_if()).count() - 1;
            self.walk.is_search = others > 0;
            return self.descend(Step::Key(spelling.clone()), Some(child), at + 1);
        }
        let depth = self.here.steps.len();
        let paired_way = self.paired(at + 1).and_then(|place| {
            place.steps.get(depth..*place.search_ends.get(self.here.search_ends.len())?)
        });
        let Some(way) = paired_way else {
            self.scan(node, search, at, depth)?;
            return self.miss(Some(node), at, MissKind::Absent);
        };
        let found = way.iter().try_fold(node, |node, step| step.follow(node));
        self.here.steps.extend_from_slice(way);
        let result = found.map_or(Ok(()), |found| self.found(found, search, at));
        self.here.steps.truncate(depth);
        result
    }

    /// Tries `node` and everything below it as what a search looks for, which began `start` steps down.
    fn scan(&mut self, node: &Node, search: Search, at: usize, start: usize) -> Result<()> {
        let is_within_search = !self.here.search_ends.is_empty();
        if node.is_template()
            || (is_within_search && !self.searched.insert((at, self.here.steps.clone())))
        {
            return Ok(());
        }
        let is_found = match search {
            Search::Descendants if self.path.segments.get(at + 1).is_some_and(Segment::is_if) => {
                !node.is_scalar() || self.is_searched()
            }
            Search::Descendants if at + 1 < self.path.segments.len() => !node.is_scalar(),
            Search::Descendants if matches!(self.mode, Mode::Rename) => {
                self.here.last_key().is_some() && self.here.steps.len() > start
            }
            Search::Descendants => node.is_scalar() && self.is_searched(),
            Search::PodSpecs | Search::Containers => is_pod_spec(node),
            Search::Images => true,
        };
        if is_found {
            self.found(node, search, at)?;
        }
        if node.is_scalar() {
            return self.scan_string(node, search, at, start);
        }
        for entry in node.as_map().into_iter().flat_map(Map::entries) {
            if !self.context.is_left_out(search, &entry.key)
                && !self.context.hides(&self.here.steps, &entry.key)
            {
                self.below(Step::Key(entry.key.clone()), |it| {
                    it.scan(&entry.value, search, at, start)
                })?;
            }
        }
        for (index, item) in node.as_list().into_iter().flatten().enumerate() {
            self.below(Step::Index(index), |walker| walker.scan(item, search, at, start))?;
        }
        Ok(())
    }

    fn scan_string(
        &mut self,
        string: &Node,
        search: Search,
        at: usize,
        start: usize,
    ) -> Result<()> {
        let opened = self.context.open_for_search(&self.here.steps, string, search);
        let Some(embedded) = opened else { return Ok(()) };
        let documents = place::documents(Some(string), &embedded);
        (0..documents.len()).try_for_each(|index| {
            let step = Step::Document { index, embedded: Arc::clone(&embedded) };
            self.below(step, |it| it.scan(&documents[index], search, at, start))
        })
    }

    fn is_searched(&mut self) -> bool {
        let is_searched = self.context.is_searched(&self.here.steps);
        self.walk.unsearched.extend((!is_searched).then(|| self.here.clone()));
        is_searched
    }

    /// Goes on with the rest of the path from a node that a search has found.
    fn found(&mut self, node: &Node, search: Search, at: usize) -> Result<()> {
        let outer = self.must_exist;
        self.must_exist = (search != Search::PodSpecs).then_some(at + 1);
        self.here.search_ends.push(self.here.steps.len());
        let result = match search {
            Search::Containers => self.containers(node, at + 1),
            Search::Images => self.image(node, at + 1),
            Search::Descendants | Search::PodSpecs => self.visit(Some(node), at + 1),
        };
        self.here.search_ends.pop();
        self.must_exist = outer;
        result
    }

    /// Goes on in the image that `node` spells, if it is one that the segment `at` chooses.
    fn image(&mut self, node: &Node, at: usize) -> Result<()> {
        let Some(view) = self.context.image(&self.here.steps, node) else { return Ok(()) };
        let tests = match self.path.segments.get(at).map(|it| &it.kind) {
            None => return self.view(&view, at),
            Some(SegmentKind::Match(tests) | SegmentKind::If(tests))
                if self.paired(at + 1).is_none() =>
            {
                tests.as_slice()
            }
            Some(SegmentKind::All | SegmentKind::Match(_) | SegmentKind::If(_)) => &[],
            Some(_) => {
                return Err(Diagnostic::error("@images takes no key, index or `-`")
                    .help("go on with `*` for every image, or with [name=...] for some"));
            }
        };
        let tested = tests.iter().filter_map(|test| test.path.segments.first());
        let mut keys = tested.chain(self.path.segments.get(at + 1)).filter_map(|it| it.key());
        keys.try_for_each(|key| view.check_key(key))?;
        let step = Step::View { view: Arc::clone(&view), is_whole: false };
        if self.below(step, |it| it.passes(view.parts(), tests))? {
            return self.view(&view, at + 1);
        }
        let seen = self.explains_misses().then(|| Node::list([view.parts().clone()]));
        self.miss(seen.as_ref(), at, MissKind::Absent)
    }

    fn containers(&mut self, pod_spec: &Node, at: usize) -> Result<()> {
        let next = self.path.segments.get(at);
        if next.is_some_and(|it| it.key().is_some() || it.is_dash() || it.is_if()) {
            return Err(Diagnostic::error("@containers takes no key, index, `-` or [if ...]")
                .help("go on with `*`, or with a test such as [name=app] or [no resources]; the list itself is @podSpec.containers"));
        }
        let pinned = self.pinned(at + usize::from(next.is_some()));
        // A paired read goes where the other path has been, and need not check that list again.
        let lists: Vec<_> = match pinned.and_then(Step::key) {
            Some(key) => Vec::from_iter(pod_spec.get(key).map(|list| (key, list))),
            None => container_lists(pod_spec).collect(),
        };
        for (key, list) in lists {
            self.below(Step::Key(key.into()), |walker| {
                if next.is_some() {
                    return walker.visit(Some(list), at);
                }
                let only = walker.pinned(at).and_then(Step::index);
                let items = list.as_list().unwrap_or_default();
                only.map_or(0..items.len(), |only| only..only + 1).try_for_each(|index| {
                    walker.below(Step::Index(index), |it| it.arrive(items.get(index)))
                })
            })?;
        }
        Ok(())
    }
}

pub fn is_pod_spec(node: &Node) -> bool {
    container_lists(node).next().is_some()
}

/// The lists of containers that make `node` a pod spec.
fn container_lists(node: &Node) -> impl Iterator<Item = (&'static str, &Node)> {
    let lists = CONTAINER_LISTS.into_iter().filter_map(|key| Some((key, node.get(key)?)));
    lists.filter(|(_, list)| {
        let items = list.as_list().unwrap_or_default();
        !items.is_empty() && items.iter().all(|item| item.as_map().is_some())
    })
}
