//! Prints a diagnostic for people, for programs, for GitHub and for a function's `results`.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::Serialize;

use super::data::{Diagnostic, Severity};
use super::message::Message;
use super::redactor::Redactor;
use super::site::Site;

/// A diagnostic as text that may be shown. Every format is made from this.
#[derive(Serialize)]
struct Redacted<'a> {
    severity: String,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    found: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resource: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip)]
    snippets: Vec<String>,
}

impl Diagnostic {
    fn redacted(&self) -> Redacted<'_> {
        let (parts, knows_nothing) = (&*self.0, Redactor::default());
        let redactor = parts.redactor.as_deref().unwrap_or(&knows_nothing);
        let render = |message: &Message| message.render(redactor);
        // Even with a mask in it, a suggestion would tell that a secret is close to what was typed.
        let meant = parts.meant.as_ref().filter(|meant| !meant.mentions_secret(redactor));
        let help = match (meant.map(render), parts.help.as_ref().map(render)) {
            (Some(meant), Some(help)) => Some(format!("did you mean {meant}? Otherwise {help}")),
            (Some(meant), None) => Some(format!("did you mean {meant}?")),
            (None, help) => help,
        };
        let subject = parts.subject.as_ref();
        let sites = parts.rule_site.iter().chain(&parts.input_site);
        // Of the lines of information, only those of `--check` have a position.
        let snippets = match parts.severity {
            Severity::Error | Severity::Info => sites.map(|site| snippet(site, redactor)).collect(),
            Severity::Warning | Severity::Note => parts.input_site.iter().map(position).collect(),
        };
        Redacted {
            severity: parts.severity.to_string(),
            message: render(&parts.message),
            found: parts.found.as_ref().map(render),
            help,
            rule: parts.rule.as_deref(),
            resource: subject
                .filter(|it| !it.kind.is_empty())
                .map(|it| format!("{}/{}", it.kind, it.name)),
            field: subject.and_then(|it| it.field.as_deref()),
            file: None,
            line: None,
            snippets,
        }
    }

    /// The same with a file and a line, which take time to count: the input's, or else the rule's.
    fn located(&self) -> Redacted<'_> {
        let site = self.0.input_site.as_ref().or(self.0.rule_site.as_ref());
        let recorded = || self.subject()?.file.as_ref().map(|(path, _)| path.as_str());
        Redacted {
            file: site.map(Site::path).or_else(recorded),
            line: site.map(|site| site.position().0),
            ..self.redacted()
        }
    }

    /// Everything but the severity and the sites on one line, which is all that a result can hold.
    pub(crate) fn to_one_line(&self) -> String {
        self.redacted().lines().join("; ")
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string(&self.located()).unwrap_or_default()
    }

    /// A workflow command of GitHub Actions. `locate` gives a file's path from the workspace.
    pub(crate) fn to_github(&self, locate: impl Fn(&str) -> String) -> String {
        let escaped =
            |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let command = match self.severity() {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note | Severity::Info => "notice",
        };
        let redacted = self.located();
        let file = redacted.file.map(|file| {
            let file = escaped(&locate(file));
            format!(" file={}", file.replace(':', "%3A").replace(',', "%2C"))
        });
        let line = redacted.line.map(|line| format!(",line={line}"));
        let place: String = file.into_iter().chain(line).collect();
        format!("::{command}{place}::{}", escaped(&redacted.lines().join("\n")))
    }
}

impl Redacted<'_> {
    /// The first line carries everything, because kpt shows only a few.
    fn lines(&self) -> Vec<String> {
        let rule = self.rule.map(|rule| format!("{rule}: ")).unwrap_or_default();
        let found = self.found.as_ref().map(|found| format!("found: {found}"));
        let help = self.help.as_ref().map(|help| format!("help: {help}"));
        [rule + &self.message].into_iter().chain(found).chain(help).collect()
    }
}

fn position(site: &Site) -> String {
    let (line, column) = site.position();
    format!("  --> {}:{line}:{column}", printable(site.path()))
}

fn snippet(site: &Site, redactor: &Redactor) -> String {
    // A mask shifts the columns of the quoted line, so the renderer cannot count them.
    let (position, (line, _)) = (position(site), site.position());
    let Some([before, after]) = site.excerpt(redactor) else { return position };
    let before = printable(&before);
    let caret = AnnotationKind::Primary.span(before.len()..before.len());
    let quote = Snippet::source(before + &printable(&after)).line_start(line).annotation(caret);
    let group = Group::with_level(Level::ERROR).element(quote);
    format!("{position}\n{}", Renderer::plain().render(&[group]))
}

/// Names come from the input, and must not add lines to a log or drive a terminal.
fn printable(text: &str) -> String {
    let shown = |c: char| if c.is_control() { c.escape_default().collect() } else { c.to_string() };
    text.chars().map(shown).collect()
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let redacted = self.redacted();
        let lines: Vec<_> = redacted.lines().iter().map(|line| printable(line)).collect();
        write!(f, "{}: {}", redacted.severity, lines.join("\n  "))?;
        redacted.snippets.iter().try_for_each(|snippet| write!(f, "\n{snippet}"))
    }
}

/// The parts hold secrets, so this too shows only what is rendered.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Diagnostic").field(&self.to_string()).finish()
    }
}

impl std::error::Error for Diagnostic {}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
            Self::Info => "info",
        })
    }
}
