//! What a command line asks for, in one form for every way in.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{ArgMatches, CommandFactory, FromArgMatches};

use super::args::{
    Command, CommandLine, CommonFlags, Delivery, EditFlags, FieldFlags, RenameArgs, SetArgs,
};
use super::input::is_stdin;
use super::one_liner::{Action, OneLiner};
use super::params::Param;
use crate::text::lines;
use crate::tree::{Node, ScalarType};

const ONE_LINERS: [&str; 5] = ["get", "set", "delete", "copy", "rename"];

pub enum Invocation {
    Run(Box<Job>),
    Schema,
    Completions(clap_complete::Shell),
}

pub struct Job {
    pub rules: RuleSource,
    pub params: Vec<Param>,
    /// There is at least one, which may be stdin.
    pub paths: Vec<PathBuf>,
    pub delivery: Delivery,
    pub common: CommonFlags,
}

pub enum RuleSource {
    FunctionConfig,
    /// kustomize hands a legacy plugin its config in a temporary file, whose rules run first.
    Files {
        plugin: Option<PathBuf>,
        configs: Vec<PathBuf>,
    },
    OneLiner(Box<OneLiner>),
}

impl Invocation {
    pub fn parse(args: &[OsString]) -> Result<Self, clap::Error> {
        let trimmed =
            is_under_kustomize().then(|| Vec::from_iter(args.iter().map(without_line_end)));
        let args = trimmed.as_deref().unwrap_or(args);
        let matches = CommandLine::command().try_get_matches_from(args)?;
        let mut line = CommandLine::from_arg_matches(&matches)?;
        let job = match line.command.take() {
            Some(Command::Schema) => return Ok(Self::Schema),
            Some(Command::Completions { shell }) => return Ok(Self::Completions(shell)),
            Some(Command::Get(get)) => Job {
                rules: RuleSource::OneLiner(Box::new(OneLiner {
                    fields: get.fields,
                    action: if get.check { Action::Forbid } else { Action::Get(get.output) },
                    options: get.options.0,
                })),
                params: Vec::new(),
                paths: get.paths,
                delivery: Delivery::default(),
                common: get.common,
            },
            Some(
                Command::Set(SetArgs { value, .. }) | Command::Rename(RenameArgs { value, .. }),
            ) if lacks_value(&value, &matches) => {
                return Err(misuse(&format!(
                    "{value} is a file, but stands where VALUE does: check that a variable was not empty, \
                     or give the value directly after PATH"
                )));
            }
            Some(
                Command::Set(SetArgs { value, .. }) | Command::Rename(RenameArgs { value, .. }),
            ) if value.starts_with('-') && is_flag(&value, args) => {
                let flag = value.split('=').next().unwrap_or_default();
                return Err(misuse(&format!(
                    "this command has no {flag}: see its --help, or put -- before a VALUE that spells a flag"
                )));
            }
            Some(Command::Set(set)) => Job::editing(
                set.fields,
                Action::Set { value: set.value, is_yaml: set.yaml },
                set.edit,
            ),
            Some(Command::Delete(delete)) => {
                Job::editing(delete.fields, Action::Delete, delete.edit)
            }
            Some(Command::Rename(mut rename)) => {
                rename.edit.options.0.set("key", Node::scalar(ScalarType::Bool, "true"));
                Job::editing(
                    rename.fields,
                    Action::Set { value: rename.value, is_yaml: false },
                    rename.edit,
                )
            }
            Some(Command::Copy(mut copy)) => {
                copy.edit.common.sources.append(&mut copy.from);
                Job::editing(copy.fields, Action::Copy, copy.edit)
            }
            None => Job::with_configs(line, &matches)?,
        };
        job.checked().map(|job| Self::Run(Box::new(job)))
    }
}

/// `set tag $EMPTY -i a.yaml b.yaml` would write the name of the first file to the second.
fn lacks_value(value: &str, matches: &ArgMatches) -> bool {
    let index = |name| matches.subcommand()?.1.index_of(name);
    index("path").map(|it| it + 1) != index("value") && Path::new(value).exists()
}

