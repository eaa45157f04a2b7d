//! One field that is about to be written, and what is known about it.

use crate::config::plan::{Coerce, Target};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::embedded::{Format, decode_base64};
use crate::engine::task::Task;
use crate::engine::typing;
use crate::engine::value::{Preparation, RuleValue};
use crate::krm::{FieldType, Resource, Schema};
use crate::path::{Change, Op, Place};
use crate::secrets::SecretLog;
use crate::secrets::{self, Scope};
use crate::tree::Node;

pub struct Field<'f> {
    pub task: &'f Task<'f>,
    pub target: &'f Target,
    pub resource: &'f Resource<'f>,
    pub place: &'f Place,
    pub schema: Schema,
    pub root_schema: &'f Schema,
    /// The changes for the task's earlier fields.
    pub earlier: &'f [Change],
    /// What the field holds, unless that is null.
    pub existing: Option<&'f Node>,
    pub scope: Scope,
    /// Neither `encoding` nor the format of the document around it applies.
    pub is_stored_as_is: bool,
    pub value: &'f RuleValue,
    pub coerce: Option<Coerce>,
    pub secrets: &'f mut SecretLog,
    /// Warnings and notes.
    pub remarks: Vec<Diagnostic>,
    /// Why the value may not go into the field, if the edit does write it.
    pub objection: Option<Diagnostic>,
    /// The variables that `exhaustive` cannot fill in: the name of each, and what else to say of it.
    pub unfilled: Vec<(Node, &'static str)>,
}

impl<'f> Field<'f> {
    pub fn new(
        task: &'f Task<'f>,
        resource: &'f Resource<'f>,
        place: &'f Place,
        old: Option<&'f Node>,
        value: &'f RuleValue,
        root_schema: &'f Schema,
        secrets: &'f mut SecretLog,
    ) -> Self {
        let mut field = Self {
            task,
            target: task.target,
            resource,
            place,
            schema: root_schema.at(&resource.root, &place.steps),
            root_schema,
            earlier: &[],
            existing: old.filter(|old| !old.is_null()),
            scope: resource.scope().at(&resource.root, place),
            is_stored_as_is: place.view().is_some(),
            value,
            coerce: value.coerce(task.target.coerce),
            secrets,
            remarks: Vec::new(),
            objection: None,
            unfilled: Vec::new(),
        };
        field.remarks.extend(value.dropped_pieces().filter(|_| !field.takes_pieces()));
        field
    }

    /// The format of the file that the field holds, if its key or `as` tells. A key holds no file.
    pub fn format(&self) -> Option<Format> {
        let named = self.target.strings.format.filter(|_| self.place.is_direct());
        let format = named.or_else(|| Format::of_file(self.place.last_key()?));
        format.filter(|_| !self.task.is_for_keys)
    }

    pub fn change(&self, op: Op) -> Vec<Change> {
        vec![Change::new(self.place.clone(), op)]
    }

    /// If a matcher creates the field, this takes what the matcher gives it for its old value.
    pub fn start_from_seed(&mut self) {
        self.existing = self.existing.or_else(|| self.place.seeded());
    }

    pub fn takes_pieces(&self) -> bool {
        let is_list = || self.existing.is_some_and(|old| old.as_list().is_some());
        self.value.pieces.is_some() && (self.coerce == Some(Coerce::Keep) || is_list())
    }

    /// The value before it is prepared.
    pub fn given(&self) -> &'f Node {
        self.value.pieces.as_ref().filter(|_| self.takes_pieces()).unwrap_or(&self.value.node)
    }

    pub fn prepared(&self, how: Preparation) -> Result<Node> {
        self.value.prepared(Preparation { takes_pieces: self.takes_pieces(), ..how })
    }

    /// Looks at a value on its way into the field, before anything can fail and show it.
    pub fn inspect(&mut self, given: &Node) {
        if self.scope != Scope::Outside {
            let mut marked = given.clone();
            secrets::mark(&mut marked, self.scope);
            self.secrets.touch(&marked);
        }
        let steps = if self.scope == Scope::Outside { &[] } else { &self.place.steps[..] };
        let mut keys = steps.iter().filter_map(|step| step.key());
        let plain = keys.find(|key| matches!(*key, "stringData" | "literals"));
        let fault = match (self.encodes(), plain) {
            // A `coerce` states the intent.
            _ if self.coerce.is_some() => None,
            (true, _) => typing::encoded_twice(given),
            (false, plain) => plain.and_then(|key| typing::undecoded(given, key)),
        };
        self.objection = self.objection.take().or(fault);
    }

    /// A `coerce` states the intent, and so silences every note.
    pub fn note(&mut self, note: Option<Diagnostic>) {
        self.remarks.extend(note.filter(|_| self.coerce.is_none()));
    }

    pub fn encodes(&self) -> bool {
        self.target.strings.is_base64 && self.place.is_direct() && !self.is_stored_as_is
    }

    /// The field's text, decoded. There is none if the field is not one that was meant.
    pub fn old_text(&mut self, may_pass_over: bool) -> Result<Option<String>> {
        let text = match self.existing.map(|old| (old, old.text())) {
            None => String::new(),
            Some((_, None)) if may_pass_over && self.is_one_of_many() => return Ok(None),
            Some((old, None)) => {
                let fault =
                    message!("the field is {}, so it has no text to edit part of", old.shape());
                let help = "end the path at a string; `*` reaches every element, and `**` every scalar below";
                return Err(Diagnostic::error(fault).help(help));
            }
            Some((old, _)) if self.encodes() => match decode_base64(old) {
                Err(_) if self.task.path.searches() => return Ok(None),
                decoded => decoded?,
            },
            Some((_, Some(text))) => text.to_owned(),
        };
        // Even finding no placeholder in base64 would be the wrong answer.
        if self.schema.field() == FieldType::Base64 {
            self.check_encoding(&Node::string(text.as_str()))?;
        }
        Ok(Some(text))
    }

    /// Whether a wildcard led here, so that a field of the wrong shape is just not the one meant.
    fn is_one_of_many(&self) -> bool {
        self.task.path.gathers_from(0) || self.task.path.searches()
    }

    /// A value that is made from the field's own text is as secret as that.
    pub fn edited(&self, node: Node) -> Node {
        node.secret_if(self.scope == Scope::Value || self.existing.is_some_and(Node::is_secret))
    }
}

/// The value is not what the options `need`.
pub fn misfit(need: &str, value: &Node, help: &str) -> Diagnostic {
    Diagnostic::error(message!("{}, but the value is {}", need, value)).help(help)
}
