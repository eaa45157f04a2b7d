//! Runs the steps of a source's options.

use super::report::Report;
use super::value::RuleValue;
use super::{coerce, notes, transform};
use crate::config::plan::{Index, Source, SourceStep};
use crate::diagnostic::{Diagnostic, Message, Result, message, quoted};
use crate::embedded::decode_base64;
use crate::text::{Limit, Pattern, base64};
use crate::tree::{Encoded, Node};

/// A value, or else why a step has left none, which counts as missing.
pub type Stepped<T> = Result<T, Message>;

/// `is_decoded` says that the path went inside the encoded field, and so has decoded it.
pub fn run(
    source: &Source,
    node: Node,
    is_decoded: bool,
    report: &mut Report,
) -> Result<Stepped<RuleValue>> {
    report.secrets.touch(&node);
    if node.is_null() {
        return Ok(Ok(RuleValue::default()));
    }
    let mut value = RuleValue::new(node, source.coerce);
    for step in &source.steps {
        let (input, mut remarks) = (value.node.clone(), Vec::new());
        let output = match step {
            SourceStep::Decode { .. } if is_decoded => continue,
            SourceStep::Decode { allows_binary } => Ok(decode(&input, *allows_binary)?),
            SourceStep::Pattern(pattern) => first_match(&input, pattern, &mut remarks)?,
            SourceStep::Piece(delimiter, index) => {
                Ok(coerce::each(&input, |it| piece(it, delimiter, *index))?)
            }
            SourceStep::SplitOrJoin(delimiter) | SourceStep::FirstPiece(delimiter) => {
                Ok(split_or_join(&mut value, delimiter, matches!(step, SourceStep::FirstPiece(_)))?)
            }
            SourceStep::Transform(step) => {
                remarks.extend(notes::transformed_twice(step, &input));
                value.pieces = value.pieces.and_then(|it| transform::apply(step, &it).ok()?.ok());
                transform::apply(step, &input)?
            }
        };
        remarks.into_iter().for_each(|remark| report.add(remark, |it| source.origin.blame(it)));
        value.node = match output {
            Ok(output) => output,
            Err(reason) => return Ok(Err(reason)),
        };
        Limit::ValueSize.check(value.node.size())?;
        value.pieces.iter().chain([&value.node]).for_each(|it| report.secrets.derive(&input, it));
    }
    Limit::ValueSize.check(value.node.size())?;
    Ok(Ok(value))
}

fn decode(node: &Node, allows_binary: bool) -> Result<Node> {
    node.map_scalars(&mut |scalar, text| match decode_base64(scalar) {
        Err(_) if allows_binary && base64::decode(text).is_some() => {
            Ok(scalar.clone().with_encoded(Encoded::Binary))
        }
        decoded => Ok(scalar.derive_string(&decoded?)),
    })
}

/// A list keeps the elements that match, and is lost if it loses them all.
fn first_match(
    node: &Node,
    pattern: &Pattern,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Stepped<Node>> {
    let mut matched = Vec::new();
    for scalar in node.as_list().unwrap_or(std::slice::from_ref(node)) {
        let text = coerce::text_for(scalar, "pattern")?;
        let mut groups = pattern.find_groups(text).peekable();
        let has_match = groups.peek().is_some();
        match groups.flatten().next() {
            Some(group) => matched.push(scalar.derive_string(&text[group])),
            None if has_match => warnings.push(notes::idle_group(pattern)),
            None => {}
        }
    }
    let kept = match node.as_list() {
        Some(items) => (items.is_empty() || !matched.is_empty()).then(|| Node::list(matched)),
        None => matched.pop(),
    };
    Ok(kept.ok_or_else(|| {
        message!("the pattern {} does not match {}", quoted(pattern.source()), node)
    }))
}

fn piece(scalar: &Node, delimiter: &str, index: Index) -> Result<Node> {
    let pieces = coerce::text_for(scalar, "index")?.split(delimiter);
    let (chosen, wanted) = match index {
        Index::At(index) => (pieces.clone().nth(index), index),
        Index::Last | Index::BeforeFirst => (pieces.clone().last(), 0),
    };
    chosen.map(|piece| scalar.derive_string(piece)).ok_or_else(|| {
        Diagnostic::error(message!(
            "index {} is out of range for {} split at {}",
            wanted,
            scalar,
            quoted(delimiter)
        ))
        .found(message!("pieces 0 to {}", pieces.count() - 1))
        .help("`index: last` takes the last piece")
    })
}

fn split_or_join(value: &mut RuleValue, delimiter: &str, takes_first: bool) -> Result<Node> {
    let node = &value.node;
    if let Some(items) = node.as_list() {
        let joined = coerce::join(items, delimiter, value.coerce)?;
        value.coerce = value.coerce.filter(|it| it.serialises()).map(|it| it.for_text());
        return Ok(joined);
    }
    let pieces = coerce::text_for(node, "delimiter")?.split(delimiter).map(str::trim);
    let pieces = pieces.filter(|piece| !piece.is_empty());
    Limit::ValueSize.check(pieces.clone().count() * Node::OVERHEAD)?;
    let list = Node::list(pieces.map(|piece| node.derive_string(piece)));
    if !takes_first {
        return Ok(list);
    }
    value.pieces = Some(list);
    piece(node, delimiter, Index::At(0))
}
