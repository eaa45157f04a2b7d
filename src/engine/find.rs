//! Walks a path in a resource, and answers the walker's questions about it.

use std::sync::Arc;

use super::lists::ListIndexes;
use super::state::State;
use super::strings::ParsedStrings;
use crate::config::Origin;
use crate::config::plan::StringOptions;
use crate::diagnostic::{Diagnostic, Result, Severity, message};
use crate::embedded::image::{PARTS, Reference, not_a_reference};
use crate::embedded::{Embedded, Format, decode_base64, is_script_or_prose, looks_like_json};
use crate::krm::{FieldType, Resource, Schema, host_annotations, sops};
use crate::path::{Entrance, Matcher, Mode, Path, Place, Step, Walk, WalkContext};
use crate::tree::{Codec, Node, Shape};

/// What to look for in one resource.
#[derive(Clone, Copy)]
pub struct Finder<'f> {
    pub position: usize,
    pub path: &'f Path,
    pub mode: Mode<'f>,
    pub strings: StringOptions,
    /// A string that does not fit the path is passed over, as it is in a search.
    pub is_lenient: bool,
    pub origin: &'f Origin,
}

impl Finder<'_> {
    pub fn walk(self, state: &mut State<'_>) -> Result<Walk> {
        let kind_schema = state.kind_schema(self.position);
        let is_read = matches!(self.mode, Mode::Read(_));
        let resource = &state.resources[self.position];
        let is_held_to_it = is_read || resource.is_held_to_schema();
        let schema = if is_held_to_it { kind_schema.clone() } else { Schema::default() };
        let mut context = ResourceContext {
            finder: self,
            resource,
            schema,
            kind_schema,
            parsed: &mut state.strings,
            lists: &mut state.lists,
            unopened: None,
            remarks: Vec::new(),
        };
        let walk = self.path.walk(&resource.root, self.mode, &mut context);
        let walk = walk.and_then(|walk| match walk.places.is_empty() {
            true => Ok(walk),
            false => resource.check_is_read_rightly().map(|()| walk),
        });
        for (string, remark) in context.remarks {
            state.report.add(remark, |remark| {
                let field = string.spell(&resource.root);
                self.origin.blame(resource.blame(remark.context(resource), field, &string))
            });
        }
        walk.map_err(|fault| {
            let string = context.unopened.as_ref();
            let field = string.map_or_else(|| self.path.to_string(), |it| it.spell(&resource.root));
            let fault = fault.context(message!("{} {}", resource, field));
            self.origin.blame(resource.blame(fault, field, string.unwrap_or(&Place::default())))
        })
    }
}

struct ResourceContext<'c> {
    finder: Finder<'c>,
    resource: &'c Resource<'c>,
    /// What the resource is held to, and what its kind says even if it is held to nothing.
    schema: Schema,
    kind_schema: Schema,
    parsed: &'c mut ParsedStrings,
    lists: &'c mut ListIndexes,
    /// The string that could not be opened, and so ended the walk.
    unopened: Option<Place>,
    /// Warnings and notes, each with the string that it is about.
    remarks: Vec<(Place, Diagnostic)>,
}

/// A string, or a missing field, that a path wants to go on in.
struct Candidate<'s> {
    steps: &'s [Step],
    key: &'s str,
    entrance: Entrance<'s>,
    /// The format that `as` names, and that or else the one that the key claims.
    named: Option<Format>,
    claimed: Option<Format>,
    is_base64: bool,
}

