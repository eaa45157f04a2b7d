//! Env files, as dotenv libraries, Node and Compose read them.

use std::collections::HashSet;
use std::ops::Range;

use super::assignments::{Assignment, Dispute, FileLine, LineFormat, line_end};
use crate::text::{lines, spliced};
use crate::yaml::SyntaxError;

#[derive(Debug)]
pub struct Env;

/// Compose's octal escape.
const BACKTICK: &str = "\\0140";

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || "_.-".contains(c)
}

impl LineFormat for Env {
    fn comment_markers(&self) -> &'static [char] {
        &['#']
    }

    fn line(&self, text: &str, at: usize) -> Result<FileLine, SyntaxError> {
        let exported = text[at..]
            .starts_with("export ")
            .then(|| lines::skip_blanks(text, at + "export".len()));
        let start = exported.filter(|&start| text[start..].starts_with(is_name)).unwrap_or(at);
        let key_span = start..text.len() - text[start..].trim_start_matches(is_name).len();
        let sign = lines::skip_blanks(text, key_span.end);
        if line_end(text, sign) == sign {
            // A bare name passes a variable through.
            return Ok(FileLine::Other);
        } else if key_span.is_empty() || !text[sign..].starts_with('=') {
            return Err(SyntaxError::new(sign, "expected NAME=value"));
        }
        let start = lines::skip_blanks(text, sign + 1);
        let (value, value_span) = match text[start..].chars().next() {
            Some(quote @ ('"' | '\'')) => {
                // To Compose `\'` is a quote, and to the shell the end of `'C:\dir\'`.
                let ends_line =
                    |(_, end): &(String, usize)| is_trivial(&text[*end..line_end(text, *end)]);
                let (value, end) = single_quoted_plainly(text, start)
                    .filter(ends_line)
                    .or_else(|| unquote(text, start, quote))
                    .ok_or(SyntaxError::new(start, "this quote is never closed"))?;
                if !is_trivial(&text[end..line_end(text, end)]) {
                    return Err(SyntaxError::new(end, "only a comment may follow a quoted value"));
                }
                (value, start..end)
            }
            _ => {
                let rest = &text[sign + 1..line_end(text, sign)];
                let comment = rest.find(" #").into_iter().chain(rest.find("\t#")).min();
                let value = rest[..comment.unwrap_or(rest.len())].trim_matches([' ', '\t']);
                let start = if value.is_empty() { sign + 1 } else { start };
                (value.to_owned(), start..start + value.len())
            }
        };
        let is_disputed = has_more_commands(&text[value_span.clone()], key_span.start > at);
        Ok(FileLine::Assignment(Assignment {
            key: text[key_span.clone()].to_owned(),
            key_span,
            value,
            value_span,
            dispute: is_disputed.then_some(Dispute::Commands),
        }))
    }

    fn spell_key(&self, key: &str) -> Option<String> {
        (!key.is_empty() && key.chars().all(is_name)).then(|| key.to_owned())
    }

    /// Node knows no escape but `\n`, so what needs one has to stand between single quotes.
    fn spell_value(&self, value: &str, old: &str) -> Option<String> {
        let single = || can_be_single(value).then(|| format!("'{value}'"));
        let double = || in_double_quotes(value).map(|it| format!("\"{it}\""));
        match old.chars().next() {
            Some('\'') if !value.contains('\n') => single().or_else(double),
            Some('"') => double().or_else(single),
            _ if can_be_bare(value) => Some(value.to_owned()),
            _ => double().or_else(single),
        }
    }

    /// An edit may leave the part alone that could not be written.
    fn may_hold(&self, value: &str) -> bool {
        !value.contains('\0')
    }

    fn spell_patched(&self, old: &str, range: Range<usize>, part: &str) -> Option<String> {
        // Node expands nothing, so a value with a variable is for other readers, which have escapes.
        let expands = !old.starts_with('\'') && variables(old).next().is_some();
        let escaped = || if expands { with_escapes(part) } else { in_double_quotes(part) };
        let patched = match old.chars().next()? {
            '\'' => {
                let patched = spliced(old, range, part);
                let inside = patched.strip_prefix('\'')?.strip_suffix('\'')?;
                return (can_be_single(inside) && !part.contains('\n')).then_some(patched);
            }
            '"' => spliced(old, range, &escaped()?),
            _ if can_be_bare(part) => spliced(old, range, part),
            // Single quotes would stop the variables in the rest from expanding.
            _ if expands => format!("\"{}\"", spliced(old, range, &escaped()?)),
            _ => return None,
        };
        let is_misread = match patched.starts_with('"') {
            true => patched.replace("\\n", "").contains('\\'),
            false => patched.contains('#'),
        };
        if is_misread && variables(&patched).next().is_none() {
            return None;
        }
        // A `$` that is kept must not make a variable of the new text after it.
        let known: HashSet<_> = variables(old).collect();
        let is_sound = variables(&patched).all(|name| known.contains(name));
        is_sound.then_some(patched)
    }

    /// Compose sees a comment only after a value and a space, unless the value is in quotes.
    fn spell_before(&self, spelled: String, rest: &str) -> String {
        let gap = rest.split_once('#').map(|(gap, _)| gap);
        let takes_comment = gap.is_some_and(|gap| spelled.is_empty() || gap.ends_with('\t'));
        if takes_comment && !spelled.starts_with(['"', '\'']) {
            format!("\"{spelled}\"")
        } else {
            spelled
        }
    }
}

