//! `--set`, `--set-env` and `--set-file`. Only these read the environment for a rule.

use std::env::{self, VarError};
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::ArgMatches;

use super::input::FileReader;
use crate::config::Params;
use crate::text::lines;

pub struct Param {
    name: String,
    given: Given,
}

enum Given {
    Text(String),
    Variable(String),
    File(PathBuf),
}

impl Param {
    /// The parameters of all three flags, in the order of the command line.
    pub fn in_order(matches: &ArgMatches) -> Result<Vec<Self>, String> {
        let mut params = Vec::new();
        for flag in ["set", "set_env", "set_file"] {
            let positions = matches.indices_of(flag).into_iter().flatten();
            for (position, text) in
                positions.zip(matches.get_many::<String>(flag).into_iter().flatten())
            {
                params.push((position, Self::parse(flag, text)?));
            }
        }
        params.sort_by_key(|&(position, _)| position);
        Ok(params.into_iter().map(|(_, param)| param).collect())
    }

    /// The complaint does not repeat the argument, which may be a secret that lacks its name.
    fn parse(flag: &str, text: &str) -> Result<Self, String> {
        let (name, given) = match (flag, text.split_once('=')) {
            ("set", Some((name, value))) => (name, Given::Text(value.to_owned())),
            ("set_env", None) => (text, Given::Variable(text.to_owned())),
            ("set_env", Some((name, variable))) => (name, Given::Variable(variable.to_owned())),
            ("set_file", Some((name, file))) => (name, Given::File(file.into())),
            _ => ("", Given::Text(String::new())),
        };
        if name.is_empty() {
            return Err(
                "write --set NAME=VALUE, --set-env NAME[=VARIABLE] or --set-file NAME=FILE"
                    .to_owned(),
            );
        }
        Ok(Self { name: name.to_owned(), given })
    }

    pub fn file(&self) -> Option<&PathBuf> {
        if let Given::File(path) = &self.given { Some(path) } else { None }
    }
}

pub fn read(params: &[Param], reader: &FileReader) -> Result<Params> {
    params.iter().try_fold(Params::new(), |params, Param { name, given }| {
        Ok(match given {
            Given::Text(value) => params.with(name, value),
            Given::Variable(variable) => match env::var(variable) {
                Err(VarError::NotUnicode(_)) => {
                    bail!("the environment variable {variable} is not valid UTF-8")
                }
                value => params.with_secret(name, &value.unwrap_or_default()),
            },
            // A byte order mark says how the file is encoded, and is no part of its text.
            Given::File(path) => params
                .with_secret(name, reader.read(path)?.1.content.trim_start_matches(lines::BOM)),
        })
    })
}
