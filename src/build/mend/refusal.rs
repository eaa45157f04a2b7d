//! Why an edit cannot be made.

use crate::build::setter::Line;
use crate::diagnostic::Diagnostic;

pub struct Refusal {
    pub fault: Diagnostic,
    /// A stage whose edit led to it.
    pub stage: Option<usize>,
    /// The line that serves more than was chosen, if that is the reason.
    pub shared: Option<Line>,
}

impl From<Diagnostic> for Refusal {
    fn from(fault: Diagnostic) -> Self {
        Self { fault, stage: None, shared: None }
    }
}
