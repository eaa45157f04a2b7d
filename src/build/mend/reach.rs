//! Which built fields an edit can reach through the lines among the inputs.

use crate::build::scope::ListScope;
use crate::build::setter::{Role, Setter, Setters};
use crate::build::stages::Stage;
use crate::path::{Place, Step};
use crate::tree::Node;

/// Where the lines are that set a field or a part of it, or that could be given it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Inside,
    /// Only an override could change the field.
    Outside,
    /// It is the text of a generator's file that is no document, and so cannot be an input.
    InText,
    /// It is rejected, or a step gives it of its own accord.
    Nowhere,
}

/// What a rule wants of a field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// It is deleted or renamed.
    Key,
    Value,
    /// A search has come by, which also finds what is in a generator's file in that file.
    Search,
}

impl Stage {
    /// `root` is what the rules have made of this stage so far.
    pub fn reach(
        &self,
        root: &Node,
        place: &Place,
        aim: Aim,
        is_rejected: &dyn Fn(&str) -> bool,
    ) -> Reach {
        let aim = if place.steps.iter().any(Step::is_document) { Aim::Value } else { aim };
        let has = |counts: &dyn Fn(&Setter) -> bool| is_reached(&self.setters, root, place, counts);
        let is_input = |it: &Setter| it.document().position.is_some();
        let is_file = |it: &Setter| matches!(it.role, Role::File { .. });
        let is_inside = |it: &Setter| {
            let line = if aim == Aim::Key { it.key_line() } else { it };
            is_input(line)
                && !is_rejected(&line.document().name)
                && !(aim == Aim::Search && is_file(it))
        };
        if has(&is_inside) {
            Reach::Inside
        } else if has(&|it| !is_input(it) && is_input(it.key_line())) {
            Reach::InText
        } else if has(&|it| !is_input(it)) {
            Reach::Outside
        } else {
            Reach::Nowhere
        }
    }
}

fn is_reached(
    setters: &Setters,
    root: &Node,
    place: &Place,
    counts: &dyn Fn(&Setter) -> bool,
) -> bool {
    // What an earlier rule has made has no line yet, and goes where that rule's field went.
    let stamped = place
        .nodes(root)
        .take(place.direct_len() + 1)
        .enumerate()
        .filter(|(at, it)| *at == 0 || !it.span().is_none());
    let (depth, node) = stamped.last().unwrap_or((0, root));
    if depth < place.direct_len() {
        return home(setters, root, &place.steps[..=depth], counts).is_some();
    }
    let spells = |it: &Setter| !matches!(it.role, Role::Implied);
    // The parts of an image may stand beside the string that has its name.
    let is_beside = place.view().is_some() && node.is_scalar() && root.get("kind").is_none();
    let holder = place.nodes(root).nth(depth.saturating_sub(usize::from(is_beside)));
    holder.is_some_and(|it| {
        it.holds(&|node| setters.contributing(node).any(|it| spells(&it) && counts(&it)))
    })
}

/// The line that the new field at `steps` goes to, and how many steps lead to what that made. It is the
/// one that made the field's parent, or else the first that `may_take` it as a patch would.
pub fn home(
    setters: &Setters,
    root: &Node,
    steps: &[Step],
    may_take: &dyn Fn(&Setter) -> bool,
) -> Option<(Setter, usize)> {
    let (last, way) = steps.split_last()?;
    let parent = Place::at(way);
    let nodes = Vec::from_iter(parent.nodes(root));
    let is_merged = || {
        let [api_version, kind] =
            ["apiVersion", "kind"].map(|key| root.text_of(key).unwrap_or_default());
        way.iter()
            .filter_map(Step::key)
            .fold(ListScope::root(api_version, kind), ListScope::key)
            .merge_keys()
            .is_some()
    };
    let spells = |it: &Setter| it.role.is_one_field() || matches!(it.role, Role::Generator);
    for (depth, node) in nodes.iter().enumerate().rev() {
        if let Some(setter) =
            setters.contributing(node).filter(|it| spells(it) && may_take(it)).last()
        {
            return Some((setter, depth));
        }
        // Further up, a patch would need the key of an element, or would replace a list.
        let is_by_key = way[..depth].last().is_some_and(|it| it.key().is_some());
        if !is_by_key || (depth == way.len() && last.key().is_none() && !is_merged()) {
            break;
        }
    }
    None
}
