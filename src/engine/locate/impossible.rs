//! Finds a path that the schemas rule out, where finding nothing would count as success.

use crate::diagnostic::{Diagnostic, message};
use crate::engine::state::State;
use crate::engine::store::Store;
use crate::krm::{FieldType, Schema, Selectable, Selector};
use crate::path::{Misses, Path, Segment, SegmentKind, Test};

/// An error, if no resource that the path has missed in could ever have it. `purpose` is a verb.
pub fn impossible(
    State { store, plan, .. }: &mut State<'_>,
    path: &Path,
    purpose: &str,
    misses: &[(usize, Misses)],
) -> Option<Diagnostic> {
    let depth = |misses: &Misses| misses.first().map(|it| it.segment);
    let furthest = misses.iter().filter_map(|(_, it)| depth(it)).max();
    let mut error = None;
    for (position, misses) in misses {
        // A file that is not for the cluster could have any field, and was meant only if no other has more of the path.
        let resource = &store[*position];
        if (resource.kind().is_empty() || plan.is_tooling(resource)) && depth(misses) < furthest {
            continue;
        }
        let schema = store.schema(*position);
        // A resource without a pod spec says nothing about the fields of one.
        for miss in misses.iter().filter(|miss| !path.segments()[miss.segment].is_search()) {
            let schema = schema.at(&store[*position].root, &miss.place.steps);
            let rest = &path.segments()[miss.segment..];
            let (key, meant) = unknown_key(rest, schema).filter(|_| !path.descends())?;
            error.get_or_insert_with(|| {
                let fault = message!(
                    "there is nothing to {} at {}: no selected kind has a field {} there",
                    purpose,
                    path,
                    key
                );
                let fault = Diagnostic::error(fault);
                store[*position].blame(fault.suggest(meant), path.to_string(), &miss.place)
            });
        }
    }
    error
}

/// The same for the `where` of a selector.
pub fn impossible_test(store: &mut Store<'_>, selector: &Selector) -> Option<Diagnostic> {
    let (tests, mut first) = (selector.tests.as_ref()?, None);
    for position in store.select(selector) {
        first.get_or_insert(unknown_key(tests.segments(), store.schema(position))?);
    }
    let (key, meant) = first?;
    let fault = message!(
        "nothing can pass {}: no selected kind has a field {} there",
        tests.to_string(),
        key
    );
    Some(Diagnostic::error(fault).suggest(meant))
}

/// The first key in `segments` that the schema rules out, and what was probably meant.
fn unknown_key(segments: &[Segment], mut schema: Schema) -> Option<(String, Option<String>)> {
    let in_tests = |tests: &[Test], schema: &Schema| {
        let mut needed = tests.iter().filter_map(Test::needed_field);
        needed.find_map(|path| unknown_key(path.segments(), schema.clone()))
    };
    for segment in segments {
        let (unknown, next) = match (schema.field(), &segment.kind) {
            (FieldType::Map, SegmentKind::Key(key)) => (schema.rules_out(key), schema.key(key)),
            (FieldType::List, SegmentKind::Key(key))
                if schema.element().field() == FieldType::Map =>
            {
                return Some((key.to_string(), Some(format!("*.{key}"))));
            }
            (FieldType::List, SegmentKind::Match(tests)) => {
                (in_tests(tests, &schema.element()), schema.element())
            }
            (FieldType::List, SegmentKind::Index(_) | SegmentKind::Last | SegmentKind::All) => {
                (None, schema.element())
            }
            (_, SegmentKind::If(tests)) => (in_tests(tests, &schema), schema),
            _ => return None,
        };
        if unknown.is_some() {
            return unknown;
        }
        schema = next;
    }
    None
}
