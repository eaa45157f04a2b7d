//! Gives a new field to the line that made its parent.

use super::claims::plain_text;
use super::deviations::Deviation;
use super::ledger::Ledger;
use super::reach::home;
use crate::build::setter::{Role, Setter, Setters};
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
    let key = (setter.line(), steps[depth].key().map(Into::into));
    let is_repeated = ledger.additions.get(&key).is_some_and(|all| all.first() != Some(&stage));
    if matches!(setter.role, Role::Generator) {
        let keys = steps.iter().map(Step::key).collect::<Option<Vec<_>>>()?;
        let is_secret = now.text_of("kind") == Some("Secret");
        let generator = Generator {
            position,
            stage,
            node: place.get(&setter.document().root)?.clone(),
            place,
            is_secret,
        };
        if !is_repeated { generator.add(ledger, &keys, value) } else { Some(()) }?;
    } else {
        let (last, way) = steps[depth..].split_last()?;
        place.steps.extend_from_slice(way);
        match last {
            Step::Key(key)
                if place
                    .child(key)
                    .get(&ledger.roots[position])
                    .is_some_and(|it| !it.is_null()) =>
            {
                return None;
            }
            Step::Key(key) => {
                ledger.push(position, stage, Change::new(place.child(key), Op::Set(new(value))))
            }
            // Every build that has the list asks for the same elements.
            _ if is_repeated => {}
            _ => match next_in(&place, setters, deviation.place.get(now), &setter) {
                Some(index) => ledger.push(
                    position,
                    stage,
                    Change::new(place, Op::Insert(index, Node::list([new(value)]))),
                ),
                None => ledger.append(position, stage, &place, new(value)),
            },
        }
    }
    ledger.additions.entry(key).or_default().push(stage);
    Some(())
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

struct Generator {
    position: usize,
    stage: usize,
    place: Place,
    node: Node,
    is_secret: bool,
}

impl Generator {
    /// `keys` lead to the field in the generated resource.
    fn add(&self, ledger: &mut Ledger, keys: &[&str], value: &Node) -> Option<()> {
        let own = |key| self.place.child(spelling(&self.node, key));
        let place = match keys {
            _ if value.as_map().is_some() => {
                let mut entries = value.as_map().into_iter().flat_map(Map::iter);
                return entries
                    .try_for_each(|(key, it)| self.add(ledger, &[keys, &[key]].concat(), it));
            }
            [map @ ("data" | "stringData"), key] => {
                let text = plain_text(value, self.is_secret && *map == "data")?;
                ledger.append(
                    self.position,
                    self.stage,
                    &own("literals"),
                    value.derive_string(&literal(key, &text, "")),
                );
                return Some(());
            }
            ["metadata", map @ ("labels" | "annotations"), key] => {
                own("options").child(map).child(key)
            }
            ["metadata", "namespace"] => own("namespace"),
            ["immutable"] => own("options").child("immutable"),
            _ => return None,
        };
        ledger.push(self.position, self.stage, Change::new(place, Op::Set(value.detached())));
        Some(())
    }
}
