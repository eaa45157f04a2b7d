//! One write to one field, and what is known about that field.

use crate::config::plan::{Coerce, Edit, Part, Target};
use crate::diagnostic::{Diagnostic, message};
use crate::embedded::Embedded;
use crate::engine::notes;
use crate::engine::task::Task;
use crate::krm::secrets::{self, Scope};
use crate::krm::{Resource, Schema, SecretLog};
use crate::path::Place;
use crate::tree::Node;

pub struct FieldWrite<'w> {
    pub(super) task: &'w Task<'w>,
    pub(super) target: &'w Target,
    pub(super) resource: &'w Resource<'w>,
    pub(super) place: &'w Place,
    /// The schema of the field.
    pub(super) schema: Schema,
    /// The value to edit or to take a type from: the field's, or that of a matcher that creates it.
    pub(super) existing: Option<&'w Node>,
    pub scope: Scope,
    pub(super) coerce: Option<Coerce>,
    pub(super) secrets: &'w mut SecretLog,
    /// Warnings and notes.
    pub remarks: Vec<Diagnostic>,
    /// The variables that `exhaustive` cannot fill in: the name of each, and what else to say of it.
    pub unfilled: Vec<(Node, &'static str)>,
}

impl<'w> FieldWrite<'w> {
    /// `old` is what the field holds, if it exists.
    pub fn new(
        task: &'w Task<'w>,
        resource: &'w Resource<'w>,
        place: &'w Place,
        old: Option<&'w Node>,
        root_schema: &Schema,
        secrets: &'w mut SecretLog,
    ) -> Self {
        let target = task.target;
        let edits_part = matches!(target.edit, Edit::Part(..) | Edit::Join(_, Some(_)));
        let existing = old.or_else(|| place.seeded().filter(|_| edits_part));
        Self {
            task,
            target,
            resource,
            place,
            schema: root_schema.at(&place.steps),
            existing: existing.filter(|old| !old.is_null()),
            scope: resource.scope().at(&resource.root, place),
            coerce: None,
            secrets,
            remarks: Vec::new(),
            unfilled: Vec::new(),
        }
    }

    /// Looks at a value on its way into the field, before anything can fail and show it.
    pub(super) fn inspect(&mut self, given: &Node) {
        if self.scope != Scope::Outside {
            let mut marked = given.clone();
            secrets::mark(&mut marked, self.scope);
            self.secrets.touch(&marked);
        }
        let is_string_data = self.scope != Scope::Outside
            && self.place.steps.iter().any(|step| step.key() == Some("stringData"));
        if self.encodes() {
            self.note(notes::encoded_twice(given));
        } else if is_string_data {
            self.note(notes::undecoded(given));
        }
    }

    /// Whether only the field's text can tell that the value goes there, and so is to be inspected.
    pub(super) fn may_not_take_the_value(&self) -> bool {
        match self.target.edit {
            Edit::Part(Part::Placeholder(_) | Part::Pattern(_), _) => self.task.path.searches(),
            ref edit => matches!(edit, Edit::Variables(_)),
        }
    }

    pub(super) fn note(&mut self, note: Option<Diagnostic>) {
        self.remarks.extend(note.filter(|_| self.coerce.is_none()));
    }

    pub(super) fn encodes(&self) -> bool {
        self.target.strings.is_base64 && self.place.inner().is_none()
    }

    pub(super) fn document(&self) -> Option<(&'w Embedded, Vec<&'w str>)> {
        self.resource.document_at(self.place)
    }
}

/// The value is not what the options `need`.
pub(super) fn misfit(need: &str, value: &Node, help: &str) -> Diagnostic {
    Diagnostic::error(message!("{}, but the value is {}", need, value)).help(help)
}
