//! Parses a path.

use super::parse_condition::{is_test, test};
use super::respell::{is_foreign_start, is_quoted_key, respelled};
use super::syntax::{Path, PathSyntax, Search, Segment, SegmentKind, unescape};
use crate::diagnostic::{Diagnostic, Result, quoted};
use crate::text::{Limit, Patterns};

impl Path {
    pub fn parse(text: &str, syntax: PathSyntax, patterns: &mut Patterns) -> Result<Self> {
        let mut segments: Vec<Segment> = Vec::new();
        let mut rest = (text != ".").then(|| text.strip_prefix('.').unwrap_or(text));
        while let Some(remaining) = rest {
            let (len, is_ill_formed) = match segment_len(text, remaining) {
                Ok(len) => (len, false),
                Err(fault) if !syntax.is_lenient => return Err(fault),
                Err(fault) => (lenient_len(remaining).ok_or(fault)?, true),
            };
            let (spelling, after) = remaining.split_at(len);
            rest = after.strip_prefix('.');
            // In a source, kustomize drops an empty segment.
            if spelling.is_empty() && syntax.is_lenient && !syntax.has_loose_matchers {
                continue;
            }
            let kind = classify(spelling, syntax, patterns)
                .map_err(|fault| fault.context(quoted(text)))?;
            let is_foreign = matches!(kind, SegmentKind::Key(_))
                && (is_ill_formed
                    || is_quoted_key(remaining)
                    || (segments.is_empty() && is_foreign_start(spelling)));
            segments.push(Segment { spelling: spelling.into(), kind, is_foreign });
            Limit::Depth.check(segments.len())?;
        }
        let respelled = segments.iter().any(|it| it.is_foreign).then(|| respelled(text));
        Ok(Self { segments, syntax, respelled })
    }

    /// The path that leads to a document itself if all of the tests in `texts` hold for it.
    pub fn of_tests(texts: &[&str], patterns: &mut Patterns) -> Result<Self> {
        let syntax = PathSyntax::default();
        let parse = |text: &&str| {
            let text = text.trim();
            let inner = text
                .strip_prefix('[')
                .and_then(|it| it.strip_suffix(']'))
                .filter(|it| is_test(it) && !it.contains(['[', ']']));
            let bare = inner.unwrap_or(text);
            let bare = bare.strip_prefix("if ").unwrap_or(bare);
            let parsed = match bare == text {
                true => test(text, syntax, patterns),
                false => Err(Diagnostic::error("this is a segment of a path, and not a test")
                    .help(format!("write {bare}"))),
            };
            parsed.map_err(|fault| fault.context(quoted(text)))
        };
        let kind = SegmentKind::If(texts.iter().map(parse).collect::<Result<_>>()?);
        let segment = Segment { spelling: texts.join(", ").into(), kind, is_foreign: false };
        Ok(Self { segments: vec![segment], syntax, respelled: None })
    }
}

