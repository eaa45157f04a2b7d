//! Finds the resources that a source or a target means.

use std::borrow::Cow;

use super::Engine;
use crate::config::plan::Target;
use crate::diagnostic::{Diagnostic, Result, listed};
use crate::krm::{Resource, Selector};

impl Engine<'_> {
    /// Known before the value is read, so that not even an error in reading it shows it.
    pub(super) fn writes_secret(&mut self, target: &Target) -> bool {
        let paths = target.paths.iter().map(|(_, path)| path);
        let mut fields = Resource::SECRET_FIELDS.iter();
        if !fields.any(|key| paths.clone().any(|path| path.may_start_with(key) || path.names(key)))
        {
            return false;
        } else if target.select.kind.as_ref().is_some_and(|kind| kind.spelling() == "Secret") {
            return true;
        }
        let selected = self.resources.select(&target.select).into_iter();
        let mut resources = selected.map(|position| &self.resources[position]);
        resources.any(|resource| paths.clone().any(|path| resource.may_have_secret_at(path)))
    }

    pub(super) fn only_match(&mut self, selector: &Selector) -> Result<Option<usize>> {
        let mut matches = self.resources.select(selector);
        // A package is often named after its application.
        if selector.kind.is_none()
            && matches.iter().any(|&position| !self.plan.is_tooling(&self.resources[position]))
        {
            matches.retain(|&position| !self.plan.is_tooling(&self.resources[position]));
        }
        if matches.len() > 1 {
            let count = matches.len();
            let message =
                format!("{count} resources match {selector}, and a source must match one");
            let all = matches.iter().map(|&position| &self.resources[position]);
            let is_one_file = all.clone().all(|it| it.file() == self.resources[matches[0]].file());
            let names = all.map(|resource| match resource.file().filter(|_| !is_one_file) {
                Some(file) => format!("{resource} in {file}"),
                None => resource.to_string(),
            });
            let help = "narrow it with `kind`, `name`, `namespace` or `labelSelector`; \
                        to read from each target, use `self: true`";
            return Err(Diagnostic::error(message).found(listed(names)).help(help));
        }
        Ok(matches.pop())
    }

    pub(super) fn selected(&mut self, target: &Target) -> Vec<usize> {
        let (mut selected, report) =
            (self.resources.select(&target.select), &mut self.bench.report);
        let matched = selected.len();
        selected.retain(|&position| {
            let resource = &self.resources[position];
            let reason: Cow<'_, str> =
                match target.reject.iter().find(|(_, entry)| entry.matches(resource)) {
                    _ if resource.is_read_only => "skipped, because it is only a source".into(),
                    Some((index, entry)) => format!("rejected by reject[{index}] {entry}").into(),
                    None if target.select.kind.is_none() && self.plan.is_tooling(resource) => {
                        "skipped, because it configures a tool and `select` gives no kind".into()
                    }
                    None => return true,
                };
            report.explain(&target.origin, || format!("{resource}: {reason}"), &[]);
            false
        });
        if selected.is_empty() && target.optional {
            report.explain(
                &target.origin,
                || format!("skipped, because no resource matches {}", target.select),
                &[],
            );
        } else if selected.is_empty() {
            report.warn(|| {
                let warning = Diagnostic::warning(format!("{} selects no resource", target.select))
                    .help("set `optional: true` if that is fine");
                target.origin.blame(match matched {
                    0 => self.resources.with_near_misses(warning, &target.select),
                    _ => warning.found(format!(
                        "{matched} that are rejected, only sources, or configs of a tool"
                    )),
                })
            });
        }
        selected
    }
}
