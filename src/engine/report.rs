//! Warnings and the explanation, gathered while the rules run.

use std::collections::HashSet;

use crate::config::plan::Origin;
use crate::diagnostic::{Diagnostic, Severity};
use crate::krm::Secrets;
use crate::yaml::{self, Node};

/// One mistake in a rule can warn about every resource.
const MOST_WARNINGS: usize = 200;
const LONGEST_VALUE: usize = 200;

pub struct Outcome {
    /// Errors come first, because kpt shows only four lines of stderr.
    pub diagnostics: Vec<Diagnostic>,
    pub secrets: Secrets,
}

impl Outcome {
    pub fn is_failure(&self) -> bool {
        self.diagnostics.first().is_some_and(|first| first.severity() == Severity::Error)
    }
}

pub struct Report {
    pub secrets: Secrets,
    warnings: Vec<Diagnostic>,
    seen: HashSet<String>,
    unshown: usize,
    explanation: Option<Vec<Line>>,
}

/// Values are spelled out at the end, when all that is secret is known.
struct Line {
    origin: Origin,
    text: String,
    /// A value, or the old and the new. Nothing stands for a field that is not there.
    values: Vec<Option<Node>>,
}

impl Report {
    pub fn new(explains: bool) -> Self {
        Self {
            secrets: Secrets::default(),
            warnings: Vec::new(),
            seen: HashSet::new(),
            unshown: 0,
            explanation: explains.then(Vec::new),
        }
    }

    pub fn explains(&self) -> bool {
        self.explanation.is_some()
    }

    pub fn warn(&mut self, warning: impl FnOnce() -> Diagnostic) {
        if self.warnings.len() >= MOST_WARNINGS {
            self.unshown += 1;
            return;
        }
        let warning = warning();
        if self.seen.insert(warning.one_line()) {
            self.warnings.push(warning);
        }
    }

    pub fn explain(
        &mut self,
        origin: &Origin,
        text: impl FnOnce() -> String,
        values: &[Option<&Node>],
    ) {
        if let Some(lines) = &mut self.explanation {
            lines.push(Line {
                origin: origin.clone(),
                text: text(),
                values: values.iter().map(|value| value.cloned()).collect(),
            });
        }
    }

    pub fn finish(mut self, error: Option<Diagnostic>, is_strict: bool) -> Outcome {
        if self.unshown > 0 {
            self.warnings
                .push(Diagnostic::warning(format!("{} more warnings are not shown", self.unshown)));
        }
        let warnings = self
            .warnings
            .into_iter()
            .map(|warning| if is_strict { warning.into_error() } else { warning });
        let mut diagnostics: Vec<_> = error.into_iter().chain(warnings).collect();
        self.secrets.hide_in(&mut diagnostics);
        if let Some(lines) = self.explanation {
            let mask = self.secrets.mask();
            diagnostics.extend(lines.into_iter().map(|Line { origin, text, values }| {
                let values: Vec<_> = values
                    .iter()
                    .map(|value| {
                        value
                            .as_ref()
                            .map_or("(none)".to_owned(), |value| shown(&mask.apply(value)))
                    })
                    .collect();
                let message = if values.is_empty() {
                    text
                } else {
                    format!("{text}: {}", values.join(" -> "))
                };
                origin.blame(Diagnostic::new(Severity::Info, message))
            }));
        }
        Outcome { diagnostics, secrets: self.secrets }
    }
}

fn shown(masked: &Node) -> String {
    let json = yaml::to_json(masked).unwrap_or_else(|_| masked.describe());
    match json.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => format!("{}...", &json[..end]),
        None => json,
    }
}
