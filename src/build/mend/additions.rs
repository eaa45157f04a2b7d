//! Gives a new field to the line that made its parent.

use super::claims::plain_text;
use super::deviations::Deviation;
use super::ledger::{Ledger, Slot};
use super::reach::home;
use crate::build::setter::{Document, Role, Setter, Setters};
use crate::krm::kustomization::spelling;
use crate::path::{Change, Op, Place, Step, literal};
use crate::tree::{Map, Node};

/// Adds what `deviation` misses in the resource `now`. Unless `may_patch`, only the maker of its parent takes it.
pub fn add(
    ledger: &mut Ledger,
    setters: &Setters,
    stage: usize,
    now: &Node,
    deviation: &Deviation,
    may_patch: bool,
) -> Option<()> {
    let (steps, value) = (&deviation.place.steps, deviation.wanted.as_ref()?);
    let may_take = |it: &Setter| {
        ledger.writable(it).is_some() && (may_patch || !matches!(it.role, Role::Merged))
    };
    let (setter, depth) = home(setters, now, steps, &may_take)?;
    let (position, mut place) = (ledger.writable(&setter)?, setter.place());
    let mut adder = Adder { ledger, document: setter.document(), position, stage };
    if matches!(setter.role, Role::Generator) {
        let keys = steps.iter().map(Step::key).collect::<Option<Vec<_>>>()?;
        return adder.add_to_generator(&place, &keys, value, now.text_of("kind") == Some("Secret"));
    }
    let (last, way) = steps[depth..].split_last()?;
    place.steps.extend_from_slice(way);
    match last.key() {
        Some(key) => adder.set(place.child(key), new(value)),
        None => {
            let index = next_in(&place, setters, deviation.place.get(now), &setter);
            adder.insert(place, index, new(value))
        }
    }
}

/// What a rule made is ready to be written, with its comments. What it moved still has a stamp.
fn new(value: &Node) -> Node {
    if value.holds(&|it| !it.span().is_none()) { value.detached() } else { value.clone() }
}

/// The index that the element `next` has in the list at `place`, which is in the document of `home`.
fn next_in(place: &Place, setters: &Setters, next: Option<&Node>, home: &Setter) -> Option<usize> {
    let lines = setters.all(next?).filter(|it| it.document().position == home.document().position);
    lines.map(|it| it.place()).find(|it| it.parent() == place.steps)?.steps.last()?.index()
}

struct Adder<'a> {
    ledger: &'a mut Ledger,
    document: &'a Document,
    position: usize,
    stage: usize,
}

impl Adder<'_> {
    /// Says whether this stage is the first to ask for the new field at `place`, unless its line must not take it.
    fn record(&mut self, place: &Place) -> Option<bool> {
        let slot = Slot::at(self.document, place);
        if self.ledger.lessons.shared.contains(&slot.line) {
            return None;
        }
        let stages = self.ledger.additions.entry(slot).or_default();
        stages.push(self.stage);
        Some(stages[0] == self.stage)
    }

    fn set(&mut self, place: Place, value: Node) -> Option<()> {
        place.get(&self.ledger.roots[self.position]).is_none_or(Node::is_null).then_some(())?;
        self.record(&place)?;
        self.ledger.push(self.position, self.stage, Change::new(place, Op::Set(value)));
        Some(())
    }

    /// Without an `index`, the element goes last. Every build that has the list asks for the same elements.
    fn insert(&mut self, list: Place, index: Option<usize>, element: Node) -> Option<()> {
        let (position, stage) = (self.position, self.stage);
        match (self.record(&list.then(Step::Index(usize::MAX)))?, index) {
            (false, _) => {}
            (true, None) => self.ledger.append(position, stage, &list, element),
            (true, Some(index)) => {
                let change = Change::new(list, Op::Insert(index, Node::list([element])));
                self.ledger.push(position, stage, change);
            }
        }
        Some(())
    }

    /// `keys` lead to the field in the resource that the generator at `place` makes.
    fn add_to_generator(
        &mut self,
        place: &Place,
        keys: &[&str],
        value: &Node,
        is_secret: bool,
    ) -> Option<()> {
        let generator = place.get(&self.document.root)?;
        let own = |key| place.child(spelling(generator, key));
        let field = match keys {
            _ if value.as_map().is_some() => {
                let mut entries = value.as_map().into_iter().flat_map(Map::iter);
                return entries.try_for_each(|(key, it)| {
                    self.add_to_generator(place, &[keys, &[key]].concat(), it, is_secret)
                });
            }
            [map @ ("data" | "stringData"), key] => {
                let text = plain_text(value, is_secret && *map == "data")?;
                let literal = value.derive_string(&literal(key, &text, ""));
                return self.insert(own("literals"), None, literal);
            }
            ["metadata", map @ ("labels" | "annotations"), key] => {
                own("options").child(map).child(key)
            }
            ["metadata", "namespace"] => own("namespace"),
            ["immutable"] => own("options").child("immutable"),
            _ => return None,
        };
        self.set(field, value.detached())
    }
}
