//! Respells a regular expression of Go, which kustomize uses, for Rust's engine.

/// What the two syntaxes do not share is rewritten. A pattern that Go rejects may still compile.
pub fn translate(pattern: &str) -> String {
    let (mut translated, mut rest) = (String::new(), pattern);
    while let Some(c) = next(&mut rest) {
        match c {
            '[' => class(&mut rest, &mut translated),
            '\\' if rest.starts_with('Q') => {
                let quoted;
                (quoted, rest) = rest[1..].split_once("\\E").unwrap_or((&rest[1..], ""));
                translated.extend(quoted.chars().map(literal));
            }
            '\\' => translated += &escape(&mut rest).0,
            _ => translated.push(c),
        }
    }
    translated
}

fn next(rest: &mut &str) -> Option<char> {
    let c = rest.chars().next()?;
    *rest = &rest[c.len_utf8()..];
    Some(c)
}

fn literal(c: char) -> String {
    if c.is_ascii_punctuation() { format!("\\x{:02x}", u32::from(c)) } else { c.to_string() }
}

/// Translates what follows a backslash, and says whether that is a single character.
fn escape(rest: &mut &str) -> (String, bool) {
    let Some(c) = next(rest) else { return ("\\".to_owned(), true) };
    let set = match c {
        'd' => "[0-9]",
        'D' => "[^0-9]",
        'w' => "[0-9A-Za-z_]",
        'W' => "[^0-9A-Za-z_]",
        's' => "[\\t\\n\\f\\r ]",
        'S' => "[^\\t\\n\\f\\r ]",
        'b' => "(?-u:\\b)",
        'B' => "(?-u:\\B)",
        'p' | 'P' | 'x' => return (with_argument(c, rest), c == 'x'),
        '0'..='7' if c == '0' || rest.starts_with(|next: char| next.is_digit(8)) => {
            let more = rest.chars().take(2).take_while(|digit| digit.is_digit(8)).count();
            let code = u32::from_str_radix(&format!("{c}{}", &rest[..more]), 8);
            *rest = &rest[more..];
            return (format!("\\x{{{:x}}}", code.unwrap_or_default()), true);
        }
        _ if c.is_ascii_punctuation() => return (literal(c), true),
        _ => return (format!("\\{c}"), true),
    };
    (set.to_owned(), false)
}

/// Translates `\pL`, `\p{^Greek}`, `\x41` or `\x{41}`.
fn with_argument(letter: char, rest: &mut &str) -> String {
    let argument: String = match rest.find('}').filter(|_| rest.starts_with('{')) {
        Some(close) => rest[..=close].to_owned(),
        None => rest.chars().take(if letter == 'x' { 2 } else { 1 }).collect(),
    };
    *rest = &rest[argument.len()..];
    match (letter, argument.strip_prefix("{^")) {
        ('p', Some(name)) => format!("\\P{{{name}"),
        ('P', Some(name)) => format!("\\p{{{name}"),
        _ => format!("\\{letter}{argument}"),
    }
}

/// In Go's classes nothing nests, `&&`, `--` and `~~` are text, and so is a `-` that ends no range.
fn class(rest: &mut &str, translated: &mut String) {
    translated.push('[');
    if rest.starts_with('^') {
        translated.extend(next(rest));
    }
    let start = translated.len();
    while !(rest.starts_with(']') && translated.len() > start) {
        if let Some((name, after)) = rest.strip_prefix("[:").and_then(|it| it.split_once(":]")) {
            translated.extend(["[:", name, ":]"]);
            *rest = after;
            continue;
        }
        let Some((low, is_character)) = class_member(rest) else { return };
        translated.push_str(&low);
        if is_character && rest.starts_with('-') && !rest.starts_with("-]") {
            translated.extend(next(rest));
            translated.extend(class_member(rest).map(|(high, _)| high));
        }
    }
    translated.extend(next(rest));
}

fn class_member(rest: &mut &str) -> Option<(String, bool)> {
    next(rest).map(|c| if c == '\\' { escape(rest) } else { (literal(c), true) })
}

#[cfg(test)]
mod tests {
    use regex_automata::meta::Regex;

    #[test]
    fn a_pattern_matches_what_it_matches_in_go() {
        for (pattern, matched, unmatched) in [
            (r"^[\w-.]+$", "a-b.c", "é"),
            (r"^\Qa.b\E+$", "a.bb", "axb"),
            (r"^\Qa(", "a(", "a"),
            (r"^\p{Greek}\p{^Greek}$", "αa", "αα"),
            (r"^\d\s$", "1 ", "١ "),
            (r"\bx", "éx", "ax"),
            (r"^\<a\>$", "<a>", "a"),
            (r"^[a&&b]$", "&", "c"),
            (r"^[][~~]+$", "][~", "a"),
            (r"^[^\d[:alpha:]]$", "-", "a"),
            (r"^[a-c-]\101$", "-A", "dA"),
        ] {
            let regex = Regex::new(&super::translate(pattern)).expect(pattern);
            assert!(regex.is_match(matched) && !regex.is_match(unmatched), "{pattern}");
        }
    }
}
