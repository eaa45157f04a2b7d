//! Gives an overlay what overrides a line that may not change: an entry of `images`, or a merge patch.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::entries::{give, spelled};
use super::ledger::Ledger;
use super::patches;
use crate::build::setter::last_value;

use super::verdict::{Judge, Rebuilt, Refusal};
use crate::build::builds::{Builds, Made};
use crate::build::built::Built;
use crate::build::root::Root;
use crate::build::scope::ListScope;
use crate::build::setter::{Document, Line, Setter};
use crate::build::steps::images::{self, ImageEntry, Reference};
use crate::build::steps::merge::DIRECTIVE;
use crate::diagnostic::{Diagnostic, message};
use crate::krm::kustomization::spelling;
use crate::krm::{OwnedName, Selectable};
use crate::path::{Change, Op, Place, Step, make_all};
use crate::text::{PatternSyntax, Patterns};
use crate::tree::{Map, Node};
use crate::yaml::to_yaml;

pub struct Overrides<'o> {
    judge: &'o Judge<'o>,
    now: &'o Builds<'o>,
    /// By the number of their build.
    goals: BTreeMap<usize, Vec<Goal>>,
}

/// A resource as it is built now, and as it is to be. One that is to go is null.
struct Goal {
    stage: usize,
    built: Arc<Built>,
    now: Node,
    root: Node,
}

impl<'o> Overrides<'o> {
    pub fn new(judge: &'o Judge<'o>, now: &'o Builds<'o>) -> Self {
        Self { judge, now, goals: BTreeMap::new() }
    }

    /// `outcome` has just the deviations that are to be overridden.
    pub fn add(&mut self, outcome: Rebuilt<'_>) -> Option<()> {
        let (stage, built) = (outcome.stage?, outcome.now?);
        let mut root =
            if self.judge.wanted(&outcome)?.is_null() { Node::null() } else { built.root.clone() };
        let mut changes = Vec::from_iter(outcome.deviations.into_iter().map(|it| {
            match (it.wanted, it.now, it.place.steps.last()) {
                (Some(new), None, Some(Step::Index(index))) => {
                    Change::new(Place::at(it.place.parent()), Op::Insert(*index, Node::list([new])))
                }
                (new, ..) => Change::new(it.place, new.map_or(Op::Remove, Op::Set)),
            }
        }));
        // An element that is removed becomes null first, so that every index holds until the end.
        for change in changes
            .iter_mut()
            .filter(|it| matches!(it.op, Op::Remove) && it.place.last_key().is_none())
        {
            change.op = Op::Set(Node::null());
        }
        changes.sort_by_cached_key(|it| it.place.steps.clone());
        make_all(&mut root, &changes).ok()?;
        drop_null_elements(&mut root, &built.root);
        let goal = Goal { stage, built: Arc::clone(built), now: built.root.clone(), root };
        self.goals.entry(outcome.build).or_default().push(goal);
        Some(())
    }

    pub fn write(self, ledger: &mut Ledger) -> Result<(), Refusal> {
        let by_root = HashMap::from_iter(self.now.all.iter().map(|it| (&it.root, it)));
        for (build, mut goals) in self.goals {
            let Some(made) = by_root.get(&self.judge.request.builds.all[build].root) else {
                continue;
            };
            let Some(overlay) = Overlay::of(made, self.now) else { continue };
            overlay.add_entries(ledger, &mut goals);
            for goal in goals.iter().filter(|it| it.now != it.root) {
                overlay.add_patch(
                    ledger,
                    goal,
                    self.judge.request.wanted[goal.stage].keeps_text,
                )?;
            }
        }
        Ok(())
    }
}

fn drop_null_elements(node: &mut Node, old: &Node) {
    if !node.shares_contents(old) {
        node.list_mut().into_iter().for_each(|items| items.retain(|it| !it.is_null()));
        for (key, child) in node.map_mut().into_iter().flat_map(Map::iter_mut) {
            drop_null_elements(child, &old.get(key).cloned().unwrap_or_default());
        }
        node.list_mut()
            .into_iter()
            .flat_map(|it| it.make_mut())
            .for_each(|it| drop_null_elements(it, &Node::null()));
    }
}

struct Overlay<'o> {
    made: &'o Made,
    document: Document,
    position: usize,
    /// The map that has its `images` and its `patches`.
    place: Place,
    /// Its merge patches that are for one resource, the last for each.
    patches: HashMap<&'o Line, Setter>,
    /// How many of its resources have had each name.
    names: HashMap<&'o OwnedName, usize>,
}

