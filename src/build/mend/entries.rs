//! Mends the entries of `images`, so that each goes on finding its images and makes of them what is wanted.

use std::collections::BTreeMap;

use ecow::EcoString;

use super::claims::text_now;
use super::ledger::Ledger;
use crate::build::setter::{Setter, Setters};
use crate::build::steps::images::{ImageEntry, Reference};
use crate::krm::kustomization::spelling;
use crate::path::{Change, Op, Place, Step};
use crate::text::{Pattern, Patterns};
use crate::tree::Node;

/// An image that an entry has found.
pub struct FoundByEntry {
    /// What the entry made of it.
    pub field: Node,
    pub stage: usize,
    /// The build has resources that we cannot see, and that the entry may be for as well.
    pub has_unseen: bool,
    /// The rules saw the image as the entry left it, and not as a later one did.
    pub is_last: bool,
}

pub fn mend(
    ledger: &mut Ledger,
    setters: &Setters,
    patterns: &mut Patterns,
    setter: &Setter,
    uses: &[FoundByEntry],
) -> Option<()> {
    let (position, (place, node)) = (ledger.writable(setter)?, ledger.current(setter)?);
    let (old, now) =
        (ImageEntry::read(setter.place().get(&setter.document().root)?), ImageEntry::read(&node));
    // The entries that are needed, by their names. The first that asks for a part gets it.
    let mut needed: BTreeMap<EcoString, ImageEntry> = BTreeMap::new();
    for FoundByEntry { field, is_last, .. } in uses {
        let input = setters.of(field)?.overridden?;
        let arriving = text_now(ledger, setters, &input);
        let name = name_for(&now, &arriving, patterns);
        let entry =
            needed.entry(name.clone()).or_insert_with(|| ImageEntry { name, ..now.clone() });
        let was = Reference::parse(field.text()?);
        match ledger.values.get(&field.span()).cloned() {
            Some((stage, wanted)) => {
                give(entry, &arriving, &was, &Reference::parse(wanted.text()?));
                // What the rules made of the entry itself is meant for all of its images.
                if entry.gives != now.gives {
                    ledger.claim(setter.line(), stage, field);
                }
            }
            // A rule that renames an image is not for the other name that an overlay gives it.
            None if *is_last && entry.name != now.name && !old.gives.name.is_empty() => {
                entry.gives.name = old.gives.name.clone()
            }
            None => {}
        }
    }
    for entry in needed
        .values_mut()
        .filter(|it| it.name != now.name && it.gives.name == Reference::parse(&it.name).name)
    {
        entry.gives.name.clear();
    }
    let stays = uses.iter().any(|it| it.has_unseen).then(|| now.clone());
    let own = needed.remove(&now.name).or(stays).or_else(|| Some(needed.pop_first()?.1))?;
    let stage = uses
        .iter()
        .find_map(|it| Some(ledger.values.get(&it.field.span())?.0))
        .unwrap_or(uses.first()?.stage);
    if own != now {
        ledger.push(position, stage, Change::new(place.clone(), Op::Set(spelled(&own, &node))));
    }
    let index = place.steps.last().and_then(Step::index).filter(|_| !needed.is_empty())?;
    let copies = Node::list(needed.values().map(|it| spelled(it, &node)));
    ledger.push(
        position,
        stage,
        Change::new(Place::at(place.parent()), Op::Insert(index + 1, copies)),
    );
    Some(())
}

/// The name that `entry` needs in order to find `image`. It has a tag only if it had one, and a pattern stays.
fn name_for(entry: &ImageEntry, image: &str, patterns: &mut Patterns) -> EcoString {
    if entry.matches(image, patterns) || !Pattern::is_literal_but_for_dots(&entry.name) {
        return entry.name.clone();
    }
    let image = Reference::parse(image);
    if Reference::parse(&entry.name).has_version() { image.spell() } else { image.name }
}

/// Has `entry` give those parts of `wanted` that differ from what `was`, unless they come out anyway.
pub fn give(entry: &mut ImageEntry, arriving: &str, was: &Reference, wanted: &Reference) {
    let result = entry.applied_to(arriving);
    if wanted.name != was.name && wanted.name != result.name {
        entry.gives.name = wanted.name.clone();
    }
    let version = |it: &Reference| (it.tag.clone(), it.digest.clone());
    if version(wanted) != version(was) && version(wanted) != version(&result) {
        (entry.gives.tag, entry.gives.digest) = version(wanted);
        entry.tag_suffix.clear();
    }
}

/// The entry as a string or a map, whichever `like` is, and with its keys spelled as that has them.
pub fn spelled(entry: &ImageEntry, like: &Node) -> Node {
    let ImageEntry { name, gives, tag_suffix } = entry;
    if let Some(text) = like.text() {
        let own = Reference::parse(name);
        let image = Reference {
            name: if gives.name.is_empty() { own.name } else { gives.name.clone() },
            ..gives.clone()
        };
        let is_named = image.name != *name || text.starts_with(&format!("{name}="));
        return Node::string(if is_named {
            format!("{name}={}", image.spell())
        } else {
            image.spell().into()
        });
    }
    let mut map = like.detached().as_map().cloned().unwrap_or_default();
    let parts = [
        ("name", name),
        ("newName", &gives.name),
        ("newTag", &gives.tag),
        ("digest", &gives.digest),
        ("tagSuffix", tag_suffix),
    ];
    for (key, text) in parts.map(|(key, text)| (spelling(like, key), text)) {
        match like.text_of(key).unwrap_or_default() {
            same if same == text => {}
            _ if text.is_empty() => map.remove(key),
            _ => map.set(key, Node::string(text.clone())),
        }
    }
    Node::map(map)
}
