//! The command line.

use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand, ValueHint};

/// Writes values to fields of Kubernetes resources, and changes no other byte.
///
/// Without -c it is a KRM function: it reads a ResourceList on stdin, applies the rules of its
/// functionConfig, and writes it to stdout.
#[derive(Parser)]
#[command(version, after_help = include_str!("help.txt"))]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// Files and directories that form one set of resources [default: stdin]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// Read rules from FILE; repeat to run several in order
    #[arg(short, long = "config", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub configs: Vec<PathBuf>,

    /// Resources that rules may read, but that are neither edited nor printed; - is stdin
    #[arg(long, value_name = "FILE")]
    pub sources: Vec<PathBuf>,

    /// Rewrite the files that change, instead of printing
    #[arg(short, long, requires_all = ["paths", "configs"], conflicts_with = "check")]
    pub in_place: bool,

    /// Print a unified diff, with Secret values masked, instead of the resources
    #[arg(long, requires = "configs")]
    pub diff: bool,

    /// Print no resources, and exit with 3 if anything would change
    #[arg(long, requires = "configs")]
    pub check: bool,

    /// Fail on warnings
    #[arg(long)]
    pub strict: bool,

    /// Report on stderr what each rule did
    #[arg(long)]
    pub explain: bool,

    /// The temporary file in which kustomize hands a legacy plugin its config.
    #[arg(skip)]
    pub plugin_config: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print the JSON Schema of a config, for editors
    Schema,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

impl Args {
    pub fn read() -> Result<Self, clap::Error> {
        let mut args = Self::try_parse()?;
        let is_plugin = ["KUSTOMIZE_PLUGIN_CONFIG_ROOT", "KUSTOMIZE_PLUGIN_CONFIG_STRING"]
            .iter()
            .any(|name| std::env::var_os(name).is_some());
        if is_plugin && args.configs.is_empty() && args.paths.len() == 1 {
            args.plugin_config = args.paths.pop();
        }
        let has_paths = !args.paths.is_empty();
        if !has_paths {
            args.paths.push("-".into());
        }
        let complaint = if has_paths && args.configs.is_empty() {
            "files need rules: give them with -c FILE"
        } else if args.stdin_uses() > 1 {
            "stdin can be read only once: with - for -c or --sources, name the resources as files"
        } else if args.in_place && args.paths.iter().any(|path| is_stdin(path)) {
            "--in-place cannot rewrite stdin"
        } else {
            return Ok(args);
        };
        Err(Self::command().error(ErrorKind::ArgumentConflict, complaint))
    }

    pub fn stdin_uses(&self) -> usize {
        self.paths
            .iter()
            .chain(&self.configs)
            .chain(&self.sources)
            .filter(|path| is_stdin(path))
            .count()
    }

    pub fn prints_resources(&self) -> bool {
        !(self.in_place || self.diff || self.check)
    }
}
