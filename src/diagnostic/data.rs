//! The parts of a diagnostic.

use std::sync::Arc;

use super::message::{Message, Phrase, message, quoted};
use super::redactor::Redactor;
use super::site::Site;
use crate::text::{Limit, PatternError, SpliceError};

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The run failed and changed nothing.
    Error,
    /// The run succeeded, but part of what was meant did not happen. A strict run fails instead.
    Warning,
    /// A line of the explanation that `explain: true` asks for.
    Info,
    /// The result is probably a mistake, but could be meant. A strict run still succeeds.
    Note,
}

/// An error, a warning, a note or a line of explanation. It displays as the command prints it, and
/// never shows a secret.
#[derive(Clone)]
pub struct Diagnostic(pub(super) Box<Parts>);

#[derive(Clone)]
pub(super) struct Parts {
    pub severity: Severity,
    pub rule: Option<String>,
    pub message: Message,
    pub found: Option<Message>,
    pub meant: Option<Message>,
    pub help: Option<Message>,
    pub subject: Option<Subject>,
    pub rule_site: Option<Site>,
    pub input_site: Option<Site>,
    pub redactor: Option<Arc<Redactor>>,
}

/// The resource, and the field of it, that a diagnostic is about.
#[derive(Clone)]
pub struct Subject {
    pub api_version: String,
    pub kind: String,
    pub name: String,
    pub namespace: String,
    pub field: Option<String>,
    /// The path and document index that a host recorded on the resource.
    pub file: Option<(String, usize)>,
}

impl Diagnostic {
    /// How much this matters.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    pub(crate) fn new(severity: Severity, message: impl Phrase) -> Self {
        Self(Box::new(Parts {
            severity,
            rule: None,
            message: message!("{}", message),
            found: None,
            meant: None,
            help: None,
            subject: None,
            rule_site: None,
            input_site: None,
            redactor: None,
        }))
    }

    pub(crate) fn error(message: impl Phrase) -> Self {
        Self::new(Severity::Error, message)
    }

    pub(crate) fn warning(message: impl Phrase) -> Self {
        Self::new(Severity::Warning, message)
    }

    pub(crate) fn note(message: impl Phrase) -> Self {
        Self::new(Severity::Note, message)
    }

    pub(crate) fn info(message: impl Phrase) -> Self {
        Self::new(Severity::Info, message)
    }

    /// An error that no input should be able to cause.
    pub(crate) fn bug(message: &str) -> Self {
        Self::error(message).help("this is a bug in krm-replace; please report it with the input")
    }

    pub(crate) fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// Adds what is there instead of what was looked for, if anything is.
    pub(crate) fn found(mut self, found: impl Into<Option<Message>>) -> Self {
        self.0.found = found.into();
        self
    }

    pub(crate) fn help(mut self, help: impl Phrase) -> Self {
        self.0.help = Some(message!("{}", help));
        self
    }

    /// Ends the help with one more way out.
    pub(crate) fn also_help(self, more: &str) -> Self {
        match self.0.help.clone() {
            Some(help) => self.help(message!("{}; {}", help, more)),
            None => self.help(more),
        }
    }

    /// Opens the help with a suggestion, if there is one.
    pub(crate) fn suggest(mut self, meant: Option<impl Phrase>) -> Self {
        self.0.meant = meant.map(|meant| message!("{}", meant)).or(self.0.meant);
        self
    }

    /// Opens the message with what it is about.
    pub(crate) fn context(mut self, context: impl Phrase) -> Self {
        self.0.message = message!("{}: {}", context, self.0.message);
        self
    }

    /// Names the rule, unless a more exact part of it is named already.
    pub(crate) fn in_rule(mut self, rule: &str, site: impl FnOnce() -> Option<Site>) -> Self {
        if self.0.rule.is_none() {
            (self.0.rule, self.0.rule_site) = (Some(rule.to_owned()), site());
        }
        self
    }

    /// Respells the options that the message and the help name. See [`Message::respell_options`].
    pub(crate) fn with_options_as(mut self, spell: fn(&str) -> Option<String>) -> Self {
        self.0.message.respell_options(spell);
        self.0.help.iter_mut().for_each(|help| help.respell_options(spell));
        self
    }

    pub(crate) fn about(mut self, subject: Subject) -> Self {
        self.0.subject = Some(subject);
        self
    }

    pub(crate) fn at(mut self, site: Option<Site>) -> Self {
        self.0.input_site = site;
        self
    }

    /// Is about the same field as `other`.
    pub(crate) fn placed_like(mut self, other: Option<&Self>) -> Self {
        self.0.subject = other.and_then(|other| other.0.subject.clone());
        self.at(other.and_then(|other| other.0.input_site.clone()))
    }

    /// Has rendering hide the texts that `redactor` knows, besides the values that are marked.
    pub(crate) fn redacted_by(mut self, redactor: &Arc<Redactor>) -> Self {
        self.0.redactor.get_or_insert_with(|| Arc::clone(redactor));
        let field = self.0.subject.as_mut().and_then(|it| it.field.as_mut());
        field.into_iter().for_each(|it| *it = redactor.without_keys(it));
        self
    }

    pub(crate) fn message(&self) -> &Message {
        &self.0.message
    }

    pub(crate) fn subject(&self) -> Option<&Subject> {
        self.0.subject.as_ref()
    }

    /// Two diagnostics with the same key say the same.
    pub(crate) fn key(&self) -> (Option<String>, Message) {
        (self.0.rule.clone(), self.0.message.clone())
    }
}

impl From<Limit> for Diagnostic {
    fn from(limit: Limit) -> Self {
        Self::error(limit.to_string())
    }
}

impl From<SpliceError> for Diagnostic {
    fn from(error: SpliceError) -> Self {
        match error {
            SpliceError::Past(limit) => limit.into(),
            SpliceError::Misplaced => Self::bug("an edit does not fit its document"),
        }
    }
}

impl From<PatternError> for Diagnostic {
    fn from(error: PatternError) -> Self {
        match error {
            PatternError::Past(limit) => limit.into(),
            PatternError::Invalid { source, reason } => Self::error(format!(
                "{} is not a valid regular expression: {reason}",
                quoted(&source)
            )),
        }
    }
}
