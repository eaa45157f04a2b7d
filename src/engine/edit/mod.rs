//! Works out the changes that a value asks of its fields, and makes none of them.
//!
//! Each kind of edit is one file with an [`Editor`]. `field` is what they all work with.

mod delete;
mod editor;
mod field;
mod fit;
mod insert;
mod join;
mod merge;
mod part;
mod rename;
mod replace;
mod variables;

use std::rc::Rc;

use self::editor::Editor;
use self::field::Field;
use super::locate::{self, Tally};
use super::state::State;
use super::task::Task;
use super::value::RuleValue;
use crate::config::plan::Edit;
use crate::diagnostic::{Result, message};
use crate::krm::Selectable;
use crate::path::{Change, Mode, Place};
use crate::tree::Node;

fn editor(edit: &Edit) -> &dyn Editor {
    match edit {
        Edit::Replace => &replace::Replace,
        Edit::Merge => &merge::Merge,
        Edit::Insert(side) => side,
        Edit::Join(join) => join,
        Edit::Part(part) => part,
        Edit::Variables(syntax) => syntax,
    }
}

/// Null deletes, unless the edit has a meaning of its own for it.
fn editor_for<'t>(task: &Task<'t>, value: &RuleValue) -> &'t dyn Editor {
    let editor = editor(&task.target.edit);
    match value.node.is_null() && !task.target.keeps_null && editor.deletes_for_null() {
        true if !task.is_for_keys => &delete::Delete,
        _ => editor,
    }
}

/// How the path of a task is to be walked.
pub fn mode(task: &Task<'_>) -> Mode<'static> {
    if task.is_for_keys {
        Mode::Rename
    } else {
        editor(&task.target.edit).mode(task.target.creates)
    }
}

/// Whether a field that a search has found can be one that the edit is meant for.
pub fn fits(task: &Task<'_>, old: &Node, value: &RuleValue) -> bool {
    editor_for(task, value).fits(old, &value.node, value.coerce(task.target.coerce))
}

pub fn changes(
    state: &mut State<'_>,
    task: &Task<'_>,
    fields: Vec<(Place, Rc<RuleValue>)>,
    tally: &mut Tally<'_>,
) -> Result<Vec<Change>> {
    if fields.is_empty() {
        return Ok(Vec::new());
    }
    let (mut schema, mut changes, mut is_found) =
        (state.store.schema(task.position), Vec::new(), false);
    if task.path.named_search().is_some() {
        schema = schema.with_pods();
    }
    let first_value = fields.first().map(|(_, value)| Rc::clone(value));
    let (store, report) = (&state.store, &mut state.report);
    let resource = &store[task.position];
    for (place, value) in fields {
        let inner = editor_for(task, &value);
        let editor = if task.is_for_keys { &rename::Rename(inner) } else { inner };
        let blame = |fault| task.blame(fault, resource, Some(&place));
        if !task.target.overwrites && editor.is_taken(&place, &resource.root) {
            let field = || place.spell(&resource.root);
            report.explain(task.origin, || {
                message!("{} {}: skipped, because it has a value", resource, field())
            });
            continue;
        }
        if locate::is_spared(task.target, resource, &place, &schema) {
            report.spared_patches.insert(resource.file().to_owned());
            continue;
        }
        let old = editor.subject(&place, store.field(task.position, &place).map_err(blame)?);
        let mut field =
            Field::new(task, resource, &place, old.as_ref(), &value, &schema, &mut report.secrets);
        field.earlier = &changes;
        let worked_out = editor.changes(&mut field).and_then(|new| field.with_typed_seeds(new));
        let Field { remarks, objection, unfilled, .. } = field;
        unfilled
            .iter()
            .for_each(|(name, remark)| tally.unfilled.add(name, remark, resource, &place));
        report.add_all(remarks, blame);
        let worked_out = worked_out.map_err(blame)?;
        if let Some(fault) = objection.filter(|_| !worked_out.is_empty()) {
            report.add(task.refuse(fault).map_err(blame)?, blame);
        }
        is_found |= !worked_out.is_empty() || value.node.is_null();

        changes.extend(worked_out);
    }
    let editor = editor(&task.target.edit);
    if let Some((sought, value)) = editor.sought().zip(first_value) {
        tally.record_text(state, task, sought, is_found, |text| {
            editor.is_sought_in(text, &value.node)
        });
    }
    Ok(changes)
}
