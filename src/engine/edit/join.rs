//! Joins a list into a field.

use super::editor::Editor;
use super::field::{Field, misfit};
use super::replace;
use crate::config::plan::Join;
use crate::diagnostic::Result;
use crate::path::Change;

impl Editor for Join {
    fn changes(&self, field: &mut Field<'_>) -> Result<Vec<Change>> {
        let given = field.given();
        match &self.for_scalar {
            _ if given.as_list().is_some() => replace::whole(field, Some(self.delimiter.clone())),
            Some(part) if !given.is_null() && !field.place.appends => part.changes(field),
            _ => {
                field.inspect(given);
                let help = "set `index` to replace one piece, or make the value a list to replace them all";
                Err(misfit("`delimiter` without `index` joins a list", given, help))
            }
        }
    }
}
