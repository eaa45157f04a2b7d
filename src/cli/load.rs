//! Reads and parses the rules and the inputs of a job.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::directory::{self, FileFinder, Found};
use super::encoding::Encoding;
use super::input::{self, FileReader, is_stdin};
use super::job::{Job, RuleSource};
use super::lock::Lock;
use super::output::Messages;
use crate::config::{Compiler, Include};
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::{FileGlob, Manifest};
use crate::run::{Failure, Inputs};
use crate::text::{Text, lines};
use crate::tree::Node;

/// Where a manifest came from.
pub struct InputFile {
    pub path: PathBuf,
    pub encoding: Encoding,
}

pub struct Loaded {
    /// The file of each manifest.
    pub files: Vec<InputFile>,
    /// A line of explanation for each entry that was passed over.
    pub passed_over: Vec<Diagnostic>,
    /// It is there if the files are to be rewritten, and has to be kept until then.
    pub lock: Option<Lock>,
}

/// The rules on the command line, unless it is the input that has them.
pub fn rules<'a>(
    job: &Job,
    reader: &FileReader,
    include: Include<'a>,
) -> Result<Option<Compiler<'a>>> {
    let compiler = Compiler::new(include);
    match &job.rules {
        RuleSource::FunctionConfig => return Ok(None),
        RuleSource::OneLiner(line) => compiler.add_command_line(line.config(&job.common)?),
        RuleSource::Files { plugin, configs } => {
            if let Some(path) = plugin {
                // kustomize has rewritten the config, so its lines are not the user's.
                compiler.add_text(&Text::unnamed(&*reader.read(path)?.1.content), false);
            }
            for path in configs {
                compiler.add_text(&reader.read(path)?.1, configs.len() > 1 || plugin.is_some());
            }
        }
    }
    Ok(Some(compiler))
}

/// The file that a `path:` entry of `config` names.
pub fn included(reader: &FileReader, config: &Text, path: &str) -> Result<(PathBuf, Arc<Text>)> {
    let directory = config.path.as_deref().and_then(|config| Path::new(config).parent());
    let path =
        directory.filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new(".")).join(path);
    let help = match config.path {
        Some(_) => "the path is relative to the config file",
        None => {
            "the path is relative to the working directory; \
             in a container the file has to be mounted, or its rules inlined"
        }
    };
    let (_, text) = reader.read(&path).map_err(|error| Diagnostic::from(error).help(help))?;
    Ok((path, text))
}

/// Fills `inputs`. The `included` files hold rules.
pub fn inputs(
    job: &Job,
    reader: &FileReader,
    included: &[PathBuf],
    inputs: &mut Inputs,
    messages: &Messages,
) -> Result<Loaded, Failure> {
    let excluded = job
        .common
        .exclude
        .iter()
        .map(|glob| FileGlob::parse(&from_here(glob)).map_err(|it| it.context("--exclude")));
    let mut finder =
        FileFinder::new(excluded.collect::<Result<_>>()?, job.configs().iter().chain(included));
    // What writes to a pipe may need the lock before it can finish.
    let pipes =
        job.common.sources.iter().filter(|it| is_stdin(it) || !(it.is_file() || it.is_dir()));
    let mut piped = HashMap::new();
    for path in pipes {
        if !piped.contains_key(path) {
            piped.insert(path, reader.read(path)?);
        }
    }
    let (mut found, lock) = match job.delivery.in_place {
        true => locked(&job.paths, &mut finder, messages)?,
        false => (finder.expand(&job.paths)?, None),
    };
    let mut sources = finder.expand(&job.common.sources)?;
    directory::divide(&mut found, &mut sources);
    let input_count = found.len();
    found.append(&mut sources);

    let read = |file: &Found| match piped.remove(&file.path) {
        Some(read) => Ok(read),
        None => reader.read(&file.path).map_err(|error| with_way_out(error.into(), file)),
    };
    let texts = found.iter().map(read).collect::<Result<Vec<_>>>()?;
    inputs.allow_for(texts.iter().map(|(_, text)| text.content.len()).sum())?;
    let parse = |(file, (_, text)): (&Found, &(_, Arc<Text>))| parse(job, file, text, inputs);
    let parsed: Vec<_> = found.par_iter().zip(&texts).map(parse).collect();

    let (mut files, mut faults) = (Vec::new(), Vec::new());
    for (position, ((file, (encoding, _)), parsed)) in
        found.into_iter().zip(texts).zip(parsed).enumerate()
    {
        match parsed {
            Ok(None) => {
                finder.pass_over(&file.path, "it is a chart's template, and not plain YAML")
            }
            Ok(Some(manifest)) if position >= input_count => inputs.sources.push(manifest),
            Ok(Some(manifest)) => {
                inputs.manifests.push(manifest);
                files.push(InputFile { path: file.path, encoding });
            }
            Err(fault) => faults.push(with_way_out(fault, &file)),
        }
    }
    if faults.is_empty() {
        return Ok(Loaded { files, passed_over: finder.passed_over, lock });
    }
    // One file that parses is no ResourceList to answer.
    inputs.manifests.clear();
    Err(inputs.refuse(faults))
}

