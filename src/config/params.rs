//! Values that are given at run time.

use std::fmt;

use crate::diagnostic::Redactor;
use crate::tree::{Map, Node, scalar};

/// The values that `source: {param: NAME}` reads.
///
/// A value is untyped text: `true`, `false` and a whole number of up to six digits have those
/// types, and the rest is a string. An empty value counts as missing. The last of a name wins.
#[derive(Clone, Default)]
pub struct Params(Map);

impl Params {
    /// No parameters.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a parameter.
    #[must_use]
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.0.set(name, Node::scalar(scalar::of_untyped(value), value));
        self
    }

    /// Adds a parameter that is masked in messages, as the value of a Secret is.
    #[must_use]
    pub fn with_secret(mut self, name: &str, value: &str) -> Self {
        self.0.set(name, Node::scalar(scalar::of_untyped(value), value).secret_if(true));
        self
    }

    /// Every name that was given, even with an empty value.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys()
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Node> {
        self.0.get(name).filter(|value| value.text() != Some(""))
    }

    /// The map of all that have a value.
    pub(crate) fn all(&self) -> Node {
        Node::map(self.names().filter_map(|name| Some((name, self.get(name)?.clone()))).collect())
    }

    /// Hides the secret ones, for a failure that comes before any rule has run.
    pub(crate) fn redactor(&self) -> Redactor {
        let secrets = self.names().filter_map(|name| self.get(name)).filter(|it| it.is_secret());
        Redactor::new(secrets.filter_map(Node::shared_text).collect())
    }
}

/// It lists only the names, since the values may be secret.
impl fmt::Debug for Params {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}
