//! Runs a job, as a function, a plugin, a filter or an editor of files.

use std::cell::RefCell;
use std::path::PathBuf;

use super::disk::FileSystem;
use super::input::{self, FileReader, is_stdin};
use super::job::Job;
use super::load::{self, InputFile, Loaded};
use super::one_liner::Action;
use super::output::{self, Exit, Messages};
use super::{diff, in_place, matches, params};
use crate::diagnostic::{Diagnostic, Result, Site};
use crate::krm::Manifest;
use crate::run::{Edited, Failure, Inputs, Purpose, Success};
use crate::text::{Text, common_start};
use crate::tree::Node;
use crate::yaml;

pub fn run(job: &Job, messages: &Messages) -> Result<Exit, Failure> {
    let (reader, included) = (FileReader::default(), RefCell::new(Vec::new()));
    let include = |config: &Text, path: &str| {
        let (path, text) = load::included(&reader, config, path)?;
        included.borrow_mut().push(path);
        Ok(text)
    };
    let given = load::rules(job, &reader, &include)?.map(|compiler| compiler.finish());
    if let Some(line) = job.rule_to_print() {
        given.transpose()?;
        output::print([yaml::to_yaml(&line.config(&job.common)?)?])?;
        return Ok(Exit::Success);
    }
    let mut inputs = Inputs::new(params::read(&job.params, &reader)?);
    let plan = given.as_ref().and_then(|given| given.as_ref().ok());
    let loaded = load::inputs(job, plan, &reader, &included.take(), &mut inputs, messages);
    let (given, Loaded { files, sources, mut finder, lock: _held }) =
        match (given.transpose(), loaded) {
            (Ok(given), loaded) => (given, loaded?),
            // A file may have failed only for lack of the format that the faulty rules name.
            (Err(mut faults), loaded) => {
                faults.extend(loaded.err().into_iter().flat_map(|failure| failure.diagnostics));
                return Err(inputs.refuse(faults));
            }
        };
    if job.common.allow_empty && is_only_empty_stdin(&files, &inputs.manifests) {
        return Ok(Exit::Success);
    }
    let mut plan = given.map_or_else(|| inputs.function_config(&include), Ok)?;
    (_, inputs.sources) = load::parse_all(job, Some(&plan), sources, &mut inputs, &mut finder)?;
    if !job.paths.iter().any(|it| is_stdin(it)) {
        inputs.disk = Some(Box::new(FileSystem::new()));
    }
    // What is piped has paths from nowhere.
    let real = |path: &PathBuf| {
        std::fs::canonicalize(path).ok().filter(|_| !is_stdin(path)).unwrap_or_default()
    };
    inputs.source_paths = job.common.sources.iter().map(real).collect();
    let is_copy = matches!(job.one_liner().map(|it| &it.action), Some(Action::Copy));
    inputs.built = (job.common.built || is_copy).then(|| job.paths.iter().map(real).collect());
    plan.strict |= job.common.strict;
    plan.explain |= job.common.explain;
    if plan.explain {
        messages.report(&finder.passed_over);
    }
    plan.needs_one_document = job.one_liner().and_then(|line| line.creates_anywhere());

    let purpose = match job.one_liner().map(|line| &line.action) {
        Some(&Action::Get(format)) => {
            let success = inputs.query(&plan)?;
            messages.report(&success.diagnostics);
            output::print([matches::spelled(&success.result, format, job.common.built)?])?;
            return Ok(Exit::Success);
        }
        Some(Action::Forbid) => {
            let success = inputs.forbid(&plan)?;
            messages.report(&success.diagnostics);
            return Ok(messages.findings(success.result));
        }
        _ if job.delivery.prints_resources() => Purpose::Print,
        _ if job.delivery.check => Purpose::Check,
        _ => Purpose::Rewrite,
    };
    if purpose == Purpose::Print && inputs.are_from_kpt() {
        messages.leave_to_host();
    }
    let success = inputs.apply(&plan, purpose)?;
    messages.report(&success.diagnostics);
    let exit = deliver(job, &files, &success, messages);
    // The process is about to end, and freeing the trees node by node would take a tenth of its time.
    std::mem::forget(success);
    std::mem::forget(inputs);
    Ok(exit?)
}

fn is_only_empty_stdin(files: &[InputFile], manifests: &[Manifest]) -> bool {
    matches!((files, manifests), ([file], [it]) if is_stdin(&file.path) && it.roots().iter().all(Node::is_null))
}

fn deliver(
    job: &Job,
    files: &[InputFile],
    success: &Success<Vec<Edited<'_>>>,
    messages: &Messages,
) -> Result<Exit> {
    if job.delivery.prints_resources() {
        return print(files, &success.result).map(|()| Exit::Success);
    }
    let changed: Vec<_> =
        files.iter().zip(&success.result).filter(|(_, it)| it.is_changed()).collect();
    // This comes first, because it may fail, or wait for a pager.
    if job.delivery.diff {
        let diffs = changed
            .iter()
            .map(|(file, it)| diff::unified(&input::name(&file.path), it, &success.redactor));
        output::print_styled(&diffs.collect::<Result<String>>()?)?;
    }
    if job.delivery.in_place {
        messages.report(&in_place::rewrite(&changed)?);
    }
    if !job.delivery.check {
        return Ok(Exit::Success);
    }
    let would_change = |(file, edited): &(&InputFile, &Edited<'_>)| {
        if !edited.changes.is_empty() {
            return edited.changes.clone();
        }
        // A text can change although no value does, as when one gets quotes.
        let (old, new) = (edited.manifest.text(), edited.text.joined());
        let site = Site::new(old, common_start(&old.content, &new));
        vec![Diagnostic::info(format!("{} would change", input::name(&file.path))).at(site)]
    };
    Ok(messages.findings(changed.iter().flat_map(would_change)))
}

/// One manifest is printed in its own encoding, and several as one stream.
fn print(files: &[InputFile], edited: &[Edited<'_>]) -> Result<()> {
    if let ([file], [only]) = (files, edited) {
        return Ok(output::print(only.text.parts().map(|part| file.encoding.encode(part)))?);
    } else if let Some((file, _)) =
        files.iter().zip(edited).find(|(_, it)| it.manifest.stream().is_none())
    {
        let fault = format!(
            "{} is not YAML, so it cannot be printed with other files",
            input::name(&file.path)
        );
        return Err(Diagnostic::error(fault)
            .help("edit it alone or with --in-place, or name it with --sources"));
    }
    let texts: Vec<_> = edited.iter().map(|it| &it.text).collect();
    Ok(output::print([yaml::join(&texts)?])?)
}
