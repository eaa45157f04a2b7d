//! Decides what a string holds when a path goes on inside it.

use std::fmt::Display;
use std::sync::Arc;

use crate::config::plan::StringOptions;
use crate::diagnostic::{Diagnostic, Result, Severity, message};
use crate::embedded::{Embedded, Format, decode_base64, is_script_or_prose, looks_like_json};
use crate::engine::store::ParsedStrings;
use crate::images::{self, Digests, Spot};
use crate::krm::{FieldType, Resource, Schema};
use crate::path::{Entrance, Inside, Mode, Place, Step};
use crate::secrets::sops;
use crate::tree::{Codec, Node, Shape};

pub struct Opener<'o> {
    pub position: usize,
    pub resource: &'o Resource<'o>,
    /// What the resource is held to.
    pub schema: Schema,
    pub mode: Mode<'o>,
    pub options: StringOptions,
    pub searches: bool,
    /// A string that does not fit the path is passed over.
    pub passes_over: bool,
    pub parsed: &'o mut ParsedStrings,
    pub digests: &'o Digests,
    /// Warnings and notes, each with the string that it is about.
    pub remarks: Vec<(Place, Diagnostic)>,
}

/// A string, or a missing field, that a path wants to go on in.
struct Candidate<'s> {
    steps: &'s [Step],
    key: &'s str,
    entrance: Entrance<'s>,
    /// The format that `as` names.
    named: Option<Format>,
    /// The same, or else the one that the key's ending gives.
    claimed: Option<Format>,
    is_base64: bool,
}

