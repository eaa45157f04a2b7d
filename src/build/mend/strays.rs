//! Guesses for the entries of `images` that no build of ours applies to what they are for.
//!
//! An ApplicationSet, a HelmRelease, or a `path` that leads nowhere here may still be for the inputs.
//! If an image of its name was renamed, such an entry stays, and gets a copy with the new name.

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use foldhash::HashSet;

use super::entries::spelled;
use super::ledger::{Ledger, NO_STAGE};
use super::request::Request;
use crate::build::root::HOLDERS;
use crate::build::root::Root;
use crate::build::setter::Line;
use crate::build::setter::Setter;
use crate::build::steps::images::ImageEntry;
use crate::embedded::Format;
use crate::images;
use crate::images::Image;
use crate::krm::kustomization::field;
use crate::path::{Change, Op, Place, Step};
use crate::tree::Node;

/// `used` has the entries that were seen to find an image.
pub fn follow(ledger: &mut Ledger, request: &Request<'_>, used: &HashSet<Line>) {
    let Request { builds, stages, wanted, .. } = request;
    let documents =
        || builds.files.given().flat_map(|it| it.documents(Format::Yaml).unwrap_or_default());
    let seen = builds
        .all
        .iter()
        .filter(|it| !it.build.has_unseen && !matches!(it.root, Root::Directory(_)));
    let seen = HashSet::from_iter(seen.filter_map(|it| it.root.document(&builds.files)?.position));
    let own = documents()
        .filter(|it| is_holder(&it.root) && it.position.is_some_and(|at| !seen.contains(&at)));
    // A patch may give such a resource entries that its own build knows nothing of.
    let patched = stages
        .iter()
        .zip(wanted)
        .filter(|(it, _)| is_holder(&it.root))
        .map(|(it, wanted)| (it.root.clone(), Some(&wanted.root)));
    let (mut strays, mut lines) = (Vec::new(), used.clone());
    for (root, wanted) in own.map(|it| (builds.setters.stamp(it), None)).chain(patched) {
        for place in images::entries(&root) {
            let setter = place.get(&root).and_then(|it| builds.setters.of(it));
            let setter = setter.filter(|it| {
                it.document().position.is_some_and(|at| !seen.contains(&at))
                    && lines.insert(it.line())
            });
            strays.extend(setter.map(|it| (it, wanted.and_then(|it| place.get(it)).cloned())));
        }
    }
    let mut renamed: BTreeMap<EcoString, BTreeSet<EcoString>> = BTreeMap::new();
    for (old, new) in documents()
        .filter(|_| !strays.is_empty())
        .filter_map(|it| Some((&it.root, &ledger.roots[it.position?])))
    {
        images::renamed(old, new)
            .for_each(|(old, new)| _ = renamed.entry(old).or_default().insert(new));
    }
    strays.into_iter().for_each(|(setter, wanted)| _ = copy(ledger, &setter, wanted, &renamed));
}

fn is_holder(root: &Node) -> bool {
    let is_flux = || root.get("spec").is_some();
    match root.text_of("kind") {
        Some(kind) if kind != "Kustomization" || is_flux() => HOLDERS.contains(&kind),
        _ => field(root, "helmCharts").is_some(),
    }
}

/// `wanted` is what the rules made of the entry in a stage. Otherwise they have edited its document.
fn copy(
    ledger: &mut Ledger,
    setter: &Setter,
    wanted: Option<Node>,
    renamed: &BTreeMap<EcoString, BTreeSet<EcoString>>,
) -> Option<()> {
    let (position, old) =
        (ledger.writable(setter)?, ImageEntry::read(setter.place().get(&setter.document().root)?));
    let (place, in_document) = ledger.current(setter)?;
    let node = wanted.unwrap_or(in_document);
    let now = Some(ImageEntry::read(&node)).filter(|it| it.name == old.name)?;
    let name = Image::parse_leniently(&now.name)?;
    let mut copies = renamed.get(&name.name)?.iter().map(|new| {
        let mut copy = ImageEntry {
            name: Image { name: new.clone(), ..name.clone() }.to_string().into(),
            ..now.clone()
        };
        copy.gives.name = Some(copy.gives.name).filter(|it| it != new).unwrap_or_default();
        spelled(&copy, &node)
    });
    let change = match place.steps.last().and_then(Step::index) {
        Some(index) => {
            Change::new(Place::at(place.parent()), Op::Insert(index + 1, Node::list(copies)))
        }
        // A transformer has room for one entry.
        None => Change::new(place.clone(), Op::Set(copies.next()?)),
    };
    ledger.push(position, NO_STAGE, change);
    Some(())
}
