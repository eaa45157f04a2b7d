//! The main job, as a function, a plugin, a filter or an editor of files.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::args::{Args, is_stdin};
use super::encoding::Encoding;
use super::in_place::{self, Staged};
use super::input::{self, Reader};
use super::{Exit, diff, output};
use crate::config::{Compiler, Include};
use crate::diagnostic::{Diagnostic, Severity, Source};
use crate::run::{Edited, Failure, Inputs, Success};
use crate::yaml::lines;

/// Where a manifest came from.
struct Origin {
    path: PathBuf,
    encoding: Encoding,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let (reader, included) = (Reader::default(), RefCell::new(Vec::new()));
    let include = |config: &Source, path: &str| {
        let (path, source) = read_included(&reader, config, path)?;
        included.borrow_mut().push(path);
        Ok(source)
    };
    let given = compile_given(args, &reader, &include)?;
    let (inputs, origins) = read_inputs(args, &reader, &included.take())?;
    let mut plan = match given {
        Some(compiler) => compiler.finish().map_err(|faults| inputs.refuse(faults))?,
        None => inputs.function_config(&include)?,
    };
    plan.strict |= args.strict;
    plan.explain |= args.explain;
    let success = inputs.apply(&plan, args.prints_resources())?;
    output::report(&success.diagnostics);
    let exit = deliver(args, &origins, &success);
    // The process is about to end, and freeing the trees node by node would take a tenth of its time.
    std::mem::forget(success);
    std::mem::forget(inputs);
    exit
}

/// `included` files hold rules, and are left out of directories.
fn read_inputs(
    args: &Args,
    reader: &Reader,
    included: &[PathBuf],
) -> Result<(Inputs, Vec<Origin>), Failure> {
    let rules = || args.configs.iter().chain(included);
    let (mut paths, mut sources) =
        (input::expand(&args.paths, rules())?, input::expand(&args.sources, rules())?);
    input::part(&mut paths, &mut sources);
    let (mut inputs, mut origins, mut faults) = (Inputs::default(), Vec::new(), Vec::new());
    for (path, is_source) in paths
        .into_iter()
        .map(|file| (file.path, false))
        .chain(sources.into_iter().map(|file| (file.path, true)))
    {
        let (encoding, source) = reader.read(&path)?;
        // When the command before us in a pipe fails, this is all that we see of it.
        if is_stdin(&path)
            && source.text.trim_start_matches(lines::BOM).trim_start().is_empty()
            && args.plugin_config.is_none()
        {
            return Err(Diagnostic::error("standard input is empty")
                .help("check the command that was to produce it")
                .into());
        }
        match inputs.parse(source, input::STDIN) {
            Ok(manifest) if is_source => inputs.sources.push(manifest),
            Ok(manifest) => {
                inputs.manifests.push(manifest);
                origins.push(Origin { path, encoding });
            }
            Err(fault) => faults.push(fault),
        }
    }
    if faults.is_empty() { Ok((inputs, origins)) } else { Err(faults.into()) }
}

/// The configs on the command line, unless it is the input that has one.
fn compile_given<'a>(
    args: &Args,
    reader: &Reader,
    include: Include<'a>,
) -> Result<Option<Compiler<'a>>, Failure> {
    let mut compiler = Compiler::new(include);
    if let Some(path) = &args.plugin_config {
        // kustomize has rewritten the config, so its lines are not the user's.
        let (_, source) = reader.read(path)?;
        compiler.add_text(Source::new(None, source.text.clone()), false);
    } else if args.configs.is_empty() {
        return Ok(None);
    }
    for path in &args.configs {
        compiler.add_text(reader.read(path)?.1, args.configs.len() > 1);
    }
    Ok(Some(compiler))
}

/// The file that a `path:` entry of `config` names.
fn read_included(
    reader: &Reader,
    config: &Source,
    path: &str,
) -> Result<(PathBuf, Arc<Source>), Diagnostic> {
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
    let (_, source) =
        reader.read(&path).map_err(|error| Diagnostic::error(format!("{error:#}")).help(help))?;
    Ok((path, source))
}

/// One manifest is printed in its own encoding, and several as one stream.
fn print(origins: &[Origin], edited: &[Edited<'_>]) -> Result<(), Failure> {
    if let ([origin], [only]) = (origins, edited) {
        return Ok(output::print_all(only.text.parts().map(|part| origin.encoding.encode(part)))?);
    }
    let texts: Vec<_> = edited.iter().map(|it| it.text.joined()).collect();
    let is_json = edited.iter().all(|it| it.manifest.0.is_json());
    Ok(output::print(output::concatenate(&texts, is_json)?.as_bytes())?)
}

fn deliver(args: &Args, origins: &[Origin], success: &Success<'_>) -> Result<Exit, Failure> {
    if args.prints_resources() {
        return print(origins, &success.edited).map(|()| Exit::Success);
    }
    let changed: Vec<_> =
        origins.iter().zip(&success.edited).filter(|(_, edited)| edited.is_changed()).collect();
    let mut diffs = String::new();
    if args.diff {
        let mask = success.secrets.mask();
        for (origin, edited) in &changed {
            diffs += &diff::unified(&input::name(&origin.path), edited, &mask)?;
        }
    }
    if args.in_place {
        let stage = |(origin, edited): &(&Origin, &Edited<'_>)| {
            Staged::new(&origin.path, &origin.encoding.encode(&edited.text.joined()))
        };
        in_place::commit(changed.par_iter().map(stage).collect::<Result<_, _>>()?)?;
    }
    output::print(diffs.as_bytes())?;
    if !args.check || changed.is_empty() {
        return Ok(Exit::Success);
    }
    let notes = changed.iter().map(|(origin, _)| {
        Diagnostic::new(Severity::Info, format!("{} would change", input::name(&origin.path)))
    });
    output::report(&notes.collect::<Vec<_>>());
    Ok(Exit::WouldChange)
}
