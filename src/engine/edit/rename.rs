//! Applies another edit to an entry's key instead of its value.

use super::editor::Editor;
use super::field::{Field, misfit};
use crate::config::plan::Coerce;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::typing;
use crate::path::{Change, Op, Place};
use crate::secrets::Scope;
use crate::secrets::sops;
use crate::tree::Node;

pub struct Rename<'e>(pub &'e dyn Editor);

impl Editor for Rename<'_> {
    fn changes(&self, field: &mut Field<'_>) -> Result<Vec<Change>> {
        let Some(old) = field.place.last_key() else {
            return Err(Diagnostic::error("only an entry of a map has a key to rename")
                .help("end the path at the key"));
        };
        // A key is plain text whatever its value is, and secret only inside a secret string.
        let schema = std::mem::take(&mut field.schema);
        field.scope = if field.place.is_direct() { Scope::Outside } else { field.scope };
        (field.coerce, field.is_stored_as_is) = (Some(Coerce::Keep), true);
        let changes = self.0.changes(field)?;
        let Some(new) = changes.first().and_then(Change::node) else { return Ok(Vec::new()) };
        let Some(key) = new.text().filter(|key| !key.is_empty()) else {
            return Err(misfit("a key needs text", new, "give the new key as a string"));
        };
        field.secrets.touch_key(new);
        let value = field.place.get(&field.resource.root).cloned().unwrap_or_default();
        if key != old {
            // SOPS ties a value to the keys that lead to it.
            sops::refuse_encrypted(&value, "renamed")?;
        }
        let parent = field.root_schema.at(&field.resource.root, field.place.parent());
        typing::check_rename(&value, &schema, &parent.key(key))?;
        Ok(field.change(Op::Rename(key.into())))
    }

    fn subject(&self, place: &Place, _: Option<Node>) -> Option<Node> {
        place.last_key().map(Node::string)
    }
}
