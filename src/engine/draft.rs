//! Works out what one field should hold, without changing it.

use super::value::{Value, spent};
use super::{coerce, part, typing, unknown};
use crate::config::plan::{Coerce, Edit, Part, Target, Typing};
use crate::diagnostic::{Diagnostic, Result};
use crate::embedded::decode_base64;
use crate::krm::{Field, Schema};
use crate::limits::Limit;
use crate::path::Place;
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
                let help = "set `index` to replace one piece, \
                            or make the value a list to replace them all";
                return Err(misfit("`delimiter` without `index` joins a list", node, help));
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
            let help = "join a list with `delimiter`, or serialise it with `coerce: json`";
            return Err(misfit("part of a string needs text", &new, help));
        } else if delimiter.is_some() && node.text().is_some() && !matches!(part, Part::Piece(..)) {
            let need = "beside `pattern` or `placeholder`, `delimiter` joins a list";
            return Err(misfit(need, node, "remove `delimiter`"));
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
            let help = "remove `merge`; to append, end the path with `-`";
            return Err(misfit("`merge` needs a map or a list", node, help));
        } else if let Some(old) = self.existing.filter(|old| old.shape() != node.shape())
            && (old.kind().is_none()
                || (self.schema.field() == Field::Unknown && coerce != Some(Coerce::Keep)))
        {
            let message = format!("{} cannot be merged into {}", node.shape(), old.shape());
            let help = "`merge` takes a map into a map, or a list into a list; \
                        to append, end the path with `-`";
            return Err(Diagnostic::error(message).help(help));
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
        self.warnings.extend(unknown::in_value(&node, &self.schema, self.existing));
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

/// The value is not what the options `need`.
fn misfit(need: &str, value: &Node, help: &str) -> Diagnostic {
    Diagnostic::error(format!("{need}, but the value is {}", value.describe())).help(help)
}

fn coerced(node: &Node, coerce: Option<Coerce>) -> Result<Node> {
    coerce.map_or_else(|| Ok(node.clone()), |to| coerce::apply(to, node))
}