impl Opener<'_> {
    pub fn open(
        &mut self,
        steps: &[Step],
        string: Option<&Node>,
        entrance: Entrance<'_>,
    ) -> Result<Option<Inside>> {
        // `encoding` and `as` are about the resource's own field, not strings further inside it.
        let is_first = !steps.iter().any(Step::is_document) && !entrance.is_test;
        let StringOptions { is_base64, format: named, is_image } =
            if is_first { self.options } else { StringOptions::default() };
        let named = self.resource.format_for_strings(named);
        let key = steps.last().and_then(Step::key).unwrap_or_default();
        let claimed = named.or_else(|| Format::of_name(key));
        let it = Candidate { steps, key, entrance, named, claimed, is_base64 };
        let part = entrance
            .next_key
            .filter(|_| key == images::KEY && named.is_none() && !entrance.is_by_wildcard);
        let image = string.filter(|_| is_image || part.is_some());
        if let Some(view) =
            image.and_then(|string| images::in_string(&self.spot(steps, string), is_base64))
        {
            return Ok(Some(Inside::View(view)));
        }
        let documents = match string {
            Some(string) if is_image || part.is_some_and(|it| images::PARTS.contains(&it)) => {
                self.instead_of_image(&it, string, is_image)?
            }
            _ if entrance.is_optional && claimed.is_none() => None,
            Some(string) => self.open_document(&it, string)?,
            None if is_image
                && self.field_type(steps).shape().is_none_or(|it| it == Shape::Scalar) =>
            {
                return Err(no_start("an image reference"));
            }
            None => self.create(&it)?,
        };
        Ok(documents.map(Inside::Documents))
    }

    pub fn spot<'s>(&'s self, steps: &'s [Step], node: &'s Node) -> Spot<'s> {
        Spot {
            resource: self.resource,
            root: &self.resource.root,
            steps,
            node,
            digests: self.digests,
        }
    }

    /// The documents in a string that is known to hold YAML. If it does not, that is a warning.
    pub fn open_yaml(&mut self, steps: &[Step], string: &Node) -> Option<Arc<Embedded>> {
        let parsed =
            self.parsed.parse((self.position, steps), string, Format::Yaml, false, &mut Vec::new());
        parsed.map_err(|fault| self.skip(steps, &fault)).ok()?
    }

    fn skip(&mut self, steps: &[Step], fault: &Diagnostic) {
        self.remark(steps, |field| {
            Diagnostic::warning(message!("{} was skipped: {}", field, fault.message()))
        });
    }

    fn parse(
        &mut self,
        it: &Candidate<'_>,
        string: &Node,
        format: Format,
    ) -> Result<Option<Arc<Embedded>>> {
        let (field, mut notes) = ((self.position, it.steps), Vec::new());
        let parsed = self.parsed.parse(field, string, format, it.is_base64, &mut notes);
        notes.into_iter().for_each(|note| self.remark(it.steps, |field| note.context(field)));
        parsed
    }

    /// Adds what `remark` makes of the string's field.
    pub fn remark(&mut self, steps: &[Step], remark: impl FnOnce(String) -> Diagnostic) {
        let string = Place::at(steps);
        let remark = remark(string.spell(&self.resource.root));
        self.remarks.push((string, remark));
    }

    pub fn field_type(&self, steps: &[Step]) -> FieldType {
        self.schema.at(&self.resource.root, steps).field()
    }

    fn lacks_encoding(&self, it: &Candidate<'_>) -> bool {
        !it.is_base64 && self.field_type(it.steps) == FieldType::Base64
    }

    /// The text of a string, for a guess at what it is.
    fn text(it: &Candidate<'_>, string: &Node) -> String {
        let text =
            if it.is_base64 { decode_base64(string).ok() } else { string.text().map(Into::into) };
        text.unwrap_or_default()
    }

    /// A string that is not an image may be a document with a key such as `tag`, unless it `must_be_one`.
    fn instead_of_image(
        &mut self,
        it: &Candidate<'_>,
        string: &Node,
        must_be_one: bool,
    ) -> Result<Option<Arc<Embedded>>> {
        let is_map = |root: &Node| root.as_map().is_some() && !root.is_template();
        let as_yaml = (!must_be_one).then(|| self.parse(it, string, Format::Yaml).ok()?).flatten();
        let as_yaml = as_yaml.filter(|yaml| yaml.documents().iter().any(is_map));
        if as_yaml.is_some() || (self.mode.reads() && !it.entrance.is_test) {
            return Ok(as_yaml);
        }
        let fault = images::not_a_reference(&string.closed()?);
        if it.entrance.is_test || (!self.searches && !it.entrance.is_by_wildcard) {
            return Err(fault);
        }
        self.remark(it.steps, |field| fault.with_severity(Severity::Warning).context(field));
        Ok(None)
    }

    fn open_document(
        &mut self,
        it: &Candidate<'_>,
        string: &Node,
    ) -> Result<Option<Arc<Embedded>>> {
        let is_chosen = it.entrance.is_by_wildcard && it.claimed.is_none();
        let adds_keys = matches!(self.mode, Mode::Write { creates, enters } if creates || enters)
            && !it.entrance.is_test;
        if is_chosen && string.text().is_some() {
            let text = Self::text(it, string);
            let is_blank = string.text().is_some_and(|stored| stored.trim().is_empty());
            if is_blank || (adds_keys && is_script_or_prose(it.key, &text)) {
                return Ok(None);
            }
        }
        let is_named = !(it.entrance.is_by_wildcard || self.passes_over || it.entrance.is_test);
        if is_named || it.claimed.is_some() {
            string
                .text()
                .map_or(Ok(()), |_| sops::refuse_encrypted(string, "read or edited inside"))?;
        }
        let parsed = if self.lacks_encoding(it) {
            Err(undecoded())
        } else {
            self.parse(it, string, it.claimed.unwrap_or(Format::Yaml))
        };
        match parsed {
            Ok(Some(embedded)) => {
                if is_chosen && adds_keys && string.text().is_some() {
                    self.note_if_guessed(it, &embedded);
                }
                Ok(Some(embedded))
            }
            Err(_)
                if it.claimed.is_none()
                    && (self.passes_over || it.entrance.is_test)
                    && !it.entrance.is_by_wildcard =>
            {
                Ok(None)
            }
            // A script beside the config files is no document, and does not claim to be one.
            Err(fault)
                if is_chosen
                    && !self.lacks_encoding(it)
                    && !string.text().is_some_and(looks_like_json) =>
            {
                if !self.searches {
                    self.skip(it.steps, &fault);
                }
                Ok(None)
            }
            other => other,
        }
    }

    /// Text that parses as YAML, and has nothing of the path, may well be something else.
    fn note_if_guessed(&mut self, it: &Candidate<'_>, embedded: &Embedded) {
        let has_path = |root: &Node| it.entrance.next_key.is_none_or(|key| root.get(key).is_some());
        if !embedded.documents().iter().any(has_path) {
            let note = "is edited as YAML, although its key has no known ending and it had none of the path";
            let help = "name the keys to edit instead of `*`, or set `as: yaml` if it is YAML";
            self.remark(it.steps, |field| Diagnostic::note(format!("{field} {note}")).help(help));
        }
    }

    /// An empty document for a missing field, if that is known to be a string that holds one.
    fn create(&mut self, it: &Candidate<'_>) -> Result<Option<Arc<Embedded>>> {
        let Some(format) = it.claimed else { return Ok(None) };
        match self.field_type(it.steps) {
            _ if self.lacks_encoding(it) => return Err(undecoded()),
            FieldType::String | FieldType::Base64 => {}
            FieldType::Unknown if it.named.is_some() && it.key.contains('.') => {}
            FieldType::Unknown if it.named.is_some() => return Err(no_start(format)),
            // Without a schema, `[app.json]` may as well be the key of a map.
            FieldType::Unknown if !format.is_yaml_or_json() || it.is_base64 => {}
            _ => return Ok(None),
        }
        Ok(Embedded::empty(format, it.is_base64, &self.parsed.budget)?.map(Arc::new))
    }
}

fn undecoded() -> Diagnostic {
    Diagnostic::error("the field holds base64").help("set `encoding: base64` to go on inside it")
}

fn no_start(what: impl Display) -> Diagnostic {
    Diagnostic::error(format!(
        "the field is missing, and `as` cannot tell where {what} is to start"
    ))
    .help("write the string with an earlier rule")
}
