//! Env files as kustomize's `envs` and `kubectl --from-env-file` read them: all after `=` is the value.

use std::ops::Range;

use super::assignments::{Assignment, FileLine, LineFormat, line_end};
use super::env::Env;
use crate::text::spliced;
use crate::yaml::SyntaxError;

#[derive(Debug)]
pub struct EnvLiteral;

impl LineFormat for EnvLiteral {
    fn comment_markers(&self) -> &'static [char] {
        &['#']
    }

    fn line(&self, text: &str, at: usize) -> Result<FileLine, SyntaxError> {
        let end = line_end(text, at);
        let line = text[at..end].trim_start();
        // kustomize gives a bare name an empty value.
        let bare = || self.spell_key(line).map(|_| (line, ""));
        let Some((key, value)) =
            line.split_once('=').filter(|_| !line.starts_with('#')).or_else(bare)
        else {
            return Ok(FileLine::Other);
        };
        let start = end - line.len();
        if key.is_empty() {
            return Err(SyntaxError::new(start, "expected NAME=value"));
        }
        Ok(FileLine::Assignment(Assignment {
            key: key.to_owned(),
            key_span: start..start + key.len(),
            value: value.to_owned(),
            value_span: end - value.len()..end,
            dispute: None,
        }))
    }

    fn spell_key(&self, key: &str) -> Option<String> {
        Env.spell_key(key)
    }

    fn spell_value(&self, value: &str, _old: &str) -> Option<String> {
        (!value.contains(['\n', '\r', '\0'])).then(|| value.to_owned())
    }

    fn spell_patched(&self, old: &str, range: Range<usize>, part: &str) -> Option<String> {
        Some(spliced(old, range, &self.spell_value(part, old)?))
    }
}
