//! From an edited tree to the splices that make the text say the same.
//!
//! The writer walks the tree as it was read beside the tree as it is now, in the order of the text.

mod collection;
mod emit;
mod habits;
mod members;
mod patch;
mod quote;
mod replace;
mod splices;
mod verify;

use std::collections::HashMap;

pub use emit::{to_json, to_yaml};
pub use members::{Fate, Members};
pub use quote::double_quoted;
pub use splices::Splices;
pub use verify::rewrite;

use self::emit::{Dialect, Emitter};
use self::habits::Habits;
use super::meta::Respell;
use super::read::{Parsed, Properties, Rarities};
use super::{Node, Style, Value};
use crate::diagnostic::Result;

/// `text`, which was read as `document`, changed to hold `edited`. Unless it is JSON, it must end with a line break.
fn splice(text: &str, document: &Parsed, edited: &Node) -> Result<String> {
    let rarities = document.rarities.as_deref();
    let mut writer = Writer {
        text,
        rarities,
        anchors: HashMap::new(),
        ancestors: Vec::new(),
        habits: None,
        splices: Splices::default(),
    };
    let dialect = if document.is_json { Dialect::Json } else { Dialect::Yaml };
    writer.node(&document.root, edited, Slot { position: Position::Root, dialect })?;
    writer.splices.apply(text)
}

/// Where a node stands.
#[derive(Clone, Copy)]
struct Slot<'a> {
    position: Position<'a>,
    dialect: Dialect,
}

#[derive(Clone, Copy)]
enum Position<'a> {
    Root,
    /// After the colon or dash of a member that starts in `column`. `lead` is the position just
    /// past that indicator.
    Block {
        column: usize,
        lead: usize,
        is_item: bool,
    },
    /// Between brackets, in a member that has `indent` before it if it starts a line.
    Flow {
        indent: Option<&'a str>,
    },
}

struct Writer<'a> {
    text: &'a str,
    rarities: Option<&'a Rarities>,
    /// The value that each anchor written so far has in the output.
    anchors: HashMap<&'a str, Node>,
    ancestors: Vec<&'a Node>,
    /// Those of the innermost ancestor, once they are known.
    habits: Option<Habits<'a>>,
    splices: Splices,
}

impl<'a> Writer<'a> {
    fn node(&mut self, old: &'a Node, new: &Node, slot: Slot<'a>) -> Result<()> {
        if self.is_untouched(old, new) {
            return Ok(());
        }
        if let Some(anchor) = self.properties(old).anchor {
            self.anchors.insert(&self.text[anchor.start() + 1..anchor.end()], new.clone());
        }
        match (old.value(), new.value()) {
            _ if old.style() == Style::Alias && self.aliased(old) == Some(new) => Ok(()),
            _ if old.style() == Style::Alias => self.replace(old, new, slot),
            (Value::List(_), Value::List(_)) | (Value::Map(_), Value::Map(_)) => {
                self.ancestors.push(old);
                let outer = self.habits.take();
                let written = self.collection(old, new, slot);
                self.habits = outer;
                self.ancestors.pop();
                written
            }
            _ if old == new && new.meta().respell == Respell::No => Ok(()),
            _ => self.replace(old, new, slot),
        }
    }

    /// A quick test. With aliases nothing passes it, because an edit to an anchored node concerns them
    /// wherever they are.
    fn is_untouched(&self, old: &Node, new: &Node) -> bool {
        !self.rarities.is_some_and(|rare| rare.has_aliases)
            && new.meta().respell == Respell::No
            && old.shares_contents(new)
    }

    /// What an alias will stand for in the output.
    fn aliased(&self, alias: &Node) -> Option<&Node> {
        self.anchors.get(&self.text[alias.span().start() + 1..alias.span().end()])
    }

    fn properties(&self, node: &Node) -> Properties {
        let known = self.rarities.and_then(|rare| rare.properties.get(&node.span()));
        known
            .copied()
            .unwrap_or(Properties { content: node.span().start(), ..Properties::default() })
    }

    fn habits(&mut self) -> Habits<'a> {
        *self.habits.get_or_insert_with(|| Habits::around(self.text, &self.ancestors))
    }

    /// An emitter for `node`. Habits take time to find, and a single word needs none.
    fn emitter(&mut self, node: &Node, dialect: Dialect) -> Emitter<'a> {
        let is_word = matches!(node.value(), Value::Scalar(_, text) if !text.contains('\n'));
        let habits = if is_word { Habits::default() } else { self.habits() };
        Emitter::new(habits, dialect).beside(self.text, self.rarities)
    }
}
