//! What the text of a plain scalar means.
//!
//! Types follow go-yaml, which kustomize and kpt use, and not the YAML specification.

use std::borrow::Cow;

use crate::text::ends_in_any_case;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarType {
    Null,
    Bool,
    Int,
    Float,
    String,
}

/// The type that `text` has when it is written without quotes.
#[inline]
pub fn resolve(text: &str) -> ScalarType {
    match text.as_bytes() {
        b"" | b"~" | b"null" | b"Null" | b"NULL" => ScalarType::Null,
        b"true" | b"True" | b"TRUE" | b"false" | b"False" | b"FALSE" => ScalarType::Bool,
        [b'0'..=b'9' | b'+' | b'-' | b'.', ..] if integer(text).is_some() => ScalarType::Int,
        [b'0'..=b'9' | b'+' | b'-' | b'.', ..] if float(text).is_some() => ScalarType::Float,
        _ => ScalarType::String,
    }
}

/// The type that `text` is the one usual spelling of: `7`, `1.5`, `2.0` and `true`, but not `012` or `1.50`.
pub fn plainly_spelled(text: &str) -> ScalarType {
    match resolve(text) {
        ScalarType::Int if integer(text).is_some_and(|n| n.to_string() == text) => ScalarType::Int,
        ScalarType::Float
            if float(text).is_some_and(|n| {
                n.fract() != 0.0 && n.to_string() == text || format!("{n}.0") == text
            }) =>
        {
            ScalarType::Float
        }
        ScalarType::Bool if matches!(text, "true" | "false") => ScalarType::Bool,
        _ => ScalarType::String,
    }
}

/// The value of an integer in any of its spellings, such as `0x1F`, `0755` or `1_000`.
pub fn integer(text: &str) -> Option<i128> {
    let text = without_underscores(text);
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let magnitude =
        i128::from(u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?);
    let value = if text.starts_with('-') { -magnitude } else { magnitude };
    (value >= i128::from(i64::MIN)).then_some(value)
}

pub fn float(text: &str) -> Option<f64> {
    match text {
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Some(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => Some(f64::NEG_INFINITY),
        ".nan" | ".NaN" | ".NAN" => Some(f64::NAN),
        _ => without_underscores(text).parse().ok().filter(|value: &f64| value.is_finite()),
    }
}

fn without_underscores(text: &str) -> Cow<'_, str> {
    if text.contains('_') && !text.starts_with('_') {
        text.replace('_', "").into()
    } else {
        text.into()
    }
}

/// Whether `text` is a number as JSON spells them.
pub fn is_json_number(text: &str) -> bool {
    text.starts_with(|c: char| c == '-' || c.is_ascii_digit())
        && text.ends_with(|c: char| c.is_ascii_digit())
        && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

/// The scalar as JSON spells it, which is one spelling for each null, bool and integer. A float
/// keeps its own where JSON allows; infinities have none.
pub fn portable(kind: ScalarType, text: &str) -> Option<Cow<'_, str>> {
    Some(match kind {
        ScalarType::Null => "null".into(),
        ScalarType::Bool => text.to_ascii_lowercase().into(),
        ScalarType::Int => integer(text)?.to_string().into(),
        ScalarType::Float if !is_json_number(text) => {
            format!("{:?}", float(text).filter(|n| n.is_finite())?).into()
        }
        ScalarType::Float | ScalarType::String => text.into(),
    })
}

/// Whether two spellings of one type mean the same.
pub fn same(kind: ScalarType, a: &str, b: &str) -> bool {
    // Fifteen digits survive a float. Longer numbers may differ where a float cannot tell.
    let exact = |text: &str| text.bytes().filter(u8::is_ascii_digit).count() <= 15;
    a == b
        || match kind {
            ScalarType::String => false,
            ScalarType::Float if exact(a) && exact(b) => float(a).is_some() && float(a) == float(b),
            _ => portable(kind, a).is_some() && portable(kind, a) == portable(kind, b),
        }
}

