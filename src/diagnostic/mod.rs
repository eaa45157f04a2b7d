//! What went wrong and where.

mod site;
mod suggest;

use std::fmt;

pub use site::{Site, Source};
pub use suggest::{listed, nearest};

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The run failed and changed nothing.
    Error,
    /// The run succeeded, but a rule probably did not do what was meant.
    Warning,
    /// A line of the explanation that `explain: true` asks for.
    Info,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        })
    }
}

/// An error, a warning or a line of explanation. It displays as the command prints it, and never
/// holds the value of a Secret.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    severity: Severity,
    rule: Option<String>,
    message: String,
    found: Option<String>,
    help: Option<String>,
    subject: Option<Subject>,
    sites: Vec<Site>,
}

/// The resource, and the field of it, that a diagnostic is about.
#[derive(Clone, Debug)]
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

    pub(crate) fn new(severity: Severity, message: impl Into<String>) -> Self {
        let message = message.into();
        let sites = Vec::new();
        Self(Box::new(Parts {
            severity,
            rule: None,
            message,
            found: None,
            help: None,
            subject: None,
            sites,
        }))
    }

    pub(crate) fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    pub(crate) fn into_error(mut self) -> Self {
        self.0.severity = Severity::Error;
        self
    }

    pub(crate) fn found(mut self, found: impl Into<Option<String>>) -> Self {
        self.0.found = found.into();
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Opens the help with a suggestion, if there is one.
    pub(crate) fn suggest(mut self, meant: Option<impl fmt::Display>) -> Self {
        if let Some(meant) = meant {
            self.0.help = Some(match self.0.help {
                Some(help) => format!("did you mean {meant}? Otherwise {help}"),
                None => format!("did you mean {meant}?"),
            });
        }
        self
    }

    /// Opens the message with what it is about.
    pub(crate) fn context(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// Names the rule, unless a more exact part of it is named already.
    pub(crate) fn in_rule(mut self, rule: impl fmt::Display, site: Option<Site>) -> Self {
        if self.0.rule.is_none() {
            self.0.rule = Some(rule.to_string());
            self.0.sites.splice(0..0, site);
        }
        self
    }

    pub(crate) fn about(mut self, subject: Subject) -> Self {
        self.0.subject = Some(subject);
        self
    }

    pub(crate) fn at(mut self, site: Option<Site>) -> Self {
        self.0.sites.extend(site);
        self
    }

    /// Masks the values that have turned out to be secret, which `find` gives the starts of. Names,
    /// keys and paths stay, even if a secret is the same word.
    pub(crate) fn hide(&mut self, find: &dyn Fn(&str) -> Vec<usize>) {
        let Parts { message, found, sites, .. } = &mut *self.0;
        mask_values(message, find, &[]);
        // What a matcher found is listed as `key=value`.
        found.iter_mut().for_each(|found| mask_values(found, find, &["="]));
        sites.iter_mut().for_each(|site| site.hide(find));
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn subject(&self) -> Option<&Subject> {
        self.0.subject.as_ref()
    }

    /// Everything but the severity and the sites on one line, which is all a result can hold.
    pub(crate) fn one_line(&self) -> String {
        let notes = self.notes().map(|(label, note)| format!("; {label}: {note}"));
        std::iter::once(self.headline()).chain(notes).collect()
    }

    fn headline(&self) -> String {
        match &self.0.rule {
            Some(rule) => format!("{rule}: {}", self.0.message),
            None => self.0.message.clone(),
        }
    }

    fn notes(&self) -> impl Iterator<Item = (&str, &str)> {
        let notes = [("found", &self.0.found), ("help", &self.0.help)];
        notes.into_iter().filter_map(|(label, note)| Some((label, note.as_deref()?)))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.0.severity, printable(&self.headline()))?;
        for (label, note) in self.notes() {
            write!(f, "\n  {label}: {}", printable(note))?;
        }
        if self.0.severity == Severity::Error {
            self.0.sites.iter().try_for_each(|site| write!(f, "\n{site}"))?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}

/// A value is in quotes, or is a number on its own, or follows one of `leads`.
fn mask_values(text: &mut String, find: &dyn Fn(&str) -> Vec<usize>, leads: &[&str]) {
    let mut starts = find(text);
    starts.sort_unstable();
    starts.dedup();
    for at in starts.into_iter().rev() {
        let Some((before, rest)) = text.split_at_checked(at) else { continue };
        let is_number = before.ends_with(' ') && rest.starts_with(|c: char| c.is_ascii_digit());
        let len = if before.replace("\\\"", "").matches('"').count() % 2 == 1 {
            rest.rfind('"')
        } else if is_number || leads.iter().any(|lead| before.ends_with(lead)) {
            rest.find(if is_number { " " } else { ", " })
        } else {
            continue;
        };
        text.replace_range(at..len.map_or(text.len(), |len| at + len), MASK);
    }
}

/// Names come from the input, and must not add lines to a log or drive a terminal.
fn printable(text: &str) -> String {
    let shown = |c: char| if c.is_control() { c.escape_default().collect() } else { c.to_string() };
    text.chars().map(shown).collect()
}

/// What stands in for the value of a Secret.
pub const MASK: &str = "***";

/// `text` in quotes, cut to a length that fits in a message.
pub fn quoted(text: &str) -> String {
    const MOST: usize = 120;
    match text.char_indices().nth(MOST) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
