//! Merges a map into a map key by key, and a list into a list element by element.

mod displaced;
mod words;

use foldhash::{HashMap, HashSet};

use self::displaced::displaced;
use self::words::Taken;
use super::editor::{Editor, has_rival};
use super::field::{Field, misfit};
use crate::config::plan::{Coerce, Target, Typing};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::embedded::Format;
use crate::engine::typing;
use crate::engine::value::Preparation;
use crate::krm::{FieldType, ListType, Schema, pair};
use crate::path::{self, Change, Mode, Op, Place, SegmentKind, Step, Words, spell_key};
use crate::tree::{Map, Node, ScalarType, Secrecy, Shape};

pub struct Merge;

impl Editor for Merge {
    fn changes(&self, field: &mut Field<'_>) -> Result<Vec<Change>> {
        field.inspect(field.given());
        let value = prepared(field)?;
        field.start_from_seed();
        let (place, old, schema) = (field.place, field.existing, field.schema.clone());
        let may_reshape = |old: &Node| {
            old.is_scalar()
                && (schema.field() != FieldType::Unknown || field.coerce == Some(Coerce::Keep))
        };
        if let Some(old) = old.filter(|old| old.shape() != value.shape() && !may_reshape(old)) {
            return Err(Diagnostic::error(message!("{} cannot be merged into {}", value.shape(), old.shape()))
                .help("`merge` takes a map into a map, or a list into a list; to append, end the path with `-`"));
        }
        check_keeps_name(field, &value)?;
        check_has_no_directive(field, &value)?;
        let mut merger = Merger { field, changes: Vec::new() };
        merger.merge(place, &schema, old, &value)?;
        let (changes, given) = (merger.changes, &field.value.node);
        if given.text().is_none() || !given.is_wholly_secret() {
            return Ok(changes);
        }
        // The keys of a document in a secret string are part of the secret, so no place may show them.
        let mut root = field.resource.root.clone();
        path::make_all(&mut root, &changes)?;
        let mut merged = place.get(&root).map(Node::detached).unwrap_or_default();
        merged.meta_mut().secrecy = Secrecy::Secret;
        Ok(field.change(Op::Set(merged)))
    }

    fn mode(&self, creates: bool) -> Mode<'static> {
        Mode::Write { creates, enters: true }
    }

    /// A string is merged as the document that it holds.
    fn fits(&self, old: &Node, value: &Node, _: Option<Coerce>) -> bool {
        !old.is_template()
            && if value.shape() == Shape::Scalar {
                !old.is_scalar()
            } else {
                old.shape() == value.shape()
            }
    }

    fn deletes_for_null(&self) -> bool {
        true
    }

    /// Whether a value is there is decided key by key.
    fn is_taken(&self, place: &Place, root: &Node) -> bool {
        has_rival(place, root)
    }
}

/// Refuses to give every element one name, since the user meant to add an element.
fn check_keeps_name(field: &Field<'_>, value: &Node) -> Result<()> {
    let is_every = field
        .task
        .path
        .segments()
        .last()
        .is_some_and(|it| it.is_search() || matches!(it.kind, SegmentKind::All));
    let names = field.existing.and_then(|old| old.text_of("name")).zip(value.text_of("name"));
    let is_renamed = names.is_some_and(|(old, new)| old != new) && field.target.overwrites;
    let list = || field.root_schema.at(&field.resource.root, field.place.parent()).list_type();
    if is_every
        && is_renamed
        && matches!(list(), Some(ListType::Map(keys)) if keys.iter().any(|it| it.name == "name"))
    {
        return Err(Diagnostic::error("this would give every element of the list the name in the value")
            .help("to add an element, merge it into the list or the map around it, as {containers: [...]} into @podSpec"));
    }
    Ok(())
}

/// Only a patch may have `$patch` and its like, which Kubernetes rejects in a resource.
pub(super) fn check_has_no_directive(field: &Field<'_>, value: &Node) -> Result<()> {
    let is_directive = |key: &str| {
        let name = key.split('/').next().unwrap_or_default();
        matches!(name, "$patch" | "$retainKeys" | "$setElementOrder" | "$deleteFromPrimitiveList")
    };
    let has_one = |node: &Node| node.as_map().is_some_and(|map| map.keys().any(is_directive));
    let may_be_patch = || {
        field.resource.is_partial
            || field.place.inner().is_some()
            || field.coerce == Some(Coerce::Keep)
            || field.resource.original.holds(&has_one)
    };
    // A null removes the directive.
    if value.holds(&has_one) && without_nulls(value).holds(&has_one) && !may_be_patch() {
        return Err(Diagnostic::error("the value has a directive such as `$patch`, which would be written as a key")
            .help("delete with null or by a path such as env.[name=A], and replace without `merge`; set `coerce: keep` if the file is a patch"));
    }
    Ok(())
}

