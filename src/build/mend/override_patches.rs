//! Overrides fields by a patch: the one that the overlay has for the resource, or else a new inline one.

use super::operations;
use super::overlay::{Goal, Overlay};
use crate::diagnostic::Message;

use super::ledger::Ledger;
use super::patches;
use crate::build::setter::last_value;

use super::refusal::Refusal;
use crate::build::built::Built;
use crate::build::root::Root;
use crate::build::scope::ListScope;
use crate::build::steps::merge::DIRECTIVE;
use crate::diagnostic::{Diagnostic, message};
use crate::krm::Selectable;
use crate::path::{Change, Op, Place};
use crate::tree::{Map, Node};
use crate::yaml::to_yaml;

impl Overlay<'_> {
    /// `keeps_text` says that some new text in the resource was made from the old.
    pub fn add_patch(
        &self,
        ledger: &mut Ledger,
        goal: &Goal,
        keeps_text: bool,
    ) -> Result<(), Refusal> {
        let Goal { stage, built, now, root } = goal;
        let scope = ListScope::root(built.api_version(), built.kind());
        let deletion = || Node::map(Map::from_iter([(DIRECTIVE, Node::string("delete"))]));
        let merge_patch = if root.is_null() {
            Some(deletion())
        } else {
            patches::between(Some(now), Some(root), scope)
        };
        let Some(merge_patch) = merge_patch else { return Ok(()) };
        check_ids(goal, &merge_patch)?;
        let needs_new = ledger.lessons.need_new_patch.contains(stage);
        // An operation needs the whole resource to count in, and Helm takes none.
        let may_operate = !root.is_null() && !built.is_partial && !built.kind().is_empty();
        if may_operate && (needs_new || operations::are_needed(now, root, scope)) {
            let operations = Node::list(operations::between(now, root));
            check_secrets(goal, &operations, keeps_text)?;
            return Ok(self.add_operations(ledger, goal, operations)?);
        }
        check_secrets(goal, &merge_patch, keeps_text)?;
        if !needs_new && self.fold(ledger, goal, &merge_patch).is_some() {
            return Ok(());
        } else if built.kind().is_empty() {
            self.add_values(ledger, goal, &merge_patch);
            return Ok(());
        }
        let mut whole = self.with_ids(built, &merge_patch).detached();
        if ends_in_line_break(&whole) {
            move_to_end(&mut whole, "kind");
        }
        Ok(self.add_inline(ledger, *stage, self.list("patches"), None, &whole)?)
    }

    /// Gives an Application that has no values of its own its first.
    fn add_values(&self, ledger: &mut Ledger, goal: &Goal, values: &Node) {
        let helm = Place::at(self.place.parent()).child("helm");
        let has = |key| helm.child(key).get(&self.document.root).is_some();
        if matches!(self.made.root, Root::Argo(..))
            && !goal.built.is_partial
            && !has("values")
            && !has("valuesObject")
        {
            let change = Change::new(helm.child("valuesObject"), Op::Set(values.detached()));
            ledger.push(self.position, goal.stage, change);
        }
    }

    /// Has the merge patch that the overlay has for the resource do what `patch` does too.
    fn fold(&self, ledger: &mut Ledger, goal: &Goal, patch: &Node) -> Option<()> {
        let Goal { stage, built, root, .. } = goal;
        let own = self.patches.get(&built.origin)?;
        let (position, place) = (ledger.writable(own)?, own.place());
        let old = place.get(&ledger.roots[position]).cloned().unwrap_or_default();
        let new = match root.is_null() {
            true => self.with_ids(built, patch),
            false => {
                patches::folded(&old, patch, ListScope::root(built.api_version(), built.kind()))
            }
        };
        let is_trimmed = !place.is_direct()
            && !built.kind().is_empty()
            && ends_in_line_break(&new)
            && !ends_in_line_break(&old);
        (!is_trimmed)
            .then(|| ledger.push(position, *stage, Change::new(place, Op::Set(new.detached()))))
    }

    fn add_operations(
        &self,
        ledger: &mut Ledger,
        goal: &Goal,
        mut operations: Node,
    ) -> Result<(), Diagnostic> {
        let Goal { stage, built, .. } = goal;
        for operation in operations.children_mut().filter(|it| ends_in_line_break(it)) {
            move_to_end(operation, "path");
        }
        let own = self.operations.get(&built.origin);
        if let Some((position, place)) = own.and_then(|it| Some((ledger.writable(it)?, it.place())))
        {
            operations
                .children()
                .for_each(|it| ledger.append(position, *stage, &place, it.clone()));
            return Ok(());
        }
        let mut target = Map::from_iter([("kind", Node::string(built.kind()))]);
        self.name_of(built).iter().for_each(|(key, it)| target.set(key, it.clone()));
        // An override has to come last, and kustomize applies this list after the other.
        let later = Some(self.list("patchesJson6902")).filter(|it| {
            it.get(&self.document.root).is_some_and(|it| it.children().next().is_some())
        });
        let list = later.unwrap_or_else(|| self.list("patches"));
        self.add_inline(ledger, *stage, list, Some(Node::map(target)), &operations)
    }

    fn add_inline(
        &self,
        ledger: &mut Ledger,
        stage: usize,
        list: Place,
        target: Option<Node>,
        patch: &Node,
    ) -> Result<(), Diagnostic> {
        // Without its last line break, the text can be a block even at the end of a file that has none.
        let text = Node::string(to_yaml(patch)?.trim_end()).secret_if(patch.holds_secret());
        let entry = target.map(|it| ("target", it)).into_iter().chain([("patch", text)]);
        ledger.append(self.position, stage, &list, Node::map(entry.collect()));
        Ok(())
    }

    /// A patch finds a resource by any name that it has had by then. The first that no other has had is the plainest.
    fn name_of(&self, built: &Built) -> Map {
        let name =
            built.names.iter().find(|it| self.names.get(it) == Some(&1)).or(built.names.last());
        let ids =
            name.into_iter().flat_map(|it| [("name", &it.name), ("namespace", &it.namespace)]);
        ids.filter(|(_, it)| !it.is_empty())
            .map(|(key, it)| (key, Node::string(it.clone())))
            .collect()
    }

    fn with_ids(&self, built: &Built, patch: &Node) -> Node {
        let mut ids = Map::from_iter([
            ("apiVersion", Node::string(built.api_version())),
            ("kind", Node::string(built.kind())),
            ("metadata", Node::map(self.name_of(built))),
        ]);
        match patch.get(DIRECTIVE) {
            Some(directive) => {
                ids.set(DIRECTIVE, directive.clone());
                Node::map(ids)
            }
            None => patches::folded(&Node::map(ids), patch, ListScope::root("", "")),
        }
    }
}