/// The files that `paths` stand for, and a lock on them. It is taken before the walk, which could
/// miss a file that another run is renaming.
fn locked(
    paths: &[PathBuf],
    finder: &mut FileFinder,
    messages: &Messages,
) -> Result<(Vec<Found>, Option<Lock>)> {
    let mut directories: Vec<_> = paths.iter().filter_map(|it| directory::holding(it)).collect();
    loop {
        let lock = Lock::over(&directories, messages);
        let found = finder.expand(paths)?;
        // A link in a directory may lead out of it.
        let outside = found.iter().filter_map(Found::directory).filter(|it| !lock.covers(it));
        let known = directories.len();
        directories.extend(outside.map(Path::to_owned));
        if directories.len() == known {
            return Ok((found, Some(lock)));
        }
        finder.passed_over.clear();
    }
}

/// In a glob, a leading slash is the working directory, so a full path has to lose what leads there.
fn from_here(glob: &str) -> String {
    let below =
        std::env::current_dir().ok().and_then(|here| Path::new(glob).strip_prefix(here).ok());
    below.map_or_else(|| glob.to_owned(), |below| format!("/{}", below.display()))
}

/// It gives nothing for a template of a chart that a directory holds.
fn parse(job: &Job, file: &Found, text: &Arc<Text>, inputs: &Inputs) -> Result<Option<Manifest>> {
    let is_piped = is_stdin(&file.path);
    let may_be_empty =
        job.common.allow_empty || matches!(job.rules, RuleSource::Files { plugin: Some(_), .. });
    // When the command before us in a pipe fails, this is all that we see of it.
    if is_piped
        && !may_be_empty
        && text.content.trim_start_matches(lines::BOM).trim_start().is_empty()
    {
        return Err(Diagnostic::error("standard input is empty")
            .help("check the command that was to produce it, or give --allow-empty"));
    }
    let path = (!is_piped).then(|| input::relative(&file.path));
    let parsed = inputs.parse(Arc::clone(text), path, input::STDIN);
    let is_plain = |manifest: &Manifest| {
        !text.content.contains("{{")
            || !manifest.roots().iter().any(|root| root.holds(&Node::is_template))
    };
    if !file.is_named() && !parsed.as_ref().is_ok_and(is_plain) && file.is_in_chart_templates() {
        return Ok(None);
    }
    parsed.map(Some)
}

fn with_way_out(fault: Diagnostic, file: &Found) -> Diagnostic {
    if file.is_named() {
        return fault;
    }
    let path = input::relative(&file.path);
    fault.also_help(&format!(
        "to pass over the file, give --exclude {path} or list it in .krmignore"
    ))
}

impl From<anyhow::Error> for Diagnostic {
    fn from(error: anyhow::Error) -> Self {
        Self::error(format!("{error:#}"))
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Diagnostic::from(error).into()
    }
}