fn prepared(field: &mut Field<'_>) -> Result<Node> {
    let around = field.resource.document_at(field.place).map(|(it, _)| it.format);
    let format =
        field.value.format.or(field.target.strings.format).or(around).unwrap_or(Format::Yaml);
    let value = field.prepared(Preparation {
        parses: (field.given().kind() == Some(ScalarType::String)).then_some(format),
        coerce: field.coerce,
        coerces_each_scalar: true,
        encodes: field.encodes(),
        ..Preparation::default()
    })?;
    if value.is_scalar() {
        let help = "remove `merge`; to append, end the path with `-`";
        return Err(misfit(
            "`merge` needs a map, a list or a string that holds one",
            &field.value.node,
            help,
        ));
    }
    field.marked(value)
}

/// Walks the value beside what is there. In each method, `old` and `schema` are those of `place`.
struct Merger<'m, 'f> {
    field: &'m mut Field<'f>,
    changes: Vec<Change>,
}

impl Merger<'_, '_> {
    fn merge(
        &mut self,
        place: &Place,
        schema: &Schema,
        old: Option<&Node>,
        value: &Node,
    ) -> Result<()> {
        let old = old.filter(|old| !old.is_null());
        let schema = &schema
            .clone()
            .seeing(old)
            .seeing(Some(value).filter(|it| old.is_none_or(|old| old.shape() == it.shape())));
        // Inside a map, a list is one value unless its schema tells its elements apart.
        let pairs_elements = place.steps.len() == self.field.place.steps.len()
            || schema.tells_elements_apart()
            || Words::are_literals_at(&place.steps);
        match (old, value.as_map(), value.as_list()) {
            (Some(old), Some(_), _) if old.is_template() => {
                Err(Diagnostic::error("`merge` would go inside an unquoted template, {{ ... }}")
                    .help("render the template first, or replace it without `merge`"))
            }
            (Some(old), Some(entries), _) if old.as_map().is_some() => {
                self.entries(place, schema, old, value, entries)
            }
            (_, _, Some(items))
                if pairs_elements && old.is_none_or(|old| old.as_list().is_some()) =>
            {
                let words = Words::at(&self.field.resource.root, &place.steps, old);
                match words::merged(&words, items)? {
                    Some(taken) => self.words(place, schema, old, taken),
                    None => self.elements(place, schema, old.and_then(Node::as_list), items),
                }
            }
            (Some(_), ..) if !self.field.target.overwrites => Ok(()),
            _ => {
                let typed = self.typed(&self.as_new(value), schema, old)?;
                self.push(place, typed, Op::Set)
            }
        }
    }

    fn entries(
        &mut self,
        place: &Place,
        schema: &Schema,
        old: &Node,
        value: &Node,
        entries: &Map,
    ) -> Result<()> {
        let Target { overwrites, keeps_null, .. } = *self.field.target;
        let displaced = displaced(schema, &place.steps, old, value);
        if !overwrites && !displaced.is_empty() {
            return Ok(());
        }
        self.changes.extend(displaced.iter().map(|key| Change::new(place.child(key), Op::Remove)));
        for (key, new) in entries.iter() {
            let removes = new.is_null() && !keeps_null;
            let (place, schema, was) = (place.child(key), schema.key(key), old.get(key));
            if !overwrites && (removes || has_rival(&place, &self.field.resource.root)) {
                continue;
            } else if removes {
                self.changes.extend(was.map(|_| Change::new(place, Op::Remove)));
                continue;
            }
            if overwrites && !new.is_null() && schema.field() == FieldType::Unknown {
                self.field.note(
                    was.and_then(|was| reshaped(&value.derive_key(&spell_key(key)), was, new)),
                );
            }
            let named = |fault: Diagnostic| {
                if value.is_secret() { fault } else { fault.context(spell_key(key)) }
            };
            self.merge(&place, &schema, was, new).map_err(named)?;
        }
        Ok(())
    }

    fn words(
        &mut self,
        place: &Place,
        schema: &Schema,
        old: Option<&Node>,
        taken: Taken,
    ) -> Result<()> {
        let Some(old) = old.and_then(Node::as_list) else {
            let list =
                self.typed(&Node::list(taken.added.into_values().flatten()), schema, None)?;
            return self.push(place, list, Op::Set);
        };
        for (index, item) in taken.replaced {
            self.merge(&place.then(Step::Index(index)), &schema.element(), old.get(index), &item)?;
        }
        for (index, items) in taken.added {
            let items = self.typed(&Node::list(items), schema, None)?;
            self.push(&place.at_end(), items, |it| Op::Insert(index, it))?;
        }
        Ok(())
    }

