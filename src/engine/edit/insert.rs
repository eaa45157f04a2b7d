//! Puts the value, or a list's elements, beside an element.

use foldhash::HashSet;

use super::editor::Editor;
use super::field::Field;
use super::merge::check_has_no_directive;
use crate::config::plan::{Coerce, Side};
use crate::diagnostic::{Diagnostic, Result};
use crate::embedded::Format;
use crate::engine::typing;
use crate::engine::value::Preparation;
use crate::krm::{FieldType, pair};
use crate::path::{Change, Op, Place, Step, Words, is_flag, is_lone_flag};
use crate::tree::{Node, ScalarType};

impl Editor for Side {
    fn changes(&self, field: &mut Field<'_>) -> Result<Vec<Change>> {
        let Some(&Step::Index(index)) = field.place.steps.last().filter(|_| !field.place.appends)
        else {
            return Err(Diagnostic::error(
                "`insert` needs an element that is there, or index 0 with `create`",
            )
            .help("end the path at one, as in initContainers.0 or initContainers.[name=migrate]"));
        };
        let (root, place) = (&field.resource.root, Place::at(field.place.parent()));
        // Where the path matches several elements of one list, the first is the one meant.
        if field.earlier.last().is_some_and(|it| it.place.steps == place.steps) {
            return Ok(Vec::new());
        }
        field.inspect(field.given());
        let (coerce, encodes) = (field.coerce, field.encodes());
        let (schema, list) =
            (field.root_schema.at(root, &place.steps), place.get(root).and_then(Node::as_list));
        // A ConfigMap or a parameter can give a map only as text, as it does for `merge`.
        let is_text_for_map = field.given().kind() == Some(ScalarType::String)
            && schema.element().field() == FieldType::Map
            && coerce.is_none();
        let parses = is_text_for_map.then_some(Format::Yaml);
        let value =
            field.prepared(Preparation { parses, coerce, encodes, ..Preparation::default() })?;
        check_has_no_directive(field, &value)?;
        let items = if value.as_list().is_some() { value } else { Node::list([value]) };
        let items =
            if coerce.is_some() { items } else { typing::by_schema(&items, &schema, None)? };
        let [old, new] = [list, items.as_list()].map(Option::unwrap_or_default);
        let partners = match Words::are_literals_at(&place.steps) {
            true => pair(&names(old), &names(new), &schema),
            false => pair(old, new, &schema),
        };
        let new = missing(&items, &partners).map(|item| field.marked(item.clone()));
        let new = new.collect::<Result<Vec<_>>>()?;
        if new.is_empty() {
            return Ok(Vec::new());
        }
        let new = field.conformed(&place, Node::list(new))?;
        let op = match list {
            Some(list) => {
                Op::Insert(list.len().min(index + usize::from(*self == Side::After)), new)
            }
            None => Op::Set(new),
        };
        Ok(vec![Change::new(place, op)])
    }

    fn fits(&self, _: &Node, _: &Node, _: Option<Coerce>) -> bool {
        true
    }
}

/// What comes before the `=` of each literal, which is all that kustomize knows it by.
fn names(literals: &[Node]) -> Vec<Node> {
    let name = |it: &Node| Some(Node::string(it.text()?.split_once('=')?.0));
    literals.iter().map(|it| name(it).unwrap_or_else(|| it.clone())).collect()
}

/// The items that the list lacks, each once. The value after a flag goes or stays with that flag.
fn missing<'n>(items: &'n Node, partners: &[Vec<usize>]) -> impl Iterator<Item = &'n Node> {
    let (mut seen, mut flag_is_new) = (HashSet::default(), None);
    let is_new = move |(item, partners): &(&'n Node, &Vec<usize>)| {
        let flag = item.text().filter(|text| is_flag(text));
        let is_new = flag_is_new
            .take()
            .filter(|_| flag.is_none())
            .unwrap_or_else(|| seen.insert(*item) && partners.is_empty());
        flag_is_new = flag.filter(|text| is_lone_flag(text)).map(|_| is_new);
        is_new
    };
    items.children().zip(partners).filter(is_new).map(|(item, _)| item)
}
