//! Reads and sets what a node knows besides its value.

use super::meta::{Encoded, Oddity, Respell, Secrecy, Style};
use super::node::{Node, Value};
use super::scalar::{self, ScalarType};
use crate::text::Span;

impl Node {
    /// Records where and how the node was written.
    pub fn written(mut self, span: Span, style: Style) -> Self {
        let meta = self.meta_mut();
        (meta.span, meta.style) = (span, style);
        meta.hints.set_assigned(false);
        meta.is_quoted |= style.is_quoted() || style.is_block_scalar();
        self
    }

    pub fn span(&self) -> Span {
        self.meta().span
    }

    pub fn style(&self) -> Style {
        self.meta().style
    }

    pub fn respell(&self) -> Respell {
        self.meta().hints.respell()
    }

    pub fn is_template(&self) -> bool {
        self.meta().oddity == Oddity::Template
    }

    /// Whether this is a string such as a bare `on`, which other readers take for something else.
    pub fn is_ambiguous(&self) -> bool {
        let is_bare = matches!(
            (self.style(), self.respell()),
            (Style::Plain, Respell::No) | (_, Respell::Bare)
        );
        (is_bare && self.is_retyped_string()) || self.respell() == Respell::Date
    }

    /// The boolean that kubectl and Helm read, if this is a bare `yes`, `off` or the like.
    pub fn as_switch(&self) -> Option<bool> {
        self.text().and_then(scalar::switch).filter(|_| self.is_ambiguous())
    }

    pub(super) fn is_retyped_string(&self) -> bool {
        matches!(self.value(), Value::Scalar(ScalarType::String, text) if scalar::is_retyped(text))
    }

    /// Whether this node, and not just one inside it, must stay out of messages.
    pub fn is_secret(&self) -> bool {
        self.meta().secrecy != Secrecy::Public
            || self.as_open().is_some_and(|open| open.documents().iter().any(Node::holds_secret))
    }

    /// Whether even the keys of a document in this string are secret.
    pub fn is_wholly_secret(&self) -> bool {
        self.meta().secrecy == Secrecy::Secret
    }

    pub fn holds_secret(&self) -> bool {
        self.holds(&Node::is_secret)
    }

    pub fn mark_secret(&mut self) {
        self.meta_mut().secrecy = Secrecy::Secret;
        self.set_decor(None);
        self.children_mut().for_each(Node::mark_secret);
    }

    /// Marks a value that was computed from a secret one.
    pub fn secret_if(mut self, is_secret: bool) -> Self {
        if is_secret {
            self.mark_secret();
        }
        self
    }

    /// A scalar that is computed from this node, and so is as secret as it is.
    pub fn derive(&self, kind: ScalarType, text: &str) -> Node {
        Node::scalar(kind, text).with_decor_of(self).secret_if(self.holds_secret())
    }

    pub fn derive_string(&self, text: &str) -> Node {
        self.derive(ScalarType::String, text)
    }

    /// A key of this map, or of the document in this string, as a value for a message.
    pub fn derive_key(&self, key: &str) -> Node {
        Node::string(key).secret_if(self.is_wholly_secret())
    }

    pub fn encoded(&self) -> Encoded {
        self.meta().encoded
    }

    pub fn with_encoded(mut self, encoded: Encoded) -> Self {
        self.meta_mut().encoded = encoded;
        self
    }
}
