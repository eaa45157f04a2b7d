//! Removes a field.

use super::editor::Editor;
use super::field::Field;
use crate::config::plan::Coerce;
use crate::diagnostic::Result;
use crate::path::{Change, Op};
use crate::tree::Node;

pub struct Delete;

impl Editor for Delete {
    fn changes(&self, field: &mut Field<'_>) -> Result<Vec<Change>> {
        // To append nothing is to do nothing.
        let is_there = field.place.get(&field.resource.root).is_some() && !field.place.appends;
        Ok(if is_there && field.target.overwrites { field.change(Op::Remove) } else { Vec::new() })
    }

    fn fits(&self, _: &Node, _: &Node, _: Option<Coerce>) -> bool {
        true
    }
}
