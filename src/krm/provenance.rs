//! What a resource that was built, and not read, can tell of its fields.

use crate::diagnostic::Site;
use crate::tree::Node;

pub trait Provenance: Sync {
    /// The name of its build.
    fn build(&self) -> &str;

    /// The line that decides a node.
    fn site(&self, node: &Node) -> Option<Site>;

    /// That line and then those that it overrides, each with the value that it gave.
    fn lines(&self, node: &Node) -> Vec<(String, Node)>;
}
