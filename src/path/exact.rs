//! Spells a place so that the path can be used again.

use super::place::spell_steps;
use super::syntax::{Path, PathSyntax, spell_key};
use super::terms::Place;
use crate::text::{Patterns, lines};

impl Place {
    /// A path that leads to this field and to no other.
    pub fn exact_path(&self) -> String {
        let path = spell_steps(self.steps.iter(), exact_key);
        if path.is_empty() { ".".to_owned() } else { path }
    }
}

/// Some keys have no spelling as a key, such as the empty one, or none on one line. A pattern has.
fn exact_key(key: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if !key.is_empty() && key.chars().all(is_plain) {
        return key.to_owned();
    }
    let spelled = spell_key(key);
    let path =
        Path::parse(&format!("{spelled}.a"), PathSyntax::default(), &mut Patterns::default());
    let reads_back = path.is_ok_and(|it| matches!(it.segments(), [it, _] if it.key() == Some(key)));
    if reads_back && !lines::upsets_a_row(key) {
        return spelled;
    }
    let escaped =
        |c| if is_plain(c) { c.to_string() } else { format!("\\x{{{:x}}}", u32::from(c)) };
    format!("[~=^{}$]", String::from_iter(key.chars().map(escaped)))
}