fn is_trivial(rest: &str) -> bool {
    rest.trim_start().chars().next().is_none_or(|c| c == '#')
}

/// Whether the shell finds more than a value in `spelling`, as in `1; export B=2`. Without `export`
/// the file may be for dotenv alone, where `a=1;b=2` and `-x a=1` are common values.
fn has_more_commands(spelling: &str, is_exported: bool) -> bool {
    let assigns = |rest: &str| {
        let after = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        after.len() < rest.len() && after.starts_with('=')
    };
    let after = |sign: &'static str| spelling.split(sign).skip(1);
    let is_command = |rest: &str| {
        let command = rest.trim_start();
        let is_spaced = command.len() < rest.len();
        command.starts_with("export ")
            || (is_exported && is_spaced)
            || (is_exported && assigns(command))
            || (is_spaced && assigns_a_variable(command))
    };
    !spelling.starts_with(['"', '\''])
        && ([";", "&&", "||"].into_iter().flat_map(after).any(is_command)
            || (is_exported && spelling.split_whitespace().skip(1).any(assigns)))
}

/// Whether `text` starts with a name in capitals and `=`, which `Server=db` in a value does not.
pub(super) fn assigns_a_variable(text: &str) -> bool {
    let rest = text.trim_start_matches(|c| matches!(c, 'A'..='Z' | '0'..='9' | '_'));
    rest.len() < text.len() && rest.starts_with('=')
}

/// Nothing is special between single quotes, except that Compose takes `\'` for an escape.
fn can_be_single(value: &str) -> bool {
    !value.contains(['\'', '\r', '\0']) && !value.ends_with('\\')
}

/// What a spelling expands: names, and whatever is in `${}`, `$()` or backticks.
fn variables(spelling: &str) -> impl Iterator<Item = &str> {
    let signs =
        spelling.match_indices(['$', '`']).filter(|&(at, _)| !spelling[..at].ends_with('\\'));
    signs.filter_map(|(at, sign)| match (sign, &spelling[at + 1..]) {
        ("`", rest) => rest.split('`').next(),
        (_, rest) if rest.starts_with(['{', '(']) => rest.split(['}', ')']).next(),
        (_, rest) => rest.split(|c: char| !c.is_alphanumeric() && c != '_').next(),
    })
}

fn can_be_bare(value: &str) -> bool {
    value.chars().all(|c| is_name(c) || "/:@%+,=".contains(c))
}

/// `value` as it stands between double quotes, if all readers agree on that.
fn in_double_quotes(value: &str) -> Option<String> {
    with_escapes(value).filter(|_| !value.contains(['"', '\\', '$', '`', '\r']))
}

/// The same for Compose and the shell alone.
fn with_escapes(value: &str) -> Option<String> {
    let spell = |c| match c {
        '\n' => "\\n".to_owned(),
        '\r' => "\\r".to_owned(),
        // Compose keeps a backslash before a backtick, and the shell runs what follows a bare one.
        '`' => BACKTICK.to_owned(),
        '"' | '\\' | '$' => format!("\\{c}"),
        _ => c.to_string(),
    };
    (!value.contains('\0')).then(|| value.chars().map(spell).collect())
}

/// The same as [`unquote`] for single quotes without escapes.
fn single_quoted_plainly(text: &str, start: usize) -> Option<(String, usize)> {
    let (value, _) = text[start..].strip_prefix('\'')?.split_once('\'')?;
    Some((value.replace("\r\n", "\n"), start + value.len() + 2))
}

/// The value between the quotes that open at `start`, and the position after them.
fn unquote(text: &str, start: usize, quote: char) -> Option<(String, usize)> {
    let (mut value, mut characters) = (String::new(), text[start + 1..].chars());
    loop {
        match characters.next()? {
            c if c == quote => return Some((value, text.len() - characters.as_str().len())),
            '\\' if quote == '"' && characters.as_str().starts_with(&BACKTICK[1..]) => {
                characters.nth(BACKTICK.len() - 2);
                value.push('`');
            }
            '\\' if quote == '\'' => match characters.next()? {
                '\'' => value.push('\''),
                other => value.extend(['\\', other]),
            },
            '\\' => match characters.next()? {
                'n' => value.push('\n'),
                'r' => value.push('\r'),
                't' => value.push('\t'),
                c @ ('"' | '\\' | '$' | '`') => value.push(c),
                other => value.extend(['\\', other]),
            },
            '\r' if characters.as_str().starts_with('\n') => {}
            c => value.push(c),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_ends_at_its_quote_or_before_its_comment() {
        for (text, value) in [
            ("export A = b c # d", "b c"),
            ("A=b#c", "b#c"),
            (r"A='it\'s'", "it's"),
            (r"A='C:\dir\' # c", r"C:\dir\"),
            (r#"A="\0140b\01401""#, "`b`1"),
            ("A='b\\n' # c", "b\\n"),
            ("A=\"b\\n\r\nc\"", "b\n\nc"),
        ] {
            assert!(
                matches!(Env.line(text, 0), Ok(FileLine::Assignment(it)) if it.value == value),
                "{text}"
            );
        }
        assert!(["A='b", "A='b' c", "=b"].iter().all(|text| Env.line(text, 0).is_err()));
    }
}
