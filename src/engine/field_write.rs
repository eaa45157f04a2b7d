//! Works out what one field should hold, without changing it.

use super::task::Task;
use super::value::{self, Preparation, RuleValue};
use super::variables::{Filled, Filler};
use super::{coerce, kustomize_typing, notes, part, typing};
use crate::config::plan::{Coerce, Edit, Part, Target, Typing, VariableSyntax};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::embedded::{Embedded, Format, decode_base64, with_switches_as_booleans};
use crate::krm::secrets::{self, Scope};
use crate::krm::{FieldType, Resource, Schema, SecretLog};
use crate::path::{Place, Step};
use crate::text::{Limit, base64};
use crate::tree::{Node, ScalarType, Style, scalar};

pub enum Change {
    Set(Node),
    Merge(Node),
    /// Appends the elements of this list.
    Append(Node),
}

impl Change {
    pub fn node(&self) -> &Node {
        let (Self::Set(node) | Self::Merge(node) | Self::Append(node)) = self;
        node
    }
}

pub struct FieldWrite<'w> {
    task: &'w Task<'w>,
    target: &'w Target,
    resource: &'w Resource<'w>,
    place: &'w Place,
    /// The schema of the field, and what the field holds unless that is null.
    schema: Schema,
    existing: Option<&'w Node>,
    scope: Scope,
    coerce: Option<Coerce>,
    secrets: &'w mut SecretLog,
    /// Warnings and notes.
    pub remarks: Vec<Diagnostic>,
    /// The variables that `exhaustive` cannot fill in.
    pub unfilled: Vec<String>,
}

impl<'w> FieldWrite<'w> {
    pub fn new(
        task: &'w Task<'w>,
        resource: &'w Resource<'w>,
        place: &'w Place,
        root_schema: &Schema,
        scope: Scope,
        secrets: &'w mut SecretLog,
    ) -> Self {
        let target = task.target;
        let edits_part = matches!(target.edit, Edit::Part(..) | Edit::Join(_, Some(_)));
        let existing = place.get(&resource.root).or_else(|| place.seeded().filter(|_| edits_part));
        Self {
            task,
            target,
            resource,
            place,
            schema: root_schema.at(&place.steps),
            existing: existing.filter(|old| !old.is_null()),
            scope,
            coerce: None,
            secrets,
            remarks: Vec::new(),
            unfilled: Vec::new(),
        }
    }

    /// It gives nothing if the field lacks the part that was to be edited.
    pub fn change(&mut self, value: &RuleValue) -> Result<Option<Change>> {
        self.coerce = self.target.coerce.or(value.coerce);
        let takes_pieces = value.pieces.is_some()
            && (self.coerce == Some(Coerce::Keep)
                || self.existing.is_some_and(|old| old.as_list().is_some()));
        let given = value.pieces.as_ref().filter(|_| takes_pieces).unwrap_or(&value.node);
        let how = Preparation { takes_pieces, ..Preparation::default() };
        if !matches!(self.target.edit, Edit::Variables(_)) {
            self.inspect(given);
            self.remarks.extend(value.dropped_pieces().filter(|_| !takes_pieces));
        }
        let change = match (&self.target.edit, given.as_list()) {
            (Edit::Replace, _) => Some(self.whole(value, how)?),
            (Edit::Merge, _) => Some(self.merge(value, how)?),
            (Edit::Variables(syntax), _) => self.variables(syntax, given)?.map(Change::Set),
            (Edit::Join(delimiter, _), Some(_)) => {
                Some(self.whole(value, Preparation { delimiter: Some(delimiter.clone()), ..how })?)
            }
            (Edit::Join(_, Some(part)), None) if !given.is_null() && !self.place.appends => {
                self.part(part, value, given, how)?.map(Change::Set)
            }
            (Edit::Join(..), None) => {
                let help = "set `index` to replace one piece, or make the value a list to replace them all";
                return Err(misfit("`delimiter` without `index` joins a list", given, help));
            }
            (Edit::Part(part, delimiter), _) => {
                let how = Preparation { delimiter: delimiter.clone(), ..how };
                self.part(part, value, given, how)?.map(Change::Set)
            }
        };
        Ok(change)
    }