/// The length of the segment that `rest`, the end of `path`, starts with.
fn segment_len(path: &str, rest: &str) -> Result<usize> {
    let invalid = |reason: &str| Diagnostic::error(format!("{} {reason}", quoted(path)));
    let (mut depth, mut characters) = (0, rest.char_indices());
    while let Some((at, c)) = characters.next() {
        match c {
            '\\' => drop(characters.next()),
            '.' if depth == 0 => return Ok(at),
            '[' if depth == 0 && at > 0 && !chains_matchers(rest, at) => {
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

/// Whether the `[` at `at` has a test on each side.
fn chains_matchers(segment: &str, at: usize) -> bool {
    segment.starts_with('[') && is_test(&segment[1..at]) && is_test(&segment[at + 1..])
}

/// kustomize cuts at every dot, except between a `[` after a dot and a `]` before one.
fn lenient_len(rest: &str) -> Option<usize> {
    let dots = rest.match_indices('.').map(|(at, _)| at);
    let mut ends = dots.filter(|&at| !rest[..at].ends_with('\\')).chain([rest.len()]);
    ends.find(|&end| !rest.starts_with('[') || rest[..end].ends_with(']'))
}

fn classify(spelling: &str, syntax: PathSyntax, patterns: &mut Patterns) -> Result<SegmentKind> {
    let Some(inside) = spelling.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
        return Ok(match spelling {
            "" => {
                return Err(Diagnostic::error("a segment is empty")
                    .help("a key with dots goes in brackets: [a.b]; `**` searches at any depth"));
            }
            "*" => SegmentKind::All,
            "-" => SegmentKind::Last,
            "**" => SegmentKind::Search(Search::Descendants),
            "@podSpec" => SegmentKind::Search(Search::PodSpecs),
            "@containers" => SegmentKind::Search(Search::Containers),
            "@images" => SegmentKind::Search(Search::Images),
            // Like Go, `parse` takes a plus sign.
            digits
                if digits.bytes().all(|b| b.is_ascii_digit())
                    || (syntax.is_lenient && digits.parse::<usize>().is_ok()) =>
            {
                SegmentKind::Index(digits.parse().unwrap_or(usize::MAX))
            }
            key => SegmentKind::Key(unescape(key, ".[]").into()),
        });
    };
    if inside.is_empty() {
        return Err(Diagnostic::error("[] is empty").help("write * for every element"));
    } else if !is_test(inside) {
        return Ok(SegmentKind::Key(unescape(inside, ".[]=").into()));
    }
    let parse =
        |text: &str| test(text.strip_prefix("if ").map_or(text, str::trim_start), syntax, patterns);
    let tests = chained(inside).into_iter().map(parse).collect::<Result<_>>()?;
    Ok(if inside.starts_with("if ") { SegmentKind::If(tests) } else { SegmentKind::Match(tests) })
}

/// Cuts `a=1][b=2` at each `][` that is outside the brackets of a pattern.
fn chained(inside: &str) -> Vec<&str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    let mut characters = inside.char_indices();
    while let Some((at, c)) = characters.next() {
        match c {
            '\\' => drop(characters.next()),
            ']' if depth == 0 && inside[at + 1..].starts_with('[') => {
                parts.push(&inside[std::mem::replace(&mut start, at + 2)..at]);
                characters.next();
            }
            '[' => depth += 1,
            ']' => depth -= 1,
            _ => {}
        }
    }
    parts.push(&inside[start..]);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str, is_lenient: bool) -> Result<Path> {
        let syntax = PathSyntax { is_lenient, has_loose_matchers: is_lenient };
        Path::parse(text, syntax, &mut Patterns::default())
    }

    fn spellings(text: &str, is_lenient: bool) -> Vec<String> {
        let path = parse(text, is_lenient).unwrap();
        path.segments.iter().map(|segment| segment.spelling.to_string()).collect()
    }

    #[test]
    fn dots_separate_segments_except_in_brackets_or_after_a_backslash() {
        assert_eq!(
            spellings(r".a.[b.c].d\.e.[f~=[.]].**", false),
            ["a", "[b.c]", r"d\.e", "[f~=[.]]", "**"]
        );
        assert!(spellings(".", false).is_empty());
    }

    #[test]
    fn matchers_chain_but_the_classes_of_a_pattern_do_not() {
        let path = parse("[a=1][b!=2][c~=[x][y]]", false).unwrap();
        let SegmentKind::Match(matchers) = &path.segments[0].kind else { panic!() };
        let read: Vec<_> =
            matchers.iter().map(|it| (&*it.key, &*it.value, it.is_negated)).collect();
        assert_eq!(read, [("a", "1", false), ("b", "2", true), ("c", "[x][y]", false)]);
    }

    #[test]
    fn a_lenient_path_takes_what_kustomize_takes() {
        for (text, expected) in
            [("k[0].a", ["k[0]", "a"]), ("a]b.c", ["a]b", "c"]), ("[x=a]?].b", ["[x=a]?]", "b"])]
        {
            assert!(parse(text, false).is_err(), "{text}");
            assert_eq!(spellings(text, true), expected);
        }
    }

    #[test]
    fn the_syntax_of_other_tools_is_respelled() {
        for text in ["/a/0/b", "$.a.0.b", "{.a.0.b}"] {
            assert_eq!(parse(text, false).unwrap().respelled.as_deref(), Some("a.0.b"));
        }
        let fault = parse("{.a[?(@.name=='x')].b}", false).unwrap_err().to_string();
        assert!(fault.contains("write a.[name=x].b"), "{fault}");
    }
}
