//! Makes the one rule that a command such as `set` stands for.

use super::args::{CommonFlags, FieldFlags, ValueFormat};
use crate::config::{API_VERSION, OWN_KIND};
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::parse_stream;
use crate::path::{Path, PathSyntax};
use crate::text::Patterns;
use crate::text::{Budget, Text};
use crate::tree::{Map, Node, ScalarType, scalar};

pub struct OneLiner {
    pub fields: FieldFlags,
    pub action: Action,
    pub options: Map,
}

pub enum Action {
    Get(ValueFormat),
    /// `get --check`.
    Forbid,
    Set {
        value: String,
        is_yaml: bool,
    },
    Delete,
    Copy,
}

/// A key of a config, which is left out if it has no value.
type Setting = (&'static str, Option<Node>);

fn map(settings: impl IntoIterator<Item = Setting>) -> Node {
    Node::map(settings.into_iter().filter_map(|(key, value)| Some((key, value?))).collect())
}

fn text(value: &Option<String>) -> Option<Node> {
    value.as_deref().map(Node::string)
}

fn untyped(value: &str) -> Node {
    Node::scalar(scalar::of_untyped(value), value)
}

fn boolean(value: bool) -> Node {
    Node::scalar(ScalarType::Bool, value.to_string())
}

fn flag(is_set: bool) -> Option<Node> {
    is_set.then(|| boolean(true))
}

impl OneLiner {
    fn selectors(&self) -> [(&'static str, &'static str, &Option<String>); 4] {
        let FieldFlags { kind, name, namespace, selector, .. } = &self.fields;
        [
            ("--kind", "kind", kind),
            ("--name", "name", name),
            ("--namespace", "namespace", namespace),
            ("--selector", "labelSelector", selector),
        ]
    }

    fn selects_everything(&self) -> bool {
        self.selectors().iter().all(|(.., value)| value.is_none()) && self.fields.tests.is_empty()
    }

    /// Without a selector, a field would be created in documents that nobody thought of.
    /// This gives the flag that asks for that.
    pub fn creates_anywhere(&self) -> Option<&'static str> {
        let is_given = |key, value| self.options.get(key).and_then(Node::text) == Some(value);
        let creating = [
            ("--create", is_given("create", "true")),
            ("--overwrite false", is_given("overwrite", "false")),
        ];
        let flag = creating.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag));
        // A search creates only in what it finds.
        let path = Path::parse(&self.fields.path, PathSyntax::default(), &mut Patterns::default());
        let searches = path.is_ok_and(|it| it.searches());
        let is_unbounded =
            self.selects_everything() && !searches && !matches!(self.action, Action::Copy);
        flag.filter(|_| is_unbounded)
    }

    /// The rule as a config. That of `get` copies each field onto itself.
    pub fn config(&self, common: &CommonFlags) -> Result<Node> {
        let path = &self.fields.path;
        let strings = ["as", "encoding"].map(|key| (key, self.options.get(key).cloned()));
        let value = match &self.action {
            Action::Set { value, .. }
                if value == "null" && self.options.get("keepNull").is_some() =>
            {
                ("sourceValue", Some(Node::null()))
            }
            Action::Set { value, is_yaml } => ("sourceValue", Some(parsed(value, *is_yaml)?)),
            Action::Delete => ("sourceValue", Some(Node::null())),
            Action::Copy => {
                let options = Some(map(strings)).filter(|it| it.children().next().is_some());
                ("source", Some(map([("counterpart", flag(true)), ("options", options)])))
            }
            Action::Get(_) | Action::Forbid => {
                let options = Some(map(strings)).filter(|it| it.children().next().is_some());
                (
                    "source",
                    Some(map([
                        ("self", flag(true)),
                        ("fieldPath", Some(Node::string(path))),
                        ("options", options),
                    ])),
                )
            }
        };
        let needs_match = !matches!(self.action, Action::Forbid);
        let optional = if needs_match { Node::string("some") } else { boolean(true) };
        let mut options = Map::from_iter([("optional", optional)]);
        self.options.iter().for_each(|(key, value)| options.set(key, value.clone()));
        let target = map([
            ("select", Some(self.select()?)),
            ("fieldPaths", Some(Node::list([Node::string(path)]))),
            ("options", Some(Node::map(options))),
        ]);
        Ok(map([
            ("apiVersion", Some(Node::string(API_VERSION))),
            ("kind", Some(Node::string(OWN_KIND))),
            ("metadata", Some(map([("name", Some(Node::string("rules")))]))),
            ("strict", flag(common.strict)),
            ("explain", flag(common.explain)),
            (
                "replacements",
                Some(Node::list([map([value, ("targets", Some(Node::list([target])))])])),
            ),
        ]))
    }

    fn select(&self) -> Result<Node> {
        // In a config an empty key is one that is not set, which here would select everything.
        let is_blank =
            |value: &Option<String>| value.as_ref().is_some_and(|it| it.trim().is_empty());
        if let Some((flag, ..)) = self.selectors().into_iter().find(|(.., value)| is_blank(value)) {
            return Err(empty(flag));
        }
        let every_file = ("file", self.selects_everything().then(|| Node::string("*")));
        let tests = Some(&self.fields.tests).filter(|all| !all.is_empty());
        let tests = ("where", tests.map(|all| Node::list(all.iter().map(Node::string))));
        Ok(map(self
            .selectors()
            .map(|(_, key, value)| (key, text(value)))
            .into_iter()
            .chain([every_file, tests])))
    }
}

fn empty(what: &str) -> Diagnostic {
    Diagnostic::error(format!("{what} is empty"))
        .help("check that the variable it came from is set")
}

fn parsed(value: &str, is_yaml: bool) -> Result<Node> {
    if value.is_empty() {
        return Err(empty("the value").also_help("to write empty text, give --yaml '\"\"'"));
    } else if !is_yaml {
        return Ok(untyped(value));
    }
    let stream = parse_stream(&Text::unnamed(value), "the value", &Budget::default())?;
    let documents: Vec<_> =
        stream.documents().filter(|it| !it.root.span().range().is_empty()).collect();
    let [document] = documents.as_slice() else {
        return Err(Diagnostic::error(format!(
            "the value holds {} YAML documents, and not one",
            documents.len()
        )));
    };
    if document.extras.is_some_and(|it| it.overridden_within(document.root.span()).next().is_some())
    {
        return Err(Diagnostic::error("the value has a duplicate key"));
    }
    Ok(document.root.detached())
}
