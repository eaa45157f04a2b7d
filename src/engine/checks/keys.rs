//! Checks keys against those that a kind can have.

use super::proposal::{Memory, Proposal};
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::{FieldType, MetadataMap, Schema, labels};
use crate::tree::Node;

/// Checks the keys that a change creates. One that Kubernetes rejects is an error,
/// and the first that the kind does not have is a warning.
pub fn check<'a>(proposal: &Proposal<'_, 'a>, _: &mut Memory<'a>) -> Result<Option<Diagnostic>> {
    let Proposal { resource, schema, change, old, .. } = *proposal;
    // A scalar in a field that exists brings no new keys.
    let Some(value) = change.node().filter(|new| old.is_none() || !new.is_scalar()) else {
        return Ok(None);
    };
    let (mut node, mut parent) =
        (Some(&resource.root), Parent { schema: schema.clone(), key: None });
    let mut warning = None;
    for step in &change.place.steps {
        node = node.and_then(|node| step.follow(node));
        if let (None, Some(key)) = (node, step.key()) {
            parent.check(key, &mut warning)?;
        }
        parent = Parent { schema: parent.schema.step(step).seeing(node), key: step.key() };
    }
    parent.check_value(value, node, &mut warning)?;
    Ok(warning)
}

/// A list or map that gets new members.
struct Parent<'k> {
    schema: Schema,
    key: Option<&'k str>,
}

impl Parent<'_> {
    fn check(&self, key: &str, warning: &mut Option<Diagnostic>) -> Result<()> {
        if self.schema.has_label_keys() {
            let is_annotation = self.key == Some("annotations");
            labels::check_key(
                key,
                if is_annotation { MetadataMap::Annotations } else { MetadataMap::Labels },
            )?;
        }
        if warning.is_none()
            && let Some((key, meant)) = self.schema.rules_out(key)
        {
            let fault = format!("the kind has no field {key} there, and it was created");
            let help = "this is fine if the field is newer than the schema that we know";
            *warning = Some(Diagnostic::warning(fault).help(help).suggest(meant));
        }
        Ok(())
    }

    fn check_value(
        &self,
        value: &Node,
        old: Option<&Node>,
        warning: &mut Option<Diagnostic>,
    ) -> Result<()> {
        match (self.schema.field(), value.as_map()) {
            (FieldType::List, None) => {
                let element = Parent { schema: self.schema.element(), key: None };
                value.children().try_for_each(|item| element.check_value(item, None, warning))
            }
            // The keys of a secret map are part of the secret.
            (FieldType::Map, Some(map)) if !value.is_secret() => {
                for (key, child) in map.iter().filter(|(_, child)| !child.is_null()) {
                    let old = old.and_then(|old| old.get(key));
                    if old.is_none() {
                        self.check(key, warning)?;
                    }
                    Parent { schema: self.schema.key(key), key: Some(key) }
                        .check_value(child, old, warning)?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
