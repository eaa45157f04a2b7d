//! Lets a copy of a value take its comments and quotes to another document.

use super::node::Node;
use crate::text::{Decors, Span};

impl Node {
    /// A [detached](Self::detached) copy in which each member has its decor. `key` is the span of
    /// this node's own key. What holds a secret has none, since `abc #def` may be one password.
    pub fn detached_with(&self, key: Span, decors: &Decors) -> Node {
        let mut copy = self.detached();
        copy.decorate_like(self, key, decors);
        copy
    }

    /// Returns whether the node holds a secret.
    fn decorate_like(&mut self, read: &Node, key: Span, decors: &Decors) -> bool {
        let mut keys = read.as_map().into_iter().flat_map(|map| map.entries().map(|it| it.span));
        let mut holds_secret = read.is_secret();
        for (copy, read) in self.children_mut().zip(read.children()) {
            holds_secret |= copy.decorate_like(read, keys.next().unwrap_or_default(), decors);
        }
        let span = if read.span().is_none() { key } else { read.span() };
        // An earlier rule may have brought the node here.
        let decor = read.decor().or(decors.get(span));
        self.set_decor(decor.filter(|_| !holds_secret).cloned());
        holds_secret
    }

    pub fn with_decor_of(mut self, other: &Node) -> Node {
        self.set_decor(other.decor().cloned());
        self
    }

    /// The same value with no decor at any depth.
    pub fn without_decor(mut self) -> Node {
        if self.holds(&|node| node.decor().is_some()) {
            self.set_decor(None);
            self.children_mut().for_each(|child| *child = std::mem::take(child).without_decor());
        }
        self
    }

    /// Whether a member below this node has a comment, and so needs a line of its own.
    pub fn has_comments_inside(&self) -> bool {
        let is_commented = |node: &Node| node.decor().is_some_and(|it| it.has_comments());
        self.children().any(|it| it.holds(&is_commented))
    }
}