    /// Looks at a value on its way into the field, before anything can fail and show it.
    fn inspect(&mut self, given: &Node) {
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

    fn note(&mut self, note: Option<Diagnostic>) {
        self.remarks.extend(note.filter(|_| self.coerce.is_none()));
    }

    fn encodes(&self) -> bool {
        self.target.strings.is_base64 && self.place.inner().is_none()
    }

    /// Whether a wildcard led here, so that a field of the wrong shape is just not the one meant.
    fn is_one_of_many(&self) -> bool {
        self.task.path.gathers_from(0) || self.task.path.searches()
    }

    fn document(&self) -> Option<(&'w Embedded, Vec<&'w str>)> {
        self.resource.document_at(self.place)
    }

    fn whole(&mut self, value: &RuleValue, how: Preparation) -> Result<Change> {
        let node =
            value.prepared(Preparation { coerce: self.coerce, encodes: self.encodes(), ..how })?;
        Ok(if self.place.appends {
            let run = if node.as_list().is_some() { node } else { Node::list([node]) };
            Change::Append(self.typed(run, None, false, self.target.typing)?)
        } else {
            Change::Set(self.typed(node, self.existing, value.is_inline, self.target.typing)?)
        })
    }

    fn merge(&mut self, value: &RuleValue, how: Preparation) -> Result<Change> {
        let target_format = self.target.strings.format.or(self.document().map(|(it, _)| it.format));
        let format = value.format.or(target_format.filter(|it| *it != Format::Image));
        let is_string = value.node.kind() == Some(ScalarType::String) && !how.takes_pieces;
        let node = value.prepared(Preparation {
            parses: is_string.then(|| format.unwrap_or(Format::Yaml)),
            coerce: self.coerce.map(Coerce::for_text),
            coerces_each_scalar: true,
            encodes: self.encodes(),
            ..how
        })?;
        if node.kind().is_some() {
            let help = "remove `merge`; to append, end the path with `-`";
            return Err(misfit(
                "`merge` needs a map, a list or a string that holds one",
                &value.node,
                help,
            ));
        }
        self.existing.map_or(Ok(()), |old| self.check_merge(old, &node))?;
        let typed = match (self.coerce, self.target.typing) {
            (Some(_), _) => node.clone(),
            (None, Typing::Schema) => typing::by_schema(
                &node,
                &self.schema,
                self.existing.filter(|_| !self.encodes()),
                true,
            )?,
            (None, Typing::Text) => {
                let typed =
                    typing::by_schema(&node, &self.schema.labels_only(), self.existing, true)?;
                self.remarks.extend(kustomize_typing::doubt(&node, &typed, &self.schema));
                typed
            }
        };
        self.note(notes::shortened_number(&node, &typed, &self.schema));
        let replaced = self.existing.filter(|_| self.target.overwrites);
        self.note(replaced.and_then(|old| notes::reshaped(old, &typed, &self.schema)));
        self.checked(typed).map(Change::Merge)
    }

    fn check_merge(&self, old: &Node, node: &Node) -> Result<()> {
        typing::check_no_template_is_entered(old, node)?;
        let may_reshape = old.kind().is_some()
            && (self.schema.field() != FieldType::Unknown || self.coerce == Some(Coerce::Keep));
        if old.shape() == node.shape() || may_reshape {
            return Ok(());
        }
        Err(Diagnostic::error(message!("{} cannot be merged into {}", node.shape(), old.shape()))
            .help("`merge` takes a map into a map, or a list into a list; to append, end the path with `-`"))
    }

    /// The field's text, decoded. There is none if the field is not one that was meant.
    fn old_text(&mut self, may_pass_over: bool) -> Result<Option<String>> {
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

    fn part(
        &mut self,
        part: &Part,
        value: &RuleValue,
        given: &Node,
        how: Preparation,
    ) -> Result<Option<Node>> {
        let has_delimiter = how.delimiter.is_some();
        let is_joined = has_delimiter && given.as_list().is_some();
        let coerce = self.coerce.filter(|to| is_joined || (to.serialises() && !given.is_null()));
        let new = value.prepared(Preparation { coerce, ..how })?;
        if new.kind().is_none() {
            let help = "join a list with `delimiter`, or serialise it with `coerce: json`";
            return Err(misfit("part of a string needs text", &new, help));
        } else if has_delimiter && given.text().is_some() && !matches!(part, Part::Piece(..)) {
            let need = "beside `pattern` or `placeholder`, `delimiter` joins a list";
            return Err(misfit(need, given, "remove `delimiter`"));
        } else if self.existing.is_none() && new.is_null() {
            return Ok(None);
        }
        let Some(old) = self.old_text(!matches!(part, Part::Piece(..)))? else { return Ok(None) };
        let Some(text) = part::edit(part, &old, new.text(), &mut self.remarks)? else {
            return Ok(None);
        };
        Limit::ValueSize.check(text.len())?;
        let edited = self.edited(Node::string(text).secret_if(new.is_secret()));
        if let Part::Piece(delimiter, index) = part {
            self.note(notes::piece_in_empty_field(&old, *index, &edited));
            let is_image = delimiter == ":" && self.place.last_key() == Some("image");
            let text = edited.text().filter(|_| is_image);
            self.remarks
                .extend(text.and_then(|it| notes::mistaken_tag(&old, new.text(), it, *index)));
        }
        self.retyped(&edited, self.existing, self.target.typing).map(Some)
    }

    fn variables(&mut self, syntax: &VariableSyntax, given: &Node) -> Result<Option<Node>> {
        let Some(entries) = given.as_map() else {
            let help = "give a map, such as a ConfigMap's `data`, `sources` without `format`, or `param: \"*\"`";
            return Err(misfit("`variables` needs a map", given, help));
        };
        let Some(old) = self.old_text(true)? else { return Ok(None) };
        let mut filler = Filler::new(syntax, entries);
        let filled = filler.fill(&old);
        filler.used.iter().for_each(|entry| self.inspect(entry));
        let unsupported = filler.unsupported.iter();
        if syntax.is_exhaustive {
            self.unfilled.append(&mut filler.unknown);
            self.unfilled.extend(
                unsupported
                    .map(|name| format!("{name} (a form of the shell that is not supported)")),
            );
        } else {
            self.remarks.extend(unsupported.map(|name| {
                Diagnostic::warning(format!(
                    "{name} is in a form of the shell that is not supported, and stays"
                ))
                .help("write ${NAME} or ${NAME:-default}, or double its `$` to keep it as text")
            }));
        }
        let Some(filled) = filled? else { return Ok(None) };
        let is_bare = !self.encodes() && self.existing.is_some_and(|old| !old.meta().is_quoted);
        let untyped = |text: &str| Node::scalar(scalar::of_untyped(text), text);
        let node = match &filled {
            Filled::Entry(entry) if is_bare && entry.kind() != Some(ScalarType::String) => {
                Node::clone(entry)
            }
            Filled::Entry(_) | Filled::Default(_) if is_bare => untyped(filled.text()?),
            _ => Node::string(filled.text()?),
        };
        let node = self.edited(node.secret_if(filler.used.iter().any(|entry| entry.is_secret())));
        self.retyped(&node, None, Typing::Schema).map(Some)
    }

    /// A value that is made from the field's own text is as secret as that.
    fn edited(&self, node: Node) -> Node {
        node.secret_if(self.scope == Scope::Value || self.existing.is_some_and(Node::is_secret))
    }

    /// Takes edited text through the steps that a whole value has been through.
    fn retyped(&mut self, edited: &Node, existing: Option<&Node>, typing: Typing) -> Result<Node> {
        let to = self.coerce.map(|to| if edited.kind().is_some() { to.for_text() } else { to });
        let node = to.map_or_else(|| Ok(edited.clone()), |to| coerce::apply(to, edited))?;
        let node = if self.encodes() { value::encoded(&node)? } else { node };
        self.typed(node, existing, true, typing)
    }

    fn typed(
        &mut self,
        node: Node,
        existing: Option<&Node>,
        is_untyped: bool,
        typing: Typing,
    ) -> Result<Node> {
        let existing = existing.filter(|old| !old.is_template());
        let is_only_text = self.document().is_some_and(|(it, _)| it.format.has_only_text())
            && existing.is_none_or(|old| old.kind().is_some());
        let typed = match typing {
            _ if self.coerce.is_some() || is_only_text => node,
            Typing::Text if !self.encodes() => {
                let is_in_flow =
                    self.place.nodes(&self.resource.root).any(|it| it.style() == Style::Flow);
                let field = kustomize_typing::OldField { existing, is_in_flow };
                let typed = kustomize_typing::by_text(&node, &self.schema, field, is_untyped)?;
                self.remarks.extend(kustomize_typing::doubt(&node, &typed, &self.schema));
                typed
            }
            _ => {
                typing::check_shape(&node, &self.schema, existing)?;
                let typed = typing::by_schema(
                    &node,
                    &self.schema,
                    existing.filter(|_| !self.encodes()),
                    false,
                )?;
                self.note(notes::shortened_number(&node, &typed, &self.schema));
                typed
            }
        };
        // The same bytes may be there already, wrapped into lines.
        let bytes = |node: &Node| node.text().and_then(base64::decode);
        let same = self
            .existing
            .filter(|old| self.encodes() && typed.text().is_some() && bytes(old) == bytes(&typed));
        let wrapped = same
            .and_then(Node::text)
            .map(|text| typed.derive_string(text).with_encoded(typed.encoded()));
        self.checked(wrapped.unwrap_or(typed))
    }

    /// Marks the value, and fits it to the format of the document that the field is in.
    fn checked(&mut self, mut node: Node) -> Result<Node> {
        if self.scope != Scope::Outside {
            secrets::mark(&mut node, self.scope);
        }
        self.check_encoding(&node)?;
        Limit::Depth.check(self.place.steps.len() + node.depth())?;
        let Some((document, keys)) = self.document() else {
            return if self.resource.provenance.is_json {
                with_switches_as_booleans(&node)
            } else {
                Ok(node)
            };
        };
        value::check_is_text(&node)?;
        let node = document.conform(&keys, node, matches!(self.target.edit, Edit::Merge))?;
        self.note(document.caution(&keys, Some(&node)).filter(|_| self.existing != Some(&node)));
        Ok(node)
    }

    fn check_encoding(&mut self, node: &Node) -> Result<()> {
        const MESSAGE: &str = "the field holds base64, and the value is not encoded";
        const HELP: &str =
            "set `encoding: base64` to encode it, or `coerce: keep` if it is base64 already";
        if self.encodes()
            || self.coerce == Some(Coerce::Keep)
            || !typing::lacks_encoding(node, &self.schema)
        {
            return Ok(());
        }
        match self.target.typing {
            Typing::Schema => return Err(Diagnostic::error(MESSAGE).help(HELP)),
            Typing::Text => self.remarks.push(Diagnostic::warning(MESSAGE).help(HELP)),
        }
        Ok(())
    }

    /// `place` with the schema's types in the elements that matchers create on the way, if there are any.
    pub fn typed_seeds(
        task: &Task<'_>,
        place: &Place,
        root_schema: &Schema,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Place>> {
        if !place.steps.iter().any(|step| matches!(step, Step::Seeded { .. })) {
            return Ok(None);
        }
        let (mut place, mut schema) = (place.clone(), root_schema.clone());
        for step in &mut place.steps {
            schema = schema.step(step);
            let Step::Seeded { seed, .. } = step else { continue };
            match task.target.typing {
                Typing::Schema => **seed = typing::by_schema(seed, &schema, None, false)?,
                Typing::Text => warnings.extend(kustomize_typing::doubt(seed, seed, &schema)),
            }
        }
        Ok(Some(place))
    }
}

/// The value is not what the options `need`.
fn misfit(need: &str, value: &Node, help: &str) -> Diagnostic {
    Diagnostic::error(message!("{}, but the value is {}", need, value)).help(help)
}
