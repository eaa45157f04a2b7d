//! The library's interface: texts in, a text out, and no I/O.

use std::fmt;
use std::sync::Arc;

use crate::config::{Compiler, Params, Plan, Unparsed};
use crate::diagnostic::Diagnostic;
use crate::krm::STDIN;
use crate::run::{Failure, Inputs, Purpose};
use crate::text::{Limit, Text};

/// Checked rules, ready to be applied any number of times.
pub struct Rules(Plan);

/// The result of a run that succeeded.
#[derive(Debug)]
#[non_exhaustive]
pub struct Output {
    /// The input with the edits made.
    pub text: String,
    /// Warnings, notes, and the explanation if the config asks for one.
    pub diagnostics: Vec<Diagnostic>,
}

/// Why a run failed. It displays as the command prints it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Error {
    /// At least one error, then any warnings, notes and explanation.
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
        Limit::FileSize
            .check(config.len())
            .map_err(|limit| Error::new(Diagnostic::from(limit).into()))?;
        let compiler = Compiler::new(&no_files);
        compiler.add_text(&Text::unnamed(config), false);
        compiler.finish().map(Self).map_err(|faults| Error::new(faults.into()))
    }

    /// Applies the rules to YAML or JSON: a stream of documents, a `List` or a ResourceList.
    ///
    /// # Errors
    ///
    /// If the text does not parse or a rule fails. There is no partial result.
    pub fn apply(&self, manifests: &str) -> Result<Output, Error> {
        self.apply_with(manifests, &Params::new())
    }

    /// The same, with values for the rules that read a `param`.
    ///
    /// # Errors
    ///
    /// As for [`Self::apply`].
    pub fn apply_with(&self, manifests: &str, params: &Params) -> Result<Output, Error> {
        inputs(manifests, params, Some(&self.0))
            .and_then(|inputs| output(&inputs, &self.0))
            .map_err(Error::new)
    }
}

/// Runs as a KRM function: applies the functionConfig of a ResourceList to its items.
///
/// # Errors
///
/// If the text is not a ResourceList, its config has faults or a rule fails.
pub fn run_function(resource_list: &str) -> Result<Output, Error> {
    run_function_with(resource_list, &Params::new())
}

/// The same, with values for the rules that read a `param`.
///
/// # Errors
///
/// As for [`run_function`].
pub fn run_function_with(resource_list: &str, params: &Params) -> Result<Output, Error> {
    inputs(resource_list, params, None)
        .and_then(|inputs| output(&inputs, &inputs.function_config(&no_files)?))
        .map_err(Error::new)
}

fn inputs(text: &str, params: &Params, plan: Option<&Plan>) -> Result<Inputs, Failure> {
    let mut inputs = Inputs::new(params.clone());
    inputs.allow_for(text.len())?;
    let file = Unparsed { path: STDIN, text, is_read_only: false };
    let format = plan.map_or(Ok(None), |plan| plan.format_of(file))?;
    inputs.manifests.push(inputs.parse(Text::unnamed(text), None, format, "the input")?);
    Ok(inputs)
}

fn output(inputs: &Inputs, plan: &Plan) -> Result<Output, Failure> {
    let success = inputs.apply(plan, Purpose::Print)?;
    let text = success.result.iter().map(|edited| edited.text.joined()).collect();
    Ok(Output { text, diagnostics: success.diagnostics })
}

fn no_files(_: &Text, path: &str) -> Result<Arc<Text>, Diagnostic> {
    Err(Diagnostic::error(format!("{path} cannot be read, because the library opens no files"))
        .help("inline its rules"))
}

/// It shows none of the values, which may be secret.
impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rules").field("count", &self.0.rules.len()).finish_non_exhaustive()
    }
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
