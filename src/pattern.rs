//! Regular expressions that users write.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use regex_automata::meta::Regex;

use crate::diagnostic::{Diagnostic, Result, quoted};
use crate::limits::Limit;

const SYNTAX: [char; 14] = ['\\', '.', '+', '*', '?', '(', ')', '|', '[', ']', '{', '}', '^', '$'];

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

    pub fn source(&self) -> &str {
        &self.0.source
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.0.regex.is_match(text)
    }

    /// Where each match lies: only its first group, if the pattern has one. A match in which that
    /// group takes no part is left out.
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let group = usize::from(self.0.regex.captures_len() > 1);
        self.0
            .regex
            .captures_iter(text)
            .filter_map(move |found| Some(found.get_group(group)?.range()))
    }
}

/// Compiles each distinct pattern once, and bounds what they take together.
#[derive(Default)]
pub struct Patterns {
    compiled: HashMap<String, Pattern>,
    size: usize,
}

impl Patterns {
    /// A pattern that may match anywhere in a text.
    pub fn unanchored(&mut self, source: &str) -> Result<Pattern> {
        self.compile(source, source.to_owned())
    }

    /// A pattern that must match a whole text.
    pub fn anchored(&mut self, source: &str) -> Result<Pattern> {
        // `a)(b` would become valid between the parentheses.
        if source.contains(')') {
            self.unanchored(source)?;
        }
        self.compile(source, format!("^(?:{source})$"))
    }

    fn compile(&mut self, source: &str, expression: String) -> Result<Pattern> {
        if let Some(known) = self.compiled.get(&expression) {
            return Ok(known.clone());
        }
        Limit::TotalRegexSize.check(self.size)?;
        // Parsing takes a hundred bytes and more for each byte of a pattern.
        Limit::RegexSize.check(source.len() * 100)?;
        let config = Regex::config().nfa_size_limit(Some(Limit::RegexSize.most()));
        let regex = Regex::builder()
            .configure(config)
            .build(&with_plain_braces(&expression))
            .map_err(|error| {
                let Some(syntax) = error.syntax_error().map(ToString::to_string) else {
                    self.size += Limit::RegexSize.most();
                    return Diagnostic::from(Limit::RegexSize);
                };
                let reason = syntax.rsplit("error: ").next().unwrap_or_default();
                Diagnostic::error(format!(
                    "{} is not a valid regular expression: {reason}",
                    quoted(source)
                ))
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
