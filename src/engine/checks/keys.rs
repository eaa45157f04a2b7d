//! Checks keys against those that a kind can have.

use super::proposal::{Memory, Proposal};
use crate::diagnostic::{Diagnostic, Result, message, nearest};
use crate::engine::store::Store;
use crate::krm::{FieldType, MetadataMap, Schema, labels};
use crate::path::{Miss, Misses, Path, SegmentKind, Test, spell_key};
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
            && let Some((key, meant)) = ruled_out(&self.schema, key)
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

/// A warning, if no resource in which a delete has missed could ever have its path.
pub fn impossible_delete(
    store: &mut Store<'_>,
    path: &Path,
    misses: &[(usize, Misses)],
) -> Option<Diagnostic> {
    let mut warning = None;
    for (position, misses) in misses {
        let schema = store.schema(*position);
        // A resource without a pod spec says nothing about the fields of one.
        for miss in misses.iter().filter(|miss| !path.segments()[miss.segment].is_search()) {
            let schema = schema.at(&store[*position].root, &miss.place.steps);
            let (key, meant) = unknown_key(path, miss, schema).filter(|_| !path.descends())?;
            warning.get_or_insert_with(|| {
                let fault = message!(
                    "there is nothing to delete at {}: no selected kind has a field {} there",
                    path,
                    key
                );
                let fault = Diagnostic::warning(fault).help("set `optional: true` if that is fine");
                store[*position].blame(fault.suggest(meant), path.to_string(), &miss.place)
            });
        }
    }
    warning
}

/// The first key in the rest of the path that the schema rules out, and what was probably meant.
fn unknown_key(path: &Path, miss: &Miss, mut schema: Schema) -> Option<(String, Option<String>)> {
    for segment in &path.segments()[miss.segment..] {
        schema = match (schema.field(), &segment.kind) {
            (FieldType::Map, SegmentKind::Key(key)) => match ruled_out(&schema, key) {
                Some(unknown) => return Some(unknown),
                None => schema.key(key),
            },
            (FieldType::List, SegmentKind::Match(matchers)) => {
                let element = schema.element();
                let mut keys = matchers.iter().filter_map(Test::equality).map(|(key, _)| key);
                if let Some(unknown) = keys.find_map(|key| ruled_out(&element, key)) {
                    return Some(unknown);
                }
                element
            }
            (FieldType::List, SegmentKind::Index(_) | SegmentKind::All) => schema.element(),
            _ => return None,
        };
    }
    None
}

/// The spelling of a key that the map cannot have, and of the one that was probably meant.
fn ruled_out(map: &Schema, key: &str) -> Option<(String, Option<String>)> {
    let known = map.keys_without(key)?;
    Some((spell_key(key), nearest(key, known).map(spell_key)))
}
