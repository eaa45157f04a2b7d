//! Changes part of a string without spelling the rest again.

use std::ops::Range;

/// Where `spelling`, which reads as `old`, has the part in which `new` differs, and what `new` has
/// there. The rest then keeps its escapes and line breaks. This knows no syntax and is a guess, so
/// the caller escapes the new part and reads the result back.
pub fn locate_change<'a>(
    spelling: &str,
    old: &str,
    new: &'a str,
) -> Option<(Range<usize>, &'a str)> {
    let common = |pairs: &mut dyn Iterator<Item = (char, char)>| {
        pairs.take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum::<usize>()
    };
    let mut start = common(&mut old.chars().zip(new.chars()));
    let suffix = common(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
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
    let part = &old[start..old_end];
    let nth = old.match_indices(part).position(|(at, _)| at == start)?;
    let (at, _) = spelling
        .match_indices(part)
        .nth(nth)
        .filter(|_| spelling.matches(part).count() == old.matches(part).count())?;
    Some((at..at + part.len(), &new[start..new_end]))
}
