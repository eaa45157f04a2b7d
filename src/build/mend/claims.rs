//! Carries a change of a built field to the lines that there are, each in its own spelling.

use ecow::EcoString;
use foldhash::HashMap;

use super::ledger::Ledger;
use crate::build::scope::ListScope;
use crate::build::setter::{Generated, Role, Setter, Setters};
use crate::build::steps::images::ImageEntry;
use crate::build::steps::merge::identity;
use crate::embedded::{Embedded, decode_base64};
use crate::path::Step;
use crate::path::{Change, Op, Place, literal};
use crate::text::{Budget, ends_in_any_case};
use crate::tree::positions_in;
use crate::tree::{Codec, Map, Node};

pub struct Claims<'c> {
    pub ledger: &'c mut Ledger,
    pub setters: &'c Setters,
    pub stage: usize,
    /// Whether the lines that change are to serve this stage alone.
    pub is_claiming: bool,
}

impl Claims<'_> {
    /// The rules keep the stamp of what they keep, which pairs the two trees. What is new in `wanted` waits.
    pub fn between(&mut self, before: &Node, wanted: &Node, key: &str, scope: ListScope<'_>) {
        if before == wanted {
            return;
        } else if let Some((old, new)) = before.as_map().zip(wanted.as_map()) {
            return self.between_maps(old, new, scope);
        }
        let Some((old, new)) = before.as_list().zip(wanted.as_list()) else {
            return self.set(before, wanted, key);
        };
        for (item, position) in old.iter().zip(positions_in(new, old)) {
            match position.map(|it| &new[it]) {
                Some(successor) if self.would_split(item, successor, scope) => {}
                Some(successor) => self.between(item, successor, "", scope),
                None => self.remove(item),
            }
        }
    }

    /// Whether an element gets another merge key that not all of its lines can be given.
    fn would_split(&self, old: &Node, new: &Node, scope: ListScope<'_>) -> bool {
        scope.merge_keys().is_some_and(|keys| identity(old, keys) != identity(new, keys))
            && self.setters.contributing(old).any(|it| self.ledger.writable(&it).is_none())
    }

    fn between_maps(&mut self, old: &Map, new: &Map, scope: ListScope<'_>) {
        let added = HashMap::from_iter(
            new.iter().filter(|(key, _)| old.get(key).is_none()).map(|it| (it.1.span(), it)),
        );
        for (key, node) in old.iter().filter(|(_, it)| !it.span().is_none()) {
            match (new.get(key), added.get(&node.span())) {
                (Some(successor), _) => self.between(node, successor, key, scope.key(key)),
                (None, Some((new_key, successor))) => {
                    self.rename(node, new_key);
                    self.between(node, successor, key, scope.key(key));
                }
                (None, None) => self.remove(node),
            }
        }
    }

    /// Has `change` say what becomes of a setter's line, given where that is now. A line that
    /// the rules have changed themselves stays as they left it.
    fn change(
        &mut self,
        setter: &Setter,
        node: &Node,
        change: impl FnOnce(Place, &Node) -> Option<Change>,
    ) -> Option<()> {
        let (position, (place, now)) =
            (self.ledger.writable(setter)?, self.ledger.current(setter)?);
        let change = change(place, &now)?;
        let is_done = match &change.op {
            Op::Set(_) => Some(&now) != setter.place().get(&setter.document().root),
            Op::Rename(_) => change.place.last_key() != setter.place().last_key(),
            Op::Remove | Op::Insert(..) => false,
        };
        if !is_done {
            if self.is_claiming {
                self.ledger.claim(setter.line(), self.stage, node);
            }
            self.ledger.push(position, self.stage, change);
        }
        Some(())
    }

    pub fn set(&mut self, old: &Node, new: &Node, key: &str) {
        let Some(setter) = self.setters.of(old) else { return };
        self.ledger.values.entry(old.span()).or_insert((self.stage, new.clone()));
        let set = |place, value: Option<Node>| Some(Change::new(place, Op::Set(value?)));
        match &setter.role {
            // The entries wait until it is known what all of their images are to become.
            Role::Entry | Role::Implied | Role::Generator => {}
            Role::Replacement { source, piece } if is_image_key(key) => {
                let cut = |(delimiter, index): &(EcoString, usize)| {
                    new.text()?.split(delimiter.as_str()).nth(*index)
                };
                if let Some(text) =
                    piece.as_ref().map_or(new.text(), cut).filter(|it| source.text() != Some(it))
                {
                    // The source is one more spelling of the image, and all that is copied from it follows.
                    let was_claiming = std::mem::replace(&mut self.is_claiming, false);
                    self.set(source, &new.derive_string(text), "image");
                    self.is_claiming = was_claiming;
                }
            }
            Role::Replacement { .. } => {}
            Role::File { is_base64, .. } => _ = self.set_file(&setter, old, new, *is_base64),
            Role::Generated { from, is_base64 } => {
                _ = self.change(&setter, old, |place, now| {
                    let text = plain_text(new, *is_base64)?;
                    let old = now.text()?.split_once('=').filter(|_| *from == Generated::Literal);
                    set(
                        place,
                        Some(new.derive_string(
                            &old.map_or_else(
                                || text.clone(),
                                |(key, old)| literal(key, &text, old),
                            ),
                        )),
                    )
                })
            }
            // Argo CD's parameters are strings, whatever Helm makes of them.
            Role::Setting if setter.place().last_key() == Some("value") => {
                self.change(&setter, old, |place, _| {
                    set(place, new.text().map(|it| new.derive_string(it)))
                });
            }
            _ => _ = self.change(&setter, old, |place, _| set(place, Some(new.detached()))),
        }
    }

    fn set_file(&mut self, setter: &Setter, old: &Node, new: &Node, is_base64: bool) -> Option<()> {
        let (position, format) = (self.ledger.writable(setter)?, setter.document().format);
        let root = |string| {
            let parsed = Embedded::parse(string, format, is_base64, &Budget::default()).ok()??;
            Some(parsed.documents().first()?.clone())
        };
        if root(old)? == self.ledger.roots[position] {
            self.ledger.claim(setter.line(), self.stage, old);
            self.ledger.push(
                position,
                self.stage,
                Change::new(Place::default(), Op::Set(root(new)?.detached())),
            );
        }
        Some(())
    }

    /// The lines that give a node its key.
    fn key_lines(&self, node: &Node) -> Vec<(Role, Setter)> {
        self.setters.all(node).map(|it| (it.role.clone(), it.key_line().clone())).collect()
    }

    /// A resource goes with the generators that make it, and with the entries of `replicas` that name it.
    pub fn remove_resource(&mut self, root: &Node) {
        let all = self.setters.contributing(root).filter(|it| matches!(it.role, Role::Generator));
        Vec::from_iter(all).iter().for_each(|it| self.remove_entry(it, root));
        root.get("spec").and_then(|it| it.get("replicas")).into_iter().for_each(|count| {
            let all = self.setters.all(count).filter(|it| matches!(it.role, Role::Setting));
            for setter in Vec::from_iter(all) {
                self.change(&setter, count, |place, _| {
                    Some(Change::new(element_around(&place)?, Op::Remove))
                });
            }
        });
    }

    /// Removes a line that is an element of a list, for the sake of `node`.
    pub fn remove_entry(&mut self, entry: &Setter, node: &Node) {
        let is_element = |place: &Place| matches!(place.steps.last(), Some(Step::Index(_)));
        self.change(entry, node, |place, _| {
            is_element(&place).then(|| Change::new(place, Op::Remove))
        });
    }

    fn remove(&mut self, old: &Node) {
        for (role, setter) in self.key_lines(old) {
            self.change(&setter, old, |place, _| {
                let place = match role {
                    Role::Setting => element_around(&place)?,
                    Role::Plain | Role::Merged | Role::Pair => place,
                    Role::Generated { .. } | Role::File { .. } => place,
                    _ => return None,
                };
                // A pair that is a namespace is the kustomization's own key, and a document is not a line.
                (!place.steps.is_empty()).then(|| Change::new(place, Op::Remove))
            });
        }
        // A step that writes a field by its own keys would put that back.
        let is_keyed =
            |node: &Node| self.setters.of(node).is_some_and(|it| is_written_by_key(&it.role));
        let children = Vec::from_iter(old.children().filter(|it| it.holds(&is_keyed)));
        children.into_iter().for_each(|child| self.remove(child));
    }

    fn rename(&mut self, old: &Node, key: &str) {
        for (role, setter) in self.key_lines(old) {
            self.change(&setter, old, |place, now| {
                let op = match role {
                    Role::Generated { from: Generated::Literal, .. } | Role::File { .. } => {
                        let rest = now.text()?.splitn(2, '=').last()?;
                        Op::Set(now.derive_string(&format!("{key}={rest}")))
                    }
                    Role::Plain
                    | Role::Merged
                    | Role::Pair
                    | Role::Generated { from: Generated::Variable, .. } => {
                        place.last_key().map(|_| Op::Rename(key.into()))?
                    }
                    _ => return None,
                };
                Some(Change::new(place, op))
            });
        }
    }
}