impl<'o> Overlay<'o> {
    fn of(made: &'o Made, builds: &'o Builds<'o>) -> Option<Self> {
        let document = made.root.document(&builds.files)?;
        // Argo CD runs kustomize only where there is a kustomization.
        let has_kinds =
            || made.build.resources.iter().any(|it| !it.kind().is_empty() && !it.is_partial);
        if matches!(made.root, Root::Argo(..)) && made.includes.is_empty() && has_kinds() {
            return None;
        }
        let spec = Place::default().child("spec");
        let place = match made.root {
            Root::Directory(_) | Root::Values(_) => Place::default(),
            Root::Flux(..) => spec,
            Root::Argo(.., source) if spec.child("sources").get(&document.root).is_some() => {
                spec.child("sources").then(Step::Index(source)).child("kustomize")
            }
            Root::Argo(..) => spec.child("source").child("kustomize"),
        };
        let own = made.build.patches.iter().filter(|it| it.is_own && it.patch.as_map().is_some());
        let patches = own.filter_map(|it| match &it.origins[..] {
            [only] => Some((only, builds.setters.of(&it.patch)?)),
            _ => None,
        });
        let mut names = HashMap::default();
        made.build
            .resources
            .iter()
            .flat_map(|it| &it.names)
            .for_each(|it| *names.entry(it).or_default() += 1);
        Some(Self {
            made,
            position: document.position?,
            document,
            place,
            patches: patches.collect(),
            names,
        })
    }

    fn list(&self, key: &str) -> Place {
        self.place.child(self.place.get(&self.document.root).map_or(key, |it| spelling(it, key)))
    }

    /// An entry serves an image if it makes of every image that it finds what is wanted of that.
    fn add_entries(&self, ledger: &mut Ledger, goals: &mut [Goal]) {
        let specs = self.made.build.specs.of(|it| &it.images);
        let by_built = HashMap::from_iter(
            goals.iter().enumerate().map(|(at, it)| (Arc::as_ptr(&it.built), at)),
        );
        let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for built in self.made.build.resources.iter().filter(|it| !it.kind().is_empty()) {
            let goal = by_built.get(&Arc::as_ptr(built)).copied();
            let wanted = goal.map_or(&built.root, |it| &goals[it].root);
            for (place, _) in images::fields(wanted, &specs) {
                // A container that is new has no image now, but an entry would find it all the same.
                let now = image_now(&place, wanted, &built.root);
                let text = |node: Option<&Node>| {
                    Reference::parse(node.and_then(Node::text).unwrap_or_default())
                };
                let (was, new) = (
                    text(now.as_ref().and_then(|it| it.get(&built.root)).or(place.get(wanted))),
                    text(place.get(wanted)),
                );
                by_name.entry(was.name.clone()).or_default().push((goal.zip(now), was, new));
            }
        }
        let mut patterns = Patterns::new(PatternSyntax::Go);
        for (name, all) in by_name {
            let Some((Some((first, _)), was, new)) = all.iter().find(|(_, was, new)| was != new)
            else {
                continue;
            };
            let (mut entry, stage) =
                (ImageEntry { name, ..ImageEntry::default() }, goals[*first].stage);
            give(&mut entry, &was.spell(), was, new);
            let is_right = |(_, was, new): &(_, Reference, Reference)| {
                entry.matches(&was.spell(), &mut patterns) && entry.applied_to(&was.spell()) == *new
            };
            if all.iter().all(is_right) && !ledger.lessons.need_new_patch.contains(&stage) {
                let like = if matches!(self.made.root, Root::Argo(..)) {
                    Node::string("")
                } else {
                    Node::map(Map::default())
                };
                ledger.append(self.position, stage, &self.list("images"), spelled(&entry, &like));
                for ((goal, place), new) in
                    all.iter().filter_map(|(it, _, new)| Some((it.as_ref()?, new)))
                {
                    place
                        .make(&mut goals[*goal].now)
                        .into_iter()
                        .for_each(|it| *it = Node::string(new.spell()));
                }
            }
        }
    }

