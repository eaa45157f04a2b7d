//! No change may take away what a resource is known by.

use super::proposal::{Memory, Proposal};
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::Selectable;
use crate::tree::Node;

const FIELDS: [&[&str]; 4] = [&["apiVersion"], &["kind"], &["metadata", "name"], &["metadata"]];

pub fn check<'a>(proposal: &Proposal<'_, 'a>, _: &mut Memory<'a>) -> Result<Option<Diagnostic>> {
    let Proposal { task, resource, change, old, .. } = proposal;
    for keys in FIELDS {
        let Some((taken, rest)) = keys.split_at_checked(change.place.steps.len()) else { continue };
        let is_in = |field: Option<&Node>| match rest.iter().fold(field, |it, key| it?.get(key)) {
            Some(node) if keys == ["metadata"] => node.as_map().is_some(),
            node => node.and_then(Node::text).is_some_and(|text| !text.is_empty()),
        };
        let is_on_the_way =
            change.place.steps.iter().zip(taken).all(|(it, key)| it.key() == Some(key));
        if is_on_the_way && is_in(*old) && !is_in(change.node()) && !resource.kind().is_empty() {
            let fault = format!("this would leave the resource without {}", keys.join("."));
            return Err(Diagnostic::error(fault).help(match task.is_for_keys {
                true => "this renames the key; to rename the resource, set the value of metadata.name",
                false => "a rule cannot remove apiVersion, kind, metadata or metadata.name; to delete the resource, use the path .",
            }));
        }
    }
    Ok(None)
}
