//! Regular expressions that users write.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use regex_automata::meta::Regex;

use super::go_pattern;
use super::limits::Limit;

const SYNTAX: [char; 14] = ['\\', '.', '+', '*', '?', '(', ')', '|', '[', ']', '{', '}', '^', '$'];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PatternSyntax {
    #[default]
    Rust,
    Go,
}

#[derive(Debug)]
pub enum PatternError {
    Invalid { source: String, reason: String },
    Past(Limit),
}

#[derive(Clone, Debug)]
pub struct Pattern(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    source: String,
    regex: Regex,
}

impl Pattern {
    /// Whether `text` has no pattern syntax, and so stands for itself.
    pub fn is_literal(text: &str) -> bool {
        !text.contains(SYNTAX)
    }

    /// A dot matches any character, but in a name it is most likely meant as itself.
    pub fn is_literal_but_for_dots(text: &str) -> bool {
        Self::is_literal(&text.replace('.', ""))
    }

    pub fn source(&self) -> &str {
        &self.0.source
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.0.regex.is_match(text)
    }

    /// Where each match lies, whatever groups the pattern has.
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.0.regex.find_iter(text).map(|found| found.range())
    }

    /// Where the first group of each match lies, or the match itself if the pattern has no group.
    /// A match in which that group takes no part gives nothing.
    pub fn find_groups<'a>(
        &'a self,
        text: &'a str,
    ) -> impl Iterator<Item = Option<Range<usize>>> + 'a {
        let group = usize::from(self.0.regex.captures_len() > 1);
        self.0.regex.captures_iter(text).map(move |found| Some(found.get_group(group)?.range()))
    }
}

/// Compiles each distinct pattern once, and bounds what they take together.
#[derive(Default)]
pub struct Patterns {
    /// The syntax of the patterns that come next.
    pub syntax: PatternSyntax,
    compiled: HashMap<String, Pattern>,
    size: usize,
}

impl Patterns {
    pub fn new(syntax: PatternSyntax) -> Self {
        Self { syntax, ..Self::default() }
    }

    /// A pattern that may match anywhere in a text.
    pub fn unanchored(&mut self, source: &str) -> Result<Pattern, PatternError> {
        self.compile(source, self.translated(source)?)
    }

    /// A pattern that must match a whole text.
    pub fn anchored(&mut self, source: &str) -> Result<Pattern, PatternError> {
        // `a)(b` would become valid between the parentheses.
        if source.contains(')') {
            self.unanchored(source)?;
        }
        self.compile(source, format!("^(?:{})$", self.translated(source)?))
    }

    fn translated(&self, source: &str) -> Result<String, PatternError> {
        // Parsing takes a hundred bytes and more for each byte of a pattern.
        Limit::RegexSize.check(source.len() * 100).map_err(PatternError::Past)?;
        Ok(with_plain_braces(&match self.syntax {
            PatternSyntax::Rust => source.to_owned(),
            PatternSyntax::Go => go_pattern::translate(source),
        }))
    }

    fn compile(&mut self, source: &str, expression: String) -> Result<Pattern, PatternError> {
        if let Some(known) = self.compiled.get(&expression) {
            return Ok(known.clone());
        }
        Limit::TotalRegexSize.check(self.size).map_err(PatternError::Past)?;
        let config = Regex::config().nfa_size_limit(Some(Limit::RegexSize.most()));
        let regex = Regex::builder().configure(config).build(&expression).map_err(|error| {
            let Some(syntax) = error.syntax_error().map(ToString::to_string) else {
                self.size += Limit::RegexSize.most();
                return PatternError::Past(Limit::RegexSize);
            };
            let reason = syntax.rsplit("error: ").next().unwrap_or_default().to_owned();
            PatternError::Invalid { source: source.to_owned(), reason }
        })?;
        self.size += regex.memory_usage();
        let pattern = Pattern(Arc::new(Compiled { source: source.to_owned(), regex }));
        self.compiled.insert(expression, pattern.clone());
        Ok(pattern)
    }
}

/// Go, and so kustomize, takes a brace that starts no repetition for itself, as in `{{host}}`.
fn with_plain_braces(pattern: &str) -> String {
    let mut escaped = String::with_capacity(pattern.len());
    for (at, c) in pattern.char_indices() {
        if c == '{' {
            let (before, after) = (
                &pattern[..at],
                pattern[at + 1..].trim_start_matches(|c: char| c.is_ascii_digit() || c == ','),
            );
            let repeats = pattern[at + 1..].starts_with(|c: char| c.is_ascii_digit())
                && after.starts_with('}');
            let is_escaped = (before.len() - before.trim_end_matches('\\').len()) % 2 == 1;
            if !repeats
                && !is_escaped
                && !["\\p", "\\P", "\\x", "\\u"].iter().any(|escape| before.ends_with(escape))
            {
                escaped.push('\\');
            }
        }
        escaped.push(c);
    }
    escaped
}
