//! The command line, as clap reads it. The doc comments are the text of `--help`.
//!
//! The common flags have no heading, so `--help` lists them first.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

use super::option_flags::{OptionFlags, help, hiding};

const SELECTING: &str = "More ways to select";
const OTHER: &str = "Inputs and messages";

/// The options that are of no use to `delete` and `rename`, which write no value.
const NEED_A_VALUE: &[&str] =
    &["create", "overwrite", "key", "variables", "exhaustive", "insert", "merge"];

/// Edits fields of Kubernetes resources and config files, and changes no other byte.
///
/// Without a command or -c it is a KRM function: it reads a ResourceList on stdin, applies the rules
/// of its functionConfig, and writes it to stdout.
#[derive(Parser)]
#[command(version, after_help = help())]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
pub struct CommandLine {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// Files and directories that form one set of resources [default: stdin]
    #[arg(value_name = "FILE")]
    pub paths: Vec<PathBuf>,

    /// Read rules from FILE; repeat to run several in order
    #[arg(short, long = "config", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub configs: Vec<PathBuf>,

    /// Give a parameter, which rules read with `source: {param: NAME}`
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,

    /// Give a parameter from an environment variable, NAME by default; it is masked in messages
    #[arg(long, value_name = "NAME[=VARIABLE]")]
    pub set_env: Vec<String>,

    /// Give a parameter from the text of a file; it is masked in messages
    #[arg(long, value_name = "NAME=FILE")]
    pub set_file: Vec<String>,

    #[command(flatten)]
    pub delivery: Delivery,