impl ResourceContext<'_> {
    fn is_lenient(&self) -> bool {
        self.finder.is_lenient || self.finder.path.searches()
    }

    fn parse(
        &mut self,
        it: &Candidate<'_>,
        string: &Node,
        format: Format,
    ) -> Result<Option<Arc<Embedded>>> {
        let (field, mut notes) = ((self.finder.position, it.steps), Vec::new());
        let parsed = self.parsed.parse(field, string, format, it.is_base64, &mut notes);
        notes.into_iter().for_each(|note| self.remark(it, |field| note.context(field)));
        parsed
    }

    /// Adds what `remark` makes of the string's field.
    fn remark(&mut self, it: &Candidate<'_>, remark: impl FnOnce(String) -> Diagnostic) {
        let string = Place::at(it.steps);
        let remark = remark(string.spell(&self.resource.root));
        self.remarks.push((string, remark));
    }

    fn lacks_encoding(&self, it: &Candidate<'_>) -> bool {
        !it.is_base64 && self.schema.at(it.steps).field() == FieldType::Base64
    }

    /// The text of a string, for a guess at what it is.
    fn text(it: &Candidate<'_>, string: &Node) -> String {
        let text =
            if it.is_base64 { decode_base64(string).ok() } else { string.text().map(Into::into) };
        text.unwrap_or_default()
    }

    fn open_image(&mut self, it: &Candidate<'_>, string: &Node) -> Result<Option<Arc<Embedded>>> {
        if Reference::parse(&Self::text(it, string)).is_some() {
            return Ok(self.parsed.parse_alone(string, Format::Image, it.is_base64)?.map(Arc::new));
        }
        let is_map = |root: &Node| root.as_map().is_some() && !root.is_template();
        let as_yaml =
            it.named.is_none().then(|| self.parse(it, string, Format::Yaml).ok()?).flatten();
        let as_yaml = as_yaml.filter(|yaml| yaml.documents().iter().any(is_map));
        if as_yaml.is_some() || matches!(self.finder.mode, Mode::Read(_)) {
            return Ok(as_yaml);
        }
        let fault = not_a_reference(&string.closed()?);
        if !self.finder.path.searches() && !it.entrance.is_by_wildcard {
            return Err(fault);
        }
        self.remark(it, |field| fault.with_severity(Severity::Warning).context(field));
        Ok(None)
    }

    fn open_document(
        &mut self,
        it: &Candidate<'_>,
        string: &Node,
    ) -> Result<Option<Arc<Embedded>>> {
        let is_chosen = it.entrance.is_by_wildcard && it.claimed.is_none();
        let adds_keys =
            matches!(self.finder.mode, Mode::Write { creates, enters } if creates || enters);
        if is_chosen && string.text().is_some() {
            let text = Self::text(it, string);
            let is_blank = string.text().is_some_and(|stored| stored.trim().is_empty());
            if is_blank || (adds_keys && is_script_or_prose(it.key, &text)) {
                return Ok(None);
            }
        }
        let is_named = !it.entrance.is_by_wildcard && !self.is_lenient();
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
            Err(_) if it.claimed.is_none() && self.is_lenient() && !it.entrance.is_by_wildcard => {
                Ok(None)
            }
            // A script beside the config files is no document, and does not claim to be one.
            Err(fault)
                if is_chosen
                    && !self.lacks_encoding(it)
                    && !string.text().is_some_and(looks_like_json) =>
            {
                if !self.finder.path.searches() {
                    self.remark(it, |field| {
                        Diagnostic::warning(message!("{} was skipped: {}", field, fault.message()))
                    });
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
            self.remark(it, |field| Diagnostic::note(format!("{field} {note}")).help(help));
        }
    }

    /// An empty document for a missing field, if that is known to be a string that holds one.
    fn create(&mut self, it: &Candidate<'_>) -> Result<Option<Arc<Embedded>>> {
        let Some(format) = it.claimed else { return Ok(None) };
        match self.schema.at(it.steps).field() {
            _ if self.lacks_encoding(it) => return Err(undecoded()),
            FieldType::String | FieldType::Base64 if format != Format::Image => {}
            FieldType::Unknown | FieldType::String if it.named.is_some() => {
                if format == Format::Image || !it.key.contains('.') {
                    return Err(Diagnostic::error(format!(
                        "the field is missing, and `as` cannot tell where {format} is to start"
                    ))
                    .help("write the string with an earlier rule"));
                }
            }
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

impl WalkContext for ResourceContext<'_> {
    fn open(
        &mut self,
        steps: &[Step],
        string: Option<&Node>,
        entrance: Entrance<'_>,
    ) -> Result<Option<Arc<Embedded>>> {
        // `encoding` and `as` are about the resource's own field, not strings further inside it.
        let is_first = !steps.iter().any(Step::is_document);
        let key = steps.last().and_then(Step::key).unwrap_or_default();
        let named = self.finder.strings.format.filter(|_| is_first);
        let claimed = named.or_else(|| Format::of_name(key));
        let is_base64 = self.finder.strings.is_base64 && is_first;
        let candidate = Candidate { steps, key, entrance, named, claimed, is_base64 };
        let spells_image = key == "image"
            && !entrance.is_by_wildcard
            && entrance.next_key.is_some_and(|key| PARTS.contains(&key));
        let opened = match string {
            _ if entrance.is_optional && claimed.is_none() => Ok(None),
            Some(string) if claimed.map_or(spells_image, |it| it == Format::Image) => {
                self.open_image(&candidate, string)
            }
            Some(string) => self.open_document(&candidate, string),
            None => self.create(&candidate),
        };
        opened.inspect_err(|_| self.unopened = Some(Place::at(steps)))
    }

    fn is_flat(&self) -> bool {
        self.resource.provenance.embedded.is_some_and(|file| file.format.is_flat())
    }

    fn shape(&self, steps: &[Step]) -> Option<Shape> {
        self.schema.at(steps).field().shape()
    }

    fn hides(&self, steps: &[Step], key: &str) -> bool {
        host_annotations::hides(steps, key)
    }

    fn is_searched(&self, steps: &[Step]) -> bool {
        let is_id = !self.resource.kind().is_empty()
            && matches!(steps, [only] if matches!(only.key(), Some("apiVersion" | "kind")));
        let is_base64 = self.kind_schema.at(steps).field() == FieldType::Base64;
        let is_decoded = steps.iter().any(Step::is_document);
        !is_id && (is_decoded || is_base64 == self.finder.strings.is_base64)
    }

    fn candidates(
        &mut self,
        steps: &[Step],
        items: &[Node],
        matchers: &[Matcher],
    ) -> Option<Vec<usize>> {
        self.lists.candidates(self.finder.position, steps, items, matchers)
    }
}
