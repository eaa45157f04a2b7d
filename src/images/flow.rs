//! Follows each image through the kustomizations that include it, as it was and as the rules left it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ecow::EcoString;

use super::passing::{ByName, Passing};
use super::reference::Image;
use super::search;
use super::view::ImageView;
use crate::krm::Resource;
use crate::krm::Selectable;
use crate::krm::kustomization::{Include, Layout};
use crate::path::{Place, Step};
use crate::tree::Node;

/// What is included more deeply, or more often, counts as unseen.
const DEEPEST: usize = 100;
const MOST_COMPONENTS: usize = 100_000;

/// One element of an `images` list.
pub struct Entry {
    pub position: usize,
    pub place: Place,
    pub before: Arc<ImageView>,
    pub after: Arc<ImageView>,
    /// The names that it has, had or may have to take.
    names: BTreeSet<EcoString>,
    /// What reaches it under one of those.
    pub arrivals: BTreeSet<Passing>,
    /// Nothing says which resources the entry is for, so `arrivals` is a guess.
    pub is_guessed: bool,
}

#[derive(Clone, Default)]
struct Flow {
    images: ByName,
    /// Some resources are not among the inputs, and may have any image.
    has_unseen: bool,
    /// Any image of the run may be among them.
    is_guessed: bool,
}

struct Tracer<'t> {
    layout: &'t Layout,
    /// By resource: its images, each with whether kustomize sees it as one, and its entries.
    images: Vec<Vec<(Passing, bool)>>,
    entries: Vec<Vec<Entry>>,
    everything: ByName,
    /// What each kustomization renders.
    rendered: BTreeMap<usize, Flow>,
    /// The kustomizations that are being traced, outermost first.
    open: Vec<usize>,
    /// A Component is traced once for each way to it, and those can double at each level.
    components_left: usize,
}

/// All the entries of `resources`, with the images that reach them.
pub fn trace(resources: &[Resource<'_>], layout: &Layout) -> Vec<Entry> {
    let (images, entries): (Vec<_>, _) =
        resources.iter().enumerate().map(|(at, it)| paired(at, it)).unzip();
    let mut tracer = Tracer {
        layout,
        everything: distinct(images.iter().flatten().map(|(image, _)| image)),
        images,
        entries,
        rendered: BTreeMap::new(),
        open: Vec::new(),
        components_left: 0,
    };
    // An entry of a Component may learn a name in one overlay that matters in an earlier one.
    tracer.render_all(resources);
    tracer.render_all(resources);
    tracer.entries.into_iter().flatten().collect()
}

/// Keeps one image for each pair of old and new reference, since a message needs only one cause.
fn distinct<'p>(images: impl Iterator<Item = &'p Passing>) -> ByName {
    let by_change = BTreeMap::from_iter(images.map(|it| ((&it.before, &it.after), it)));
    let mut all = ByName::default();
    all.extend(by_change.into_values().cloned());
    all
}

impl Tracer<'_> {
    fn render_all(&mut self, resources: &[Resource<'_>]) {
        (self.rendered, self.components_left) = (BTreeMap::new(), MOST_COMPONENTS);
        let layout = self.layout;
        for (position, resource) in resources.iter().enumerate() {
            let incoming = match layout.includes(position) {
                Some(_) if resource.kind() != "Component" => {
                    self.render(position);
                    continue;
                }
                _ if self.entries[position].is_empty() || layout.is_included(position) => continue,
                _ => match layout.deployed_by(resource) {
                    Some(includes) if !includes.is_empty() => {
                        self.gather(&includes, Flow::default())
                    }
                    // A path that leads nowhere may be in another repository, or above where we run.
                    unknown => {
                        Flow { has_unseen: unknown.is_some(), is_guessed: true, ..Flow::default() }
                    }
                },
            };
            self.apply(position, incoming);
        }
    }

    fn may_enter(&self, position: usize) -> bool {
        self.open.len() < DEEPEST && !self.open.contains(&position)
    }

    fn render(&mut self, position: usize) -> Flow {
        if let Some(known) = self.rendered.get(&position) {
            return known.clone();
        }
        let flow = self.apply(position, Flow::default());
        self.rendered.insert(position, flow.clone());
        flow
    }

    fn gather(&mut self, includes: &[Include], mut flow: Flow) -> Flow {
        for include in includes {
            match *include {
                Include::Document(position) => {
                    let seen = self.images[position].iter().filter(|(_, is_seen)| *is_seen);
                    flow.images.extend(seen.map(|(image, _)| image.clone()));
                }
                Include::Component(position)
                    if self.may_enter(position) && self.components_left > 0 =>
                {
                    self.components_left -= 1;
                    flow = self.apply(position, flow);
                }
                Include::Base(position) if self.may_enter(position) => {
                    let base = self.render(position);
                    flow.images.append(base.images);
                    flow.has_unseen |= base.has_unseen;
                    flow.is_guessed |= base.is_guessed;
                }
                Include::Chart => (flow.has_unseen, flow.is_guessed) = (true, true),
                Include::Unseen | Include::Base(_) | Include::Component(_) => {
                    flow.has_unseen = true
                }
            }
        }
        flow
    }

    /// Adds what the resource at `position` includes, and takes all through its entries.
    fn apply(&mut self, position: usize, incoming: Flow) -> Flow {
        self.open.push(position);
        let mut flow = self.gather(self.layout.includes(position).unwrap_or_default(), incoming);
        self.open.pop();
        flow.images.extend(self.images[position].iter().map(|(image, _)| image.clone()));
        for entry in &mut self.entries[position] {
            let name = entry.before.spelling.overrides();
            flow.images.extend(name.filter(|_| flow.has_unseen).map(Passing::unchanged));
            if let Some(name) = name.filter(|_| flow.is_guessed) {
                flow.images.extend(self.everything.named(&name.name).cloned());
            }
            entry.is_guessed |= flow.is_guessed;
            entry.apply(&mut flow.images);
        }
        flow
    }
}

