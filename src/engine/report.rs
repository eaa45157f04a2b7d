//! Warnings, notes and the explanation, gathered while the rules run.

use std::collections::HashSet;

use crate::config::Origin;
use crate::diagnostic::{Diagnostic, Message, Severity};
use crate::krm::SecretLog;

/// One mistake in a rule can warn about every resource.
const MOST_SHOWN: usize = 200;

pub struct Report {
    pub secrets: SecretLog,
    warnings: Capped,
    notes: Capped,
    explanation: Option<Vec<Diagnostic>>,
}

/// The first diagnostics of one severity, each once, and how many more there were.
#[derive(Default)]
struct Capped {
    shown: Vec<Diagnostic>,
    seen: HashSet<(Option<String>, Message)>,
    unshown: usize,
}

impl Report {
    pub fn new(explains: bool) -> Self {
        Self {
            secrets: SecretLog::default(),
            warnings: Capped::default(),
            notes: Capped::default(),
            explanation: explains.then(Vec::new),
        }
    }

    pub fn explains(&self) -> bool {
        self.explanation.is_some()
    }

    /// Adds a warning or a note. `complete` names its rule and resource, which takes time, and so is
    /// called only for one that is shown.
    pub fn add(&mut self, remark: Diagnostic, complete: impl FnOnce(Diagnostic) -> Diagnostic) {
        let is_note = remark.severity() == Severity::Note;
        let capped = if is_note { &mut self.notes } else { &mut self.warnings };
        if capped.shown.len() >= MOST_SHOWN {
            capped.unshown += 1;
            return;
        }
        let remark = complete(remark);
        if capped.seen.insert(remark.key()) {
            capped.shown.push(remark);
        }
    }

    pub fn explain(&mut self, origin: &Origin, line: impl FnOnce() -> Message) {
        if let Some(lines) = &mut self.explanation {
            lines.push(origin.blame(Diagnostic::info(line())));
        }
    }

    pub fn finish(
        self,
        error: Option<Diagnostic>,
        is_strict: bool,
    ) -> (Vec<Diagnostic>, SecretLog) {
        let severity = if is_strict { Severity::Error } else { Severity::Warning };
        let warnings = self.warnings.finish("warnings", severity);
        let notes = self.notes.finish("notes", Severity::Note);
        let explanation = self.explanation.into_iter().flatten();
        (error.into_iter().chain(warnings).chain(notes).chain(explanation).collect(), self.secrets)
    }
}

impl Capped {
    fn finish(self, name: &str, severity: Severity) -> impl Iterator<Item = Diagnostic> {
        let more = format!("{} more {name} are not shown", self.unshown);
        let more = (self.unshown > 0).then(|| Diagnostic::new(severity, more));
        self.shown.into_iter().map(move |it| it.with_severity(severity)).chain(more)
    }
}
