//! The value of a rule, and the forms that its targets need it in.

use std::cell::RefCell;

use crate::config::plan::Coerce;
use crate::diagnostic::{Diagnostic, Result, message};
use crate::embedded::{Embedded, Format, decode_base64};
use crate::engine::typing::coerce;
use crate::path::Place;
use crate::secrets::sops;
use crate::secrets::{self, Scope};
use crate::text::{Budget, Span, base64};
use crate::tree::{Codec, Encoded, Node, Oddity};

#[derive(Clone, Default)]
pub struct RuleValue {
    /// Null deletes.
    pub node: Node,
    /// The source's `coerce`, and how far the value has come since it was read.
    coerce: Option<Coerce>,
    stage: Progress,
    /// All the pieces, if `node` is only the first and a list may take them all instead.
    pub pieces: Option<Node>,
    pub is_inline: bool,
    /// The field that it was read from.
    pub home: Option<Place>,
    /// The format of the document in it, if it is a string and its source tells.
    pub format: Option<Format>,
    /// Each form is made once, however many fields it is written to.
    prepared: RefCell<Vec<(Preparation, Node)>>,
}

/// How far a value has been processed, which decides how much of its source's `coerce` still applies.
#[derive(Clone, Copy, Default)]
pub enum Progress {
    #[default]
    Read,
    /// It is text that has to stay as it stands, such as a default.
    Text,
    /// It is a list that was joined, with `coerce` applied to its elements.
    Joined,
    /// It has been coerced, and then formatted or transformed. A `map` gives values of any type.
    Composed { has_lookup: bool },
}

/// What is done to a value before any field is looked at, in this order.
#[derive(Clone, Default, PartialEq)]
pub struct Preparation {
    pub takes_pieces: bool,
    /// A string is read as a document of this format.
    pub parses: Option<Format>,
    /// A list is joined with this.
    pub delimiter: Option<String>,
    pub coerce: Option<Coerce>,
    pub coerces_each_scalar: bool,
    pub encodes: bool,
}

impl RuleValue {
    pub fn new(node: Node, coerce: Option<Coerce>, stage: Progress) -> Self {
        Self { node, coerce, stage, ..Self::default() }
    }

    /// The `coerce` that applies: that of the `target`, or else what is left of the source's. Once a
    /// value is text, that goes only as far as keeping a string from being retyped.
    pub fn coerce(&self, target: Option<Coerce>) -> Option<Coerce> {
        let is_left = |it: &Coerce| match self.stage {
            Progress::Read | Progress::Text => true,
            Progress::Joined => it.serialises(),
            Progress::Composed { has_lookup } => {
                *it == Coerce::Keep || (it.serialises() && !has_lookup)
            }
        };
        let own = self.coerce.filter(is_left);
        target.or(if matches!(self.stage, Progress::Read) {
            own
        } else {
            own.map(Coerce::for_text)
        })
    }

    /// The same value, as a write to the field that it came from has left it.
    pub fn rewritten(&self, node: Node) -> Self {
        Self { node, prepared: RefCell::default(), ..self.clone() }
    }

    pub fn prepared(&self, how: Preparation) -> Result<Node> {
        if let Some((_, node)) = self.prepared.borrow().iter().find(|(known, _)| *known == how) {
            return Ok(node.clone());
        }
        let mut node =
            self.pieces.as_ref().filter(|_| how.takes_pieces).unwrap_or(&self.node).clone();
        let mut coerce = how.coerce;
        if let Some(format) = how.parses {
            node = document(&node, format)?;
        }
        if let (Some(delimiter), Some(items)) = (&how.delimiter, node.as_list()) {
            node = coerce::join(items, delimiter, coerce.take())?;
        }
        node = match coerce {
            Some(to) if how.coerces_each_scalar => {
                node.map_scalars(&mut |it, _| coerce::apply_to_text(to, it))?
            }
            Some(to) => coerce::apply(to, &node)?,
            None => node,
        };
        if how.encodes {
            node = encoded(&node)?;
        }
        self.prepared.borrow_mut().push((how, node.clone()));
        Ok(node)
    }

    /// A warning, if only the first of several pieces is used.
    pub fn dropped_pieces(&self) -> Option<Diagnostic> {
        let count = self.pieces.as_ref()?.children().count()
            + usize::from(self.node.text()?.trim().is_empty());
        let warning = Diagnostic::warning(format!(
            "the source's `delimiter` has no `index`, so only the first of {count} pieces is used"
        ));
        (count > 1)
            .then(|| warning.help("set `index: 0` if that is meant, or `coerce: keep` to split"))
    }
}

/// Each scalar in base64.
pub fn encoded(node: &Node) -> Result<Node> {
    node.map_scalars(&mut |scalar, text| {
        let is_encoded = scalar.encoded() == Encoded::Binary;
        let text = if is_encoded { text.to_owned() } else { base64::encode(text) };
        Ok(scalar.derive_string(&text).with_encoded(Encoded::Made))
    })
}

/// Fails if bytes that were left undecoded are needed as text after all.
pub fn check_is_text(node: &Node) -> Result<()> {
    let mut result = Ok(());
    node.for_each_scalar(&mut |scalar, _| {
        if scalar.encoded() == Encoded::Binary {
            result = decode_base64(scalar).map(drop);
        }
    });
    result
}

/// Fails if a copy of `node` would not mean what the original does.
pub fn check_is_copyable(node: &Node) -> Result<()> {
    if node.holds(&Node::is_template) {
        return Err(Diagnostic::error("the value has an unquoted template, {{ ... }}, in it")
            .help("render the template first, or put it in quotes"));
    }
    sops::refuse_encrypted(node, "read")
}

/// The one document in a string that is to be merged. Plain text stays as it is.
fn document(string: &Node, format: Format) -> Result<Node> {
    check_is_text(string)?;
    if string.encoded() == Encoded::Copied {
        return Err(Diagnostic::error("`merge` needs a document, but the value is base64")
            .help("give the source `encoding: base64`"));
    }
    let parsed = Embedded::parse(string, format, false, &Budget::default());
    let Some(parsed) = parsed.map_err(|fault| fault.context("the value"))? else {
        return Ok(string.clone());
    };
    let roots: Vec<_> = parsed.documents().iter().zip(0..).filter(|it| !it.0.is_null()).collect();
    let mut root = match roots.as_slice() {
        [] => return Ok(string.clone()),
        [(only, _)] if only.holds(&|it| it.meta().oddity == Oddity::Tag) => {
            return Err(Diagnostic::error("the value has a YAML tag, which `merge` would lose")
                .help("write the whole string instead, or edit it with `placeholder`"));
        }
        [(only, at)] => match parsed.decors(*at) {
            Some(decors) => only.detached_with(Span::NONE, decors).with_decor_of(string),
            None => only.detached(),
        },
        all => {
            return Err(Diagnostic::error(message!(
                "the value holds {} documents, and `merge` takes one",
                all.len()
            )));
        }
    };
    check_is_copyable(&root)?;
    secrets::mark(&mut root, Scope::Outside);
    Ok(root)
}
