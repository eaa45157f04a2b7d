//! What a rule makes of what it read: the source's options, then the format.

use super::coerce;
use super::report::Report;
use crate::config::plan::{Coerce, Cut, Format, Index, Rule, Source};
use crate::diagnostic::{Diagnostic, Result, quoted};
use crate::embedded::decode_base64;
use crate::limits::Limit;
use crate::path::Place;
use crate::yaml::{Encoded, Node, Type, binary};

#[derive(Clone)]
pub struct Value {
    /// Null deletes.
    pub node: Node,
    /// The source's, which applies unless the target has its own.
    pub coerce: Option<Coerce>,
    /// All the pieces, if `node` is only the first and a list may take them all instead.
    pub pieces: Option<Node>,
    pub is_inline: bool,
    /// The field that it was read from.
    pub home: Option<Place>,
}

impl Value {
    fn new(node: Node, coerce: Option<Coerce>) -> Self {
        Self { node, coerce, pieces: None, is_inline: false, home: None }
    }

    /// A default is taken as it stands, so a string is not serialised again.
    pub fn default_of(source: &Source, node: Node) -> Self {
        let is_text = node.kind() == Some(Type::String);
        Self::new(node, if is_text { source.coerce.map(spent) } else { source.coerce })
    }
}

/// What is left of `coerce` once the value is text.
pub fn spent(coerce: Coerce) -> Coerce {
    if coerce.serialises() { Coerce::String } else { coerce }
}

/// Where the writes of one rule get their value.
#[derive(Clone)]
pub struct Supply<'a> {
    pub rule: &'a Rule,
    pub is_secret: bool,
    /// The value of each source. A `self` source has none until a field is chosen.
    pub sources: Vec<Option<Value>>,
    /// The rule's value, if it is the same for every field.
    pub fixed: Option<Value>,
}

impl<'a> Supply<'a> {
    pub fn new(
        rule: &'a Rule,
        sources: Vec<Option<Value>>,
        is_secret: bool,
        report: &mut Report,
    ) -> Result<Self> {
        let fixed = sources
            .iter()
            .cloned()
            .collect::<Option<_>>()
            .map(|values| compose(rule, values, is_secret))
            .transpose()?;
        if rule.format.is_some() {
            sources
                .iter()
                .flatten()
                .filter_map(dropped_pieces)
                .for_each(|warning| report.warn(|| rule.origin.blame(warning)));
            if let Some(Value { node, .. }) = &fixed {
                report.secrets.note(node);
                report.explain(&rule.origin, || "the format gives".to_owned(), &[Some(node)]);
            }
        }
        Ok(Self { rule, is_secret, sources, fixed })
    }
}

/// Applies a source's options. Nothing is left if its pattern does not match.
pub fn refine(
    source: &Source,
    mut node: Node,
    decodes: bool,
    report: &mut Report,
) -> Result<Option<Value>> {
    report.secrets.note(&node);
    if node.is_null() {
        return Ok(Some(Value::new(node, None)));
    }
    if decodes {
        node = node.map_scalars(&mut |scalar, text| match decode_base64(scalar) {
            Err(_) if source.may_be_binary && binary::decode(text).is_some() => {
                let mut undecoded = scalar.clone();
                undecoded.mark_encoded(Encoded::Binary);
                Ok(undecoded)
            }
            decoded => Ok(derived(decoded?, scalar)),
        })?;
    }
    if let Some(pattern) = &source.pattern {
        let matched = each(&node, "pattern", |scalar, text| {
            Ok(pattern.find_all(text).next().map(|found| derived(&text[found], scalar)))
        })?;
        let Some(matched) = matched else { return Ok(None) };
        node = matched;
    }
    let mut value = Value::new(node, source.coerce);
    match (&source.cut, value.node.as_list()) {
        (None, _) => {}
        (Some(Cut::Piece(delimiter, index)), _) => {
            value.node = each(&value.node, "index", |scalar, text| {
                piece(scalar, text, delimiter, *index).map(Some)
            })?
            .unwrap_or(value.node);
        }
        (Some(Cut::SplitOrJoin(delimiter) | Cut::FirstPiece(delimiter)), Some(items)) => {
            value = Value::new(
                coerce::join(items, delimiter, source.coerce)?,
                source.coerce.filter(|coerce| coerce.serialises()).map(spent),
            );
        }
        (Some(Cut::SplitOrJoin(delimiter)), None) => value.node = split(&value.node, delimiter)?,
        (Some(Cut::FirstPiece(delimiter)), None) => {
            value.pieces = Some(split(&value.node, delimiter)?);
            value.node =
                piece(&value.node, text_for(&value.node, "delimiter")?, delimiter, Index::At(0))?;
        }
    }
    Limit::ValueSize.check(value.node.size())?;
    Ok(Some(value))
}

