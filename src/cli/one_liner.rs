//! Makes the one rule that `get`, `set` or `delete` stands for.

use super::args::{CommonFlags, EditFlags, FieldFlags, ValueFormat};
use crate::config::{API_VERSION, OWN_KIND};
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::parse_stream;
use crate::text::{Budget, Text};
use crate::tree::{Node, ScalarType, scalar};

pub struct OneLiner {
    pub fields: FieldFlags,
    pub action: Action,
    /// The target's options, besides those that `get` has too.
    options: Vec<Setting>,
    creates: bool,
}

pub enum Action {
    Get(ValueFormat),
    Set { value: String, is_yaml: bool },
    Delete,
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
    pub fn reading(fields: FieldFlags, format: ValueFormat) -> Self {
        Self { fields, action: Action::Get(format), options: Vec::new(), creates: false }
    }

    pub fn editing(fields: FieldFlags, action: Action, flags: &EditFlags) -> Self {
        let options = vec![
            ("create", flag(flags.create)),
            ("overwrite", flags.overwrite.map(boolean)),
            ("merge", flag(flags.merge)),
            ("delimiter", text(&flags.delimiter)),
            ("index", flags.index.as_deref().map(untyped)),
            ("placeholder", text(&flags.placeholder)),
            ("pattern", text(&flags.pattern)),
            ("variables", text(&flags.variables)),
            ("exhaustive", flag(flags.exhaustive)),
            ("coerce", text(&flags.coerce)),
            ("followAliases", flags.follow_aliases.map(boolean)),
        ];
        Self { fields, action, options, creates: flags.create || flags.overwrite == Some(false) }
    }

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
        self.selectors().iter().all(|(.., value)| value.is_none())
    }

    /// Without a selector, a field would be created in documents that nobody thought of.
    pub fn check_scope(&self, documents: usize) -> Result<()> {
        if self.creates && self.selects_everything() && documents > 1 {
            let fault = format!("--create would add the field to each of {documents} documents");
            return Err(Diagnostic::error(fault).help(
                "choose among them with --kind, --name, -n or -l; --kind '.*' takes every resource",
            ));
        }
        Ok(())
    }

    /// The rule as a config. That of `get` copies each field onto itself.
    pub fn config(&self, common: &CommonFlags) -> Result<Node> {
        let FieldFlags { path, optional, format, encoding, .. } = &self.fields;
        let strings = [("as", text(format)), ("encoding", text(encoding))];
        let value = match &self.action {
            Action::Set { value, is_yaml } => ("sourceValue", Some(parsed(value, *is_yaml)?)),
            Action::Delete => ("sourceValue", Some(Node::null())),
            Action::Get(_) => {
                let options =
                    Some(map(strings.clone())).filter(|it| it.children().next().is_some());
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
        let optional = ("optional", flag(*optional).or_else(|| Some(Node::string("some"))));
        let target = map([
            ("select", Some(self.select()?)),
            ("fieldPaths", Some(Node::list([Node::string(path)]))),
            (
                "options",
                Some(map([optional].into_iter().chain(self.options.clone()).chain(strings))),
            ),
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
        Ok(map(self
            .selectors()
            .map(|(_, key, value)| (key, text(value)))
            .into_iter()
            .chain([every_file])))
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
