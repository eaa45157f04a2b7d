//! Documents inside strings, a file for each format.

mod assignments;
mod env;
mod ini;
mod properties;
mod toml;
mod yaml;

use std::collections::VecDeque;
use std::fmt::{self, Debug};
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::{Budget, Limit};
use crate::yaml::{Codec, Node, Splices, SyntaxError, binary, lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    /// Which reads JSON too, and keeps it JSON.
    Yaml,
    Toml,
    Properties,
    Env,
    Ini,
}

impl Format {
    /// The format that a key claims by its ending.
    pub fn of_key(key: &str) -> Option<Self> {
        Some(match key.rsplit_once('.')?.1 {
            "json" => Self::Json,
            "yaml" | "yml" => Self::Yaml,
            "toml" => Self::Toml,
            "properties" => Self::Properties,
            "env" => Self::Env,
            "ini" => Self::Ini,
            _ => return None,
        })
    }

    fn parse(
        self,
        source: &Arc<Source>,
        budget: &Budget,
    ) -> Result<(Box<dyn Syntax>, Vec<Node>), SyntaxError> {
        match self {
            Self::Json | Self::Yaml => yaml::parse(source, self == Self::Json, budget),
            Self::Toml => toml::parse(source, budget),
            Self::Properties => assignments::parse(source, &properties::Properties, budget),
            Self::Env => assignments::parse(source, &env::Env, budget),
            Self::Ini => assignments::parse(source, &ini::Ini, budget),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Json => "JSON",
            Self::Yaml => "YAML",
            Self::Toml => "TOML",
            Self::Properties => "a properties file",
            Self::Env => "an env file",
            Self::Ini => "INI",
        })
    }
}

/// A parsed text that can be written again with edits.
trait Syntax: Debug + Send + Sync {
    fn write(&self, original: &[Node], edited: &[Node]) -> Result<String>;

    /// See [`Codec::conform`].
    fn conform(&self, path: &[&str], value: Node, merges: bool) -> Result<Node>;
}

#[derive(Debug)]
struct Embedded {
    format: Format,
    syntax: Box<dyn Syntax>,
    documents: Vec<Node>,
    /// The string as the resource has it, and its text.
    string: Node,
    source: Arc<Source>,
    is_base64: bool,
}

impl Codec for Embedded {
    fn documents(&self) -> &[Node] {
        &self.documents
    }

    fn render(&self, edited: &[Node]) -> Result<String> {
        let text = self.syntax.write(&self.documents, edited)?;
        if text == self.source.text {
            return Ok(self.string.text().unwrap_or_default().to_owned());
        }
        let text = Source::new(None, text);
        // The `yaml` module reads back what it writes itself.
        let is_proven = matches!(self.format, Format::Json | Format::Yaml);
        if !is_proven
            && !self.format.parse(&text, &Budget::default()).is_ok_and(|(_, read)| read == edited)
        {
            return Err(Diagnostic::error(format!(
                "the edit cannot be written as {} that reads back the same",
                self.format
            )));
        }
        Ok(if self.is_base64 { binary::encode(&text.text) } else { text.text.clone() })
    }

    fn conform(&self, path: &[&str], value: Node, merges: bool) -> Result<Node> {
        self.syntax
            .conform(path, value, merges)
            .map_err(|fault| fault.context(format_args!("in {}", self.format)))
    }

    fn is_flat(&self) -> bool {
        matches!(self.format, Format::Properties | Format::Env)
    }

    fn is_base64(&self) -> bool {
        self.is_base64
    }
}

/// Parses strings. It remembers the last few, because many rules tend to read one settings file.
pub struct Opener {
    budget: Budget,
    recent: VecDeque<Arc<Embedded>>,
}

impl Opener {
    const REMEMBERED: usize = 8;

    pub fn new(budget: Budget) -> Self {
        Self { budget, recent: VecDeque::new() }
    }

    /// Nothing, if `string` is only text.
    pub fn open(
        &mut self,
        string: &Node,
        format: Format,
        is_base64: bool,
    ) -> Result<Option<Arc<dyn Codec>>> {
        string.settle()?;
        let stored = string.text().unwrap_or_default();
        let is_same = |known: &&Arc<Embedded>| {
            known.string.text().is_some_and(|text| std::ptr::eq(text, stored))
                && (known.format, known.is_base64, known.string.is_secret())
                    == (format, is_base64, string.is_secret())
        };
        if let Some(known) = self.recent.iter().find(is_same) {
            return Ok(Some(Arc::clone(known) as _));
        }
        let source =
            Source::new(None, if is_base64 { decode_base64(string)? } else { stored.to_owned() });
        Limit::ValueSize.check(source.text.len())?;
        let parsed = format.parse(&source, &self.budget);
        let (syntax, mut documents) =
            parsed.map_err(|error| unparsable(error, format, &source, string.is_secret()))?;
        if documents.iter().all(|root| root.kind().is_some())
            && documents.iter().any(|root| !root.is_null())
        {
            return Ok(None);
        }
        if string.is_secret() {
            documents.iter_mut().for_each(Node::mark_secret);
        }
        let embedded = Arc::new(Embedded {
            format,
            syntax,
            documents,
            string: string.detached(),
            source,
            is_base64,
        });
        self.recent.truncate(Self::REMEMBERED - 1);
        self.recent.push_front(Arc::clone(&embedded));
        Ok(Some(embedded))
    }

    /// A document for a field that is being created.
    pub fn create(&mut self, format: Format, is_base64: bool) -> Result<Option<Arc<dyn Codec>>> {
        let text = if format == Format::Json { "{}" } else { "" };
        self.open(
            &Node::string(if is_base64 { binary::encode(text) } else { text.to_owned() }),
            format,
            is_base64,
        )
    }
}

fn unparsable(error: SyntaxError, format: Format, source: &Source, is_secret: bool) -> Diagnostic {
    let looks_like_json = source.text.trim_start_matches(lines::BOM).trim_start().starts_with('{');
    let format = if format == Format::Yaml && looks_like_json {
        "JSON or YAML".to_owned()
    } else {
        format.to_string()
    };
    Diagnostic::error(format!(
        "the string cannot be read as {format}: {}",
        error.describe(source, is_secret)
    ))
}

/// The text that a base64 scalar stands for.
pub fn decode_base64(scalar: &Node) -> Result<String> {
    let Some(bytes) = scalar.text().and_then(binary::decode) else {
        return Err(Diagnostic::error(format!("{} is not valid base64", scalar.describe()))
            .help("remove `encoding` if the field holds plain text"));
    };
    String::from_utf8(bytes).map_err(|_| {
        Diagnostic::error("the base64 value is binary data, not the UTF-8 text that is needed here")
    })
}

/// Lets `edit` work on whole lines, and leaves the final line break as present or absent as it was.
fn edit_lines(text: &str, edit: impl FnOnce(&str, &mut Splices) -> Result<()>) -> Result<String> {
    let is_open_ended =
        !text.trim_start_matches(lines::BOM).is_empty() && !text.ends_with(['\n', '\r']);
    let whole_lines = [text, if is_open_ended { lines::newline(text) } else { "" }].concat();
    let mut splices = Splices::default();
    edit(&whole_lines, &mut splices)?;
    let edited = splices.apply(&whole_lines)?;
    Ok(if is_open_ended { lines::chomp(&edited).to_owned() } else { edited })
}