/// VALUE may start with a dash, so clap takes a flag of another command for it.
fn is_flag(value: &str, args: &[OsString]) -> bool {
    let long = value.strip_prefix("--").and_then(|it| it.split('=').next());
    let is_spelled = |flag: &clap::Arg| {
        (long.is_some() && flag.get_long() == long)
            || flag.get_short().is_some_and(|short| value == format!("-{short}"))
    };
    let mut program = CommandLine::command();
    program.build();
    let mut commands = program.get_subcommands().chain([&program]);
    !args.iter().skip_while(|it| *it != "--").any(|it| it == value)
        && commands.any(|command| command.get_arguments().any(is_spelled))
}

fn is_under_kustomize() -> bool {
    let names = ["KUSTOMIZE_PLUGIN_CONFIG_ROOT", "KUSTOMIZE_PLUGIN_CONFIG_STRING"];
    names.iter().any(|name| std::env::var_os(name).is_some())
}

/// kustomize makes an argument of each line of `argsFromFile`, and leaves on it what Windows adds.
fn without_line_end(argument: &OsString) -> OsString {
    match argument.to_str() {
        Some(line) => line.trim_start_matches(lines::BOM).trim_end_matches('\r').into(),
        None => argument.clone(),
    }
}

pub fn misuse(complaint: &str) -> clap::Error {
    CommandLine::command().error(ErrorKind::ArgumentConflict, complaint)
}

impl Job {
    fn editing(fields: FieldFlags, action: Action, flags: EditFlags) -> Self {
        let EditFlags { paths, options, delivery, common } = flags;
        let rules = RuleSource::OneLiner(Box::new(OneLiner { fields, action, options: options.0 }));
        Self { rules, params: Vec::new(), paths, delivery, common }
    }

    fn with_configs(line: CommandLine, matches: &ArgMatches) -> Result<Self, clap::Error> {
        let params = Param::in_order(matches).map_err(|complaint| misuse(&complaint))?;
        let CommandLine { mut paths, configs, delivery, common, .. } = line;
        // A script that is itself the plugin may call us with -c and a file of resources.
        let is_temporary = |path: &PathBuf| {
            path.file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"kust-plugin-config-"))
        };
        let is_plugin = is_under_kustomize()
            && paths.first().is_some_and(|first| is_temporary(first) || configs.is_empty());
        let plugin = is_plugin.then(|| paths.remove(0));
        let rules = match (&plugin, configs.is_empty()) {
            (Some(_), _) if !paths.is_empty() || !delivery.prints_resources() => {
                return Err(misuse("a plugin has to print the resources that it reads on stdin"));
            }
            (None, true) => RuleSource::FunctionConfig,
            _ => RuleSource::Files { plugin, configs },
        };
        Ok(Self { rules, params, paths, delivery, common })
    }

    fn checked(mut self) -> Result<Self, clap::Error> {
        let is_function = matches!(self.rules, RuleSource::FunctionConfig);
        let names_command = self
            .paths
            .first()
            .is_some_and(|it| ONE_LINERS.iter().any(|word| it == Path::new(word)));
        let has_paths = !self.paths.is_empty();
        if !has_paths {
            self.paths.push("-".into());
        }
        let complaint = match self.stdin_uses() {
            _ if self.rule_to_print().is_some() => return Ok(self),
            _ if is_function && names_command => {
                "commands such as get and set come first, before any flag"
            }
            _ if is_function && has_paths => "files need rules: give them with -c FILE, or use set",
            _ if is_function && !self.delivery.prints_resources() => {
                "--in-place, --diff and --check need -c FILE"
            }
            2.. => {
                "stdin can be read only once: with - for -c, --sources or --set-file, name the resources as files"
            }
            _ if self.delivery.in_place && self.paths.iter().any(|path| is_stdin(path)) => {
                "--in-place cannot rewrite stdin: name the files"
            }
            _ => return Ok(self),
        };
        Err(misuse(complaint))
    }

    pub fn configs(&self) -> &[PathBuf] {
        if let RuleSource::Files { configs, .. } = &self.rules { configs } else { &[] }
    }

    pub fn one_liner(&self) -> Option<&OneLiner> {
        if let RuleSource::OneLiner(line) = &self.rules { Some(line) } else { None }
    }

    pub fn rule_to_print(&self) -> Option<&OneLiner> {
        self.one_liner().filter(|line| line.fields.print_rule)
    }

    pub fn stdin_uses(&self) -> usize {
        let files = self.paths.iter().chain(self.configs()).chain(&self.common.sources);
        files
            .chain(self.params.iter().filter_map(Param::file))
            .filter(|path| is_stdin(path))
            .count()
    }
}