/// A transformer has its one entry under a key, and would fail without it.
fn element_around(setting: &Place) -> Option<Place> {
    Some(Place::at(setting.parent())).filter(|it| it.last_key().is_none())
}

fn is_written_by_key(role: &Role) -> bool {
    matches!(role, Role::Pair | Role::Setting | Role::Generated { .. } | Role::File { .. })
}

fn is_image_key(key: &str) -> bool {
    ends_in_any_case(key, "image")
}

/// The text that a generator would be given for this value.
pub fn plain_text(value: &Node, is_base64: bool) -> Option<String> {
    if is_base64 { decode_base64(value).ok() } else { value.text().map(str::to_owned) }
}

/// The text that a built scalar has once the changes so far are made.
pub fn text_now(ledger: &Ledger, setters: &Setters, node: &Node) -> String {
    let own = || node.text().unwrap_or_default().to_owned();
    let Some(setter) = setters.of(node) else { return own() };
    let claimed = ledger.values.get(&node.span()).filter(|_| ledger.writable(&setter).is_some());
    let claimed = claimed.and_then(|(_, it)| Some(it.text()?.to_owned()));
    let in_line = || {
        Some(ledger.current(&setter)?.1.text()?.to_owned()).filter(|_| ledger.has_changed(&setter))
    };
    match (&setter.role, &setter.overridden) {
        (Role::Plain | Role::Operation | Role::Pair, _) => in_line().or(claimed),
        (Role::Entry, Some(input)) => claimed.or_else(|| {
            let entry = ImageEntry::read(&ledger.current(&setter)?.1);
            Some(entry.applied_to(&text_now(ledger, setters, input)).spell().into())
        }),
        _ => claimed,
    }
    .unwrap_or_else(own)
}
