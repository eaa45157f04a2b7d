//! Works out what one field should hold, without changing it.

use super::value::{Value, spent};
use super::{coerce, part, typing};
use crate::config::plan::{Coerce, Edit, Part, Target, Typing};
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::embedded::decode_base64;
use crate::krm::{Field, Schema};
use crate::limits::Limit;
use crate::path::{Place, Step, spell_key};
use crate::yaml::{Encoded, Node, Type, binary};

pub enum Change {
    Set(Node),
    Merge(Node),
    /// The elements of this list.
    Append(Node),
}

impl Change {
    pub fn node(&self) -> &Node {
        let (Self::Set(node) | Self::Merge(node) | Self::Append(node)) = self;
        node
    }
}

pub struct Draft<'a> {
    pub target: &'a Target,
    pub place: &'a Place,
    pub appends: bool,
    /// Whether a wildcard led here, so that a field of the wrong shape is just not the one meant.
    pub is_one_of_many: bool,
    /// That of the field, and what the field holds unless that is null.
    pub schema: Schema,
    pub existing: Option<&'a Node>,
    pub warnings: Vec<Diagnostic>,
}

impl Draft<'_> {
    /// Nothing, if the field lacks the part that was to be edited.
    pub fn change(&mut self, value: &Value) -> Result<Option<Change>> {
        let coerce = self.target.coerce.or(value.coerce);
        let node = self.piece_or_pieces(value, coerce);
        let (node, coerce) = match (&self.target.edit, node.as_list()) {
            (Edit::Merge, _) => return self.merge(node, coerce).map(Some),
            (Edit::Replace, _) => (node.clone(), coerce),
            (Edit::Join(delimiter, _), Some(items)) => {
                (coerce::join(items, delimiter, coerce)?, coerce.map(|_| Coerce::String))
            }
            (Edit::Join(_, Some(part)), None) if !node.is_null() && !self.appends => {
                return self.part(part, None, node, coerce);
            }
            (Edit::Join(..), None) => {
                return Err(Diagnostic::error(format!("`delimiter` without `index` joins a list, but the value is {}", node.describe()))
                    .help("set `index` to replace one piece, or make the value a list to replace them all"));
            }
            (Edit::Part(part, delimiter), _) => {
                return self.part(part, delimiter.as_deref(), node, coerce);
            }
        };
        let node = self.encoded(coerced(&node, coerce)?)?;
        Ok(Some(if self.appends {
            let run = if node.as_list().is_some() { node } else { Node::list([node]) };
            Change::Append(self.typed(run, coerce, None, false)?)
        } else {
            Change::Set(self.typed(node, coerce, self.existing, value.is_inline)?)
        }))
    }

    fn piece_or_pieces<'v>(&mut self, value: &'v Value, coerce: Option<Coerce>) -> &'v Node {
        let Some(pieces) = &value.pieces else { return &value.node };
        if coerce == Some(Coerce::Keep) || self.existing.is_some_and(|old| old.as_list().is_some())
        {
            return pieces;
        }
        self.warnings.extend(super::value::dropped_pieces(value));
        &value.node
    }

    fn part(
        &mut self,
        part: &Part,
        delimiter: Option<&str>,
        node: &Node,
        coerce: Option<Coerce>,
    ) -> Result<Option<Change>> {
        let new = match (node.as_list(), delimiter, coerce) {
            (Some(items), Some(delimiter), _) => coerce::join(items, delimiter, coerce)?,
            (.., Some(to)) if to.serialises() && !node.is_null() => coerce::apply(to, node)?,
            _ => node.clone(),
        };
        if new.kind().is_none() {
            return Err(Diagnostic::error(format!(
                "part of a string needs text, but the value is {}",
                new.shape()
            ))
            .help("join a list with `delimiter`, or serialise it with `coerce: json`"));
        } else if delimiter.is_some() && node.text().is_some() && !matches!(part, Part::Piece(..)) {
            return Err(Diagnostic::error("beside `pattern` or `placeholder`, `delimiter` joins a list, but the value is a scalar").help("remove `delimiter`"));
        }
        self.existing.map_or(Ok(()), Node::settle)?;
        let old = match self.existing.map(|old| (old, old.text())) {
            None if new.is_null() => return Ok(None),
            None => String::new(),
            Some((_, None)) if self.is_one_of_many && !matches!(part, Part::Piece(..)) => {
                return Ok(None);
            }
            Some((old, None)) => {
                return Err(Diagnostic::error(format!(
                    "the field is {}, so it has no text to edit part of",
                    old.shape()
                ))
                .help("end the path at a string; `*` reaches every element"));
            }
            Some((old, _)) if self.encodes() => decode_base64(old)?,
            Some((_, Some(text))) => text.to_owned(),
        };
        // Even finding no placeholder in base64 would be the wrong answer.
        self.check_encoding(&Node::string(old.as_str()), coerce)?;
        let Some(text) = part::edit(part, &old, new.text())? else { return Ok(None) };
        Limit::ValueSize.check(text.len())?;
        let edited = Node::string(text)
            .secret_if(new.is_secret() || self.existing.is_some_and(Node::is_secret));
        let coerce = coerce.map(spent);
        let edited = self.encoded(coerced(&edited, coerce)?)?;
        Ok(Some(Change::Set(self.typed(edited, coerce, self.existing, true)?)))
    }

    fn merge(&mut self, node: &Node, coerce: Option<Coerce>) -> Result<Change> {
        if node.kind().is_some() {
            return Err(Diagnostic::error(format!(
                "`merge` needs a map or a list, but the value is {}",
                node.describe()
            ))
            .help("remove `merge`; to append, end the path with `-`"));
        } else if let Some(old) = self.existing.filter(|old| old.shape() != node.shape())
            && (old.kind().is_none()
                || (self.schema.field() == Field::Unknown && coerce != Some(Coerce::Keep)))
        {
            return Err(Diagnostic::error(format!("{} cannot be merged into {}", node.shape(), old.shape()))
                .help("`merge` takes a map into a map, or a list into a list; to append, end the path with `-`"));
        }
        let node =
            self.encoded(node.map_scalars(&mut |scalar, _| coerced(scalar, coerce.map(spent)))?)?;
        let typed = match (coerce, self.target.typing) {
            (Some(_), _) => node,
            (None, Typing::Schema) => typing::by_schema(
                &node,
                &self.schema,
                self.existing.filter(|_| !self.encodes()),
                true,
            )?,
            (None, Typing::Text) => self.doubted(
                &node,
                typing::by_schema(&node, &self.schema.labels_only(), self.existing, true)?,
            ),
        };
        self.checked(typed, coerce).map(Change::Merge)
    }

    fn encodes(&self) -> bool {
        self.target.is_base64 && self.place.inner().is_none()
    }

    fn encoded(&self, node: Node) -> Result<Node> {
        if !self.encodes() && self.place.inner().is_none() {
            return Ok(node);
        }
        node.map_scalars(&mut |scalar, text| {
            let encoded = match (scalar.encoded(), self.encodes()) {
                (Encoded::Binary, true) => text.to_owned(),
                (Encoded::Binary, false) => decode_base64(scalar)?,
                (_, true) => binary::encode(text),
                (_, false) => return Ok(scalar.clone()),
            };
            // The same bytes may be there already, wrapped into lines.
            let same = self
                .existing
                .and_then(Node::text)
                .filter(|old| binary::decode(old) == binary::decode(&encoded));
            let mut encoded = Node::string(same.unwrap_or(&encoded)).secret_if(scalar.is_secret());
            encoded.mark_encoded(Encoded::Copied);
            Ok(encoded)
        })
    }

    fn typed(
        &mut self,
        node: Node,
        coerce: Option<Coerce>,
        existing: Option<&Node>,
        is_untyped: bool,
    ) -> Result<Node> {
        let typed = match self.target.typing {
            _ if coerce.is_some() => node,
            Typing::Text if !self.encodes() => {
                self.doubted(&node, typing::by_text(&node, &self.schema, existing, is_untyped)?)
            }
            _ => {
                typing::check_shape(&node, &self.schema, existing)?;
                typing::by_schema(&node, &self.schema, existing.filter(|_| !self.encodes()), false)?
            }
        };
        self.checked(typed, coerce)
    }

    /// The key and value of an element that a matcher creates, which has the schema of `self`.
    pub fn seed(&mut self, seed: &Node) -> Result<Node> {
        match self.target.typing {
            Typing::Schema => typing::by_schema(seed, &self.schema, None, false),
            Typing::Text => Ok(self.doubted(seed, seed.clone())),
        }
    }

    /// Warns where following kustomize changes the text or goes against the schema.
    fn doubted(&mut self, given: &Node, typed: Node) -> Node {
        const HELP: &str = "set `coerce`, or use kind Replacements, which follows the schema";
        if given.kind() == Some(Type::String) && given.text() != typed.text() {
            let message = format!(
                "{} is written as {}, as kustomize would",
                given.describe(),
                typed.describe()
            );
            self.warnings
                .push(Diagnostic::warning(message).help("set `coerce: string` to keep the text"));
        } else if !typing::by_schema(&typed, &self.schema, None, false)
            .is_ok_and(|required| required == typed)
        {
            let wanted = if typed.kind().is_some() {
                self.schema.field().to_string()
            } else {
                "other types".to_owned()
            };
            self.warnings.push(
                Diagnostic::warning(format!(
                    "Kubernetes requires {wanted} here, and {} is written",
                    typed.describe()
                ))
                .help(HELP),
            );
        }
        typed
    }

    fn checked(&mut self, node: Node, coerce: Option<Coerce>) -> Result<Node> {
        self.check_encoding(&node, coerce)?;
        Limit::Depth.check(self.place.steps.len() + node.depth())?;
        self.warnings.extend(unknown_field_in(&node, &self.schema, self.existing));
        let Some((codec, steps)) = self.place.inner() else { return Ok(node) };
        let keys: Vec<_> = steps.iter().map(|step| step.key().unwrap_or_default()).collect();
        codec.conform(&keys, node, matches!(self.target.edit, Edit::Merge))
    }

    fn check_encoding(&mut self, node: &Node, coerce: Option<Coerce>) -> Result<()> {
        const MESSAGE: &str = "the field holds base64, and the value is not encoded";
        const HELP: &str =
            "set `encoding: base64` to encode it, or `coerce: keep` if it is base64 already";
        match self.target.typing {
            _ if self.encodes()
                || coerce == Some(Coerce::Keep)
                || !typing::lacks_encoding(node, &self.schema) => {}
            Typing::Schema => return Err(Diagnostic::error(MESSAGE).help(HELP)),
            Typing::Text => self.warnings.push(Diagnostic::warning(MESSAGE).help(HELP)),
        }
        Ok(())
    }
}

