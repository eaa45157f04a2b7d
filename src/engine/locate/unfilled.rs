//! The variables that `exhaustive` cannot fill in.

use std::collections::BTreeMap;

use crate::config::Params;
use crate::diagnostic::{Diagnostic, Message, listed, message};
use crate::krm::Resource;
use crate::path::Place;
use crate::tree::Node;

#[derive(Default)]
pub struct Unfilled {
    /// Each comes with the first place that has it.
    lines: BTreeMap<String, Message>,
    /// An empty error that records the position of the first of all.
    first: Option<Diagnostic>,
}

impl Unfilled {
    /// A variable whose name is secret is known by its place.
    pub fn add(&mut self, name: &Node, remark: &str, resource: &Resource<'_>, place: &Place) {
        let field = || place.spell(&resource.root);
        let key = match name.text().filter(|_| !name.is_secret()) {
            Some(name) => [name, remark].concat(),
            None => format!("{resource} {}", field()),
        };
        let line = || message!("{}{} in {} {}", name.show_bare(), remark, resource, field());
        self.lines.entry(key).or_insert_with(line);
        self.first.get_or_insert_with(|| resource.blame(Diagnostic::error(""), field(), place));
    }

    /// One error lists them all, and points at the first.
    pub(super) fn fault(&self, params: &Params) -> Option<Diagnostic> {
        let list = self.lines.values().cloned().reduce(|mut all, next| {
            all.push(message!(", {}", next));
            all
        })?;
        let empty = listed(params.names().filter(|name| params.get(name).is_none()));
        let fault = Diagnostic::error(message!("variables would be left behind: {}", list))
            .help("give each an entry or a default, or double its `$` to keep it as text")
            .found(empty.map(|it| message!("parameters that are empty or unset: {}", it)));
        Some(fault.placed_like(self.first.as_ref()))
    }
}
