//! A string that has been parsed in one of the formats.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use super::format::Format;
use super::syntax::{ParsedText, Syntax};
use super::{assignments, env, env_literal, env_unnamed, ini, properties, toml, yaml};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::text::{Budget, Decors, Limit, Text, base64, lines};
use crate::tree::{Codec, Node, OpenString};
use crate::yaml::{Extras, SyntaxError};

#[derive(Debug)]
pub struct Embedded {
    pub format: Format,
    pub is_base64: bool,
    syntax: Box<dyn Syntax>,
    documents: Vec<Node>,
    /// The string as the resource has it, and its text once that is decoded.
    string: Node,
    text: Arc<Text>,
    decors: OnceLock<Vec<Decors>>,
}

impl Embedded {
    /// Parses a closed string. It gives nothing if the string is only text.
    pub fn parse(
        string: &Node,
        format: Format,
        is_base64: bool,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let stored = string.text().unwrap_or_default();
        let text = Text::unnamed(if is_base64 { decode_base64(string)? } else { stored.into() });
        Limit::ValueSize.check(text.content.len())?;
        let (syntax, mut documents) =
            parse_as(format, &text, budget).map_err(|error| unparsable(&error, format, &text))?;
        if documents.iter().all(|root| root.is_scalar())
            && documents.iter().any(|root| !root.is_null())
        {
            return Ok(None);
        }
        if string.is_wholly_secret() {
            documents.iter_mut().for_each(Node::mark_secret);
        }
        let (string, decors) = (string.detached(), OnceLock::new());
        Ok(Some(Self { format, is_base64, syntax, documents, string, text, decors }))
    }

    /// Parses a whole file. Unless the format `is_named`, only the file's name has suggested it,
    /// which for an env file leaves the dialect open.
    pub fn parse_file(text: &str, format: Format, is_named: bool, budget: &Budget) -> Result<Self> {
        let is_open = format == Format::Env && !is_named;
        let help = "if kustomize or kubectl reads the file, give --as env-literal; a rule has the same option";
        let parsed = Self::parse(&Node::string(text), format, false, budget)
            .map_err(|fault| if is_open { fault.help(help) } else { fault })?;
        let mut parsed = parsed.ok_or_else(|| Diagnostic::error("it holds no document"))?;
        if is_open && !env_unnamed::shows_dotenv(text) {
            // It reads the same values as dotenv, so its nodes need not be counted again.
            (parsed.syntax, parsed.documents) =
                assignments::parse(&parsed.text, &env_unnamed::EnvUnnamed, &Budget::default())
                    .map_err(|error| unparsable(&error, format, &parsed.text))?;
        }
        Ok(parsed)
    }

    /// An empty document, for a field that is being created.
    pub fn empty(format: Format, is_base64: bool, budget: &Budget) -> Result<Option<Self>> {
        let text = if format == Format::Json { "{}" } else { "" };
        let stored = if is_base64 { base64::encode(text) } else { text.to_owned() };
        Self::parse(&Node::string(stored), format, is_base64, budget)
    }

    /// What an open string was parsed as.
    pub fn of(open: &OpenString) -> Option<Arc<Self>> {
        let codec: Arc<dyn Any + Send + Sync> = Arc::<dyn Codec>::clone(open.codec());
        codec.downcast().ok()
    }

    /// The text that was parsed, which is decoded if the string is base64.
    pub fn text(&self) -> &Arc<Text> {
        &self.text
    }

    /// The string as it was read.
    pub fn string(&self) -> &Node {
        &self.string
    }

    /// Whether parsing `string` again would give the same.
    pub fn is_parsed_from(&self, string: &Node) -> bool {
        self.string.shares_contents(string) && self.string.meta().secrecy == string.meta().secrecy
    }

    /// Lets a caller that knows more mark the values.
    pub fn marked_by(mut self, mark: impl FnMut(&mut Node)) -> Self {
        self.documents.iter_mut().for_each(mark);
        self
    }

    /// See [`Syntax::conform`].
    pub fn conform(&self, keys: &[&str], value: Node) -> Result<Node> {
        let conformed = self.syntax.conform(keys, value);
        conformed.map_err(|fault| fault.context(format!("in {}", self.format)))
    }

    /// See [`Syntax::caution`].
    pub fn caution(&self, keys: &[&str], written: Option<&Node>) -> Option<Diagnostic> {
        self.syntax.caution(keys, written)
    }

    /// See [`Syntax::extras`].
    pub fn extras(&self, document: usize) -> Option<&Extras> {
        self.syntax.extras(document)
    }

    /// The comments and quotes of one of the documents.
    pub fn decors(&self, document: usize) -> Option<&Decors> {
        self.decors.get_or_init(|| self.syntax.decors(&self.documents)).get(document)
    }

    pub fn repeated_keys(&self) -> impl Iterator<Item = &str> {
        let documents = self.documents.iter().enumerate();
        let overridden = documents
            .filter_map(|(at, root)| Some(self.extras(at)?.overridden_within(root.span())));
        overridden.flatten().map(|entry| entry.key.as_str())
    }
}

impl Codec for Embedded {
    fn documents(&self) -> &[Node] {
        &self.documents
    }

    fn render(&self, edited: &[Node]) -> Result<String> {
        let text = Text::unnamed(self.syntax.write(&self.documents, edited)?);
        if text.content == self.text.content {
            return Ok(self.string.text().unwrap_or_default().to_owned());
        }
        // YAML is read back by its own writer.
        let needs_check = !self.format.is_yaml_or_json();
        let reads_back =
            || parse_as(self.format, &text, &Budget::default()).is_ok_and(|(_, it)| it == edited);
        if needs_check && !reads_back() {
            let format = self.format;
            let fault = format!("the edit cannot be written as {format} that reads back the same");
            return Err(Diagnostic::error(fault));
        }
        Ok(if self.is_base64 { base64::encode(&text.content) } else { text.content.clone() })
    }
}

fn parse_as(format: Format, text: &Arc<Text>, budget: &Budget) -> Result<ParsedText, SyntaxError> {
    match format {
        Format::Json | Format::Yaml => yaml::parse(text, format == Format::Json, budget),
        Format::Toml => toml::parse(text, budget),
        Format::Properties => assignments::parse(text, &properties::Properties, budget),
        Format::Env => assignments::parse(text, &env::Env, budget),
        Format::EnvLiteral => assignments::parse(text, &env_literal::EnvLiteral, budget),
        Format::Ini => assignments::parse(text, &ini::Ini, budget),
    }
}

/// Whether a text is meant to be a document, whatever its key says.
pub fn looks_like_json(text: &str) -> bool {
    text.trim_start_matches(lines::BOM).trim_start().starts_with('{')
}

fn unparsable(error: &SyntaxError, format: Format, text: &Text) -> Diagnostic {
    let or_json = format == Format::Yaml && looks_like_json(&text.content);
    let or_json = if or_json { "JSON or " } else { "" };
    let cause = error.describe(text);
    Diagnostic::error(format!("the text cannot be read as {or_json}{format}: {cause}"))
}

/// The text that a base64 scalar stands for.
pub fn decode_base64(scalar: &Node) -> Result<String> {
    let Some(bytes) = scalar.text().and_then(base64::decode) else {
        return Err(Diagnostic::error(message!("{} is not valid base64", scalar))
            .help("remove `encoding` if the field holds plain text"));
    };
    String::from_utf8(bytes).map_err(|_| {
        Diagnostic::error("the base64 value is binary data, not the UTF-8 text that is needed here")
    })
}
