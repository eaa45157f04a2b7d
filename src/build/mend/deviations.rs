//! Where a resource that was built again is not what the rules made of it.

use std::collections::VecDeque;
use std::hash::Hash;

use foldhash::HashMap;

use crate::build::setter::{Line, Role, Setters};
use crate::path::{Place, Step};
use crate::tree::positions_in;
use crate::tree::{Map, Node};

/// One field. It is in the resource as it was built `before`, as it is `wanted`, and as it is built `now`.
pub struct Deviation {
    /// Where it is now, or would be.
    pub place: Place,
    pub before: Option<Node>,
    pub wanted: Option<Node>,
    pub now: Option<Node>,
    /// Its parent as that was before.
    pub parent: Node,
}

impl Deviation {
    /// Whether the rules changed this field. Otherwise something else has.
    pub fn is_asked(&self) -> bool {
        self.before != self.wanted
    }
}

pub fn between(setters: &Setters, [before, wanted, now]: [&Node; 3]) -> Vec<Deviation> {
    let mut search = Comparer { setters, way: Vec::new(), found: Vec::new() };
    search.compare([Some(before), Some(wanted), Some(now)], before);
    search.found
}

struct Comparer<'s> {
    setters: &'s Setters,
    way: Vec<Step>,
    found: Vec<Deviation>,
}

/// The line that made a node, before anything was merged into it or took its place.
pub fn maker(setters: &Setters, node: &Node) -> Option<Line> {
    setters.all(node).last().map(|it| it.line())
}

impl Comparer<'_> {
    /// To Kubernetes, an empty map or list is nearly always the same as none. So is what a JSON patch
    /// only implies on the way to a field that is gone.
    fn is_nothing(&self, node: Option<&Node>) -> bool {
        let Some(node) = node.filter(|it| !it.is_null()) else { return true };
        !node.is_scalar()
            && node.children().all(|it| self.setters.is_implied(node) && self.is_nothing(Some(it)))
    }

    fn compare(&mut self, [before, wanted, now]: [Option<&Node>; 3], parent: &Node) {
        // An empty one counts where the rules make or remove just that, as with `emptyDir: {}`.
        let is_there = |node: Option<&Node>| node.is_some_and(|it| !it.is_null());
        let is_meant = self.is_nothing(before)
            && is_there(wanted) != is_there(before)
            && is_there(wanted) != is_there(now);
        // A parameter of Argo CD is text, whichever type Helm then gives it.
        let is_setting =
            |it: &Node| self.setters.of(it).is_some_and(|it| matches!(it.role, Role::Setting));
        let is_spelled =
            now.is_some_and(|it| it.text() == wanted.and_then(Node::text) && is_setting(it));
        if wanted == now
            || is_spelled
            || (self.is_nothing(wanted) && self.is_nothing(now) && !is_meant)
        {
            return;
        }
        let holder = before.cloned().unwrap_or_default();
        match wanted.zip(now) {
            Some((wanted, now)) if wanted.as_map().is_some() && now.as_map().is_some() => {
                self.maps(&holder, wanted, now)
            }
            Some((wanted, now)) if wanted.as_list().is_some() && now.as_list().is_some() => {
                self.lists(&holder, wanted, now)
            }
            _ => self.found.push(Deviation {
                place: Place::at(&self.way),
                before: before.cloned(),
                wanted: wanted.cloned(),
                now: now.cloned(),
                parent: parent.clone(),
            }),
        }
    }

    fn below(&mut self, step: Step, nodes: [Option<&Node>; 3], parent: &Node) {
        self.way.push(step);
        self.compare(nodes, parent);
        self.way.pop();
    }

    fn maps(&mut self, before: &Node, wanted: &Node, now: &Node) {
        let [wanted_keys, keys_now] =
            [wanted, now].map(|it| it.as_map().into_iter().flat_map(Map::keys));
        for key in wanted_keys.chain(keys_now.filter(|key| wanted.get(key).is_none())) {
            self.below(
                Step::Key(key.into()),
                [before.get(key), wanted.get(key), now.get(key)],
                before,
            );
        }
    }

    /// The order of elements does not count, since a merge patch puts its own first.
    fn lists(&mut self, before: &Node, wanted: &Node, now: &Node) {
        let [old, wanted, now] = [before, wanted, now].map(|it| it.as_list().unwrap_or_default());
        let partners = self.pair(wanted, now);
        let predecessors = positions_in(old, wanted);
        let mut is_left = vec![true; now.len()];
        for (at, (item, partner)) in wanted.iter().zip(&partners).enumerate() {
            partner.iter().for_each(|&it| is_left[it] = false);
            let index = partners[at..].iter().find_map(|it| *it).unwrap_or(now.len());
            let nodes =
                [predecessors[at].map(|it| &old[it]), Some(item), partner.map(|it| &now[it])];
            self.below(Step::Index(index), nodes, before);
        }
        let removed = old.iter().zip(positions_in(wanted, old)).filter(|(_, now)| now.is_none());
        let removed = Vec::from_iter(removed.map(|(item, _)| item.clone()));
        let left = Vec::from_iter((0..now.len()).filter(|&at| is_left[at]));
        let extra = Vec::from_iter(left.iter().map(|&at| now[at].clone()));
        for (&at, was) in left.iter().zip(self.pair(&extra, &removed)) {
            self.below(Step::Index(at), [was.map(|it| &removed[it]), None, Some(&now[at])], before);
        }
    }

    /// For each of `items`, the position of the element of `list` that is the same one.
    fn pair(&self, items: &[Node], list: &[Node]) -> Vec<Option<usize>> {
        let mut pairing = Partners {
            items,
            list,
            partners: vec![None; items.len()],
            is_taken: vec![false; list.len()],
        };
        pairing.by(|it| self.setters.all(it).last().filter(|it| !it.is_new()).map(|it| it.line()));
        pairing.by(|it| Some(it.clone()));
        pairing.by(|it| it.get("name").cloned());
        pairing.partners
    }
}

struct Partners<'p> {
    items: &'p [Node],
    list: &'p [Node],
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Partners<'_> {
    /// Pairs those that are still single and have the same `key`, in order.
    fn by<K: Hash + Eq>(&mut self, key: impl Fn(&Node) -> Option<K>) {
        let mut free: HashMap<K, VecDeque<usize>> = HashMap::default();
        for (at, item) in self.list.iter().enumerate().filter(|(at, _)| !self.is_taken[*at]) {
            key(item).into_iter().for_each(|key| free.entry(key).or_default().push_back(at));
        }
        for (item, partner) in
            self.items.iter().zip(&mut self.partners).filter(|(_, it)| it.is_none())
        {
            *partner = key(item).and_then(|key| free.get_mut(&key)?.pop_front());
            partner.iter().for_each(|&at| self.is_taken[at] = true);
        }
    }
}
