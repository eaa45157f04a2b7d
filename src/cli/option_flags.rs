//! The flags of the one-liners that stand for a target's options, made from their definitions.

use clap::builder::{PossibleValuesParser, ValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::config::{Key, SOURCE_OPTIONS, TARGET_OPTIONS};
use crate::tree::{Map, Node, scalar};

/// The options that make sense for a command that only reads.
const FOR_READING: [&str; 3] = ["optional", "as", "encoding"];

/// The options that `--help` lists among the common flags.
const COMMON: [&str; 4] = ["create", "optional", "overwrite", "merge"];

/// A config's `optional` may also be `some`, which is what a command does without the flag.
const OPTIONAL_HELP: &str = "Succeed even if nothing matches. With false, every selected resource must have the path \
    [default: one must have it]";

/// The options that were given, as a config has them. Without `EDITS`, only those for reading exist.
pub struct OptionFlags<const EDITS: bool>(pub Map);

impl<const EDITS: bool> OptionFlags<EDITS> {
    fn keys() -> impl Iterator<Item = &'static Key> {
        TARGET_OPTIONS.iter().filter(|key| EDITS || FOR_READING.contains(&key.name.as_str()))
    }
}

impl<const EDITS: bool> Args for OptionFlags<EDITS> {
    fn augment_args(command: Command) -> Command {
        command.args(Self::keys().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const EDITS: bool> FromArgMatches for OptionFlags<EDITS> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |key: &'static Key| {
            let text = matches.get_raw(&key.name)?.next()?.to_str()?;
            let is_typed = key.takes_boolean || key.name == "index";
            let node = if is_typed {
                Node::scalar(scalar::of_untyped(text), text)
            } else {
                Node::string(text)
            };
            (!key.is_off_by_default || text != "false").then_some((key.name.as_str(), node))
        };
        Ok(Self(Self::keys().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

fn flag(key: &'static Key) -> Arg {
    let name = key.name.as_str();
    let description = if name == "optional" { OPTIONAL_HELP } else { &key.description };
    let flag = Arg::new(name)
        .long(key.flag())
        .help(description.trim_end_matches('.').replace('`', ""))
        .help_heading((!COMMON.contains(&name)).then_some("More about the field"));
    let values = match key.choices.as_slice() {
        [] if key.takes_boolean => ValueParser::bool(),
        [] => ValueParser::string(),
        choices => PossibleValuesParser::new(choices).into(),
    };
    match &key.value_name {
        Some(name) => flag.value_name(name).value_parser(values).allow_hyphen_values(true),
        None if key.is_off_by_default => flag.action(ArgAction::SetTrue),
        None => flag
            .value_name("BOOL")
            .value_parser(ValueParser::bool())
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true"),
    }
}

/// Leaves these options out of a command's help. They are still parsed, so that an error can say why.
pub fn hiding(groups: &[&[&'static str]]) -> impl Fn(Arg) -> Arg + use<> {
    let names = groups.concat();
    move |flag| if names.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag }
}

/// What `--help` says after the flags.
pub fn help() -> String {
    let listed = |keys: &[Key], hidden: &[&str]| {
        let names = keys.iter().map(|key| key.name.as_str());
        let names: Vec<_> = names.filter(|name| !hidden.contains(name)).collect();
        Vec::from_iter(names.chunks(5).map(|line| line.join(", "))).join(&format!(",\n{:20}", ""))
    };
    // Only the compatible kinds accept `create` on a source, and they ignore it.
    include_str!("help.txt")
        .replace("SOURCE_OPTIONS", &listed(&SOURCE_OPTIONS, &["create"]))
        .replace("TARGET_OPTIONS", &listed(&TARGET_OPTIONS, &[]))
}
