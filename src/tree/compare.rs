//! When two nodes hold the same value.

use super::node::{Node, Value};
use super::scalar::{self, ScalarType};

/// Spelling, position and the order of keys do not count. An open string equals no closed one.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.shares_contents(other)
            || match (self.value(), other.value()) {
                (Value::Scalar(kind, a), Value::Scalar(other, b)) => {
                    kind == other && scalar::same(kind, a, b)
                }
                (Value::List(a), Value::List(b)) => a == b,
                (Value::Map(a), Value::Map(b)) => a == b,
                (Value::Open(a), Value::Open(b)) => a.documents == b.documents,
                _ => false,
            }
    }
}

/// Every value equals itself: `.nan` is compared by its spelling.
impl Eq for Node {}

impl std::hash::Hash for Node {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        match self.value() {
            Value::Scalar(ScalarType::Float, text) => {
                scalar::float(text).map(|n| n.abs().to_bits()).hash(state)
            }
            Value::Scalar(kind, text) => scalar::portable(kind, text).hash(state),
            Value::List(items) => items.hash(state),
            Value::Open(open) => open.documents.hash(state),
            Value::Map(map) => {
                let mut entries: Vec<_> = map.iter().collect();
                entries.sort_unstable_by_key(|&(key, _)| key);
                entries.hash(state);
            }
        }
    }
}
