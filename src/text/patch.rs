//! Changes parts of a string without spelling the rest again, in any format.

use std::ops::Range;

use similar::{Algorithm, DiffOp, DiffTag};

use super::{common_end, common_start};

/// Past these, the changes count as one, because finding each would take too long.
const MOST_WORDS: usize = 1000;
const MOST_CHANGES: usize = 100;

pub fn spliced(text: &str, range: Range<usize>, part: &str) -> String {
    [&text[..range.start], part, &text[range.end..]].concat()
}

/// `spelling`, which reads as `old`, changed only where `new` differs. The rest keeps its escapes
/// and line breaks. `put` puts a part in a range of a spelling, escaped as the format needs.
///
/// This knows no syntax and is a guess, so the caller reads the result back.
pub fn patched(
    spelling: &str,
    old: &str,
    new: &str,
    put: impl Fn(&str, Range<usize>, &str) -> Option<String>,
) -> Option<String> {
    let step = |spelling: &str, old: &str, new: &str| {
        let (range, part) = difference(old, new)?;
        let was = &old[range.clone()];
        let put_over =
            |spelled: &str| put(spelling, locate(spelling, old, range.clone(), spelled)?, part);
        put_over(was).or_else(|| put_over(&put("", 0..0, was)?))
    };
    let one_by_one = || {
        let changes = changes(old, new)?;
        let (mut spelling, mut value) = (spelling.to_owned(), old.to_owned());
        for (range, part) in changes.into_iter().rev() {
            let next = spliced(&value, range, part);
            (spelling, value) = (step(&spelling, &value, &next)?, next);
        }
        Some(spelling)
    };
    one_by_one().or_else(|| step(spelling, old, new))
}

/// Runs of letters and digits, and each other character.
fn words(text: &str) -> Option<Vec<&str>> {
    let pieces = text.split_inclusive(|c: char| !c.is_alphanumeric()).flat_map(|piece| {
        let (word, sign) =
            piece.split_at(piece.trim_end_matches(|c: char| !c.is_alphanumeric()).len());
        [word, sign]
    });
    let words: Vec<_> = pieces.filter(|word| !word.is_empty()).take(MOST_WORDS + 1).collect();
    (words.len() <= MOST_WORDS).then_some(words)
}

/// The ranges of `old` whose words differ, each with what `new` has there, if there are several.
fn changes<'a>(old: &str, new: &'a str) -> Option<Vec<(Range<usize>, &'a str)>> {
    let (was, now) = (words(old)?, words(new)?);
    let mut operations = similar::capture_diff_slices(Algorithm::Myers, &was, &now);
    operations.retain(|operation| operation.tag() != DiffTag::Equal);
    let bytes = |words: &[&str], range: Range<usize>| {
        let len = |words: &[&str]| words.iter().map(|word| word.len()).sum::<usize>();
        len(&words[..range.start])..len(&words[..range.end])
    };
    let change = |it: &DiffOp| (bytes(&was, it.old_range()), &new[bytes(&now, it.new_range())]);
    (2..=MOST_CHANGES).contains(&operations.len()).then(|| operations.iter().map(change).collect())
}

/// The one part of `old` in which `new` differs, and what `new` has there.
fn difference<'a>(old: &str, new: &'a str) -> Option<(Range<usize>, &'a str)> {
    let mut start = common_start(old, new);
    let suffix = common_end(&old[start..], &new[start..]);
    let (mut old_end, mut new_end) = (old.len() - suffix, new.len() - suffix);
    if start + suffix == 0 {
        return None;
    }
    // An insertion is found by the character beside it.
    match (old[..start].chars().next_back(), old[old_end..].chars().next()) {
        _ if start < old_end => {}
        (Some(before), _) => start -= before.len_utf8(),
        (None, after) => {
            (old_end, new_end) = (old_end + after?.len_utf8(), new_end + after?.len_utf8())
        }
    }
    Some((start..old_end, &new[start..new_end]))
}

/// Where `spelling` has this `range` of `old`, if it always spells that text as `spelled`.
fn locate(spelling: &str, old: &str, range: Range<usize>, spelled: &str) -> Option<Range<usize>> {
    let part = &old[range.clone()];
    let nth = old.match_indices(part).position(|(at, _)| at == range.start)?;
    let (at, _) = spelling.match_indices(spelled).nth(nth)?;
    (spelling.matches(spelled).count() == old.matches(part).count()).then(|| at..at + spelled.len())
}
