//! Reads a file into its sections and assignments.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::line::{Assignment, Dispute, FileLine, LineFormat, line_end, next_line};
use crate::text::{Budget, Lease, Span, Text, lines};
use crate::tree::{Entry, Map, Node};
use crate::yaml::SyntaxError;

#[derive(Debug)]
pub struct Section {
    /// The part before the first header has no name.
    pub name: Option<String>,
    pub name_span: Range<usize>,
    /// Where its header's line starts, or else the file.
    pub start: usize,
    pub assignments: Vec<Assignment>,
}

#[derive(Debug)]
pub struct AssignmentFile {
    pub source: Arc<Text>,
    pub format: &'static dyn LineFormat,
    pub sections: Vec<Section>,
    /// The keys that come again after a comment that separates documents.
    pub keys_of_several_documents: HashSet<String>,
    /// The keys whose values depend on the dialect.
    pub keys_in_doubt: BTreeSet<String>,
    _lease: Lease,
}

pub fn read(
    source: &Arc<Text>,
    format: &'static dyn LineFormat,
    budget: &Budget,
) -> Result<(AssignmentFile, Node), SyntaxError> {
    let (text, lease) = (source.content.as_str(), budget.lease());
    let mut line = text.len() - text.trim_start_matches(lines::BOM).len();
    let mut root = Map::default();
    let (mut sections, mut section) = (
        Vec::new(),
        Section { name: None, name_span: line..line, start: line, assignments: Vec::new() },
    );
    let (mut document, mut documents_of_keys) = (0, HashMap::new());
    let (mut keys_of_several_documents, mut keys_in_doubt) = (HashSet::new(), BTreeSet::new());
    while line < text.len() {
        lease.spend_nodes(2).map_err(|limit| SyntaxError::past(limit, line))?;
        let mut at = lines::skip_blanks(text, line);
        let is_trivial =
            line_end(text, at) == at || text[at..].starts_with(format.comment_markers());
        match if is_trivial { FileLine::Other } else { format.line(text, at)? } {
            FileLine::Section(name_span) => {
                let name = text[name_span.clone()].to_owned();
                match root.get(&name).map(Node::as_map) {
                    Some(None) => {
                        return Err(SyntaxError::new(at, "a section has the name of a key"));
                    }
                    Some(Some(_)) => {}
                    None => set(&mut root, &name, &name_span, Node::map(Map::default())),
                }
                let next =
                    Section { name: Some(name), name_span, start: line, assignments: Vec::new() };
                sections.push(std::mem::replace(&mut section, next));
            }
            FileLine::Assignment(assignment) => {
                let map = match &section.name {
                    Some(name) => root.get_mut(name).and_then(Node::map_mut),
                    None => Some(&mut root),
                };
                // Of several assignments to one key, the last counts.
                map.into_iter().for_each(|map| {
                    set(
                        map,
                        &assignment.key,
                        &assignment.key_span,
                        Node::string(assignment.value.as_str()),
                    )
                });
                if *documents_of_keys.entry(assignment.key.clone()).or_insert(document) != document
                {
                    keys_of_several_documents.insert(assignment.key.clone());
                }
                if assignment.dispute == Some(Dispute::Dialect) {
                    keys_in_doubt.insert(assignment.key.clone());
                }
                at = assignment.value_span.end;
                section.assignments.push(assignment);
            }
            FileLine::Other => {
                document +=
                    usize::from(format.separates_documents(&text[line..line_end(text, at)]));
            }
        }
        line = next_line(text, at);
    }
    sections.push(section);
    let source = Arc::clone(source);
    Ok((
        AssignmentFile {
            source,
            format,
            sections,
            keys_of_several_documents,
            keys_in_doubt,
            _lease: lease,
        },
        Node::map(root),
    ))
}

/// A repeated key keeps the span of its first assignment.
fn set(map: &mut Map, key: &str, span: &Range<usize>, value: Node) {
    if let Err(entry) = map.push(Entry { key: key.into(), span: Span::new(span.clone()), value }) {
        map.set(entry.key, entry.value);
    }
}
