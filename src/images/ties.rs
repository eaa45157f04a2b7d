//! Keeps the entries of kustomizations tied to the containers that they override.

use std::collections::BTreeMap;

use super::flow::{self, Entry, is_matched, name_for, overridden};
use super::passing::Passing;
use super::reference::Image;
use crate::diagnostic::{Diagnostic, message};
use crate::krm::Resource;
use crate::krm::Selectable;
use crate::krm::kustomization::Layout;
use crate::path::{Change, Op, Place, Step};
use crate::tree::Node;

/// What an edit of the resource at `cause` means for the entries of the one at `position`.
pub struct Consequence {
    pub cause: usize,
    pub position: usize,
    pub changes: Vec<Change>,
    pub remark: Option<Diagnostic>,
}

/// Whether an edit that is not made through `@images` may have changed one with `change`.
pub fn is_touched_by(change: &Change) -> bool {
    let is_in_env = || change.place.steps.iter().any(|it| it.key() == Some("env"));
    matches!(change.place.last_key(), Some("image" | "newName" | "newTag" | "patch"))
        || (change.place.last_key() == Some("value") && !is_in_env())
        || change.node().is_some_and(|new| new.holds(&|it| it.get("image").is_some()))
}

/// The last entry comes first, so that a copy of one moves none that is yet to change.
/// `is_by_search` says whether only `@images` has edited the images of a resource. Then entries follow.
pub fn consequences(
    resources: &[Resource<'_>],
    layout: &Layout,
    is_by_search: impl Fn(usize) -> bool,
) -> Vec<Consequence> {
    let may_have_entries = |it: &Resource<'_>| {
        matches!(
            it.kind(),
            "Kustomization"
                | "Application"
                | "ApplicationSet"
                | "HelmRelease"
                | "ImageTagTransformer"
        ) || it.is_kustomization()
    };
    let mut all = Vec::new();
    if resources.iter().any(may_have_entries) {
        for entry in flow::trace(resources, layout).iter().rev() {
            Tie { entry, resources, is_by_search: &is_by_search, all: &mut all }.keep();
        }
    }
    all
}

struct Tie<'t> {
    entry: &'t Entry,
    resources: &'t [Resource<'t>],
    is_by_search: &'t dyn Fn(usize) -> bool,
    all: &'t mut Vec<Consequence>,
}

impl Tie<'_> {
    fn keep(&mut self) {
        let Entry { before, after, arrivals, .. } = self.entry;
        let Some(name) = after.spelling.overrides() else { return };
        let (tied, others): (Vec<_>, Vec<_>) =
            arrivals.iter().partition(|it| is_matched(before, &it.before));
        // The new names that the entry needs, each with a resource that asks for it.
        let (mut needed, mut stays) = (BTreeMap::new(), false);
        for image in tied {
            match image.cause.filter(|_| !is_matched(after, &image.after)) {
                Some(cause) if name_for(name, &image.before) != name_for(name, &image.after) => {
                    needed.insert(name_for(name, &image.after), cause);
                    self.check_may_follow(image, cause);
                }
                _ => stays = true,
            }
            self.note_if_overridden(image);
        }
        for image in others.into_iter().filter(|_| !self.entry.is_guessed) {
            let by_own_edit = image
                .cause
                .filter(|_| is_matched(after, &image.after) && (stays || needed.is_empty()));
            let cause = needed.get(&name_for(name, &image.after)).copied().or(by_own_edit);
            self.check_is_not_caught(image, cause);
        }
        self.follow(&needed, stays);
    }

    fn holder(&self) -> &Resource<'_> {
        &self.resources[self.entry.position]
    }

    fn remark(&mut self, cause: usize, remark: Diagnostic) {
        let remark = Some(remark.context(&self.resources[cause]));
        self.all.push(Consequence {
            cause,
            position: self.entry.position,
            changes: Vec::new(),
            remark,
        });
    }

    fn check_may_follow(&mut self, image: &Passing, cause: usize) {
        let help = match (self.is_by_search)(cause) {
            true if !self.holder().is_read_only => return,
            true => {
                "name that file among the inputs, and not the sources, so that @images can change it too"
            }
            false => {
                "edit images with @images, as in @images.*.registry, which keeps the entry tied to them"
            }
        };
        let fault = message!(
            "the edit would cut {} loose from its entry in {}, and so lose what that sets",
            shown(&image.before),
            self.holder().file()
        );
        self.remark(cause, Diagnostic::error(fault).help(help));
    }

    /// Two names that an edit makes one can no longer have entries of their own.
    fn check_is_not_caught(&mut self, image: &Passing, cause: Option<usize>) {
        let Some(cause) = cause.filter(|it| (self.is_by_search)(*it)) else { return };
        if overridden(&self.entry.after, &image.after) != image.after {
            let fault = message!(
                "after the edit, an entry in {} would also override {}, which it does not now",
                self.holder().file(),
                shown(&image.before)
            );
            let help = "keep the two names apart, or first move what the entry sets into its containers and delete it";
            self.remark(cause, Diagnostic::error(fault).help(help));
        }
    }

    fn note_if_overridden(&mut self, image: &Passing) {
        let Entry { before, after, .. } = self.entry;
        let is_unused = self.entry.is_guessed && self.holder().kind() == "Component";
        let Some(cause) = image.cause.filter(|_| before.image == after.image && !is_unused) else {
            return;
        };
        let (was, now) = (overridden(before, &image.before), overridden(after, &image.after));
        let has_new_version =
            (&image.before.tag, &image.before.digest) != (&image.after.tag, &image.after.digest);
        if has_new_version
            && (&was.tag, &was.digest) == (&now.tag, &now.digest)
            && now.tag != image.after.tag
        {
            let note = message!(
                "an entry in {} overrides the edit, and gives {}",
                self.holder().file(),
                shown(&now)
            );
            let help = "edit with @images and no selector, which reaches the entry too";
            self.remark(cause, Diagnostic::note(note).help(help));
        }
    }

    /// Renames the entry, or adds copies of it if it has to go on matching its old name as well.
    fn follow(&mut self, needed: &BTreeMap<Image, usize>, stays: bool) {
        let Entry { position, place, after, .. } = self.entry;
        let follows = |it: &usize| (self.is_by_search)(*it) && !self.holder().is_read_only;
        let Some(cause) = needed.values().copied().find(follows) else { return };
        let mut entries =
            needed.keys().map(|name| after.spelling.renamed(name, &overridden(after, name)));
        let own = (!stays)
            .then(|| entries.next())
            .flatten()
            .map(|it| Change::new(place.clone(), Op::Set(it)));
        let copies = Node::list(entries);
        let copies = match place.steps.last().and_then(Step::index) {
            _ if copies.children().next().is_none() => None,
            Some(index) => {
                Some(Change::new(Place::at(place.parent()), Op::Insert(index + 1, copies)))
            }
            None => {
                let fault = message!(
                    "the transformer in {} would have to match two names",
                    self.holder().file()
                );
                let help =
                    "move its entry to the kustomization's `images`, which can have a copy of it";
                return self.remark(cause, Diagnostic::error(fault).help(help));
            }
        };
        let changes = own.into_iter().chain(copies).collect();
        self.all.push(Consequence { cause, position: *position, changes, remark: None });
    }
}

fn shown(image: &Image) -> Node {
    Node::string(image.to_string())
}
