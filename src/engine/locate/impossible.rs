//! Warns of a path that the schemas rule out, where finding nothing would count as success.

use crate::diagnostic::{Diagnostic, message};
use crate::engine::store::Store;
use crate::krm::{FieldType, Schema};
use crate::path::{Miss, Misses, Path, SegmentKind, Test};

/// A warning, if no resource that the path has missed in could ever have it. `purpose` is a verb.
pub fn impossible(
    store: &mut Store<'_>,
    path: &Path,
    purpose: &str,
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
                    "there is nothing to {} at {}: no selected kind has a field {} there",
                    purpose,
                    path,
                    key
                );
                let fault = Diagnostic::warning(fault);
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
            (FieldType::Map, SegmentKind::Key(key)) => match schema.rules_out(key) {
                Some(unknown) => return Some(unknown),
                None => schema.key(key),
            },
            (FieldType::List, SegmentKind::Match(matchers)) => {
                let element = schema.element();
                let mut keys = matchers.iter().filter_map(Test::equality).map(|(key, _)| key);
                if let Some(unknown) = keys.find_map(|key| element.rules_out(key)) {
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
