//! What the writer knows as it goes through one document.

use std::collections::HashMap;

use super::emit::{Dialect, Emitter};
use super::indent::IndentStyle;
use crate::text::{Comments, Splices};
use crate::tree::{Node, Respell, Value};
use crate::yaml::read::{Extras, NodeProperties, json};

/// Where a node stands.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub nesting: Nesting<'a>,
    pub dialect: Dialect,
}

#[derive(Clone, Copy)]
pub enum Nesting<'a> {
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

pub struct Writer<'a> {
    pub text: &'a str,
    pub extras: Option<&'a Extras>,
    /// The value that each anchor written so far has in the output.
    pub anchors: HashMap<&'a str, Node>,
    pub ancestors: Vec<&'a Node>,
    /// The style around the innermost ancestor, once it is known.
    pub indent_style: Option<IndentStyle<'a>>,
    /// Whether a document that is JSON has comments, once that is known.
    has_json_comments: Option<bool>,
    pub splices: Splices,
}

impl<'a> Writer<'a> {
    pub fn new(text: &'a str, extras: Option<&'a Extras>) -> Self {
        Self {
            text,
            extras,
            anchors: HashMap::new(),
            ancestors: Vec::new(),
            indent_style: None,
            has_json_comments: None,
            splices: Splices::default(),
        }
    }

    /// A writer for another thread, at the same place in a document that has no aliases.
    pub fn branch(&self) -> Self {
        Self {
            anchors: HashMap::new(),
            ancestors: self.ancestors.clone(),
            splices: self.splices.branch(),
            ..*self
        }
    }

    /// Whether there is no need to look inside. With aliases there always is, because an edit to an
    /// anchored node concerns them wherever they are.
    pub fn is_untouched(&self, old: &Node, new: &Node) -> bool {
        !self.extras.is_some_and(Extras::has_aliases)
            && new.respell() == Respell::No
            && old.shares_contents(new)
    }

    /// What an alias will stand for in the output.
    pub fn aliased(&self, alias: &Node) -> Option<&Node> {
        self.anchors.get(&self.text[alias.span().start() + 1..alias.span().end()])
    }

    pub fn properties(&self, node: &Node) -> NodeProperties {
        Extras::properties(self.extras, node)
    }

    pub fn indent_style(&mut self) -> IndentStyle<'a> {
        *self.indent_style.get_or_insert_with(|| IndentStyle::around(self.text, &self.ancestors))
    }

    /// An emitter for `node`. The style takes time to find, and a single word needs none.
    pub fn emitter(&mut self, node: &Node, dialect: Dialect) -> Emitter<'a> {
        let is_word = matches!(node.value(), Value::Scalar(_, text) if !text.contains('\n'));
        let indent_style = if is_word { IndentStyle::default() } else { self.indent_style() };
        self.emitter_in(indent_style, node, dialect)
    }

    pub fn emitter_in(
        &mut self,
        style: IndentStyle<'a>,
        node: &Node,
        dialect: Dialect,
    ) -> Emitter<'a> {
        let comments = self.comments_for(node, dialect);
        Emitter::new(style, dialect).beside(self.text, self.extras, comments)
    }

    /// How to spell the comments that `node` brings. The reader of JSON that has none may refuse them.
    fn comments_for(&mut self, node: &Node, dialect: Dialect) -> Option<Comments> {
        if dialect != Dialect::Json {
            return Some(Comments::Hash);
        }
        let start = self.ancestors.first()?.span().start();
        let has_comments = node.holds(&|it| it.decor().is_some())
            && *self.has_json_comments.get_or_insert_with(|| json::has_comments(self.text, start));
        has_comments.then_some(Comments::Slash)
    }
}
