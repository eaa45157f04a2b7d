//! Parses a test, which is the same in `[TEST]`, in `[if TEST]` and in `where`.

use super::respell;
use super::syntax::{Comparison, Path, PathSyntax, Search, Segment, SegmentKind, Test, unescape};
use crate::diagnostic::{Diagnostic, Result};
use crate::text::{Limit, Pattern, Patterns};

/// Each level of brackets in a test is parsed by a call of its own.
const DEEPEST: usize = 16;

/// Whether `text`, up to a bracket that closes before it opens, is a test and not a key.
pub fn is_test(text: &str) -> bool {
    equals_sign(text).is_some() || ["has ", "no ", "if "].iter().any(|word| text.starts_with(word))
}

/// The first `=` that is outside the brackets of the test's own path.
fn equals_sign(text: &str) -> Option<usize> {
    depths(text)
        .take_while(|&(.., depth)| depth >= 0)
        .find(|&(_, c, depth)| c == '=' && depth == 0)
        .map(|it| it.0)
}

/// Each character that is not escaped, with its position and how many brackets are open after it.
fn depths(text: &str) -> impl Iterator<Item = (usize, char, isize)> {
    let (mut characters, mut depth) = (text.char_indices(), 0);
    std::iter::from_fn(move || {
        let (at, c) = characters.next()?;
        match c {
            '\\' => drop(characters.next()),
            '[' => depth += 1,
            ']' => depth -= 1,
            _ => {}
        }
        Some((at, c, depth))
    })
}

pub fn test(text: &str, syntax: PathSyntax, patterns: &mut Patterns) -> Result<Test> {
    let word =
        ["has ", "no "].into_iter().find_map(|word| Some((word, text.strip_prefix(word)?.trim())));
    match (word, equals_sign(text)) {
        (Some((word, key)), None) => {
            let (path, is_negated) = (path(key, syntax, patterns)?, word == "no ");
            Ok(Test {
                key: key.into(),
                path,
                comparison: Comparison::Exists,
                value: String::new(),
                is_negated,
            })
        }
        (Some((word, rest)), Some(_)) if !syntax.is_lenient => {
            let meant = if word == "no " { rest.replacen('=', "!=", 1) } else { rest.to_owned() };
            Err(Diagnostic::error(format!("`{}` takes a path, and no value", word.trim()))
                .help(format!("write {meant}")))
        }
        (_, Some(sign)) => comparison(&text[..sign], &text[sign + 1..], syntax, patterns),
        (None, None) => Err(Diagnostic::error("this is not a test").help(format!(
            "write has {text}, or one of PATH=v, PATH!=v, PATH~=re, PATH!~=re and no PATH"
        ))),
    }
}

fn comparison(
    left: &str,
    value: &str,
    syntax: PathSyntax,
    patterns: &mut Patterns,
) -> Result<Test> {
    let (key, is_pattern) = left.strip_suffix('~').map_or((left, false), |key| (key, true));
    let (key, is_negated) = key.strip_suffix('!').map_or((key, false), |key| (key, true));
    // These would match nothing, which a delete takes for success.
    let is_quoted = |quote| value.len() > 1 && value.starts_with(quote) && value.ends_with(quote);
    let has_foreign_value = is_quoted('"') || is_quoted('\'') || value.starts_with('=');
    let is_foreign = key.starts_with('?')
        || key != key.trim()
        || (has_foreign_value && !key.is_empty() && !is_pattern);
    if is_foreign && (!syntax.is_lenient || is_negated) {
        let meant = respell::matcher(left, value);
        return Err(Diagnostic::error("a test has one `=`, and no spaces or quotes")
            .help(format!("write {meant}, or in a `where` the same without its brackets")));
    }
    let comparison = match syntax.has_loose_matchers && !is_negated {
        _ if is_pattern => Comparison::Pattern(patterns.unanchored(value)?),
        false => Comparison::Exact,
        true if Pattern::is_literal(value) => Comparison::Loose(None),
        true => Comparison::Loose(Some(patterns.unanchored(value)?)),
    };
    let path = path(key, syntax, patterns)?;
    Ok(Test {
        key: unescape(key, "=").into(),
        path,
        comparison,
        value: unescape(value, "[]"),
        is_negated,
    })
}

fn path(key: &str, syntax: PathSyntax, patterns: &mut Patterns) -> Result<Path> {
    if depths(key).any(|(.., depth)| depth.unsigned_abs() > DEEPEST) {
        return Err(Diagnostic::error(format!("tests are nested more than {DEEPEST} deep")));
    }
    Limit::Depth.check(key.matches('.').count())?;
    let one_key = || {
        let key = unescape(key, "=");
        let segment = Segment {
            spelling: key.as_str().into(),
            kind: SegmentKind::Key(key.into()),
            is_foreign: false,
        };
        Path { segments: vec![segment], syntax, respelled: None }
    };
    let parsed =
        Path::parse(if key.is_empty() { "." } else { key }, PathSyntax::default(), patterns);
    let parsed = parsed.and_then(|path| check_can_match(&path).map(|()| path));
    // To kustomize, whatever stands before the `=` is a key.
    parsed.or_else(|fault| if syntax.is_lenient { Ok(one_key()) } else { Err(fault) })
}

/// A test whose path leads nowhere just does not hold, so a slip in it would go unnoticed.
fn check_can_match(path: &Path) -> Result<()> {
    if let Some(meant) = path
        .respelled
        .as_ref()
        .filter(|_| path.segments.iter().any(|it| it.spelling.starts_with(['"', '\''])))
    {
        return Err(
            Diagnostic::error("a key in a test has no quotes").help(format!("write {meant}"))
        );
    }
    for pair in path.segments.windows(2) {
        if matches!(pair[0].kind, SegmentKind::Search(Search::Containers | Search::Images))
            && pair[1].key().is_some()
        {
            let [search, key] = [&pair[0].spelling, &pair[1].spelling];
            return Err(Diagnostic::error(format!("{search} takes no key or index"))
                .help(format!("write {search}.*.{key}")));
        }
    }
    Ok(())
}