fn refusal(goal: &Goal, fault: Message, help: &str) -> Refusal {
    Refusal { stage: Some(goal.stage), ..Diagnostic::error(fault).help(help).into() }
}

fn check_ids(goal: &Goal, patch: &Node) -> Result<(), Refusal> {
    let is_set = |key: &&str| patch.get("metadata").is_some_and(|it| it.get(key).is_some());
    let Some(key) = ["name", "namespace"].into_iter().find(is_set) else { return Ok(()) };
    let fault =
        message!("an override cannot change the {} of {}", key, goal.built.shown().to_string());
    let help = "edit the resource's own file, or the kustomization's `namespace`, `namePrefix` or `nameSuffix`";
    Err(refusal(goal, fault, help))
}

fn check_secrets(goal: &Goal, patch: &Node, keeps_text: bool) -> Result<(), Refusal> {
    let is_known = |it: &Node| goal.now.holds(&|old| old.is_secret() && old == it);
    if !patch.holds(&|it| it.is_secret() && it.is_scalar() && (keeps_text || is_known(it))) {
        return Ok(());
    }
    let fault = message!(
        "an override for {} would have to repeat a secret of its base",
        goal.built.shown().to_string()
    );
    Err(refusal(goal, fault, "write the whole value, or edit the base"))
}

/// kustomize trims an inline patch, so such a text must not come last in one.
fn ends_in_line_break(patch: &Node) -> bool {
    last_value(patch).and_then(Node::text).is_some_and(|it| it.ends_with('\n'))
}

fn move_to_end(map: &mut Node, key: &str) {
    if let Some((value, map)) = map.get(key).cloned().zip(map.map_mut()) {
        map.remove(key);
        map.set(key, value);
    }
}
