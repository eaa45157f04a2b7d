//! The syntax of paths.

use super::{Kind, Matcher, Path, Segment, Test};
use crate::diagnostic::{Diagnostic, Result, quoted};
use crate::limits::Limit;
use crate::pattern::{Pattern, Patterns};

/// What `[k=v]` means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Matching {
    Exact,
    Loose,
}

impl Path {
    pub fn parse(text: &str, matching: Matching, patterns: &mut Patterns) -> Result<Self> {
        let mut segments = Vec::new();
        let mut rest = Some(text.strip_prefix('.').unwrap_or(text));
        while let Some(remaining) = rest {
            let (spelling, after) = remaining.split_at(segment_len(text, remaining)?);
            let kind = classify(spelling, matching, patterns)
                .map_err(|fault| fault.context(quoted(text)))?;
            segments.push(Segment { spelling: spelling.into(), kind });
            Limit::Depth.check(segments.len())?;
            rest = after.strip_prefix('.');
        }
        Ok(Self(segments))
    }
}

/// The length of the segment that `rest`, the end of `path`, starts with.
fn segment_len(path: &str, rest: &str) -> Result<usize> {
    let invalid = |reason: &str| Diagnostic::error(format!("{} {reason}", quoted(path)));
    let mut depth = 0;
    let mut characters = rest.char_indices();
    while let Some((at, c)) = characters.next() {
        match c {
            '\\' => drop(characters.next()),
            '.' if depth == 0 => return Ok(at),
            '[' if depth == 0 && at > 0 => {
                return Err(invalid("has a `[` in the middle of a segment")
                    .help(format!("write {}", respelled(path))));
            }
            '[' => depth += 1,
            ']' if depth == 0 => {
                return Err(
                    invalid("has a `]` that closes nothing").help("write \\] for a plain bracket")
                );
            }
            ']' => {
                depth -= 1;
                if depth == 0 && !matches!(rest.as_bytes().get(at + 1), None | Some(b'.' | b'[')) {
                    let (before, after) = path.split_at(path.len() - rest.len() + at + 1);
                    return Err(
                        invalid("has no dot after a `]`").help(format!("write {before}.{after}"))
                    );
                }
            }
            _ => {}
        }
    }
    if depth == 0 {
        Ok(rest.len())
    } else {
        Err(invalid("has a `[` that is never closed").help("write \\[ for a plain bracket"))
    }
}

/// A path in the style of JSONPath or yq, such as `ports[0]` or `env[name=x]`, in ours.
fn respelled(path: &str) -> String {
    // There the brackets are part of a key.
    if let Some((file, key)) = path.split_once(".properties].") {
        return format!("{file}.properties].[{key}]");
    }
    let (mut ours, mut rest) = (String::new(), path);
    while let Some((before, (inside, after))) =
        rest.split_once('[').and_then(|(before, open)| Some((before, open.split_once(']')?)))
    {
        ours.push_str(before);
        if !ours.is_empty() && !ours.ends_with('.') {
            ours.push('.');
        }
        match inside.trim_matches(['"', '\'']) {
            "" | "*" => ours.push('*'),
            index if is_index(index) => ours.push_str(index),
            inside => ours.extend(["[", inside, "]"]),
        }
        rest = after;
    }
    ours + rest
}

fn is_index(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit())
}

fn classify(spelling: &str, matching: Matching, patterns: &mut Patterns) -> Result<Kind> {
    let Some(inside) = spelling.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
        return Ok(match spelling {
            "" => {
                return Err(Diagnostic::error("a segment is empty")
                    .help("a key with dots goes in brackets: [a.b]"));
            }
            "*" => Kind::All,
            "-" => Kind::Last,
            digits if is_index(digits) => Kind::Index(digits.parse().unwrap_or(usize::MAX)),
            key => Kind::Key(unescape(key, ".[]").into()),
        });
    };
    match inside.match_indices('=').find(|&(at, _)| !inside[..at].ends_with('\\')) {
        Some((at, _)) => {
            matcher(&inside[..at], &inside[at + 1..], matching, patterns).map(Kind::Match)
        }
        None if inside.is_empty() => {
            Err(Diagnostic::error("[] is empty").help("write * for every element"))
        }
        None => Ok(Kind::Key(unescape(inside, ".[]=").into())),
    }
}

fn matcher(key: &str, value: &str, matching: Matching, patterns: &mut Patterns) -> Result<Matcher> {
    if let Some(key) = key.strip_suffix('!').or_else(|| key.strip_suffix("!~")) {
        return Err(Diagnostic::error("elements cannot be matched with `!=`").help(format!(
            "name the ones you want: [{key}={value}] for one, [{key}~=^(a|b)$] for several"
        )));
    }
    let is_pattern = key.ends_with('~');
    let key = key.strip_suffix('~').unwrap_or(key);
    // These would match nothing, which a delete takes for success.
    let is_quoted = ['"', '\'']
        .iter()
        .any(|&quote| value.len() > 1 && value.starts_with(quote) && value.ends_with(quote));
    if key.starts_with('?')
        || key != key.trim()
        || (!key.is_empty() && !is_pattern && (is_quoted || value.starts_with('=')))
    {
        let key = key.trim_start_matches(['?', '(', '@', '.']).trim();
        let value = value.trim_matches(['=', ')', '"', '\'', ' ']);
        return Err(Diagnostic::error("a matcher has one `=`, and no spaces or quotes")
            .help(format!("write [{key}={value}]")));
    }
    Limit::Depth.check(key.matches('.').count())?;
    let test = match matching {
        _ if is_pattern => Test::Pattern(patterns.unanchored(value)?),
        Matching::Exact => Test::Exact,
        Matching::Loose if Pattern::is_literal(value) => Test::Loose(None),
        Matching::Loose => Test::Loose(Some(patterns.unanchored(value)?)),
    };
    Ok(Matcher { key: unescape(key, "="), value: unescape(value, "[]"), test })
}

/// Drops the backslash before each of the `special` characters.
fn unescape(text: &str, special: &str) -> String {
    let is_escape = |at: usize| text[at + 1..].starts_with(|next| special.contains(next));
    text.char_indices().filter(|&(at, c)| c != '\\' || !is_escape(at)).map(|(_, c)| c).collect()
}

/// The keys of a matcher's dotted key, such as `metadata.labels.[app.kubernetes.io/name]`.
pub(super) fn split_keys(mut rest: &str) -> Vec<String> {
    let mut keys = Vec::new();
    while !rest.is_empty() {
        let (key, after) = rest.split_at(segment_len(rest, rest).unwrap_or(rest.len()));
        keys.push(unescape(
            key.strip_prefix('[').and_then(|key| key.strip_suffix(']')).unwrap_or(key),
            ".[]",
        ));
        rest = after.strip_prefix('.').unwrap_or_default();
    }
    keys
}
