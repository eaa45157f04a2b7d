//! `configMapGenerator` and `secretGenerator`.

use std::sync::Arc;

use super::target;
use crate::build::draft::Draft;
use crate::build::setter::Setter;
use crate::build::setter::{Generated, Role};
use crate::embedded::Format;
use crate::krm::kustomization::{elements, field};
use crate::path::{Place, unquoted_literal};
use crate::text::base64;
use crate::tree::{Map, Node};

/// `common` is the kustomization's `generatorOptions`.
pub fn apply(draft: &mut Draft<'_>, kind: &str, generator: &Node, common: Option<&Node>) {
    let Some(position) = resource(draft, kind, generator) else { return };
    let (at, is_secret) = (|key| Place::default().child(key), kind == "Secret");
    for (key, bytes, line, from) in data(draft, generator) {
        let text = str::from_utf8(&bytes).ok().filter(|_| !is_secret);
        let map = if text.is_some() || is_secret { "data" } else { "binaryData" };
        let value = text.map_or_else(|| Node::string(base64::encode(&bytes)), Node::string);
        let is_base64 = text.is_none();
        let role = match from {
            Datum::Line(from) => Role::Generated { from, is_base64 },
            Datum::File(entry) => Role::File { entry: Arc::new(entry), is_base64 },
        };
        draft.write(position, &at(map).child(&key), value, &line, role);
    }
    for options in common.into_iter().chain(field(generator, "options")) {
        for map in ["labels", "annotations"] {
            for (key, line) in
                field(options, map).and_then(Node::as_map).into_iter().flat_map(Map::iter)
            {
                let value = Node::string(line.text().unwrap_or_default());
                draft.write(
                    position,
                    &at("metadata").child(map).child(key),
                    value,
                    line,
                    Role::Plain,
                );
            }
        }
        if let Some(line) = field(options, "immutable").filter(|it| it.text() == Some("true")) {
            draft.write(position, &at("immutable"), line.clone(), line, Role::Plain);
        }
    }
    match field(generator, "type").filter(|it| it.text().is_some()) {
        Some(line) if is_secret => {
            draft.write(position, &at("type"), line.clone(), line, Role::Plain)
        }
        None if is_secret => {
            draft.write(position, &at("type"), Node::string("Opaque"), generator, Role::Implied)
        }
        _ => {}
    }
    if is_secret && draft.resources[position].root.get("data").is_none() {
        draft.write(position, &at("data"), Node::map(Map::default()), generator, Role::Implied);
    }
    draft.complete(position);
}

/// The resource that the generator makes, or the one that it merges into or replaces.
fn resource(draft: &mut Draft<'_>, kind: &str, generator: &Node) -> Option<usize> {
    let setters = draft.setters;
    let implied = |node: Node| setters.set(node, generator, Role::Implied, None);
    let id = |key| {
        Some((key, field(generator, key).or_else(|| generator.get("metadata")?.get(key))?.clone()))
    };
    let ids = Map::from_iter(["name", "namespace"].into_iter().filter_map(id));
    let own = Node::map(Map::from_iter([
        ("apiVersion", implied(Node::string("v1"))),
        ("kind", implied(Node::string(kind))),
        ("metadata", implied(Node::map(ids.clone()))),
    ]));
    let adds = field(generator, "behavior")
        .and_then(Node::text)
        .filter(|it| matches!(*it, "merge" | "replace"));
    let position = match (&target::namesakes(draft, &own)[..], adds) {
        (&[only], Some(_)) => only,
        ([], _) if adds.is_none() || draft.build.has_unseen => {
            let own = setters.set(own, generator, Role::Generator, None);
            return draft.begin(own, generator, adds.is_some());
        }
        _ => {
            draft.fail(
                generator,
                "a generator whose `behavior` does not fit the resources of its name",
            );
            return None;
        }
    };
    draft.complete(position);
    draft.edit(position, |built| {
        ["name", "namespace"].into_iter().for_each(|key| built.tie(ids.get(key), key));
        let mut root = built.root.clone();
        let is_kept = |key: &str| {
            matches!(key, "apiVersion" | "kind" | "metadata")
                || (adds == Some("merge") && matches!(key, "data" | "binaryData"))
        };
        root.map_mut().into_iter().for_each(|it| it.retain(is_kept));
        let metadata = root.get_mut("metadata").and_then(Node::map_mut);
        metadata.into_iter().for_each(|it| {
            it.retain(|key| matches!(key, "name" | "namespace" | "labels" | "annotations"))
        });
        built.root = setters.set(
            root,
            generator,
            Role::Generator,
            Some(&built.root).filter(|_| adds == Some("merge")),
        );
    });
    Some(position)
}

/// How a generator is given a value. A file comes with the entry that names it.
enum Datum {
    Line(Generated),
    File(Setter),
}

/// Each key of the data, with its text and the line that gives it.
fn data(draft: &mut Draft<'_>, generator: &Node) -> Vec<(String, Vec<u8>, Node, Datum)> {
    let mut all = Vec::new();
    for line in elements(generator, "envs").iter().chain(field(generator, "env")) {
        for root in draft.documents(line, Format::EnvLiteral) {
            for (key, line) in root.as_map().into_iter().flat_map(Map::iter) {
                all.push((
                    key.to_owned(),
                    line.text().unwrap_or_default().into(),
                    line.clone(),
                    Datum::Line(Generated::Variable),
                ));
            }
        }
    }
    for line in elements(generator, "literals") {
        match line.text().and_then(|it| it.split_once('=')) {
            Some((key, text)) => all.push((
                key.to_owned(),
                unquoted_literal(text).into(),
                line.clone(),
                Datum::Line(Generated::Literal),
            )),
            None => draft.fail(line, "a literal that has no `=`"),
        }
    }
    for (line, text) in elements(generator, "files").iter().filter_map(|it| Some((it, it.text()?)))
    {
        let (key, path) =
            text.split_once('=').unwrap_or((text.rsplit('/').next().unwrap_or(text), text));
        let Some((file, entry)) = draft.file(line, path).zip(draft.setters.of(line)) else {
            continue;
        };
        let bytes = file.text.as_ref().map(|it| it.content.clone().into_bytes());
        match bytes.or_else(|| draft.files.disk?.read_bytes(&file.path)) {
            Some(bytes) => {
                all.push((key.to_owned(), bytes, file.start(draft.setters), Datum::File(entry)))
            }
            None => draft.skip(line, format!("the text of {path}")),
        }
    }
    all
}
