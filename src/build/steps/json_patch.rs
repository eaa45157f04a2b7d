//! A JSON patch. Each of its operations makes a stage of its own.

use crate::build::built::{Built, Tie};
use crate::build::draft::Draft;
use crate::build::setter::{Role, Setters};
use crate::krm::name_in;
use crate::path::{Place, Step};
use crate::text::Limit;
use crate::tree::{Map, Node, ScalarType};

/// A stand-in is filled with empty elements up to an index, but not up to any.
const LONGEST_IMPLIED_LIST: usize = 100;

pub fn apply(draft: &mut Draft<'_>, position: usize, operations: &[Node]) {
    draft.edit(position, |built| built.twins.clear());
    for operation in operations {
        let name = name_in(&draft.resources[position].root).map(str::to_owned);
        let is_done = operate(draft, position, operation).is_some();
        if name_in(&draft.resources[position].root) != name.as_deref() {
            draft.edit(position, |built| built.affixes = Default::default());
        }
        draft.complete(position);
        if !is_done && !draft.resources[position].is_partial {
            let (op, path) = (operation.text_of("op"), operation.text_of("path"));
            return draft.fail(
                operation,
                format!(
                    "a JSON patch that cannot {} {}",
                    op.unwrap_or("act on"),
                    path.unwrap_or_default()
                ),
            );
        }
    }
}

fn operate(draft: &mut Draft<'_>, position: usize, operation: &Node) -> Option<()> {
    let (op, path, setters) = (operation.text_of("op")?, operation.get("path")?, draft.setters);
    let given = || as_json(operation.get("value")?);
    let (value, line) = match op {
        "add" | "replace" => (given()?, operation.get("value")?),
        "remove" => return take(draft, position, path, true).map(drop),
        "test" => {
            let found = take(draft, position, path, false).unwrap_or_default();
            let full_name = Node::string(draft.resources[position].full_name());
            return given().filter(|it| *it == found || *it == full_name).map(drop);
        }
        "move" | "copy" => {
            (take(draft, position, operation.get("from")?, op == "move")?, operation)
        }
        _ => return None,
    };
    let tokens = tokens(path)?;
    let is_too_large =
        op == "copy" && Limit::ValueSize.check(draft.resources[position].root.size()).is_err();
    if is_too_large || Limit::Depth.check(tokens.len() + value.depth()).is_err() {
        return None;
    }
    draft.edit(position, |built| {
        // kustomize keeps annotations of its own there while it works.
        if built.is_partial
            || matches!(&tokens[..], [a, b, _] if a == "metadata" && b == "annotations")
        {
            imply(setters, &mut built.root, &tokens, path, op == "replace");
        }
        let stamped = |old: Option<&Node>| match op {
            "move" => value.clone(),
            "copy" => setters.set(
                value.clone(),
                line,
                Role::Replacement { source: value.clone(), piece: None },
                old,
            ),
            _ => setters.set(value.clone(), line, Role::Operation, old),
        };
        let field = put(built, &tokens, op == "replace", stamped)?;
        built.ties.push(Tie::Pointer { line: path.clone(), field });
        Some(())
    })
}

/// kustomize turns the patch into JSON with a reader to which a bare `yes` is true.
fn as_json(value: &Node) -> Option<Node> {
    if !value.holds(&|it| it.as_switch().is_some()) {
        return Some(value.clone());
    }
    let mut boolean = |node: &Node, _: &str| {
        let Some(switch) = node.as_switch() else { return Ok(node.clone()) };
        let mut boolean = Node::scalar(ScalarType::Bool, switch.to_string());
        *boolean.meta_mut() = *node.meta();
        Ok(boolean)
    };
    value.map_scalars(&mut boolean).ok()
}

pub fn tokens(pointer: &Node) -> Option<Vec<String>> {
    let mut tokens = pointer.text()?.split('/').map(|it| it.replace("~1", "/").replace("~0", "~"));
    tokens.next().map(|_| tokens.collect())
}

/// An index may count from the end. `len` is that of the list once the operation is done with it.
fn index(token: &str, len: usize) -> Option<usize> {
    let index = token.parse::<isize>().ok()?;
    usize::try_from(index).ok().or(len.checked_add_signed(index)).filter(|it| *it < len)
}

pub fn place(root: &Node, tokens: &[String]) -> Option<Place> {
    let (mut place, mut node) = (Place::default(), root);
    for token in tokens {
        let (step, child) = match node.as_list() {
            Some(items) => index(token, items.len()).map(|at| (Step::Index(at), &items[at]))?,
            None => (Step::Key(token.as_str().into()), node.get(token)?),
        };
        place.steps.push(step);
        node = child;
    }
    Some(place)
}

/// The field that `pointer` leads to. The stage that still has it is completed, with the tie to it.
fn take(draft: &mut Draft<'_>, position: usize, pointer: &Node, removes: bool) -> Option<Node> {
    let root = &draft.resources[position].root;
    let place = place(root, &tokens(pointer)?)?;
    let field = place.get(root)?.clone();
    draft.edit(position, |built| {
        built.ties.push(Tie::Pointer { line: pointer.clone(), field: field.clone() })
    });
    if removes {
        draft.complete(position);
        draft.edit(position, |built| {
            let parent = Place::at(place.parent()).make(&mut built.root)?;
            match place.steps.last()? {
                Step::Key(key) => parent.map_mut()?.remove(key),
                step => drop(parent.list_mut()?.remove(step.index()?)),
            }
            Some(())
        })?;
    }
    Some(field)
}

fn put(
    built: &mut Built,
    tokens: &[String],
    replaces: bool,
    value: impl Fn(Option<&Node>) -> Node,
) -> Option<Node> {
    let Some((last, way)) = tokens.split_last() else {
        built.root = value(Some(&built.root));
        return Some(built.root.clone());
    };
    let parent = place(&built.root, way)?.make(&mut built.root)?;
    let slot = if parent.as_list().is_some() {
        let items = parent.list_mut()?;
        let len = items.len() + usize::from(!replaces);
        let at = if last == "-" && !replaces { items.len() } else { index(last, len)? };
        if !replaces {
            items.insert(at, Node::null());
        }
        items.make_mut().get_mut(at)?
    } else {
        parent.map_mut()?.get_or_add(last)?
    };
    *slot = value(Some(&*slot).filter(|old| !old.span().is_none()));
    Some(slot.clone())
}

/// Gives a stand-in the maps and lists that the resource must have for `tokens` to lead anywhere.
fn imply(
    setters: &Setters,
    node: &mut Node,
    tokens: &[String],
    line: &Node,
    replaces: bool,
) -> Option<()> {
    let (token, rest) = tokens.split_first()?;
    let index = token.parse::<usize>().ok().filter(|it| *it < LONGEST_IMPLIED_LIST);
    let implied = |empty: Node| setters.set(empty, line, Role::Implied, None);
    if node.is_null() {
        let is_list = index.is_some() || token == "-";
        *node = implied(if is_list { Node::list([]) } else { Node::map(Map::default()) });
    }
    let child = if node.as_list().is_some() {
        let (items, index) = (node.list_mut()?, index?);
        let len = index + usize::from(replaces || !rest.is_empty());
        while items.len() < len {
            items.push(implied(Node::map(Map::default())));
        }
        items.make_mut().get_mut(index)?
    } else {
        node.map_mut()?.get_or_add(token)?
    };
    imply(setters, child, rest, line, replaces)
}
