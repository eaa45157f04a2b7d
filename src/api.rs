//! The library's interface: texts in, a text out, and no I/O.

use std::fmt;
use std::sync::Arc;

use crate::config::{Compiler, Plan};
use crate::diagnostic::{Diagnostic, Source};
use crate::limits::Limit;
use crate::run::{Failure, Inputs};

/// Checked rules, ready to be applied any number of times.
#[derive(Debug)]
pub struct Rules(Plan);

/// The result of a run that succeeded.
#[derive(Debug)]
#[non_exhaustive]
pub struct Output {
    /// The input with the edits made.
    pub text: String,
    /// Warnings, and the explanation if the config asks for one.
    pub diagnostics: Vec<Diagnostic>,
}

/// Why a run failed. It displays as the command prints it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Error {
    /// At least one error, then any warnings and explanation.
    pub diagnostics: Vec<Diagnostic>,
    /// If the input was a ResourceList, what to send back: its items unchanged, with `results`.
    pub reply: Option<String>,
}

impl Rules {
    /// Reads a config, or several as a stream of documents.
    ///
    /// # Errors
    ///
    /// Every independent fault in the config. A `path:` entry is one, since the library opens no files.
    pub fn parse(config: &str) -> Result<Self, Error> {
        Limit::InputSize
            .check(config.len())
            .map_err(|limit| Error::new(Diagnostic::from(limit).into()))?;
        let mut compiler = Compiler::new(&no_files);
        compiler.add_text(Source::new(None, config.to_owned()), false);
        compiler.finish().map(Self).map_err(|faults| Error::new(faults.into()))
    }

    /// Applies the rules to YAML or JSON: a stream of documents, a `List` or a ResourceList.
    ///
    /// # Errors
    ///
    /// If the text does not parse or a rule fails. There is no partial result.
    pub fn apply(&self, manifests: &str) -> Result<Output, Error> {
        inputs(manifests).and_then(|inputs| output(&inputs, &self.0)).map_err(Error::new)
    }
}

/// Runs as a KRM function: applies the functionConfig of a ResourceList to its items.
///
/// # Errors
///
/// If the text is not a ResourceList, its config has faults or a rule fails.
pub fn run_function(resource_list: &str) -> Result<Output, Error> {
    inputs(resource_list)
        .and_then(|inputs| output(&inputs, &inputs.function_config(&no_files)?))
        .map_err(Error::new)
}

fn inputs(text: &str) -> Result<Inputs, Failure> {
    let mut inputs = Inputs::default();
    inputs.manifests.push(inputs.parse(Source::new(None, text.to_owned()), "the input")?);
    Ok(inputs)
}

fn output(inputs: &Inputs, plan: &Plan) -> Result<Output, Failure> {
    let success = inputs.apply(plan, true)?;
    Ok(Output {
        text: success.edited.iter().map(|edited| edited.text.joined()).collect(),
        diagnostics: success.diagnostics,
    })
}

fn no_files(_: &Source, path: &str) -> Result<Arc<Source>, Diagnostic> {
    Err(Diagnostic::error(format!("{path} cannot be read, because the library opens no files"))
        .help("inline its rules"))
}

impl Error {
    fn new(Failure { diagnostics, reply }: Failure) -> Self {
        Self { diagnostics, reply }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            &self.diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"),
        )
    }
}

impl std::error::Error for Error {}
