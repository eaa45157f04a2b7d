//! An env file whose dialect nobody has named, and that does not show it. Only what the shell,
//! dotenv and literal readers agree on is read and written.

use std::ops::Range;

use super::assignments::{Dispute, FileLine, LineFormat, line_end};
use super::env::{Env, assigns_a_variable};
use crate::text::lines;
use crate::yaml::SyntaxError;

#[derive(Debug)]
pub struct EnvUnnamed;

/// Whether a line has `export` or a value in quotes.
pub fn shows_dotenv(text: &str) -> bool {
    let lines = text.trim_start_matches(lines::BOM).split(['\n', '\r']).map(str::trim_start);
    lines.filter(|line| !line.starts_with('#')).any(|line| {
        let is_quoted = |(_, value): (&str, &str)| value.trim_start().starts_with(['"', '\'']);
        line.starts_with("export ") || line.split_once('=').is_some_and(is_quoted)
    })
}

impl LineFormat for EnvUnnamed {
    fn comment_markers(&self) -> &'static [char] {
        Env.comment_markers()
    }

    fn line(&self, text: &str, at: usize) -> Result<FileLine, SyntaxError> {
        let mut line = Env.line(text, at)?;
        if let FileLine::Assignment(read) = &mut line {
            let separator = &text[read.key_span.end..read.value_span.start];
            let rest = &text[read.value_span.end..line_end(text, read.value_span.end)];
            // Nobody means `NAME = value` or ` # words` literally, but `blue #1` may be a value.
            let is_dotenv = !separator.starts_with('=') || rest.trim_start().starts_with("# ");
            if read.value.split([';', ' ']).skip(1).any(assigns_a_variable) {
                read.dispute = Some(Dispute::Commands);
            } else if !is_dotenv && (separator != "=" || !rest.is_empty()) {
                read.dispute = read.dispute.or(Some(Dispute::Dialect));
            }
        }
        Ok(line)
    }

    fn spell_key(&self, key: &str) -> Option<String> {
        Env.spell_key(key)
    }

    fn spell_value(&self, value: &str, _old: &str) -> Option<String> {
        (!value.contains('\0')).then(|| value.to_owned())
    }

    fn needs_dialect(&self, value: &str) -> bool {
        // Node ends a bare value at any `#`.
        let is_special =
            |c: char| c.is_whitespace() || c.is_control() || "\"'\\$`;&|<>()#".contains(c);
        // The shell expands a `~` that starts a value or follows a colon.
        value.contains(is_special) || value.starts_with('~') || value.contains(":~")
    }

    /// The rest of a value may be something that readers differ on, so all of it is judged again.
    fn spell_patched(&self, _old: &str, _range: Range<usize>, _part: &str) -> Option<String> {
        None
    }

    fn spell_before(&self, spelled: String, rest: &str) -> String {
        Env.spell_before(spelled, rest)
    }
}
