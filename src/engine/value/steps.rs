//! Runs the steps of a source's options.

use super::rule_value::{Progress, RuleValue};
use super::transform;
use crate::config::plan::{Index, Source, SourceStep};
use crate::diagnostic::{Diagnostic, Message, Result, message, quoted};
use crate::embedded::decode_base64;
use crate::engine::report::Report;
use crate::engine::typing::coerce;
use crate::text::{Limit, Pattern, base64};
use crate::tree::{Encoded, Node};

/// A value, or else why a step has left none, which counts as missing.
pub type Stepped<T> = Result<T, Message>;

/// `is_decoded` says that the path went inside the encoded field, and so has decoded it.
pub fn run_steps(
    source: &Source,
    node: Node,
    is_decoded: bool,
    report: &mut Report,
) -> Result<Stepped<RuleValue>> {
    report.secrets.touch(&node);
    if node.is_null() {
        return Ok(Ok(RuleValue::default()));
    }
    let (mut node, mut pieces, mut stage) = (node, None, Progress::Read);
    for step in &source.steps {
        let mut remarks = Vec::new();
        let output = match (step, node.as_list()) {
            (SourceStep::Decode { .. }, _) if is_decoded => continue,
            (SourceStep::Decode { allows_binary }, _) => Ok(decode(&node, *allows_binary)?),
            (SourceStep::Pattern(pattern), _) => first_match(&node, pattern, &mut remarks)?,
            (SourceStep::Piece(delimiter, index), _) => {
                Ok(coerce::each(&node, |it| piece(it, delimiter, *index))?)
            }
            (
                SourceStep::SplitOrJoin(delimiter) | SourceStep::FirstPiece(delimiter),
                Some(items),
            ) => {
                stage = Progress::Joined;
                Ok(coerce::join(items, delimiter, source.coerce)?)
            }
            (SourceStep::SplitOrJoin(delimiter), None) => Ok(split(&node, delimiter)?),
            (SourceStep::FirstPiece(delimiter), None) => {
                pieces = Some(split(&node, delimiter)?);
                Ok(piece(&node, delimiter, Index::At(0))?)
            }
            (SourceStep::Transform(step), _) => {
                pieces = pieces.and_then(|it| transform::apply(step, &it).ok()?.ok());
                transform::apply(step, &node)?
            }
        };
        report.add_all(remarks, |it| source.origin.blame(it));
        let output = match output {
            Ok(output) => output,
            Err(reason) => return Ok(Err(reason)),
        };
        Limit::ValueSize.check(output.size())?;
        pieces.iter().chain([&output]).for_each(|it| report.secrets.derive(&node, it));
        node = output;
    }
    Limit::ValueSize.check(node.size())?;
    let mut value = RuleValue::new(node, source.coerce, stage);
    value.pieces = pieces;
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

/// A list keeps the elements that match, and counts as missing if none does.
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
            None if has_match => warnings.push(idle_group(pattern)),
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

fn split(node: &Node, delimiter: &str) -> Result<Node> {
    let pieces = coerce::text_for(node, "delimiter")?.split(delimiter).map(str::trim);
    let pieces = pieces.filter(|piece| !piece.is_empty());
    Limit::ValueSize.check(pieces.clone().count() * Node::OVERHEAD)?;
    Ok(Node::list(pieces.map(|piece| node.derive_string(piece).without_decor())))
}

/// A warning, because the match looks as if it had been used.
pub fn idle_group(pattern: &Pattern) -> Diagnostic {
    let pattern = quoted(pattern.source());
    Diagnostic::warning(format!("the pattern {pattern} matches, but its first group takes no part"))
        .help("only that group is used; write (?:...) for a group that is not, or (...|) for one that may be empty")
}