fn derived(text: impl AsRef<str>, from: &Node) -> Node {
    Node::string(text.as_ref()).secret_if(from.is_secret())
}

fn text_for<'a>(node: &'a Node, option: &str) -> Result<&'a str> {
    node.text().ok_or_else(|| {
        Diagnostic::error(format!("`{option}` needs text, but the value is {}", node.shape()))
            .help("end `fieldPath` at a string")
    })
}

/// Changes a scalar, or each element of a list. A list that loses every element is lost too.
fn each(
    node: &Node,
    option: &str,
    change: impl Fn(&Node, &str) -> Result<Option<Node>>,
) -> Result<Option<Node>> {
    let Some(items) = node.as_list() else { return change(node, text_for(node, option)?) };
    let changed = items
        .iter()
        .filter_map(|item| text_for(item, option).and_then(|text| change(item, text)).transpose());
    let changed = changed.collect::<Result<Vec<_>>>()?;
    Ok((items.is_empty() || !changed.is_empty()).then(|| Node::list(changed)))
}

fn piece(scalar: &Node, text: &str, delimiter: &str, index: Index) -> Result<Node> {
    let pieces = text.split(delimiter);
    let (chosen, wanted) = match index {
        Index::At(index) => (pieces.clone().nth(index), index),
        Index::Last | Index::BeforeFirst => (pieces.clone().last(), 0),
    };
    chosen.map(|piece| derived(piece, scalar)).ok_or_else(|| {
        Diagnostic::error(format!(
            "index {wanted} is out of range for {} split at {}",
            scalar.describe(),
            quoted(delimiter)
        ))
        .found(format!("pieces 0 to {}", pieces.count() - 1))
        .help("`index: last` takes the last piece")
    })
}

fn split(node: &Node, delimiter: &str) -> Result<Node> {
    let pieces = text_for(node, "delimiter")?
        .split(delimiter)
        .map(str::trim)
        .filter(|piece| !piece.is_empty());
    Limit::ValueSize.check(pieces.clone().count() * Node::OVERHEAD)?;
    Ok(Node::list(pieces.map(|piece| derived(piece, node))))
}

/// The rule's value, given one for each of its sources.
pub fn compose(rule: &Rule, mut values: Vec<Value>, is_secret: bool) -> Result<Value> {
    let deletes = values.iter().any(|value| value.node.is_null());
    let Some(format) = rule.format.as_ref().filter(|_| !deletes) else {
        return Ok(values
            .pop()
            .filter(|_| !deletes)
            .unwrap_or_else(|| Value::new(Node::null(), None)));
    };
    let mut nodes = Vec::new();
    for (source, value) in rule.sources.iter().zip(&values) {
        let node = value
            .coerce
            .map_or_else(|| Ok(value.node.clone()), |to| coerce::apply(to, &value.node));
        nodes.push((source, node.map_err(|fault| source.origin.blame(fault))?));
    }
    let node = match nodes.as_slice() {
        [(source, list)] if format.maps_lists && list.as_list().is_some() => {
            let mut size = 0;
            let formatted = list.children().map(|item| {
                let text = render(rule, format, &[(*source, item.clone())])?;
                size += text.size();
                Limit::ValueSize.check(size).map_err(|limit| rule.origin.blame(limit.into()))?;
                Ok(text)
            });
            Node::list(formatted.collect::<Result<Vec<_>>>()?)
        }
        _ => render(rule, format, &nodes)?,
    };
    let coerce = values
        .pop()
        .and_then(|value| value.coerce)
        .filter(|coerce| format.maps_lists && (coerce.serialises() || *coerce == Coerce::Keep));
    Ok(Value::new(node.secret_if(is_secret), coerce.map(spent)))
}

fn render(rule: &Rule, format: &Format, nodes: &[(&Source, Node)]) -> Result<Node> {
    let texts = nodes.iter().map(|(source, node)| {
        let not_text =
            || Diagnostic::error(format!("`format` needs text, but the value is {}", node.shape()));
        node.text().ok_or_else(|| {
            source.origin.blame(
                not_text()
                    .help("join a list with `delimiter`, or serialise it with `coerce: json`"),
            )
        })
    });
    let text = format
        .render(&texts.collect::<Result<Vec<_>>>()?)
        .map_err(|fault| rule.origin.blame(fault))?;
    Ok(Node::string(text).secret_if(nodes.iter().any(|(_, node)| node.is_secret())))
}

/// A warning, if only the first of several pieces is used.
pub fn dropped_pieces(value: &Value) -> Option<Diagnostic> {
    let count = value.pieces.as_ref()?.children().count()
        + usize::from(value.node.text()?.trim().is_empty());
    let warning = Diagnostic::warning(format!(
        "the source's `delimiter` has no `index`, so only the first of {count} pieces is used"
    ));
    (count > 1).then(|| warning.help("set `index: 0` if that is meant, or `coerce: keep` to split"))
}