    #[command(flatten)]
    pub common: CommonFlags,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print the fields that a path leads to
    Get(GetArgs),
    /// Write a value to the fields that a path leads to
    Set(SetArgs),
    /// Delete the fields that a path leads to, or with the path . the selected resources
    #[command(mut_args(hiding(&[NEED_A_VALUE])))]
    Delete(DeleteArgs),
    /// Give the entries that a path leads to another key
    #[command(mut_args(hiding(&[NEED_A_VALUE, &["keepNull", "coerce"]])))]
    Rename(RenameArgs),
    /// Give the fields that a path leads to the values that they have in other files
    Copy(CopyArgs),
    /// Print the JSON Schema of a config, for editors
    Schema,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct GetArgs {
    #[command(flatten)]
    pub fields: FieldFlags,
    /// Files and directories [default: stdin]
    #[arg(value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    /// How to print each value; with --built, wide and records also name the build
    #[arg(short, long, value_name = "FORMAT", default_value = "yaml")]
    pub output: ValueFormat,
    /// Print no values, but report each match as an error and exit with 3; no match is success
    #[arg(long, conflicts_with = "output")]
    pub check: bool,
    #[command(flatten)]
    pub options: OptionFlags<false>,
    #[command(flatten)]
    pub common: CommonFlags,
}

#[derive(Args)]
pub struct SetArgs {
    #[command(flatten)]
    pub fields: FieldFlags,
    /// The value, which gets the type that the field needs; one that spells a flag goes after --
    #[arg(allow_hyphen_values = true)]
    pub value: String,
    /// Read VALUE as YAML
    #[arg(long)]
    pub yaml: bool,
    #[command(flatten)]
    pub edit: EditFlags,
}

#[derive(Args)]
pub struct DeleteArgs {
    #[command(flatten)]
    pub fields: FieldFlags,
    #[command(flatten)]
    pub edit: EditFlags,
}

#[derive(Args)]
pub struct RenameArgs {
    #[command(flatten)]
    pub fields: FieldFlags,
    /// The new key, or with --pattern or --placeholder the new part of it
    #[arg(value_name = "NEW", allow_hyphen_values = true)]
    pub value: String,
    #[command(flatten)]
    pub edit: EditFlags,
}

#[derive(Args)]
pub struct CopyArgs {
    #[command(flatten)]
    pub fields: FieldFlags,
    /// The file or directory to copy from; documents correspond by kind and name, and images by name
    #[arg(long, value_name = "FILE|DIR", required = true, value_hint = ValueHint::AnyPath)]
    pub from: Vec<PathBuf>,
    #[command(flatten)]
    pub edit: EditFlags,
}

/// Which fields a one-liner is about.
#[derive(Args)]
pub struct FieldFlags {
    /// A field path, such as spec.replicas or '@images.[name=ghcr.io/acme/api].tag'
    #[arg(value_name = "PATH")]
    pub path: String,
    /// Only resources of this kind, a regular expression [default: every document]
    #[arg(long)]
    pub kind: Option<String>,
    /// Only resources with this name, a regular expression
    #[arg(long)]
    pub name: Option<String>,
    /// Only resources in this namespace, a regular expression
    #[arg(short, long, help_heading = SELECTING)]
    pub namespace: Option<String>,
    /// Only resources with these labels, such as tier=web
    #[arg(short = 'l', long, help_heading = SELECTING)]
    pub selector: Option<String>,
    /// Only documents that pass PATH=v, PATH!=v, PATH~=regex, PATH!~=regex, 'has PATH' or 'no PATH'; repeat for several
    #[arg(long = "where", value_name = "TEST", help_heading = SELECTING)]
    pub tests: Vec<String>,
    /// Print the rule as a config, and do nothing else
    #[arg(long, display_order = 100)]
    pub print_rule: bool,
}

/// How a one-liner edits, and what it edits.
#[derive(Args)]
pub struct EditFlags {
    /// Files and directories [default: stdin]
    #[arg(value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub options: OptionFlags<true>,
    #[command(flatten)]
    pub delivery: Delivery,
    #[command(flatten)]
    pub common: CommonFlags,
}

/// What becomes of the edited resources, if they are not printed.
#[derive(Args, Clone, Copy, Default)]
pub struct Delivery {
    /// Rewrite the files that change, instead of printing
    #[arg(short, long, conflicts_with = "check")]
    pub in_place: bool,
    /// Print a unified diff, with secrets masked, instead of the resources
    #[arg(long)]
    pub diff: bool,
    /// Print no resources, but report each field that would change and exit with 3
    #[arg(long)]
    pub check: bool,
}

impl Delivery {
    pub fn prints_resources(self) -> bool {
        !(self.in_place || self.diff || self.check)
    }
}

#[derive(Args)]
pub struct CommonFlags {
    /// Take a kustomization for what it builds, so that an edit changes that overlay alone
    #[arg(long)]
    pub built: bool,
    /// Files that rules may read, but that are neither edited nor printed; - is stdin
    #[arg(long, value_name = "FILE", help_heading = OTHER)]
    pub sources: Vec<PathBuf>,
    /// Pass over what matches this line of .gitignore syntax in a directory
    #[arg(long, value_name = "GLOB", help_heading = OTHER)]
    pub exclude: Vec<String>,
    /// Succeed, and print nothing, if stdin is empty
    #[arg(long, help_heading = OTHER)]
    pub allow_empty: bool,
    /// Fail on warnings
    #[arg(long, help_heading = OTHER)]
    pub strict: bool,
    /// Report on stderr what each rule did
    #[arg(long, help_heading = OTHER)]
    pub explain: bool,
    /// How to print messages on stderr
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = OTHER)]
    pub message_format: MessageFormat,
    /// Also append the messages to FILE, for a host that hides stderr
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = OTHER)]
    pub log_file: Option<PathBuf>,
}

#[derive(ValueEnum, Clone, Copy)]
pub enum MessageFormat {
    /// For people
    Text,
    /// A JSON object on each line
    Json,
    /// Workflow commands of GitHub Actions
    Github,
}

#[derive(ValueEnum, Clone, Copy)]
pub enum ValueFormat {
    /// A scalar as a line without quotes, and a list or map as a document
    Yaml,
    /// A JSON value on each line
    Json,
    /// A line for each match: file:line, resource, path and value, with tabs between
    Wide,
    /// A JSON object on each line, with file, line, kind, name, namespace, path and value
    Records,
}
