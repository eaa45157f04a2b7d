//! Points out a variable in a Secret's `data`, which a final `**` passes over.

use crate::config::plan::{Filler, Target};
use crate::diagnostic::{Diagnostic, message};
use crate::embedded::decode_base64;
use crate::engine::state::State;
use crate::engine::task::Task;
use crate::path::spell_key;
use crate::tree::{Map, Node};

/// `value` is the map of the variables. Only its own names count, since a secret may be a script.
pub fn undecoded_variables(state: &mut State<'_>, task: &Task<'_>, value: &Node) {
    let resource = &state.store[task.position];
    let (Some(syntax), Some(entries)) = (task.target.edit.variables(), value.as_map()) else {
        return;
    };
    let is_above_data = match task.path.segments() {
        [last] => last.is_search(),
        segments => {
            task.path.may_start_with("data") && segments.last().is_some_and(|it| it.is_search())
        }
    };
    let decodes = |it: &Target| it.edit.variables().is_some() && it.strings.is_base64;
    let mut targets = state.plan.rules.iter().flat_map(|rule| &rule.targets);
    if resource.kind() != "Secret" || !is_above_data || targets.any(decodes) {
        return;
    }
    for (key, field) in
        resource.root.get("data").and_then(Node::as_map).into_iter().flat_map(Map::iter)
    {
        let decoded = decode_base64(field).ok();
        let mut filler = Filler::new(syntax, entries);
        filler.fill(decoded.as_deref().or(field.text()).unwrap_or_default()).ok();
        if filler.used.is_empty() {
            continue;
        }
        let remark = message!(
            "data.{} has a variable, but holds base64 and is not searched",
            spell_key(key)
        );
        let remark = if syntax.is_exhaustive {
            Diagnostic::warning(remark)
        } else {
            Diagnostic::note(remark)
        };
        let help = match decoded {
            Some(_) => "add a target like this one with `encoding: base64`",
            None => "move the key to `stringData`, which takes plain text",
        };
        state.report.add(remark.help(help), |it| task.blame(it, resource, None));
    }
}