impl Entry {
    fn apply(&mut self, images: &mut ByName) {
        let namesakes =
            self.before.spelling.overrides().into_iter().flat_map(|it| images.named(&it.name));
        let tied =
            Vec::from_iter(namesakes.filter(|it| is_matched(&self.before, &it.before)).cloned());
        self.names.extend(tied.iter().map(|it| it.after.name.clone()));
        self.arrivals.extend(self.names.iter().flat_map(|name| images.named(name)).cloned());
        tied.iter().for_each(|image| images.remove(image));
        images.extend(tied.into_iter().map(|image| self.pass(image)));
    }

    /// An image that the entry matched goes on matching, since the entry is made to follow it.
    fn pass(&self, image: Passing) -> Passing {
        let (before, after) =
            (overridden(&self.before, &image.before), overridden(&self.after, &image.after));
        let is_own_doing = self.before.image != self.after.image;
        let cause = if is_own_doing { Some(self.position) } else { image.cause };
        Passing { cause: cause.filter(|_| before != after), before, after }
    }
}

/// kustomize compares names letter for letter, and a tag only if the entry's name has one.
pub fn is_matched(entry: &ImageView, image: &Image) -> bool {
    entry.spelling.overrides().is_some_and(|name| name_for(name, image) == *name)
}

/// The name that an entry needs to match `image`. It has a tag or a digest only if `name` has one.
pub fn name_for(name: &Image, image: &Image) -> Image {
    let (tag, digest) =
        (name.tag.as_ref().and(image.tag.clone()), name.digest.as_ref().and(image.digest.clone()));
    Image { name: image.name.clone(), tag, digest }
}

pub fn overridden(entry: &ImageView, image: &Image) -> Image {
    let (own, name) = (&entry.image, entry.spelling.overrides());
    let sets_name = name.is_none_or(|it| it.name != own.name);
    let sets_version =
        own.has_version() && name.is_none_or(|it| (&it.tag, &it.digest) != (&own.tag, &own.digest));
    let name = if sets_name { &own.name } else { &image.name }.clone();
    Image { name, ..if sets_version { own } else { image }.clone() }
}

/// The images and the entries of a resource, each with what it was.
fn paired(position: usize, resource: &Resource<'_>) -> (Vec<(Passing, bool)>, Vec<Entry>) {
    let after = search::all(resource, &resource.root);
    let is_edited = !resource.root.shares_contents(resource.original);
    let before = if is_edited { search::all(resource, resource.original) } else { after.clone() };
    // A node keeps its span when its neighbours come and go.
    let span =
        |place: &Place, root: &Node| place.get(root).map(|it| (it.span(), place.is_direct()));
    let by_span: BTreeMap<_, _> =
        before.iter().map(|(place, view)| (span(place, resource.original), view)).collect();
    let (mut images, mut entries) = (Vec::new(), Vec::new());
    for (number, (place, now)) in after.iter().enumerate() {
        let was = match before.len() == after.len() {
            true => &before[number].1,
            false => by_span.get(&span(place, &resource.root)).copied().unwrap_or(now),
        };
        if now.spelling.overrides().is_some() {
            let (place, before, after) = (place.clone(), Arc::clone(was), Arc::clone(now));
            let names = [was, now].into_iter().filter_map(|it| it.spelling.overrides());
            entries.push(Entry {
                names: names.map(|it| it.name.clone()).collect(),
                position,
                place,
                before,
                after,
                arrivals: BTreeSet::new(),
                is_guessed: false,
            });
        } else {
            let (before, after) = (was.image.clone(), now.image.clone());
            let cause = (before != after).then_some(position);
            images.push((Passing { before, after, cause }, is_of_a_container(&place.steps)));
        }
    }
    (images, entries)
}

/// Whether kustomize would apply an entry to the string there, or to what a JSON patch makes of it.
pub fn is_of_a_container(steps: &[Step]) -> bool {
    let mut keys = steps.iter().rev().map(Step::key);
    matches!(keys.next(), Some(Some("image" | "value" | "reference")))
        && !keys.any(|key| key == Some("values"))
}