    fn elements(
        &mut self,
        place: &Place,
        schema: &Schema,
        old: Option<&[Node]>,
        items: &[Node],
    ) -> Result<()> {
        let (list, element) = (old.unwrap_or_default(), schema.element());
        // Elements are compared in the types that they would be written in.
        let typed =
            |item: &Node| typing::by_schema(item, &element, None).unwrap_or_else(|_| item.clone());
        let mut partners = pair(list, &Vec::from_iter(items.iter().map(typed)), schema);
        if place.last_key() == Some("ports") {
            pair_ports_by_name(list, items, &mut partners);
        }
        // A value that repeats an element must not add it again on the next run.
        let (mut added, mut seen) = (Vec::new(), None::<HashSet<Node>>);
        for (number, (item, partners)) in items.iter().zip(partners).enumerate() {
            let numbered = |fault: Diagnostic| fault.context(format!("element {number}"));
            if partners.is_empty() {
                let new = self.typed(&self.as_new(item), &element, None).map_err(numbered)?;
                let seen = seen.get_or_insert_with(|| list.iter().cloned().collect());
                added.extend(seen.insert(new.clone()).then_some(new));
            }
            for index in partners
                .into_iter()
                .filter(|&index| list[index] != *item && item.as_map().is_some())
            {
                self.merge(&place.then(Step::Index(index)), &element, Some(&list[index]), item)
                    .map_err(numbered)?;
            }
        }
        match old {
            Some(_) if added.is_empty() => Ok(()),
            Some(_) => {
                self.push(&place.at_end(), Node::list(added), |it| Op::Insert(list.len(), it))
            }
            None => {
                let list = self.typed(&Node::list(added), schema, None)?;
                self.push(place, list, Op::Set)
            }
        }
    }

    fn typed(&mut self, value: &Node, schema: &Schema, old: Option<&Node>) -> Result<Node> {
        let typed = match (self.field.coerce, self.field.target.typing) {
            (Some(_), _) => return Ok(value.clone()),
            _ if self.field.is_stored_as_is => return Ok(value.clone()),
            (None, Typing::Schema) => {
                typing::by_schema(value, schema, old.filter(|_| !self.field.encodes()))?
            }
            (None, Typing::Text) => {
                let typed = typing::by_schema(value, &schema.labels_only(), old)?;
                self.field.remarks.extend(typing::doubt(value, &typed, schema));
                typed
            }
        };
        self.field.note(typing::number_or_text(value, &typed, old, schema));
        Ok(typed)
    }

    fn as_new(&self, value: &Node) -> Node {
        if self.field.target.keeps_null { value.clone() } else { without_nulls(value) }
    }

    fn push(&mut self, place: &Place, node: Node, op: impl FnOnce(Node) -> Op) -> Result<()> {
        let node = self.field.conformed(place, node)?;
        self.changes.push(Change::new(place.clone(), op(node)));
        Ok(())
    }
}

/// In a map that is new, null has no key to remove.
fn without_nulls(value: &Node) -> Node {
    let mut kept = value.clone();
    if let Some(map) = kept.map_mut() {
        map.retain(|key| value.get(key).is_some_and(|it| !it.is_null()));
        map.iter_mut().for_each(|(_, child)| *child = without_nulls(child));
    }
    kept
}

/// Ports are paired by number. One with a new number takes the port of its name and protocol, since
/// Kubernetes rejects a second of that name, unless the value gives that port another name.
fn pair_ports_by_name(list: &[Node], items: &[Node], partners: &mut [Vec<usize>]) {
    fn identity(port: &Node) -> Option<(&str, &str)> {
        Some((port.text_of("name")?, port.text_of("protocol").unwrap_or("TCP")))
    }
    let taken: HashSet<_> = partners.iter().flatten().copied().collect();
    let free = list.iter().enumerate().filter(|(index, _)| !taken.contains(index));
    let mut free: HashMap<_, _> = free.filter_map(|(at, it)| Some((identity(it)?, at))).collect();
    for (item, partners) in items.iter().zip(partners).filter(|(_, it)| it.is_empty()) {
        partners.extend(identity(item).and_then(|it| free.remove(&it)));
    }
}

/// A note, if a field gets another shape although no schema asks for that.
fn reshaped(key: &Node, old: &Node, new: &Node) -> Option<Diagnostic> {
    (!old.is_null() && old.shape() != new.shape()).then(|| {
        let note =
            message!("`merge` changes {} from {} to {}", key.show_bare(), old.shape(), new.shape());
        Diagnostic::note(note).help("set `coerce: keep` if that is meant")
    })
}
