//! Points out a variable in a field that a final `**` passes over: `apiVersion`, `kind`, or one that holds base64.

use super::locate::Tally;
use crate::config::plan::Target;
use crate::diagnostic::Diagnostic;
use crate::embedded::decode_base64;
use crate::engine::state::State;
use crate::engine::task::Task;
use crate::engine::value::Filler;
use crate::krm::FieldType;
use crate::path::Place;
use crate::tree::Node;

const DECODE: &str = "add a target like this one with `encoding: base64`";
const NAME_IT: &str = "fill it in with an earlier target that names the field and has `coerce: keep`, \
                       from an entry that is base64; in a Secret, move the key to `stringData`";

/// `value` is the map of the variables.
pub fn undecoded_variables(
    state: &mut State<'_>,
    task: &Task<'_>,
    value: Option<&Node>,
    unsearched: &[Place],
    tally: &mut Tally<'_>,
) {
    let given = task.target.edit.variables().zip(value.and_then(Node::as_map));
    let Some((syntax, entries)) = given.filter(|_| !task.target.strings.is_base64) else { return };
    let decodes = |it: &Target| it.edit.variables().is_some() && it.strings.is_base64;
    let has_decoder = state.plan.rules.iter().flat_map(|rule| &rule.targets).any(decodes);
    let schema = state.store.kind_schema(task.position);
    let resource = &state.store[task.position];
    for place in unsearched {
        let Some(field) = place.get(&resource.root) else { continue };
        let is_base64 = schema.at(&resource.root, &place.steps).field() == FieldType::Base64;
        let decoded = is_base64.then(|| decode_base64(field).ok()).flatten();
        let mut filler = Filler::new(syntax, entries);
        filler.fill(decoded.as_deref().or(field.text()).unwrap_or_default()).ok();
        // What is decoded may be a script, so there only the map's own names count.
        let (help, unknown) = match decoded {
            Some(_) if has_decoder => continue,
            Some(_) => (DECODE, &[][..]),
            None if is_base64 => (NAME_IT, &filler.unknown[..]),
            None => ("fill it in with an earlier target that names the field", &filler.unknown[..]),
        };
        let known = filler.used.iter().map(|(name, _)| Node::string(name));
        let names = known.chain(unknown.iter().map(|name| field.derive_string(name)));
        let reason = if is_base64 { "holds base64" } else { "tells the resource's type" };
        if syntax.is_exhaustive {
            let remark = format!(" (not searched, because the field {reason}: {help})");
            names.for_each(|name| tally.unfilled.add(&name, &remark, resource, place));
        } else if !filler.used.is_empty() {
            let note = Diagnostic::note(format!(
                "the field has a variable, but {reason} and is not searched"
            ));
            state.report.add(note.help(help), |it| task.blame(it, resource, Some(place)));
        }
    }
}
