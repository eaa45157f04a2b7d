//! Warnings, notes and the explanation, gathered while the rules run.

use std::collections::{BTreeSet, HashSet};

use super::drift::Changes;
use super::task::Task;
use crate::config::Origin;
use crate::diagnostic::{Diagnostic, Message, Severity, listed, message};
use crate::krm::{Resource, host_annotations};
use crate::path::Place;
use crate::secrets::SecretLog;
use crate::tree::Node;

/// One mistake in a rule can warn about every resource.
const MOST_SHOWN: usize = 200;

pub struct Report {
    pub secrets: SecretLog,
    /// The files of the patches in which an absence was not acted on.
    pub spared_patches: BTreeSet<String>,
    warnings: Capped,
    notes: Capped,
    /// Whether warnings and notes are taken just now, and whether lines of explanation are.
    takes: [bool; 2],
    explanation: Option<Vec<Diagnostic>>,
    changes: Option<Changes>,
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
            spared_patches: BTreeSet::new(),
            warnings: Capped::default(),
            notes: Capped::default(),
            takes: [true; 2],
            explanation: explains.then(Vec::new),
            changes: None,
        }
    }

    /// One field is met at every stage of its resource, and what is to be said of it is said at one.
    pub fn speak(&mut self, remarks: bool, explains: bool) {
        self.takes = [remarks, explains];
    }

    pub fn explains(&self) -> bool {
        self.explanation.is_some()
    }

    /// Adds a warning or a note. `complete` names its rule and resource, which takes time, and so is
    /// called only for one that is shown.
    pub fn add(&mut self, remark: Diagnostic, complete: impl FnOnce(Diagnostic) -> Diagnostic) {
        if remark.severity() == Severity::Info {
            return self.explanation.iter_mut().for_each(|lines| lines.push(remark.clone()));
        } else if !self.takes[0] {
            return;
        }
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

    pub fn add_all(
        &mut self,
        remarks: impl IntoIterator<Item = Diagnostic>,
        complete: impl Fn(Diagnostic) -> Diagnostic,
    ) {
        remarks.into_iter().for_each(|remark| self.add(remark, &complete));
    }

    pub fn explain(&mut self, origin: &Origin, line: impl FnOnce() -> Message) {
        if let Some(lines) = self.explanation.as_mut().filter(|_| self.takes[1]) {
            lines.push(origin.blame(Diagnostic::info(line())));
        }
    }

    pub fn explain_change(
        &mut self,
        task: &Task<'_>,
        resource: &Resource<'_>,
        place: &Place,
        old: Option<&Node>,
        new: Option<&Node>,
    ) {
        if let Some(changes) =
            self.changes.as_mut().filter(|_| old != new && resource.provenance.is_none())
        {
            changes.record(task, resource, place, old, new);
        }
        self.explain(task.origin, || {
            let [old, new] =
                [old, new].map(|it| host_annotations::strip(&place.steps, it?.clone()));
            let show = |node: &Option<Node>| {
                node.as_ref().map_or_else(|| message!("(none)"), Node::show_whole)
            };
            let field = message!("{} {}", resource, place.spell(&resource.root));
            if old == new {
                return message!("{} is unchanged: {}", field, show(&new));
            }
            // A field that is given a secret probably held an older one.
            let old = old.map(|old| old.secret_if(new.as_ref().is_some_and(Node::holds_secret)));
            message!("{}: {} -> {}", field, show(&old), show(&new))
        });
    }

    pub fn track_changes(&mut self) {
        self.changes = Some(Changes::default());
    }

    pub fn take_changes(&mut self) -> Changes {
        self.changes.take().unwrap_or_default()
    }

    pub fn finish(
        mut self,
        error: Option<Diagnostic>,
        is_strict: bool,
    ) -> (Vec<Diagnostic>, SecretLog) {
        let spared = listed(&self.spared_patches).map(|files| {
            Diagnostic::note(message!(
                "patches were passed over, because the resource may have what they lack: {}",
                files
            ))
            .help("to edit one, name its file on the command line or with `file`")
        });
        self.add_all(spared, |it| it);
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