    fn add_patch(&self, ledger: &mut Ledger, goal: &Goal, keeps_text: bool) -> Result<(), Refusal> {
        let Goal { stage, built, now, root } = goal;
        let scope = ListScope::root(built.api_version(), built.kind());
        let deletion = || Node::map(Map::from_iter([(DIRECTIVE, Node::string("delete"))]));
        let Some(patch) = (if root.is_null() {
            Some(deletion())
        } else {
            patches::between(
                Some(now),
                Some(root),
                scope,
                ledger.lessons.need_new_patch.contains(stage),
            )
        }) else {
            return Ok(());
        };
        let sets_id = |key: &&str| patch.get("metadata").is_some_and(|it| it.get(key).is_some());
        if let Some(key) = ["name", "namespace"].into_iter().find(sets_id) {
            let shown = built.shown().to_string();
            let fault =
                Diagnostic::error(message!("a merge patch cannot change the {} of {}", key, shown));
            let help = "edit the resource's own file, or the kustomization's `namespace`, `namePrefix` or `nameSuffix`";
            return Err(Refusal { stage: Some(*stage), ..fault.help(help).into() });
        }
        let is_copied = |it: &Node| {
            it.is_secret()
                && it.is_scalar()
                && (keeps_text || now.holds(&|old| old.is_secret() && old == it))
        };
        if patch.holds(&is_copied) {
            let fault = Diagnostic::error(message!(
                "an override for {} would have to repeat a secret of its base",
                built.shown().to_string()
            ));
            return Err(Refusal {
                stage: Some(*stage),
                ..fault.help("write the whole value, or edit the base").into()
            });
        }
        let own = self
            .patches
            .get(&built.origin)
            .filter(|_| !ledger.lessons.need_new_patch.contains(stage));
        let folded = own.and_then(|it| {
            let (position, place) = (ledger.writable(it)?, it.place());
            let old = place.get(&ledger.roots[position]).cloned().unwrap_or_default();
            let new = if root.is_null() {
                self.with_ids(built, &patch)
            } else {
                patches::folded(&old, &patch, scope)
            };
            let is_trimmed =
                !place.is_direct() && ends_in_line_break(&new) && !ends_in_line_break(&old);
            (!is_trimmed || built.kind().is_empty())
                .then(|| (position, Change::new(place, Op::Set(new.detached()))))
        });
        if let Some((position, change)) = folded {
            ledger.push(position, *stage, change);
        } else if !built.kind().is_empty() {
            let mut whole = self.with_ids(built, &patch).detached();
            if ends_in_line_break(&whole)
                && let Some(map) = whole.map_mut()
            {
                map.remove("kind");
                map.set("kind", Node::string(built.kind()));
            }
            let text = Node::string(to_yaml(&whole)?.trim_end()).secret_if(patch.holds_secret());
            ledger.append(
                self.position,
                *stage,
                &self.list("patches"),
                Node::map(Map::from_iter([("patch", text)])),
            );
        }
        Ok(())
    }

    /// A patch finds a resource by any name that it has had by then. The first that no other has had is the plainest.
    fn with_ids(&self, built: &Built, patch: &Node) -> Node {
        let name =
            built.names.iter().find(|it| self.names.get(it) == Some(&1)).or(built.names.last());
        let ids =
            name.into_iter().flat_map(|it| [("name", &it.name), ("namespace", &it.namespace)]);
        let metadata = Map::from_iter(
            ids.filter(|(_, it)| !it.is_empty()).map(|(key, it)| (key, Node::string(it.clone()))),
        );
        let ids = Map::from_iter([
            ("apiVersion", Node::string(built.api_version())),
            ("kind", Node::string(built.kind())),
            ("metadata", Node::map(metadata)),
        ]);
        match patch.get(DIRECTIVE) {
            Some(directive) => Node::map(
                ids.iter()
                    .chain([(DIRECTIVE, directive)])
                    .map(|(key, it)| (key, it.clone()))
                    .collect(),
            ),
            None => patches::folded(&Node::map(ids), patch, ListScope::root("", "")),
        }
    }
}

/// kustomize trims an inline patch, so such a text must not come last in one.
fn ends_in_line_break(patch: &Node) -> bool {
    last_value(patch).and_then(Node::text).is_some_and(|it| it.ends_with('\n'))
}

/// Where the image at `place` of `wanted` is in `now`. A container is known by its stamp.
fn image_now(place: &Place, wanted: &Node, now: &Node) -> Option<Place> {
    let (mut found, mut node) = (Place::default(), now);
    for (step, child) in place.steps.iter().zip(place.nodes(wanted).skip(1)) {
        let (step, next) = Step::to_children(node).find(|(own, it)| {
            if step.key().is_some() { own == step } else { it.span() == child.span() }
        })?;
        found.steps.push(step);
        node = next;
    }
    Some(found)
}