fn coerced(node: &Node, coerce: Option<Coerce>) -> Result<Node> {
    coerce.map_or_else(|| Ok(node.clone()), |to| coerce::apply(to, node))
}

/// A warning, if `steps` create a field that the kind does not have.
pub fn unknown_field_on(steps: &[Step], root: &Node, schema: &Schema) -> Option<Diagnostic> {
    let (mut node, mut schema) = (Some(root), schema.clone());
    steps.iter().find_map(|step| {
        node = node.and_then(|node| step.follow(node));
        let warning =
            step.key().filter(|_| node.is_none()).and_then(|key| unknown_field(key, &schema));
        schema = schema.step(step);
        warning
    })
}

fn unknown_field_in(value: &Node, schema: &Schema, existing: Option<&Node>) -> Option<Diagnostic> {
    match (schema.field(), value.as_map()) {
        (Field::List, None) => {
            value.children().find_map(|item| unknown_field_in(item, &schema.element(), None))
        }
        (Field::Map, Some(map)) if !value.is_secret() => {
            map.iter().filter(|(_, child)| !child.is_null()).find_map(|(key, child)| {
                let old = existing.and_then(|old| old.get(key));
                unknown_field(key, schema)
                    .filter(|_| old.is_none())
                    .or_else(|| unknown_field_in(child, &schema.key(key), old))
            })
        }
        _ => None,
    }
}

fn unknown_field(key: &str, parent: &Schema) -> Option<Diagnostic> {
    let meant = nearest(key, parent.keys_without(key)?).map(spell_key);
    let warning = Diagnostic::warning(format!(
        "the kind has no field {} there, and it was created",
        spell_key(key)
    ));
    Some(
        warning
            .help("this is fine if the field is newer than the schema that we know")
            .suggest(meant),
    )
}
