//! Which files the option `as` gives a format.

use super::origin::Origin;
use super::plan::{Plan, Provider, Rule, StringOptions, Target};
use crate::diagnostic::{Diagnostic, Result};
use crate::embedded::Format;
use crate::krm::{STDIN, Selector};

/// A file that has been read, and is about to be parsed.
#[derive(Clone, Copy)]
pub struct Unparsed<'a> {
    /// The path by which selectors know it.
    pub path: &'a str,
    pub text: &'a str,
    /// No target reaches it.
    pub is_read_only: bool,
}

impl Plan {
    /// The format that the rules name for all of `file`. It is read once, so they have to agree.
    pub fn format_of(&self, file: Unparsed<'_>) -> Result<Option<Format>> {
        let path = Some(file.path).filter(|&path| path != STDIN);
        let named = self.rules.iter().flat_map(|rule| options_for(rule, file));
        let mut named = named.filter_map(|(origin, options)| {
            let format = options.format.filter(|_| !options.is_base64)?;
            format.can_be_whole(path, file.text).then_some((origin, format))
        });
        let Some((_, first)) = named.next() else { return Ok(None) };
        let Some((origin, other)) = named.find(|(_, format)| *format != first) else {
            return Ok(Some(first));
        };
        let fault = format!("`as` takes {} for {other} here, and for {first} earlier", file.path);
        Err(origin.blame(Diagnostic::error(fault).help("give a file the same `as` everywhere")))
    }
}

/// The options of each source and target of `rule` that chooses `file` by its path alone.
fn options_for<'r>(
    rule: &'r Rule,
    file: Unparsed<'r>,
) -> impl Iterator<Item = (&'r Origin, StringOptions)> {
    let chooses = move |selector: &Selector| {
        selector.is_only_a_file() && selector.file.iter().all(|glob| glob.matches(file.path))
    };
    let reaches = move |target: &&Target| {
        !file.is_read_only
            && chooses(&target.select)
            && !target.reject.iter().any(|(_, entry)| chooses(entry))
    };
    let sources = rule.sources.iter().filter(move |source| {
        source.strings.format.is_some()
            && match &source.provider {
                Provider::Resource(selector, _) => chooses(selector),
                Provider::Counterpart(_) => file.is_read_only,
                Provider::Itself(_) => rule.targets.iter().any(|target| reaches(&target)),
                Provider::Inline(_) | Provider::Param(_) => false,
            }
    });
    let targets = rule.targets.iter().filter(|it| it.strings.format.is_some()).filter(reaches);
    sources.map(|it| (&it.origin, it.strings)).chain(targets.map(|it| (&it.origin, it.strings)))
}
