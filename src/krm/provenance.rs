//! What a resource that was built, and not read, can tell of its fields.

use crate::diagnostic::Site;
use crate::path::Place;
use crate::tree::Node;

pub trait Provenance: Sync {
    /// The name of its build.
    fn build(&self) -> &str;

    /// If the command line names that build, its path from the argument.
    fn path_below(&self) -> Option<&str>;

    /// What the image of a named build was before each entry of `images`, or a `global` registry, changed it.
    fn earlier_images(&self, image: &Node) -> Vec<Node>;

    /// Whether a JSON patch has put the node where it is.
    fn is_from_operation(&self, node: &Node) -> bool;

    /// The position of the resource that has the deciding line, and the place of that.
    fn document_of(&self, node: &Node) -> Option<(usize, Place)>;

    /// The line that decides a node.
    fn site(&self, node: &Node) -> Option<Site>;

    /// That line and then those that it overrides, each with the value that it gave.
    fn lines(&self, node: &Node) -> Vec<(String, Node)>;
}
