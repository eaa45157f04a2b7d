//! The formats that a string can hold.

use std::fmt;

/// The format of a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// JSON, which may have comments and trailing commas.
    Json,
    /// YAML, or JSON, which stays JSON.
    Yaml,
    /// TOML.
    Toml,
    /// Java properties.
    Properties,
    /// Lines of NAME=value as dotenv and Compose read them, with quotes and `export`.
    Env,
    /// Lines of NAME=value as kustomize and kubectl read them: all after `=` is the value.
    EnvLiteral,
    /// Sections of key = value.
    Ini,
}

impl Format {
    /// The format that a key or a file's name claims by its ending.
    pub fn of_name(name: &str) -> Option<Self> {
        Some(match ending(name)?.as_str() {
            "json" | "jsonc" | "json5" => Self::Json,
            "yaml" | "yml" => Self::Yaml,
            "toml" => Self::Toml,
            "properties" => Self::Properties,
            "env" => Self::Env,
            "ini" => Self::Ini,
            _ => return None,
        })
    }

    /// The same for the path of a file, which may also be named like `.env.production`.
    pub fn of_file(path: &str) -> Option<Self> {
        let name = path.rsplit('/').next()?.to_ascii_lowercase();
        Self::of_name(&name).or(name.starts_with(".env.").then_some(Self::Env))
    }

    /// Whether naming this format for a file is about all of it. It is not if the file is a document
    /// of another kind, which may hold a string in this format. Stdin has no path.
    pub fn can_be_whole(self, path: Option<&str>, text: &str) -> bool {
        // A file without content is a new one, and such a pipe is an empty stream.
        let is_yaml = || first_line(text).map_or(path.is_none(), starts_yaml);
        match path.and_then(Self::of_file) {
            Some(claimed) => claimed.is_flat() && self.is_flat(),
            None => !self.is_yaml_or_json() && !is_yaml(),
        }
    }

    pub fn is_yaml_or_json(self) -> bool {
        matches!(self, Self::Json | Self::Yaml)
    }

    /// Whether a document is one map, in which dots are part of a key.
    pub fn is_flat(self) -> bool {
        matches!(self, Self::Properties | Self::Env | Self::EnvLiteral)
    }

    /// Whether every scalar is a string, so that there are no types to choose among.
    pub fn has_only_text(self) -> bool {
        matches!(self, Self::Properties | Self::Env | Self::EnvLiteral | Self::Ini)
    }
}

fn first_line(text: &str) -> Option<&str> {
    let mut lines = text.trim_start_matches(crate::text::lines::BOM).lines().map(str::trim);
    lines.find(|line| !line.is_empty() && !line.starts_with(['#', ';']) && !line.starts_with("! "))
}

/// Only the first line counts, so that YAML with a fault further down is not taken for other text.
fn starts_yaml(line: &str) -> bool {
    if let Some(rest) = line.strip_prefix('[') {
        // A list of JSON, unless it is the header of a section.
        return rest.is_empty() || rest.trim_start().starts_with('{');
    }
    let quoted = |quote| Some(line.strip_prefix(quote)?.split_once(quote)?.1);
    let rest = quoted('"').or(quoted('\'')).unwrap_or(line);
    let before_sign = rest.split('=').next().unwrap_or_default();
    line.starts_with(['-', '{', '%', '?', '&', '!', '/'])
        || before_sign.contains(": ")
        || before_sign.contains(":\t")
        || (before_sign == rest && rest.ends_with(':'))
}

fn ending(name: &str) -> Option<String> {
    Some(name.rsplit_once('.')?.1.to_ascii_lowercase())
}

/// Whether a string is a script or prose, which may well parse as YAML without being meant to.
pub fn is_script_or_prose(name: &str, text: &str) -> bool {
    const ENDINGS: &str = "sh bash zsh ksh fish ps1 bat cmd py rb pl php lua js mjs ts groovy awk \
                           sql txt text md markdown rst adoc html htm";
    text.trim_start_matches(crate::text::lines::BOM).starts_with("#!")
        || ending(name).is_some_and(|ending| ENDINGS.split(' ').any(|known| known == ending))
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Json => "JSON",
            Self::Yaml => "YAML",
            Self::Toml => "TOML",
            Self::Properties => "a properties file",
            Self::Env => "an env file",
            Self::EnvLiteral => "a literal env file",
            Self::Ini => "INI",
        })
    }
}
