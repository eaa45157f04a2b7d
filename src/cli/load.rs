//! Reads and parses the rules and the inputs of a job.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::directory::{self, FileFinder, FoundFile};
use super::encoding::Encoding;
use super::input::{self, FileReader, is_stdin};
use super::job::{Job, RuleSource};
use super::kustomizations::{Kustomizations, secret_files_of};
use super::lock::Lock;
use super::one_liner::Action;
use super::output::Messages;
use super::unreadable::Unreadable;
use crate::config::{Compiler, Include, Plan, Unparsed};
use crate::diagnostic::{Diagnostic, Result};
use crate::embedded::Format;
use crate::krm::{self, FileGlob, Manifest};
use crate::run::{Failure, Inputs};
use crate::text::{Text, lines};
use crate::tree::Node;

/// Where a manifest came from.
pub struct InputFile {
    pub path: PathBuf,
    pub encoding: Encoding,
}

/// A file that has not been parsed yet.
pub struct ReadFile {
    found: FoundFile,
    encoding: Encoding,
    text: Arc<Text>,
    is_read_only: bool,
}

pub struct Loaded {
    /// The file of each manifest.
    pub files: Vec<InputFile>,
    /// They wait for the rules, which the input may hold and which may name their formats.
    pub sources: Vec<ReadFile>,
    /// It has a line of explanation for each entry that was passed over.
    pub finder: FileFinder,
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

/// Reads all files, and parses the manifests into `inputs`. The `included` files hold rules.
pub fn inputs(
    job: &Job,
    plan: Option<&Plan>,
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
    finder.takes_data = !job.delivery.prints_resources()
        || job.one_liner().is_some_and(|it| matches!(it.action, Action::Get(_) | Action::Forbid));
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

    let mut unreadable = Unreadable::default();
    let mut read = |found: FoundFile, is_read_only| {
        let read = piped.remove(&found.path).map_or_else(|| reader.read(&found.path), Ok);
        // What a generator reads may be anything, and then is left to the builds.
        let read = Some(read).filter(|it| it.is_ok() || !found.is_data)?;
        let (encoding, text) = unreadable.sift(&found, read.map_err(Diagnostic::from))?;
        Some(ReadFile { found, encoding, text, is_read_only })
    };
    let mut edited = Vec::from_iter(found.into_iter().filter_map(|it| read(it, false)));
    let mut sources = Vec::from_iter(sources.into_iter().filter_map(|it| read(it, true)));
    unreadable.finish()?;
    mark_generated(edited.iter_mut().chain(&mut sources).collect());
    inputs.allow_for(edited.iter().chain(&sources).map(|it| it.text.content.len()).sum())?;
    let (files, manifests) = parse_all(job, plan, edited, inputs, &mut finder)?;
    inputs.manifests = manifests;
    Ok(Loaded { files, sources, finder, lock })
}

/// Marks the files that one among them generates a Secret from, wherever that one is.
fn mark_generated(files: Vec<&mut ReadFile>) {
    let listed =
        files.iter().filter_map(|it| Some(secret_files_of(&it.text, it.found.directory()?)));
    let listed: HashSet<_> = listed.flatten().collect();
    for file in files {
        if file.found.real_path().is_some_and(|real| listed.contains(real)) {
            file.text = file.text.to_secret();
        }
    }
}

/// The manifests among `files`, and where each came from.
pub fn parse_all(
    job: &Job,
    plan: Option<&Plan>,
    mut files: Vec<ReadFile>,
    inputs: &mut Inputs,
    finder: &mut FileFinder,
) -> Result<(Vec<InputFile>, Vec<Manifest>), Failure> {
    let mut kustomizations = Kustomizations::default();
    let named = |file: &mut ReadFile| {
        let found = &file.found;
        if found.real_path().is_some_and(|real| kustomizations.have_secret_file(&found.path, real))
        {
            file.text = file.text.to_secret();
        }
        let path = known_as(file);
        let format = format_of(file, path.as_deref(), plan, &mut kustomizations);
        let scope = found.real_path().and_then(|it| kustomizations.scope_of_patch(&found.path, it));
        (path, format, scope)
    };
    let named: Vec<_> = files.iter_mut().map(named).collect();
    let parsed = files.par_iter().zip(named);
    let parsed = parsed.map(|(file, (path, format, scope))| -> Result<_> {
        let manifest = parse(job, file, path, format?, inputs)?;
        Ok(manifest.map(|it| scope.into_iter().fold(it, Manifest::into_patch)))
    });
    let parsed: Vec<_> = parsed.collect();

    let (mut origins, mut manifests, mut unreadable) =
        (Vec::new(), Vec::new(), Unreadable::default());
    for (ReadFile { found, encoding, text, is_read_only }, parsed) in files.into_iter().zip(parsed)
    {
        if found.is_data && parsed.is_err() {
            continue;
        }
        match unreadable.sift(&found, parsed) {
            Some(None) => {
                finder.pass_over(&found.path, "it is a chart's template, and not plain YAML");
                if !is_read_only {
                    inputs.add_template(&text, input::relative(&found.path))?;
                }
            }
            Some(Some(manifest)) => {
                manifests.push(manifest);
                origins.push(InputFile { path: found.path, encoding });
            }
            None => {}
        }
    }
    unreadable.finish().map_err(|faults| inputs.refuse(faults))?;
    Ok((origins, manifests))
}

/// The path by which selectors know a file. Stdin has none.
fn known_as(file: &ReadFile) -> Option<String> {
    (!is_stdin(&file.found.path)).then(|| input::relative(&file.found.path))
}

/// The format that a rule or a kustomization gives a file, whatever its name says.
fn format_of(
    file: &ReadFile,
    path: Option<&str>,
    plan: Option<&Plan>,
    kustomizations: &mut Kustomizations,
) -> Result<Option<Format>> {
    if path.and_then(Format::of_file).is_some_and(Format::is_yaml_or_json) {
        return Ok(None);
    }
    let (text, is_read_only) = (file.text.content.as_str(), file.is_read_only);
    let unparsed = Unparsed { path: path.unwrap_or(krm::STDIN), text, is_read_only };
    let named = plan.map_or(Ok(None), |plan| plan.format_of(unparsed))?;
    if named.is_some() || path.is_none() {
        return Ok(named);
    }
    let Some(real) = file.found.real_path() else { return Ok(None) };
    Ok(kustomizations.have_env_file(&file.found.path, real)?.then_some(Format::EnvLiteral))
}

/// The files that `paths` stand for, and a lock on them. It is taken before the walk, which could
/// miss a file that another run is renaming.
fn locked(
    paths: &[PathBuf],
    finder: &mut FileFinder,
    messages: &Messages,
) -> Result<(Vec<FoundFile>, Option<Lock>)> {
    let mut directories: Vec<_> = paths.iter().filter_map(|it| directory::holding(it)).collect();
    loop {
        let lock = Lock::over(&directories, messages);
        let found = finder.expand(paths)?;
        // A link in a directory may lead out of it.
        let outside = found.iter().filter_map(FoundFile::directory).filter(|it| !lock.covers(it));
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
fn parse(
    job: &Job,
    ReadFile { found: file, text, .. }: &ReadFile,
    path: Option<String>,
    format: Option<Format>,
    inputs: &Inputs,
) -> Result<Option<Manifest>> {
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
    let parsed = inputs.parse(Arc::clone(text), path, format, input::STDIN);
    let is_plain = |manifest: &Manifest| {
        let has_template = || manifest.roots().iter().any(|root| root.holds(&Node::is_template));
        !(file.is_helper() || (text.content.contains("{{") && has_template()))
    };
    if !file.is_named() && !parsed.as_ref().is_ok_and(is_plain) && file.is_in_chart_templates() {
        return Ok(None);
    }
    parsed.map(|manifest| Some(manifest.found_by(file.argument())))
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