/// Whether kustomize, kubectl or PyYAML would read `text` as anything but that string if it were
/// written without quotes.
pub fn is_retyped(text: &str) -> bool {
    resolve(text) != ScalarType::String
        || switch(text).is_some()
        || matches!(text, "=" | "<<")
        || is_numeric_elsewhere(text)
}

/// The value of a word that is a boolean in YAML 1.1 only.
pub fn switch(text: &str) -> Option<bool> {
    match text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

/// The type of text that comes without one, such as a parameter. Only what can hardly be anything
/// else is not a string: a longer run of digits may be a commit hash or an account number.
pub fn of_untyped(text: &str) -> ScalarType {
    const MOST_DIGITS: usize = 6;
    match plainly_spelled(text) {
        ScalarType::Int if text.trim_start_matches('-').len() <= MOST_DIGITS => ScalarType::Int,
        _ if resolve(text) == ScalarType::Bool => ScalarType::Bool,
        _ => ScalarType::String,
    }
}

/// Whether a key says that it holds a tag or a version, which is text however much it looks like a number.
pub fn names_a_version(key: &str) -> bool {
    // Every key of every path is asked about, and the last letter rules out most of them.
    let words: &[&str] = match key.bytes().last().map(|it| it.to_ascii_lowercase()) {
        Some(b'a') => &["sha"],
        Some(b'g') => &["tag"],
        Some(b'n') => &["version", "revision"],
        Some(b't') => &["commit"],
        _ => &[],
    };
    words.iter().any(|word| ends_in_any_case(key, word))
}

/// Whether Helm prints this number otherwise: `8.0` as 8, and 4815162 as 4.815162e+06.
pub fn is_printed_otherwise(kind: ScalarType, text: &str) -> bool {
    match kind {
        ScalarType::Int => of_untyped(text) != ScalarType::Int,
        ScalarType::Float => {
            !float(text).is_some_and(|it| (1e-4..1e6).contains(&it.abs()) && it.to_string() == text)
        }
        _ => false,
    }
}

/// Whether `text` has the look of a date, with or without a time.
pub fn is_timestamp(text: &str) -> bool {
    match text.as_bytes() {
        [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'-', b'0'..=b'9', rest @ ..] => {
            rest.iter().take(2).any(|&b| b == b'-')
                && text.bytes().all(|b| b.is_ascii_digit() || b"-+:.,TtZ \t".contains(&b))
        }
        _ => false,
    }
}

/// Dates, base 60, and the numbers that are too large for Go.
fn is_numeric_elsewhere(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let made_of =
        |text: &str, more: &[u8]| text.bytes().all(|b| b.is_ascii_digit() || more.contains(&b));
    match unsigned.as_bytes() {
        [b'0', b'x' | b'b' | b'o', _, ..] => made_of(&unsigned[2..], b"_abcdefABCDEF"),
        _ if is_timestamp(unsigned) => true,
        [b'0'..=b'9' | b'.', ..] => {
            let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "+0"));
            let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
            let is_base_60 =
                |part: &str| matches!(part.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']);
            let mut parts = whole.split(':');
            parts.next().is_some_and(|first| made_of(first, b"_"))
                && parts.all(is_base_60)
                && made_of(fraction, b"_")
                && exponent.strip_prefix(['+', '-']).is_some_and(|digits| made_of(digits, b""))
                && mantissa != "."
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_have_the_spellings_of_go() {
        for (text, value) in [("0x1F", 31), ("0755", 493), ("1_000", 1000), ("-0b11", -3)] {
            assert_eq!(integer(text), Some(value), "{text}");
        }
        assert_eq!([integer("0789"), integer("_1"), integer("+-1")], [None; 3]);
    }

    #[test]
    fn untyped_text_is_a_string_unless_it_can_be_nothing_else() {
        assert_eq!(["0", "-5", "999999"].map(of_untyped), [ScalarType::Int; 3]);
        assert_eq!(["false", "True"].map(of_untyped), [ScalarType::Bool; 2]);
        for text in ["1000000", "1.10", "1.5", "012", "-0", "+1", "null", "tRue", "yes", ""] {
            assert_eq!(of_untyped(text), ScalarType::String, "{text}");
        }
    }
}
